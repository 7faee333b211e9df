// Package stats computes graph statistics. Start with [Summary] for the usual ones, and
// [Options] for more, or for their distributions over nodes. Most are also functions of their own.
// [Of] measures a relation of a typed graph, with its directions, repeats and times. A function that takes a graph
// sees its simple undirected skeleton, unless it says otherwise.
//
// Of those, only [Lengths], [WeightedCommunities] and [WeightedModularity] use weights. Isolated nodes count as nodes.
// One that does not exist for a graph is undefined, with the reason, and never 0 or NaN.
// Given valid arguments, a function fails only if its context ends, or with [ErrNotConverged] or [ErrTooManyPaths].
//
// In a notebook, the slow ones are computed once, and later cells reuse them.
package stats

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

var (
	noNodes = result.Undefined("the graph has no nodes")
	noEdges = result.Undefined("the graph has no edges")

	equalDegrees = result.Undefined("all nodes that have edges have the same degree")
)

// Summary returns the 13 statistics of LGGBench's Table 4, with the default [Options].
// For a typed graph it returns [Description.Measurements].
func Summary(ctx context.Context, g *graph.Graph) ([]result.Measurement, error) {
	return Options{}.Summary(ctx, g)
}

// Summary returns the statistics of the chosen set. For a typed graph it returns [Description.Measurements], unless
// the set is a paper's, which is always of the skeleton. Those of [graph.Graph.Plain] are the skeleton's alone.
func (o Options) Summary(ctx context.Context, g *graph.Graph) ([]result.Measurement, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	if g.Typed() && o.Set != Paper && o.Set != PGB {
		description, err := o.Describe(ctx, g)
		return description.Measurements(), err
	}
	noteSkeleton(ctx, g, "The set "+string(o.Set))
	summary := func(ctx context.Context) ([]result.Measurement, error) { return o.summary(ctx, g) }
	return kept.Do(ctx, kept.Key{"summary", o, g}, summary)
}

func (o Options) summary(ctx context.Context, g *graph.Graph) ([]result.Measurement, error) {
	statistics := o.Set.statistics()
	ctx, task := progress.Start(ctx, "Statistics", len(statistics))
	defer task.End()
	var summary []result.Measurement
	known := values{}
	for i, s := range statistics {
		if _, ok := known[s.metric.Key]; !ok {
			task.Report(i, s.metric.Title)
			found, err := s.compute(ctx, g, o)
			if err != nil {
				return nil, err
			}
			maps.Copy(known, found)
		}
		m := result.Measurement{Metric: s.metric, Value: known[s.metric.Key]}
		m.Value = m.Clipped()
		summary = append(summary, m)
	}
	return summary, nil
}

// Summaries returns the summary of each graph, as rows about its original. Unless the options have a window,
// the motifs of several graphs are all counted in the longest [Relation.Window], so that they can be compared.
func (o Options) Summaries(ctx context.Context, graphs ...*graph.Graph) (result.Rows, error) {
	ctx, task := progress.Start(ctx, "Statistics", len(graphs))
	defer task.End()
	o.Window = cmp.Or(o.Window, commonWindow(graphs))
	var rows result.Rows
	for i, g := range graphs {
		if slices.Contains(rows.Graphs(), g.Name()) {
			return nil, fmt.Errorf("two graphs are called %s; Graph.WithName renames one", prose.Quote(g.Name()))
		}
		task.Report(i, g.Name())
		summary, err := o.Summary(ctx, g)
		if err != nil {
			return nil, err
		}
		for _, m := range summary {
			rows = append(rows, result.Row{Graph: g.Name(), Method: result.Original, Measurement: m})
		}
	}
	return rows, nil
}

// A Set names a list of statistics.
type Set string

// The sets.
const (
	Core  Set = "core"  // The 13 of LGGBench's Table 4. The empty Set means this one.
	Full  Set = "full"  // Those, the rest of its Appendix B, and more.
	Paper Set = "paper" // Table 4 as the paper names, computes and ranks it, faults included.
	PGB   Set = "pgb"   // Ten of the Private Graph Benchmark's 15 queries. Package fidelity adds the others.
)

// Options say which statistics to compute, and how exactly. By default what would take more than about 10¹⁰ steps
// is estimated, as are a summary's paths past about a second of searching. An estimate carries an interval.
type Options struct {
	Set   Set  `toml:"set,omitempty"`
	Exact bool `toml:"exact,omitempty"` // Whether to estimate nothing, however long that takes.
	// Sources, if not 0, is the number of random nodes from which paths are measured.
	Sources int           `json:",omitempty" toml:"sources,omitzero"`
	Random  random.Source `json:"-" toml:"-"` // Of the samples.
	// Window is that of a timed relation's motifs, in which a step of unknown length counts as a second.
	// If it is 0, each relation has its own [Relation.Window].
	Window time.Duration `json:",omitempty" toml:"window,omitzero"`
}

// What is affordable, in steps, and the samples that are taken beyond that.
const (
	exactSteps   = 1e10
	sampleSteps  = 2e9
	searchSteps  = 3e8 // Of those that a summary's breadth-first searches really take.
	leastSources = 256
	mostSources  = 4096
	wedgeTrials  = 1 << 20
	sampledEdges = 1 << 18
)

// Check returns what is wrong with the options.
func (o Options) Check() error {
	sets := []string{string(Core), string(Full), string(Paper), string(PGB)}
	switch {
	case o.Set != "" && !slices.Contains(sets, string(o.Set)):
		return prose.Unknown("set of statistics", string(o.Set), sets)
	case o.Sources < 0 || o.Sources == 1:
		return fmt.Errorf("an estimate needs 2 sources or more, not %d", o.Sources)
	case o.Window < 0 || o.Window%time.Microsecond != 0:
		return fmt.Errorf(`the window of motifs is whole microseconds, such as "1h", and cannot be %v`, o.Window)
	case o.Exact && o.Sources != 0:
		return fmt.Errorf("statistics cannot be both exact and from %d sources", o.Sources)
	}
	return nil
}

// sources returns how many nodes to search from, or [math.MaxInt] for all.
func (o Options) sources(g *graph.Graph) int {
	switch {
	case o.Sources > 0:
		return o.Sources
	case o.Exact || float64(g.NumNodes())*float64(g.NumNodes()+g.NumEdges()) <= exactSteps:
		return math.MaxInt
	}
	return sampleSize(g)
}

// sampleSize returns the most sources that an estimate takes.
func sampleSize(g *graph.Graph) int {
	return min(mostSources, max(leastSources, sampleSteps/(g.NumNodes()+g.NumEdges())/bfsWidth*bfsWidth))
}

func (o Options) countsTriangles(g *graph.Graph) bool {
	return o.Exact || math.Pow(float64(g.NumEdges()), 1.5) <= exactSteps || triangleWork(g) <= exactSteps
}
