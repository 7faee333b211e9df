package gnn

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/memory"
)

// tileWidth is the number of neighbours in a tile. Each node's list is cut into
// tiles, and the last is filled up with a padding node, whose row is zero.
const tileWidth = 8

// A layout is all that compiling needs to know of a graph.
type layout struct {
	rows, tiles, features int
	weighted              bool
}

// roundUp rounds n up to a number with so many significant bits.
func roundUp(n, significant int) int {
	step := 1 << max(0, bits.Len(uint(n))-significant)
	return (n + step - 1) / step * step
}

func layoutOf(g *graph.Graph) layout {
	tiles := 0
	for v := range g.NumNodes() {
		tiles += (g.Degree(v) + tileWidth - 1) / tileWidth
	}
	// While tiles are few, a step on twice as many costs less than compiling another shape.
	significant := 1
	if tiles > 1<<14 {
		significant = bits.Len(uint(tiles)) - 14
	}
	return layout{
		rows: roundUp(max(64, g.NumNodes()+1), 5), tiles: roundUp(max(256, tiles), min(significant, 5)),
		features: g.Features().Cols, weighted: g.Weighted(),
	}
}

// upload puts g's scaled features and its tiles in a feed.
func upload(g *graph.Graph, scale scaler, hidden int) (*feed, error) {
	f := &feed{layout: layoutOf(g)}
	what := fmt.Sprintf("a network of width %d on %s", hidden, g)
	if err := memory.Check(what, 4*(float64(f.rows)*float64(2*f.features+6*hidden)+float64(f.tiles)*float64(hidden))); err != nil {
		return nil, err
	}
	x := graph.NewMatrix(f.rows, f.features)
	for v := range g.NumNodes() {
		scale.apply(x.Row(v), g.Features().Row(v))
	}
	put(f, inFeatures, x.Data, f.rows, f.features)
	f.putTiles(g)
	return f, f.putScales(g)
}

func (f *feed) putTiles(g *graph.Graph) {
	padding := []int32{int32(f.rows - 1)}
	owners := slices.Repeat(padding, f.tiles)
	for column := range tileWidth {
		neighbors, weights := slices.Repeat(padding, f.tiles), make([]float32, f.tiles)
		tile := 0
		for v := range g.NumNodes() {
			for start, list := 0, g.Neighbors(v); start < len(list); start, tile = start+tileWidth, tile+1 {
				owners[tile] = int32(v)
				if at := start + column; at < len(list) {
					neighbors[tile] = list[at]
					if f.weighted {
						weights[tile] = float32(g.Weights(v)[at])
					}
				}
			}
		}
		put(f, input{"neighbors", column}, neighbors, f.tiles, 1)
		if f.weighted {
			put(f, input{"edge weights", column}, weights, f.tiles, 1)
		}
	}
	put(f, inOwners, owners, f.tiles, 1)
}

// putScales adds the factors that normalise a sum. They are zero for padding.
func (f *feed) putScales(g *graph.Graph) error {
	present, mean, smooth := make([]float32, f.rows), make([]float32, f.rows), make([]float32, f.rows)
	for v := range g.NumNodes() {
		degree := 0.0
		if !f.weighted {
			degree = float64(g.Degree(v))
		}
		for i, weight := range g.Weights(v) {
			if weight < 0 {
				return fmt.Errorf("the edge between %s and %s has the weight %v, and a GNN cannot normalise negative weights; load the graph without them",
					g.ID(v), g.ID(int(g.Neighbors(v)[i])), weight)
			}
			degree += weight
		}
		present[v], smooth[v] = 1, float32(1/math.Sqrt(degree+1))
		if degree > 0 {
			mean[v] = float32(1 / degree)
		}
	}
	put(f, inPresent, present, f.rows, 1)
	put(f, inMeanScale, mean, f.rows, 1)
	put(f, inSmoothScale, smooth, f.rows, 1)
	return nil
}

// putMask adds a column that holds 1 for the given nodes and 0 elsewhere.
func (f *feed) putMask(name input, nodes []int) {
	mask := make([]float32, f.rows)
	for _, v := range nodes {
		mask[v] = 1
	}
	put(f, name, mask, f.rows, 1)
}
