package stats

import (
	"fmt"
	"math"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A Set names a list of statistics.
type Set string

// The sets.
const (
	Core  Set = "core"  // The 13 of LGGBench's Table 4. The empty Set means this one.
	Full  Set = "full"  // Those, the rest of its Appendix B, and more.
	Paper Set = "paper" // Table 4 as the paper names, computes and ranks it, faults included.
)

// Options say which statistics to compute, and how exactly. By default what would take
// more than about 10¹⁰ steps is estimated, and its value carries an interval.
type Options struct {
	Set   Set  `toml:"set,omitempty"`
	Exact bool `toml:"exact,omitempty"` // Whether to estimate nothing, however long that takes.
	// Sources, if not 0, is how many random nodes to search from, for statistics of paths.
	Sources int           `json:",omitempty" toml:"sources,omitzero"`
	Random  random.Source `json:"-" toml:"-"` // Of the samples.
}

// What is affordable, in steps, and the samples that are taken beyond that.
const (
	exactSteps   = 1e10
	sampleSteps  = 2e9
	leastSources = 256
	mostSources  = 4096
	wedgeTrials  = 1 << 20
	sampledEdges = 1 << 18
)

// Check returns what is wrong with the options.
func (o Options) Check() error {
	switch {
	case o.Set != "" && o.Set != Core && o.Set != Full && o.Set != Paper:
		return prose.Unknown("set of statistics", string(o.Set), []string{string(Core), string(Full), string(Paper)})
	case o.Sources < 0 || o.Sources == 1:
		return fmt.Errorf("an estimate needs 2 sources or more, not %d", o.Sources)
	case o.Exact && o.Sources != 0:
		return fmt.Errorf("statistics cannot be both exact and from %d sources", o.Sources)
	}
	return nil
}

// sources returns how many nodes to search from, or [math.MaxInt] for all.
func (o Options) sources(g *graph.Graph) int {
	size := float64(g.NumNodes() + g.NumEdges())
	switch {
	case o.Sources > 0:
		return o.Sources
	case o.Exact || float64(g.NumNodes())*size <= exactSteps:
		return math.MaxInt
	}
	return min(mostSources, max(leastSources, int(sampleSteps/size)/sweepWidth*sweepWidth))
}

func (o Options) countsTriangles(g *graph.Graph) bool {
	return o.Exact || math.Pow(float64(g.NumEdges()), 1.5) <= exactSteps || triangleWork(g) <= exactSteps
}
