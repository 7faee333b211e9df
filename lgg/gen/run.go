package gen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/owned"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A Job says what [Run] should make. It has either a Generator and the Original to fit it to, or a Model.
type Job struct {
	Generator Generator
	Original  *graph.Graph
	Model     Model

	Nodes     int     // The size of the synthetic graph. With a Generator, 0 means the size that [SizeFor] gives.
	Scale     float64 // In place of Nodes, the size as a multiple of the original's. See [Scaler].
	FitOnly   bool    // Whether to return the fitted model, and sample nothing.
	ModelPath string  // Where to save the model as soon as it is fitted, so that it outlives a failure to sample.
	Force     bool    // Whether the model may replace a file that lgg did not write, or that has been changed since.

	// Emit, if set, is handed the edges of the Shard in order, and no graph is built. The model must be a [Streamer].
	// Only a few parts for each core are held at once, and their memory is reused when Emit returns.
	Emit  func([]graph.Edge) error
	Shard Shard
}

// Check refuses a job that lacks a field, or has one that could not be honoured.
func (job Job) Check() error {
	fits := job.Generator != nil
	switch {
	case fits == (job.Model != nil) || fits != (job.Original != nil):
		return errors.New("a job needs either a generator and a graph to fit it to, or a model alone")
	case (job.FitOnly || job.ModelPath != "") && (!fits || job.Emit != nil):
		return errors.New("only a job that has a generator, and emits no edges, can return or save a model")
	case job.Shard.Count > 1 && job.Emit == nil:
		return errors.New("only a job that emits edges can have a shard")
	}
	return errors.Join(job.checkScale(), job.Shard.check())
}

// CheckModelPath refuses, before any fitting, a ModelPath that could not be written.
func (job Job) CheckModelPath() error {
	if job.ModelPath == "" {
		return nil
	}
	return job.modelFile().Check()
}

func (job Job) modelFile() owned.Lone {
	return owned.Lone{Path: job.ModelPath, Force: job.Force, Inputs: job.Original.Files().Paths}
}

// An Output is what a [Job] made. It has a Graph, unless the job was only to fit a Model or to emit edges.
type Output struct {
	Graph  *graph.Graph
	Model  Model
	Nodes  int   // Of the graph, whether it was built or emitted.
	Tally  Tally // Of the edges that were emitted.
	Timing Timing
}

// Timing is how long the two steps of a [Job] took. The time to sample includes that of Emit.
type Timing struct{ Fit, Sample time.Duration }

// Run fits the job's generator, if it has one, and samples from the model. Every synthetic graph is made by it.
//
// A graph that comes from a generator gets its name and origin. Unless the generator has split that graph, it is split
// at random in the proportions of the original's split, so that it is ready for training. A typed one is split only if
// its original is. A size at which a graph like the original would not fit in memory is refused before fitting.
//
// In a notebook, the model and the graph are kept for later cells, with the times that they took.
func Run(ctx context.Context, job Job, src random.Source) (Output, error) {
	if err := job.Check(); err != nil {
		return Output{}, err
	}
	if job = job.withScaledSize(); job.Generator == nil {
		return job.sample(ctx, src)
	}
	if err := job.checkSize(); err != nil {
		return Output{}, err
	}
	if err := job.CheckModelPath(); err != nil {
		return Output{}, err
	}
	name := job.Generator.Name()
	if job.Original.Typed() && !KeepsTypes(job.Generator) {
		progress.Notice(ctx, SkeletonNote(name, job.Original))
		job.Original = job.Original.Plain()
	}
	fitted, err := job.fit(ctx, src)
	if err != nil {
		return Output{}, fmt.Errorf("fitting %s: %w", name, err)
	}
	out, err := job.Finish(ctx, fitted.Model, fitted.Timing.Fit, src)
	if err != nil {
		return Output{}, fmt.Errorf("%s: %w", name, err)
	}
	if out.Graph == nil {
		return out, nil
	}
	out.Graph = madeBy(name, out.Graph)
	if !out.Graph.Typed() || job.Original.Split() != nil { // A typed graph's split would add files to its folder.
		out.Graph = out.Graph.EnsureSplit(job.Original.Shares(), src.For("stand-in split"))
	}
	return out, nil
}

