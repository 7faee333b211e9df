// Package audit looks for evidence that a mechanism is less private than it claims.
//
// [Sensitivity] and [Loss] try every pair of small neighbouring graphs, [Climb]
// searches among larger ones, and a [Trial] tests a mechanism as a black box, by
// its outputs alone. Each can refute a claim. None can prove one.
//
// The functions that they are given are called from one goroutine.
package audit

import (
	"fmt"
	"math"
	"strings"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// Rewire neighbours have the same nodes, and differ only in the edges of one of
// them. Some papers call this node DP. It is two steps of [dp.Node].
const Rewire dp.Unit = "rewire"

func checkUnit(unit dp.Unit) error {
	if unit != Rewire && unit.Check() != nil {
		return prose.Unknown("unit of privacy", string(unit), []string{"edge", "node", "rewire"})
	}
	return nil
}

// A Statistic is a list of numbers about a graph. Its sensitivity is in L1
// distance, with zeros after the end of the shorter list.
type Statistic func(*graph.Graph) []float64

// Count returns the Statistic that is one count.
func Count(count func(*graph.Graph) int) Statistic {
	return func(g *graph.Graph) []float64 { return []float64{float64(count(g))} }
}

// Counts returns the Statistic that is a list of counts.
func Counts(counts func(*graph.Graph) []int) Statistic {
	return func(g *graph.Graph) []float64 {
		var values []float64
		for _, count := range counts(g) {
			values = append(values, float64(count))
		}
		return values
	}
}

func distance(a, b []float64) float64 {
	sum := 0.0
	for i := range max(len(a), len(b)) {
		sum += math.Abs(at(a, i) - at(b, i))
	}
	return sum
}

func at(values []float64, i int) float64 {
	if i < len(values) {
		return values[i]
	}
	return 0
}

// A Finding is the worst pair of neighbours that a search met.
type Finding struct {
	Value float64 // How far apart they are.
	A, B  *graph.Graph
	Tried int // The number of pairs.
}

// String gives the value, and the two graphs as [graph.Parse] reads them.
func (f Finding) String() string {
	if f.A == nil {
		return "there is no pair of neighbours"
	}
	return fmt.Sprintf("%.4g, the most among %s, between %q and %q", f.Value, prose.Count(f.Tried, "pair"),
		literal(f.A), literal(f.B))
}

// consider counts a pair, and reports whether it is the worst so far. NaN is worse than any number, so that it is seen.
func (f *Finding) consider(value float64) bool {
	f.Tried++
	if f.Tried > 1 && (math.IsNaN(f.Value) || value <= f.Value) {
		return false
	}
	f.Value = value
	return true
}

func literal(g *graph.Graph) string {
	var walks []string
	for e := range g.Edges() {
		walks = append(walks, g.ID(int(e.U))+"-"+g.ID(int(e.V)))
	}
	for v := range g.NumNodes() {
		if g.Degree(v) == 0 {
			walks = append(walks, g.ID(v))
		}
	}
	return strings.Join(walks, " ")
}
