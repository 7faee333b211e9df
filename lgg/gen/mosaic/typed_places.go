package mosaic

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// The variance that each part has in a node's place, where that of a degree is 1.
const (
	neighborhoodWeight = 3
	labelWeight        = 4
	publicEndWeight    = 1.5
	timeWeight         = 1
	listingWeight      = 20
)

// affinities places each set's nodes so that those are near which have the same neighbours, and neighbours of the
// same classes. Each community, node and class gets a random vector, and those spread for some steps along the edges.
func (f *fitting) affinities(ctx context.Context, classOf []int32, src random.Source) ([]graph.Matrix, error) {
	const neighborhoodWidth, labelWidth = 16, 8
	g, rng := f.original, src.Rand()
	communities, err := stats.Communities(ctx, g.Topology(), src)
	if err != nil {
		return nil, err
	}
	near := gaussians(g.NumNodes(), neighborhoodWidth, rng)
	centers := gaussians(numGroups(communities.Of), neighborhoodWidth, rng)
	classes := gaussians(numGroups(classOf), labelWidth, rng)
	like := graph.NewMatrix(g.NumNodes(), labelWidth*int(oneIf(classes.Rows > 0)))
	for v := range g.NumNodes() {
		scale(near.Row(v), float32(min(math.Sqrt(float64(g.Degree(v))), 10)/3))
		addScaled(near.Row(v), 1, centers.Row(int(communities.Of[v])))
	}
	for range 3 {
		near = spread(g, near)
		like = spread(g, like)
		for v := 0; v < g.NumNodes() && like.Cols > 0; v++ {
			if classOf[v] != graph.Unlabeled {
				copy(like.Row(v), classes.Row(int(classOf[v])))
			}
		}
	}
	var all []graph.Matrix
	for _, s := range g.NodeSets() {
		all = append(all, sideBySide(len(s.Nodes),
			weighed(rowsAt(near, s.Nodes), neighborhoodWeight), weighed(rowsAt(like, s.Nodes), labelWeight)))
	}
	return all, ctx.Err()
}

func gaussians(rows, cols int, rng *rand.Rand) graph.Matrix {
	x := graph.NewMatrix(rows, cols)
	for i := range x.Data {
		x.Data[i] = float32(rng.NormFloat64())
	}
	return x
}

// spread returns the mean of each node's row and its neighbours', in which its own counts for a third.
func spread(g *graph.Graph, x graph.Matrix) graph.Matrix {
	next := clone(x)
	for v := 0; v < x.Rows && x.Cols > 0; v++ {
		if g.Degree(v) > 0 {
			scale(next.Row(v), 1.0/3)
		}
		for _, u := range g.Neighbors(v) {
			addScaled(next.Row(v), 2/float32(3*g.Degree(v)), x.Row(int(u)))
		}
	}
	return next
}

func rowsAt(x graph.Matrix, rows []int32) graph.Matrix {
	picked := graph.NewMatrix(len(rows), x.Cols)
	for i, row := range rows {
		copy(picked.Row(i), x.Row(int(row)))
	}
	return picked
}

// weighed scales x so that its columns' variances add up to a weight. If it is constant, it has no columns.
func weighed(x graph.Matrix, weight float64) graph.Matrix {
	total := 0.0
	_, variances := moments(x)
	for _, variance := range variances {
		total += variance
	}
	if !(total > 1e-9) {
		return graph.Matrix{}
	}
	scale(x.Data, float32(math.Sqrt(weight/total)))
	return x
}

func sideBySide(rows int, parts ...graph.Matrix) graph.Matrix {
	x := graph.Matrix{Rows: rows}
	for _, part := range parts {
		x.Cols += part.Cols
	}
	if x.Cols == 0 {
		return graph.NewMatrix(rows, 1)
	}
	x.Data = make([]float32, 0, rows*x.Cols)
	for v := range rows {
		for _, part := range parts {
			x.Data = append(x.Data, part.Row(v)...)
		}
	}
	return x
}

// place adds to a set's affinities the part that each node plays: its degrees, the public nodes that it has edges to,
// when it is active, and whether it has a row.
func (f *fitting) place(s int, affinities graph.Matrix, rng *rand.Rand) graph.Matrix {
	p := &f.sets[s]
	parts := []graph.Matrix{affinities}
	add := func(weight float64, value func(v int) float64) {
		x := graph.NewMatrix(p.size(), 1)
		for v := range x.Data {
			x.Data[v] = float32(value(v))
		}
		parts = append(parts, weighed(x, weight))
	}
	add(listingWeight, func(v int) float64 { return float64(oneIf(p.isListed(v))) })
	if p.times != nil {
		ranks := timeRanks(p.times)
		add(timeWeight, func(v int) float64 { return ranks[v] })
	}
	for i, r := range f.Relations {
		if r.Sets[0] != s && r.Sets[1] != s {
			continue
		}
		edges := f.relations[i].edges
		degrees := f.degrees(i, distinct(edges, true))
		logDegree := func(end, v int) float64 { return math.Log(0.3 + float64(degrees[end][v])) }
		if r.oneMode() && !r.Link {
			add(1, func(v int) float64 { return math.Log1p(float64(degrees[0][v] + degrees[1][v])) })
		}
		if r.oneMode() && r.Directed {
			add(1, func(v int) float64 { return logDegree(0, v) - logDegree(1, v) })
		}
		for end, at := range r.Sets {
			if at == s && (r.Link || !r.oneMode()) {
				add(1, func(v int) float64 { return logDegree(end, v) })
			}
			if other := r.Sets[1-end]; at == s && f.Sets[other].Public != nil {
				const width = 6
				ends, vectors := endsOf(edges), gaussians(f.sets[other].size(), width, rng)
				means := meansBy(rowsAt(vectors, ends[1-end]), ends[end], p.size())
				parts = append(parts, weighed(means, publicEndWeight))
			}
		}
		if f.relations[i].times != nil {
			middles := f.middles(i, s)
			add(timeWeight, func(v int) float64 { return middles[v] })
		}
	}
	return sideBySide(p.size(), parts...)
}

func timeRanks(times []int64) []float64 {
	values := make([]float64, len(times))
	for row, t := range times {
		values[row] = float64(t)
	}
	return num.Midranks(values)
}

// middles returns, for each node of a set, about how far the mean rank of its rows' times is from that of all rows.
func (f *fitting) middles(relation, s int) []float64 {
	own := f.relations[relation]
	ranks, ends := timeRanks(own.times), endsOf(own.edges)
	sums, counts := make([]float64, f.sets[s].size()), make([]float64, f.sets[s].size())
	for end, at := range f.Relations[relation].Sets {
		for row := 0; row < len(ranks) && at == s; row++ {
			sums[ends[end][row]] += ranks[row] - float64(len(ranks))/2
			counts[ends[end][row]]++
		}
	}
	for v := range sums {
		sums[v] /= counts[v] + 0.5
	}
	return sums
}
