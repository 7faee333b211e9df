package dp

import (
	"context"
	"slices"

	"github.com/lgg-go/lggbench/lgg/dp/internal/local"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
)

// The secret steps of the mechanisms, for the auditor, which imports this package.
var (
	EdgeSensitivity      = edgeSensitivity
	NodeSensitivity      = nodeSensitivity
	TruncatedHistogram   = truncatedHistogram
	SortedDegreeList     = sortedDegrees
	CumulativeDegreeList = cumulativeDegrees
	NodesAbove           = nodesAbove
	CountWithWidths      = countWithWidths
	EarlierNeighbors     = earlierNeighbors
	ClosedPairs          = closedPairs
	FlipThreshold        = flipThreshold
)

// A Projector projects with the edges in a given order.
type Projector struct{ p *projector }

func Ordered(g *graph.Graph, compare func(a, b graph.Edge) int) Projector {
	var order []graph.Edge
	for e := range g.Edges() {
		order = append(order, e)
	}
	slices.SortStableFunc(order, compare)
	return Projector{&projector{g.NumNodes(), order, map[int][]int{}}}
}

func (p Projector) Histogram(theta int) []int  { return p.p.histogram(theta) }
func (p Projector) Cumulative(theta int) []int { return num.Cumulative(p.p.histogram(theta)) }
func (p Projector) Above(theta int) []int      { return p.p.above(theta) }
func (p Projector) NumEdges(theta int) int     { return p.p.numEdges(theta) }

func (p Projector) Dropped(theta int) (dropped []graph.Edge) {
	project(make([]int32, p.p.nodes), p.p.edges, theta, func(e graph.Edge) { dropped = append(dropped, e) })
	return dropped
}

func (p Projector) GroupingBiases(m ThetaOmega) (biases []float64, err error) {
	groupings, err := m.groupings(context.Background(), p.p)
	for _, g := range groupings {
		biases = append(biases, approximately(g.bias))
	}
	return biases, err
}

func Unevenness(histogram []int, ratio float64) float64 {
	return approximately(unevenness(histogram, geometricGroups(len(histogram)-1, ratio)))
}

func FlowHistogram(g *graph.Graph, bound int) (histogram []int, total, sensitivity int, err error) {
	histogram, flow, err := flowHistogram(context.Background(), g, bound)
	return histogram, flow.value, flow.sensitivity, err
}

func (m Truncation) Scale(counts []int, epsilon float64) float64 {
	return approximately(m.scale(counts, noise.Decimal(epsilon)))
}

func TightScale(widths *local.Widths, epsilon float64) float64 {
	return approximately(smoothScale(widths, tightMultiple, noise.Decimal(epsilon)))
}
