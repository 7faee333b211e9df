package mosaic

import (
	"context"
	"math"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// factors are a regression of a node's latent factors on its kind, its neighbours' kinds, its
// log degree and its tile. The residual is Gaussian, and correlated across edges.
type factors struct {
	Variances   numbers       `json:"variances"` // Within a kind.
	Pull        float64       `json:"pull_of_neighbors"`
	Slope       numbers       `json:"slope_in_degree"`
	Correlation numbers       `json:"neighbor_correlation"` // Of the noise.
	Kinds       []kindFactors `json:"kinds"`
	Tiles       []numbers     `json:"tiles"`
}

type kindFactors struct {
	Center numbers   `json:"center"`
	Axes   []numbers `json:"axes"` // The noise is a sum of these, each times a standard normal number.
}

// regressors returns for each node the mean centre of its neighbours' kinds and its
// log degree, both less their means in its own kind.
func (f *factors) regressors(ctx context.Context, g *graph.Graph, kinds []int32) (around, degree graph.Matrix) {
	around, degree = graph.NewMatrix(g.NumNodes(), len(f.Slope)), graph.NewMatrix(g.NumNodes(), 1)
	for v := 0; v < g.NumNodes() && !stopped(ctx, v); v++ {
		degree.Data[v] = float32(math.Log1p(float64(g.Degree(v))))
		if g.Degree(v) == 0 {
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

func (f *factors) draw(ctx context.Context, g *graph.Graph, at membership, o overlap, src random.Source) graph.Matrix {
	var shares []float64
	for _, correlation := range f.Correlation {
		shares = append(shares, o.shareFor(float64(correlation)))
	}
	z, degree := f.regressors(ctx, g, at.kind)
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

// fitFactors regresses z, the nodes' factors less their kinds' centres, and overwrites it. The floor is
// the part of each factor's variance that is the columns' own noise, and is left to them.
func fitFactors(
	ctx context.Context, g *graph.Graph, at membership, z, centers graph.Matrix, floor []float64, edges []graph.Edge,
) (f factors) {
	f.Slope, f.Kinds = make(numbers, z.Cols), make([]kindFactors, centers.Rows)
	for k := range f.Kinds {
		f.Kinds[k].Center = rounded(centers.Row(k))
	}
	explained, whole := clone(z), edgeProducts(z, edges)
	around, degree := f.regressors(ctx, g, at.kind)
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
	shifts := shrunkMeans(z, at.tile)
	for t := range shifts.Rows {
		f.Tiles = append(f.Tiles, rounded(shifts.Row(t)))
	}
	for v, t := range at.tile {
		addScaled(z.Row(v), -1, f.Tiles[t])
	}
	pooled, variances := covariance(z, nil), make([]float64, z.Cols)
	for k, members := range groupsOf(at.kind) {
		if ctx.Err() != nil {
			return f
		}
		own, size := covariance(z, members), float64(len(members))
		trust := size / (size + 3*float64(z.Cols))
		own.Apply(func(i, j int, x float64) float64 { return trust*x + (1-trust)*pooled.At(i, j) }, own)
		f.Kinds[k].Axes = squareRoot(own, floor)
		for i, axis := range f.Kinds[k].Axes {
			variances[i] += dot(axis, axis) * size / float64(z.Rows)
		}
	}
	addScaled(explained.Data, -1, z.Data)
	for k, product := range edgeProducts(explained, edges) {
		f.Correlation = append(f.Correlation, float32(correlation(whole[k]-product, variances[k])))
	}
	return f
}
