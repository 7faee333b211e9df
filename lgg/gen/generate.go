package gen

import (
	"context"
	"fmt"
	"time"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Timing is how long the two steps of [Generate] took.
type Timing struct{ Fit, Sample time.Duration }

// Generate fits a generator to g and draws a stand-in of n nodes, or of g's size
// if n is 0. Unless the generator has split the stand-in, it is split at random
// in the proportions of g's split, so that it is ready for training.
func Generate(ctx context.Context, generator Generator, g *graph.Graph, n int, src random.Source) (*graph.Graph, Timing, error) {
	ctx, task := progress.Start(ctx, "Generating with "+generator.Name(), 2)
	defer task.End()
	if n == 0 {
		n = g.NumNodes()
	}
	task.Report(0, "fitting")
	start := time.Now()
	model, err := generator.Fit(ctx, g, src.For("fit"))
	if err != nil {
		return nil, Timing{}, fmt.Errorf("fitting %s: %w", generator.Name(), err)
	}
	task.Report(1, "sampling")
	fitted := time.Now()
	standIn, err := model.Sample(ctx, n, src.For("sample"))
	if err != nil {
		return nil, Timing{}, fmt.Errorf("sampling from %s: %w", generator.Name(), err)
	}
	timing := Timing{Fit: fitted.Sub(start), Sample: time.Since(fitted)}
	origin := standIn.Origin()
	if origin.Method == "" {
		origin = graph.Origin{Guarantee: noGuarantee, Seeded: true}
	}
	origin.Method = generator.Name()
	return standIn.WithName(generator.Name()).WithOrigin(origin).EnsureSplit(g.Shares(), src.For("stand-in split")), timing, nil
}
