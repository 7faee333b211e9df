package gen

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Attributes give labels and features to a bare structure. The node with the
// i-th highest degree takes the label of the original's, and its features are
// drawn from a Gaussian of that class with independent columns. Unlabelled nodes
// count as one more class.
//
// This copies the labels of the largest hubs, which an attacker can often
// recognise, and it makes binary features real.
//
// Reference: LGGBench, appendix D, which leaves the form of the covariance open.
type Attributes struct {
	Classes         []string
	ByDegree        []int32      // The original's labels, from the highest degree down.
	Mean, Deviation graph.Matrix // A row for each class, and a last for unlabelled nodes.
}

// FitAttributes learns g's attributes, breaking ties in degree at random. It
// returns nil if g has neither labels nor features. A class of one node takes
// the deviation of all nodes, since its own would reproduce that node.
//
// Time O(n log n + nF) for F features.
func FitAttributes(g *graph.Graph, src random.Source) *Attributes {
	x, classes := g.Features(), g.Labels().Classes
	if x.Cols == 0 && classes == nil {
		return nil
	}
	a := &Attributes{Classes: classes, Mean: graph.NewMatrix(len(classes)+1, x.Cols), Deviation: graph.NewMatrix(len(classes)+1, x.Cols)}
	members := make([][]int32, len(classes)+1)
	for _, v := range byDegree(g, src.For("ties")) {
		label := int32(g.Label(int(v)))
		a.ByDegree = append(a.ByDegree, label)
		members[a.row(label)] = append(members[a.row(label)], v)
	}
	if x.Cols == 0 {
		return a
	}
	parallel.Each(len(members), 1, func(b parallel.Block) {
		x.Moments(members[b.Index], a.Mean.Row(b.Index), a.Deviation.Row(b.Index))
	})
	var overall []float32
	for class, nodes := range members {
		if len(nodes) == 1 {
			if overall == nil {
				_, overall = x.AllMoments()
			}
			copy(a.Deviation.Row(class), overall)
		}
	}
	return a
}

// Assign returns g with labels by degree rank and with features. If g has n′
// nodes and the original n, rank i takes the label of rank ⌊i·n/n′⌋.
func (a *Attributes) Assign(ctx context.Context, g *graph.Graph, src random.Source) (*graph.Graph, error) {
	labels := make([]int32, g.NumNodes())
	for rank, v := range byDegree(g, src.For("ties")) {
		labels[v] = a.ByDegree[rank*len(a.ByDegree)/len(labels)]
	}
	return a.assignLabeled(ctx, g, labels, src)
}

func (a *Attributes) assignLabeled(ctx context.Context, g *graph.Graph, labels []int32, src random.Source) (*graph.Graph, error) {
	g, err := g.WithLabels(graph.Labels{Of: labels, Classes: a.Classes})
	if err != nil || a.numFeatures() == 0 {
		return g, err
	}
	x := graph.NewMatrix(len(labels), a.numFeatures())
	err = parallel.For(ctx, len(labels), 256, func(b parallel.Block) {
		rng := src.For("features").At(b.Index).Rand()
		for v := b.Lo; v < b.Hi; v++ {
			row, mean, deviation := x.Row(v), a.Mean.Row(a.row(labels[v])), a.Deviation.Row(a.row(labels[v]))
			for j := range row {
				value := float64(mean[j]) + float64(deviation[j])*rng.NormFloat64()
				row[j] = float32(max(-math.MaxFloat32, min(value, math.MaxFloat32)))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return g.WithFeatures(x)
}

func (a *Attributes) row(label int32) int {
	if label == graph.Unlabeled {
		return len(a.Classes)
	}
	return int(label)
}

func (a *Attributes) numFeatures() int {
	if a == nil {
		return 0
	}
	return a.Mean.Cols
}

// byDegree lists the nodes from the highest degree down, with ties in random order.
func byDegree(g *graph.Graph, src random.Source) []int32 {
	shuffled := src.Rand().Perm(g.NumNodes())
	keys := make([]int64, len(shuffled))
	for i, v := range shuffled {
		keys[i] = int64(g.Degree(v))<<32 | int64(i)
	}
	slices.SortFunc(keys, func(a, b int64) int { return cmp.Compare(b, a) })
	nodes := make([]int32, len(keys))
	for rank, key := range keys {
		nodes[rank] = int32(shuffled[uint32(key)])
	}
	return nodes
}
