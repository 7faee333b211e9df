package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A process is the parent's side of a child that runs [Serve].
type process struct {
	cmd           *exec.Cmd
	requests      io.WriteCloser
	replies       *json.Decoder
	messages      strings.Builder // Its standard error, to be read once it has ended.
	wait          func() error
	input, output *os.File
	holds         *graph.Graph // What is in input.
}

func startProcess(command string, args ...string) (_ *process, err error) {
	p := &process{cmd: sys.Command(context.Background(), command, args...)} // It outlives each job's context.
	defer func() {
		if err != nil {
			p.closeFiles()
			err = fmt.Errorf("starting a child process: %w", err)
		}
	}()
	if p.input, err = sys.NamelessFile(); err != nil {
		return nil, err
	}
	if p.output, err = sys.NamelessFile(); err != nil {
		return nil, err
	}
	if p.requests, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	replies, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.replies = json.NewDecoder(replies)
	p.wait = sync.OnceValue(p.cmd.Wait)
	p.cmd.Stderr = &p.messages
	p.cmd.ExtraFiles = []*os.File{p.input, p.output}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	return p, nil
}

// close returns once the child has ended.
func (p *process) close() {
	p.requests.Close()
	overdue := time.AfterFunc(2*windDown, p.kill)
	defer overdue.Stop()
	_ = p.wait() // If it failed, a job has said so.
	p.closeFiles()
}

func (p *process) kill() { _ = p.cmd.Process.Kill() } // It may have ended already.

func (p *process) closeFiles() {
	p.input.Close()
	p.output.Close()
}

// do has the child do a job. After an error or a failure, the process must be closed.
func (p *process) do(ctx context.Context, j job, build string) (jobResult, error) {
	if p.holds != j.input {
		if err := writeSnapshot(p.input, j.input); err != nil {
			return jobResult{}, fmt.Errorf("handing the graph to a child process: %w", err)
		}
		p.holds = j.input
	}
	q := request{
		Build: build, Method: j.Name(), Options: settings.Assignments(j.Generator), Nodes: j.nodes, Seed: j.seed,
	}
	if command, ok := j.Generator.(Command); ok {
		q.Command = &command
	}
	var r reply
	replied := make(chan bool, 1)
	go func() {
		_ = json.NewEncoder(p.requests).Encode(q) // If this fails, so does the reply.
		replied <- p.replies.Decode(&r) == nil
	}()
	m := monitor{job: j, child: p.cmd.Process.Pid, external: q.Command != nil}
	exceeded, answered := m.until(ctx, replied)
	switch {
	case exceeded != nil || ctx.Err() != nil:
		if q.Command == nil { // It has nothing to clear up, and may be growing fast.
			p.kill()
		}
		return jobResult{failure: exceeded}, ctx.Err()
	case !answered:
		return jobResult{failure: p.crash()}, nil
	case r.Failure != nil:
		return jobResult{failure: r.Failure}, nil
	}
	if exceeded := m.complete(ctx, &r.Usage); exceeded != nil {
		return jobResult{failure: exceeded}, nil
	}
	synthetic, err := readSnapshot(p.output)
	return jobResult{synthetic: synthetic, usage: r.Usage}, err
}

// crash describes the end of a child that gave no reply.
func (p *process) crash() *failure {
	p.close()
	cause := strings.TrimSpace(p.messages.String())
	if at := max(strings.LastIndex(cause, "\npanic: "), strings.LastIndex(cause, "\nfatal error: ")); at >= 0 {
		cause = cause[at+1:]
	}
	cause, _, _ = strings.Cut(cause, "\n") // Go puts the cause above the trace.
	return &failure{result.Crashed, strings.TrimSpace(fmt.Sprintf("(%v) %s", p.cmd.ProcessState, cause)), true}
}
