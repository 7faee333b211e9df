package bench

// The protocol between a Runner and its child. The job is the last argument.
// The input graph is standard input and the stand-in goes to file descriptor 3,
// both as snapshots in files that have no name, so that no copy of a private
// graph outlives a killed run. The reply goes to standard output.

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/child"
	"github.com/lgg-go/lggbench/lgg/internal/memory"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
)

type job struct {
	Method  string
	Options []string
	Nodes   int
	Seed    uint64
}

type reply struct {
	Usage     usage
	Failure   string
	Transient bool
}

// Serve is the child's side: it does the job that a [Runner] passed as the last
// argument, with the generator that find returns for a name and "option=value"
// assignments. It returns the reply, which must be all that the child prints.
func Serve(ctx context.Context, argument string, find func(name string, options ...string) (gen.Generator, error)) ([]byte, error) {
	var j job
	if err := json.Unmarshal([]byte(argument), &j); err != nil {
		return nil, fmt.Errorf("reading the job: %w", err)
	}
	generator, err := find(j.Method, j.Options...)
	if err != nil {
		return nil, err
	}
	g, err := readSnapshot(os.Stdin)
	if err != nil {
		return nil, err
	}
	standIn, usage, failure := generateMeasured(ctx, generator, g, j.Nodes, j.Seed)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case failure != nil:
		return json.Marshal(reply{Failure: failure.Error(), Transient: errors.Is(failure, memory.ErrTooLarge)})
	}
	if err := standIn.WriteSnapshot(os.NewFile(3, "the stand-in")); err != nil {
		return nil, err
	}
	return json.Marshal(reply{Usage: usage})
}

// generateInChild fills in the subject. It fails only if no child can be started.
func (s *subject) generateInChild(ctx context.Context) error {
	input, err := namelessFile()
	if err != nil {
		return err
	}
	defer input.Close()
	output, err := namelessFile()
	if err != nil {
		return err
	}
	defer output.Close()
	if err := s.shown.WriteSnapshot(input); err != nil {
		return fmt.Errorf("handing the graph to a child process: %w", err)
	}
	argument, err := json.Marshal(job{s.method.Name(), settings.Assignments(s.method.Generator), s.trial.Nodes, s.trial.seed})
	if err != nil {
		return err
	}
	worker := s.trial.worker
	cmd := child.Command(ctx, worker[0], slices.Concat(worker[1:], []string{string(argument)})...)
	cmd.Stdin, cmd.ExtraFiles = input, []*os.File{output}
	text, err := child.Output(ctx, cmd)
	if crash, ok := errors.AsType[*child.Failure](err); ok {
		cause, _, _ := strings.Cut(strings.TrimSpace(crash.Output), "\n") // Go puts the cause above the trace.
		s.failure, s.transient = errors.New(strings.TrimSpace(fmt.Sprintf("its process crashed (%v) %s", crash.Err, cause))), true
		return nil
	} else if err != nil {
		return err
	}
	var r reply
	if err := json.Unmarshal([]byte(text), &r); err != nil {
		return fmt.Errorf("reading the reply of %s: %w", worker[0], err)
	}
	if s.usage = r.Usage; r.Failure != "" {
		s.failure, s.transient = errors.New(r.Failure), r.Transient
		return nil
	}
	s.standIn, err = readSnapshot(output)
	return err
}

func namelessFile() (*os.File, error) {
	file, err := os.CreateTemp("", "lgg-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}

func readSnapshot(file *os.File) (*graph.Graph, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(io.NewSectionReader(file, 0, info.Size()), data); err != nil {
		return nil, err
	}
	return graph.FromSnapshot(data)
}
