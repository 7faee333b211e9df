package runner

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/program"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/result"
)

// runCommand measures a command's run. No hash sees what is installed for the program, so any failure is one to retry.
func runCommand(ctx context.Context, c bench.Command, g *graph.Graph, n int, seed uint64) (*graph.Graph, usage, error) {
	standIn, spent, err := program.Program(c).Run(ctx, g, n, seed)
	if ctx.Err() != nil {
		return nil, usage{}, ctx.Err()
	} else if crash, ok := errors.AsType[*sys.CommandError](err); ok {
		return nil, usage{}, failureError{&failure{result.Crashed, fmt.Sprintf("(%v) %v", crash.Err, crash), true}}
	} else if f := failureOf(err); f != nil {
		f.Retry = true
		return nil, usage{}, failureError{f}
	}
	whole := result.Undefined("a command is measured as a whole")
	return standIn, usage{
		Wall: spent.Wall, CPU: spent.Process.UserTime() + spent.Process.SystemTime(),
		Fit: whole, Sample: whole, Load: whole, Added: whole, Peak: peakOf(spent.Process),
	}, nil
}

func peakOf(state *os.ProcessState) result.Value {
	if peak, known := sys.PeakMemoryOfChild(state); known {
		return megabytes(peak)
	}
	return result.Undefined("the command ended too soon for its memory to be seen")
}
