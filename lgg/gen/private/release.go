package private

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/random"
)

// In a ledger, these take the place of the query for a graph's release.
const keptGraph, streamedGraph = "a graph", "a stream of edges"

// Run is [gen.Run] for a job whose generator is a [Mechanism], as a release or a simulation: see [dp.Release.Run].
//
// The ledger keeps a copy of a graph, and returns that when it is asked again, with times of zero. It keeps no copy
// of edges that are emitted, which only [NodeEdgeDP] can do: asked again, the same version of lgg emits the same
// edges at no cost. A model may hold more than its graphs do, so a release returns or saves one only for a
// [Publisher]. That is the same release as its graph, and the ledger keeps both.
func Run(ctx context.Context, job gen.Job, terms dp.Terms) (gen.Output, error) {
	if terms.Mode() != dp.Simulated || job.ModelPath != "" {
		return run(ctx, job, terms)
	}
	key := kept.Key{"simulate", job, terms, os.Getenv(random.SessionVariable)}
	return kept.Do(ctx, key, func(ctx context.Context) (gen.Output, error) { return run(ctx, job, terms) })
}

func run(ctx context.Context, job gen.Job, terms dp.Terms) (gen.Output, error) {
	m, ok := job.Generator.(Mechanism)
	if !ok {
		return gen.Output{}, errors.New("the generator has no ε")
	}
	if err := job.Check(); err != nil {
		return gen.Output{}, err
	}
	release, err := newRelease(m, job, terms.Mode())
	if err != nil {
		return gen.Output{}, fmt.Errorf("%s: %w", m.Name(), err)
	}
	if err := job.CheckModelPath(); err != nil {
		return gen.Output{}, err
	}
	_, publishes := m.(Publisher)
	publishes = publishes && terms.Mode() != dp.Simulated
	release.Draw = func(input *graph.Graph, src *noise.Source) (gen.Output, error) {
		ctx := kept.Off(ctx) // Nothing that holds the noise may reach the disk.
		noticeOmissions(ctx, m, job.Original, input)
		start := time.Now()
		model, err := m.Draw(ctx, input.WithoutContactClasses(), src)
		if err != nil {
			return gen.Output{}, err
		}
		sampling := job
		sampling.Original = input
		if publishes { // The model is handed out once it has been marked and kept.
			sampling.FitOnly, sampling.ModelPath = false, ""
		}
		out, err := sampling.Finish(ctx, model, time.Since(start), sampler(terms, src))
		if err == nil && out.Graph != nil {
			out.Graph, err = withPromise(out.Graph, m)
		}
		if publishes {
			out.Model = model
		}
		return out, err
	}
	out, err := release.Run(ctx, job.Original, terms)
	if err != nil {
		return gen.Output{}, fmt.Errorf("%s: %w", m.Name(), err)
	}
	if out.Graph != nil {
		out.Graph = out.Graph.WithName(m.Name())
	}
	if publishes {
		return published(ctx, job, out)
	}
	return out, nil
}

// published saves a release's model if the job says where, and returns the one of it and its graph that the job wants.
func published(ctx context.Context, job gen.Job, out gen.Output) (gen.Output, error) {
	saving := job
	saving.FitOnly = true
	fitted, err := saving.Finish(ctx, out.Model, out.Timing.Fit, random.Seed(0)) // It draws nothing.
	if err != nil || job.FitOnly {
		return fitted, err
	}
	out.Model = nil
	return out, nil
}

// StreamOrigin returns the origin of the edges that a mechanism emits on the given terms.
func StreamOrigin(m Mechanism, terms dp.Terms) (graph.Origin, error) {
	origin, err := Origin(m, nil)
	return markedOrigin(origin, terms.Mode()), err
}

// newRelease returns all of a job's release but its Draw.
func newRelease(m Mechanism, job gen.Job, mode dp.Mode) (release dp.Release[gen.Output], err error) {
	if release.Entry, err = entryFor(m, job.Nodes); err != nil {
		return release, err
	}
	release.Mark = func(out gen.Output, mode dp.Mode) gen.Output { return markOutput(m, out, mode) }
	release.Whole = gen.KeepsTypes(m)
	publisher, publishes := m.(Publisher)
	hidesModel := mode != dp.Simulated && !publishes
	release.Input = func(g *graph.Graph) (*graph.Graph, error) { return Input(m, g) }
	switch {
	case hidesModel && job.FitOnly:
		return release, errors.New("it is fitted apart only in a simulation, which is not private; " +
			"a release is a whole graph, and is kept with its ledger")
	case hidesModel && job.ModelPath != "":
		return release, errors.New("a release is kept with its ledger, and has no model to save; " +
			"--simulate (lgg.Simulate in Go) makes one that is not private")
	case job.FitOnly && job.Nodes != 0:
		return release, errors.New("the option Nodes does not apply to fitting it; give the size to Sample")
	case job.Emit != nil:
		flipper, ok := m.(NodeEdgeDP)
		if !ok || flipper.KeepIDs || job.Nodes != 0 || job.Shard.Count > 1 {
			return release, errCannotStream
		}
		release.Entry.Query.Name = streamedGraph
	case !job.FitOnly || mode != dp.Simulated:
		release.Codec = graphCodec{}
		if job.FitOnly || job.ModelPath != "" {
			release.Codec = graphCodec{publisher}
		}
		release.Input = func(g *graph.Graph) (*graph.Graph, error) { return inputForSize(m, g, job.Nodes) }
	}
	return release, nil
}

// entryFor returns the ledger's entry for a graph of n nodes.
func entryFor(m Mechanism, n int) (dp.Entry, error) {
	guarantee, err := m.Guarantee()
	if err != nil {
		return dp.Entry{}, err
	}
	options := settings.Assignments(ForUnit(m, guarantee.Unit))
	if n != 0 {
		options = append(options, fmt.Sprint("nodes=", n))
	}
	method := m.Name() + "(" + strings.Join(options, ", ") + ")"
	entry := dp.Entry{Query: dp.Query{Name: keptGraph}, Mechanism: method, Guarantee: guarantee}
	if accounted, ok := m.(Accounted); ok && accounted.Accountant() == dp.Concentrated {
		entry.Curve = new(dp.Concentrated.Curve(guarantee))
	}
	return entry, nil
}

func markOutput(m Mechanism, out gen.Output, mode dp.Mode) gen.Output {
	if publisher, ok := m.(Publisher); ok && out.Model != nil {
		out.Model = publisher.Marked(out.Model, func(o graph.Origin) graph.Origin { return markedOrigin(o, mode) })
	}
	if out.Graph != nil {
		out.Graph = marked(out.Graph, mode)
	}
	return out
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

// noticeOmissions tells the owner what of g the mechanism does not see.
func noticeOmissions(ctx context.Context, m Mechanism, g, input *graph.Graph) {
	if gen.KeepsTypes(m) {
		progress.Notices(ctx, m.Name()+" ", wholeOmissions(g, input))
		return
	}
	omitted := leftOut(g, input)
	if omitted == nil || g.Public() {
		return
	}
	way := "The option public declares what everyone knows already."
	if _, ok := m.(DPBlock); ok {
		way = "It takes the labels and, with the option features, a matrix of features."
	}
	progress.Notice(ctx, fmt.Sprintf("%s leaves out what its guarantee does not cover: %s. %s",
		m.Name(), prose.Joined(omitted), way))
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
