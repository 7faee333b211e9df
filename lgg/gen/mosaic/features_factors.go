package mosaic

import (
	"context"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// factors say how a node's hidden factors depart from its kind's centre: by the sum of a pull towards
// its neighbours' kinds, a slope in the logarithm of its degree, its tile's shift, and smooth noise.
type factors struct {
	Variances numbers       `json:"variances"` // Of that sum.
	Pull      float64       `json:"pull_of_neighbors"`
	Slope     numbers       `json:"slope_in_degree"`
	Likeness  numbers       `json:"neighbor_correlation"` // Of the noise.
	Kinds     []kindFactors `json:"kinds"`
	Tiles     []numbers     `json:"tiles"`
}

type kindFactors struct {
	Center numbers   `json:"center"`
	Axes   []numbers `json:"axes"` // The noise is a sum of these, each times a standard normal number.
}

// surroundings returns for each node the mean centre of its neighbours' kinds and the
// logarithm of its degree, both less their means in its own kind.
func (f *factors) surroundings(ctx context.Context, g *graph.Graph, kinds []int32) (around, degree graph.Matrix) {
	around, degree = graph.NewMatrix(g.NumNodes(), len(f.Slope)), graph.NewMatrix(g.NumNodes(), 1)
	for v := 0; v < g.NumNodes() && !stopped(ctx, v); v++ {
		if degree.Data[v] = float32(math.Log1p(float64(g.Degree(v)))); g.Degree(v) == 0 {
			copy(around.Row(v), f.Kinds[kinds[v]].Center)
		}
		for _, u := range g.Neighbors(v) {
			addScaled(around.Row(v), 1/float32(g.Degree(v)), f.Kinds[kinds[u]].Center)
		}
	}
	center(around, kinds, len(f.Kinds))
	center(degree, kinds, len(f.Kinds))
	return around, degree
}

func (f *factors) draw(ctx context.Context, g *graph.Graph, at places, o overlap, src random.Source) graph.Matrix {
	var shares []float64
	for _, likeness := range f.Likeness {
		shares = append(shares, o.shareFor(float64(likeness)))
	}
	z, degree := f.surroundings(ctx, g, at.kind)
	smoothNoise(ctx, g, graph.NewMatrix(z.Rows, z.Cols), shares, src.Rand(), func(v int, noise []float32) {
		row := z.Row(v)
		scale(row, float32(f.Pull))
		addScaled(row, degree.Data[v], f.Slope)
		addScaled(row, 1, f.Tiles[at.tile[v]])
		for k, axis := range f.Kinds[at.kind[v]].Axes {
			addScaled(row, noise[k], axis)
		}
	})
	return z
}

// fitFactors explains z, the nodes' factors less their kinds' centres, and overwrites it. So much of
// each factor's variance as floor says is the columns' own noise, and is left to them.
func fitFactors(ctx context.Context, g *graph.Graph, at places, z, centers graph.Matrix, floor []float64, edges []graph.Edge) (f factors) {
	f.Slope, f.Kinds = make(numbers, z.Cols), make([]kindFactors, centers.Rows)
	for k := range f.Kinds {
		f.Kinds[k].Center = rounded(centers.Row(k))
	}
	explained, whole := graph.Matrix{Rows: z.Rows, Cols: z.Cols, Data: slices.Clone(z.Data)}, edgeProducts(z, edges)
	around, degree := f.surroundings(ctx, g, at.kind)
	if square := dot(around.Data, around.Data); square > 1e-6 {
		f.Pull = round(dot(z.Data, around.Data) / square)
		addScaled(z.Data, -float32(f.Pull), around.Data)
	}
	if square := dot(degree.Data, degree.Data); square > 1e-6 {
		addProduct(f.Slope, degree.Data, z)
		scale(f.Slope, float32(1/square))
		f.Slope = rounded(f.Slope)
		for v, d := range degree.Data {
			addScaled(z.Row(v), -d, f.Slope)
		}
	}
	shifts := shrunkMeans(z, at.tile, int(slices.Max(at.tile))+1, 1)
	for t := range shifts.Rows {
		f.Tiles = append(f.Tiles, rounded(shifts.Row(t)))
	}
	for v, t := range at.tile {
		addScaled(z.Row(v), -1, f.Tiles[t])
	}
	pooled, kept := covariance(z, nil), make([]float64, z.Cols)
	for k, members := range groupsOf(at.kind) {
		if ctx.Err() != nil {
			return f
		}
		own, trust := covariance(z, members), float64(len(members))/(float64(len(members))+3*float64(z.Cols))
		own.Apply(func(i, j int, x float64) float64 { return trust*x + (1-trust)*pooled.At(i, j) }, own)
		f.Kinds[k].Axes = axes(own, floor)
		for i, axis := range f.Kinds[k].Axes {
			kept[i] += dot(axis, axis) * float64(len(members)) / float64(z.Rows)
		}
	}
	addScaled(explained.Data, -1, z.Data)
	for k, product := range edgeProducts(explained, edges) {
		f.Likeness = append(f.Likeness, float32(correlation(whole[k]-product, kept[k])))
	}
	return f
}