// SkeletonNote is [graph.Graph.SkeletonNote] for a generator that is no [TypeKeeper], with the remedy.
func SkeletonNote(generator string, typed *graph.Graph) string {
	return typed.SkeletonNote(generator) + " The generator mosaic keeps those."
}

// Generate is [Run] for the usual job: to fit a generator to g, and sample a graph of n nodes.
func Generate(
	ctx context.Context, generator Generator, g *graph.Graph, n int, src random.Source,
) (*graph.Graph, Timing, error) {
	out, err := Run(ctx, Job{Generator: generator, Original: g, Nodes: n}, src)
	return out.Graph, out.Timing, err
}

// SizeFor returns the size of a synthetic graph for which none is asked: g's, unless the model is a [Sizer].
func SizeFor(model Model, g *graph.Graph) int {
	if sizer, ok := model.(Sizer); ok {
		return sizer.Size()
	}
	return g.NumNodes()
}

func (job Job) checkSize() error {
	g := job.Original
	if job.FitOnly || job.Emit != nil || g.NumNodes() == 0 {
		return nil
	}
	size := cmp.Or(job.Nodes, g.NumNodes())
	return limits.CheckSize(size, wantedEdges(size, edgesPerNode(g)), g.Features().Cols)
}

func (job Job) fit(ctx context.Context, src random.Source) (Output, error) {
	generator := job.Generator
	if conditioned, ok := generator.(SizeConditioned); ok && job.Nodes != 0 {
		generator = conditioned.ForNodes(job.Nodes)
	}
	return kept.Do(ctx, kept.Key{"fit", generator, job.Original, src}, func(ctx context.Context) (Output, error) {
		start := time.Now()
		g := job.Original.WithoutContactClasses()
		if g != job.Original {
			progress.Notice(ctx,
				"The classes that name people, or are e-mail addresses or phone numbers, get made-up names.")
		}
		model, err := generator.Fit(ctx, g, src.For("fit"))
		return Output{Model: model, Timing: Timing{Fit: time.Since(start)}}, err
	})
}

// Finish is the rest of [Run], given the model of the job's Original and the time that it took to fit. It is for
// package private, whose mechanisms fit with noise of their own.
func (job Job) Finish(ctx context.Context, model Model, fitTime time.Duration, src random.Source) (Output, error) {
	if job.ModelPath != "" {
		saver, ok := model.(Saver)
		if !ok {
			return Output{}, errors.New("its model cannot be saved")
		}
		if err := job.modelFile().SaveWith(saver.Save); err != nil {
			return Output{}, err
		}
	}
	if job.FitOnly {
		return Output{Model: model, Timing: Timing{Fit: fitTime}}, nil
	}
	job.Model = model
	job = job.withScaledSize()
	job.Nodes = cmp.Or(job.Nodes, SizeFor(model, job.Original))
	out, err := job.sample(ctx, src)
	out.Timing.Fit = fitTime
	return out, err
}

func (job Job) sample(ctx context.Context, src random.Source) (Output, error) {
	key := kept.Key{"sample", job.Model, job.Nodes, job.Emit, src} // An Emit is a function, so is never kept.
	return kept.Do(ctx, key, func(ctx context.Context) (Output, error) { return job.draw(ctx, src) })
}

func (job Job) draw(ctx context.Context, src random.Source) (out Output, err error) {
	start := time.Now()
	if job.Emit != nil {
		out.Tally, err = job.stream(ctx, src.For("sample"))
	} else {
		ctx, task := progress.Start(ctx, "Generating", 0)
		defer task.End()
		task.Report(0, "sampling")
		out.Graph, err = job.Model.Sample(ctx, job.Nodes, src.For("sample"))
	}
	out.Nodes = job.Nodes
	out.Timing.Sample = time.Since(start)
	return out, err
}

// madeBy names g after its generator. A graph whose model left it no origin has no guarantee.
func madeBy(generator string, g *graph.Graph) *graph.Graph {
	origin := g.Origin()
	if origin.Method == "" {
		origin = graph.Origin{Guarantee: NoGuarantee, Seeded: true}
	}
	origin.Method = generator
	return g.WithName(generator).WithOrigin(origin)
}
