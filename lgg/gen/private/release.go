package private

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/random"
)

// These stand in a ledger for the query of a graph's release.
const keptGraph, streamedGraph = "a graph", "a stream of edges"

// Generate makes a stand-in of n nodes, or of the usual size for 0, as a release or a simulation: see
// [dp.Release.Run]. The ledger keeps a copy and returns that when it is asked again, with times of zero.
func Generate(ctx context.Context, m Mechanism, g *graph.Graph, n int, terms dp.Terms) (*graph.Graph, gen.Timing, error) {
	release, err := newRelease[*graph.Graph](m, keptGraph, n)
	if err != nil {
		return nil, gen.Timing{}, err
	}
	var timing gen.Timing
	release.Codec, release.Mark = graphCodec{}, marked
	release.Input = func(g *graph.Graph) (*graph.Graph, error) { return inputForSize(m, g, n) }
	release.Draw = func(input *graph.Graph, src *noise.Source) (*graph.Graph, error) {
		start := time.Now()
		model, err := draw(ctx, m, g, input, src)
		if err != nil {
			return nil, err
		}
		timing.Fit = time.Since(start)
		made, err := gen.Sample(ctx, model, cmp.Or(n, gen.SizeFor(model, input)), sampler(terms, src))
		timing.Sample = time.Since(start) - timing.Fit
		if err != nil {
			return nil, err
		}
		return withPromise(made, m)
	}
	standIn, err := release.Run(ctx, g, terms)
	if err != nil {
		return nil, timing, fmt.Errorf("%s: %w", m.Name(), err)
	}
	return standIn.WithName(m.Name()), timing, nil
}

// Stream is [Generate] for the edges alone, which it hands to emit without holding them. The ledger
// keeps no copy. Asked again, the same version of lgg streams the same edges at no cost.
func Stream(ctx context.Context, m NodeEdgeDP, g *graph.Graph, terms dp.Terms, emit func([]graph.Edge) error) (gen.Tally, error) {
	release, err := newRelease[gen.Tally](m, streamedGraph, 0)
	if err != nil {
		return gen.Tally{}, err
	}
	if m.KeepIDs {
		return gen.Tally{}, errCannotStream
	}
	release.Mark = func(tally gen.Tally, _ dp.Standing) gen.Tally { return tally }
	release.Draw = func(input *graph.Graph, src *noise.Source) (gen.Tally, error) {
		model, err := m.Draw(ctx, input, src)
		if err != nil {
			return gen.Tally{}, err
		}
		return gen.Stream(ctx, model, input.NumNodes(), gen.Shard{}, sampler(terms, src), emit)
	}
	return release.Run(ctx, g, terms)
}

// SimulateModel is the first half of [Generate], on the terms of a simulation.
func SimulateModel(ctx context.Context, m Mechanism, g *graph.Graph, terms dp.Terms) (gen.Model, error) {
	if terms.Standing() != dp.Simulated {
		return nil, fmt.Errorf("%s is fitted apart only in a simulation, which is not private; "+
			"a release is a whole graph, and is kept with its ledger", m.Name())
	}
	release, err := newRelease[gen.Model](m, keptGraph, 0)
	if err != nil {
		return nil, err
	}
	release.Draw = func(input *graph.Graph, src *noise.Source) (gen.Model, error) { return draw(ctx, m, g, input, src) }
	return release.Run(ctx, g, terms)
}

// Promise returns what a mechanism's stream protects, on the given terms.
func Promise(m Mechanism, terms dp.Terms) (string, error) {
	origin, err := Origin(m, nil)
	return markedOrigin(origin, terms.Standing()).Guarantee, err
}

func newRelease[T any](m Mechanism, query string, n int) (dp.Release[T], error) {
	guarantee, err := m.Guarantee()
	if err != nil {
		return dp.Release[T]{}, fmt.Errorf("%s: %w", m.Name(), err)
	}
	options := settings.Assignments(m)
	if n != 0 {
		options = append(options, fmt.Sprint("nodes=", n))
	}
	method := m.Name() + "(" + strings.Join(options, ", ") + ")"
	entry := dp.Entry{Query: dp.Query{Name: query}, Mechanism: method, Guarantee: guarantee}
	if _, gaussian := m.(DPBlock); gaussian {
		entry.Curve = new(dp.Concentrated.Curve(guarantee))
	}
	return dp.Release[T]{Entry: entry, Input: func(g *graph.Graph) (*graph.Graph, error) { return Input(m, g) }}, nil
}

// inputForSize is [Input], and also refuses a size that would give a secret away or cannot fit in memory.
func inputForSize(m Mechanism, g *graph.Graph, n int) (*graph.Graph, error) {
	input, err := Input(m, g)
	if err != nil {
		return nil, err
	}
	if guarantee, _ := m.Guarantee(); guarantee.Unit == dp.Node {
		if err := dp.CheckNotReadOff("nodes", n, g); err != nil {
			return nil, err
		}
	}
	size, edges := cmp.Or(n, g.NumNodes()), 0.0
	if flipper, ok := m.(NodeEdgeDP); ok {
		edges = flipper.Flips(g.NumNodes()) * max(1, float64(size)/float64(g.NumNodes()))
	}
	return input, limits.CheckSize(size, edges, input.Features().Cols)
}

// draw fits the model, and tells the owner what of g it has not seen.
func draw(ctx context.Context, m Mechanism, g, input *graph.Graph, src *noise.Source) (gen.Model, error) {
	if omitted := leftOut(g, input); omitted != nil && !g.Public() {
		way := "The option public declares what everyone knows already."
		if _, ok := m.(DPBlock); ok {
			way = "It takes the labels and, with the option features, a matrix of features."
		}
		progress.Notice(ctx, fmt.Sprintf("%s leaves out what its guarantee does not cover: %s. %s",
			m.Name(), prose.Joined(omitted), way))
	}
	return m.Draw(ctx, input, src)
}

// withPromise gives a mechanism's promise to a graph whose model, being the user's own, did not.
func withPromise(g *graph.Graph, m Mechanism) (*graph.Graph, error) {
	if g.Origin().Simulated() {
		return g, nil
	}
	origin, err := Origin(m, nil)
	return g.WithOrigin(origin), err
}

// sampler returns the source of a sample. In a simulation it is the seed's, as if the model were sampled apart.
func sampler(terms dp.Terms, src *noise.Source) random.Source {
	if terms.Seed != nil {
		return random.Seed(*terms.Seed)
	}
	return ordinary(src)
}

// graphCodec keeps a graph as a file in its ledger's folder.
type graphCodec struct{}

func (graphCodec) Save(ctx context.Context, g *graph.Graph, e *dp.Entry, folder string) error {
	e.File = rand.Text() + ".npz"
	_, err := graphio.Write(ctx, e.Path(folder), g)
	return err
}

func (graphCodec) Load(ctx context.Context, e dp.Entry, folder string) (*graph.Graph, error) {
	if e.File == "" {
		return nil, errors.New("it is no graph")
	}
	g, err := graphio.Read(ctx, e.Path(folder), graphio.Options{})
	if err != nil {
		return nil, err
	}
	return g.WithFiles(graph.Files{}), nil // The ledger's path is no part of the release.
}
