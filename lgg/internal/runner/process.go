package runner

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

	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A process is the parent's side of a child that runs [Serve].
type process struct {
	cmd           *exec.Cmd
	jobs          io.WriteCloser
	replies       *json.Decoder
	messages      strings.Builder // Its standard error, to be read once it has ended.
	wait          func() error
	input, output *os.File
	holds         *graph.Graph // What is in input.
}

func startProcess(worker []string) (_ *process, err error) {
	p := &process{cmd: sys.Command(context.Background(), worker[0], worker[1:]...)} // It outlives each order's context.
	defer func() {
		if err != nil {
			p.closeFiles()
			err = fmt.Errorf("starting a child process: %w", err)
		}
	}()
	if p.input, err = namelessFile(); err != nil {
		return nil, err
	}
	if p.output, err = namelessFile(); err != nil {
		return nil, err
	}
	if p.jobs, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	replies, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.replies, p.wait = json.NewDecoder(replies), sync.OnceValue(p.cmd.Wait)
	p.cmd.Stderr, p.cmd.ExtraFiles = &p.messages, []*os.File{p.input, p.output}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	return p, nil
}

// close returns once the child has ended.
func (p *process) close() {
	p.jobs.Close()
	overdue := time.AfterFunc(2*windDown, p.kill)
	defer overdue.Stop()
	_ = p.wait() // If it failed, an order has said so.
	p.closeFiles()
}

func (p *process) kill() { _ = p.cmd.Process.Kill() } // It may have ended already.

func (p *process) closeFiles() {
	p.input.Close()
	p.output.Close()
}

// make has the child fill an order. After an error or a failure, the process must be closed.
func (p *process) make(ctx context.Context, o order, source string) (made, error) {
	if p.holds != o.input {
		if err := writeSnapshot(p.input, o.input); err != nil {
			return made{}, fmt.Errorf("handing the graph to a child process: %w", err)
		}
		p.holds = o.input
	}
	j := job{Source: source, Method: o.Name(), Options: settings.Assignments(o.Generator), Nodes: o.nodes, Seed: o.seed}
	if command, ok := o.Generator.(bench.Command); ok {
		j.Command = &command
	}
	var r reply
	replied := make(chan bool, 1)
	go func() {
		_ = json.NewEncoder(p.jobs).Encode(j) // If this fails, so does the reply.
		replied <- p.replies.Decode(&r) == nil
	}()
	w := newWatch(p.cmd.Process.Pid, o, j.Command != nil)
	exceeded, answered := w.until(ctx, replied)
	switch {
	case exceeded != nil || ctx.Err() != nil:
		if j.Command == nil { // It has nothing to clear up, and may be growing fast.
			p.kill()
		}
		return made{failure: exceeded}, ctx.Err()
	case !answered:
		return made{failure: p.crash()}, nil
	case r.Failure != nil:
		return made{failure: r.Failure}, nil
	}
	if exceeded := w.complete(ctx, &r.Usage); exceeded != nil {
		return made{failure: exceeded}, nil
	}
	standIn, err := readSnapshot(p.output)
	return made{standIn: standIn, usage: r.Usage}, err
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
