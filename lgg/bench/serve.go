package bench

// The protocol between a Runner and its child. Requests are JSON values on standard
// input, and replies on standard output. The input graph is in file descriptor 3 and
// the synthetic graph goes to 4, both as snapshots in files that have no name, so
// that no copy of a private graph outlives a killed run. The child ends with
// its standard input, and so with its parent.

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"syscall"
	"time"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
)

type request struct {
	Build   string
	Method  string
	Options []string
	Command *Command
	Nodes   int
	Seed    uint64
}

type reply struct {
	Usage   usage
	Failure *failure
}

// A Finder returns the generator with a name and "option=value" assignments.
type Finder func(name string, options ...string) (gen.Generator, error)

// windDown is how long a child has to clear up after a [Command].
const windDown = time.Second

// Serve is the child's side: it answers the requests of a [Runner] with the same Build until
// they or ctx end. The process must print nothing else to replies, and must then exit.
func Serve(ctx context.Context, requests io.Reader, replies io.Writer, build string, find Finder) error {
	syscall.CloseOnExec(3)
	syscall.CloseOnExec(4)
	s := server{os.NewFile(3, "the graph"), os.NewFile(4, "the synthetic graph"), build, find}
	ctx, stop := context.WithCancel(kept.Off(ctx))
	defer stop()
	queue, ended := make(chan request), make(chan error, 1)
	go func() {
		defer close(queue)
		defer stop()
		for decoder := json.NewDecoder(requests); ; {
			var q request
			if decoder.Decode(&q) != nil {
				return
			}
			queue <- q
		}
	}()
	go func() { ended <- s.answerAll(ctx, queue, json.NewEncoder(replies)) }()
	context.AfterFunc(ctx, func() { // XLA cannot be interrupted while it compiles.
		time.Sleep(windDown)
		ended <- ctx.Err()
	})
	return <-ended
}

type server struct {
	input, output *os.File
	build         string
	find          Finder
}

func (s server) answerAll(ctx context.Context, queue <-chan request, replies *json.Encoder) error {
	for q := range queue {
		r, err := s.answer(ctx, q)
		if err != nil {
			return err
		}
		if err := replies.Encode(r); err != nil {
			return err
		}
	}
	return nil
}

func (s server) answer(ctx context.Context, q request) (r reply, err error) {
	if q.Build != s.build {
		return r, errors.New("the child is another version of lgg")
	}
	j := job{nodes: q.Nodes, seed: q.Seed}
	if q.Command != nil {
		j.Generator = *q.Command
	} else if j.Generator, err = s.find(q.Method, q.Options...); err != nil {
		return r, err
	}
	start := time.Now()
	if j.input, err = readSnapshot(s.input); err != nil {
		return r, err
	}
	loading := time.Since(start)
	done := j.generate(ctx)
	if done.failure != nil {
		return reply{Failure: done.failure}, ctx.Err()
	}
	if q.Command == nil {
		done.usage.Load = seconds(loading)
	}
	return reply{Usage: done.usage}, writeSnapshot(s.output, done.synthetic)
}

func writeSnapshot(file *os.File, g *graph.Graph) error {
	if err := file.Truncate(0); err != nil {
		return err
	}
	return g.WriteSnapshot(io.NewOffsetWriter(file, 0))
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
