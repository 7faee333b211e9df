package gnn

import (
	"github.com/gomlx/compute/shapes"
	ops "github.com/gomlx/gomlx/core/graph"
)

// A tiles is a [tiling] in a computation. A tensor with something for each slot
// has the dimensions tiles × tileWidth × k.
type tiles struct {
	b   *builder
	m   matrix
	use string // See apart.
}

func (b *builder) tiles(m matrix) tiles { return tiles{b: b, m: m} }

func (t tiles) transpose() tiles { return tiles{t.b, t.m.transpose(), t.use} }

// apart returns the same tiles under other parameters. XLA merges equal gathers,
// and then stores their edges × width result in place of fusing each into its loop.
func (t tiles) apart(use string) tiles { return tiles{t.b, t.m, use} }

func (t tiles) columns() Tensor { return t.b.inputFor(t.use, t.m.inColumns()) }
func (t tiles) owners() Tensor  { return t.b.inputFor(t.use, t.m.inOwners()) }
func (t tiles) values() Tensor  { return t.b.input(t.m.inValues()) }

// inSlot returns, of something for each slot, the part for one slot of every tile.
func inSlot(perSlot Tensor, slot int) Tensor {
	return ops.Reshape(ops.Slice(perSlot, ops.AxisRange(), ops.AxisElem(slot)), perSlot.Shape().Dimensions[0], -1)
}

// sum adds up, for each of so many rows, a term for each slot of its tiles. XLA
// fuses the terms of a tile into one loop, and one sorted scatter adds the tiles.
func (t tiles) sum(rows int, term func(slot int) Tensor) Tensor {
	sums := term(0)
	for slot := 1; slot < tileWidth; slot++ {
		sums = ops.Add(sums, term(slot))
	}
	sums = ops.Reshape(sums, sums.Shape().Dimensions[0], -1)
	return ops.ScatterSum(ops.Zeros(t.b.graph, shapes.Make(sums.DType(), rows, columns(sums))), t.owners(), sums, true, false)
}

// times returns MH, which has so many rows, where M has the given values in its
// slots. If those are k numbers each, so many blocks of H's columns get one each.
// Time O(entries × columns), with no buffer of that size.
func (t tiles) times(rows int, values, h Tensor) Tensor {
	h = inBlocks(stored(h), values.Shape().Dimensions[2])
	return t.sum(rows, func(slot int) Tensor {
		return ops.Mul(ops.InsertAxes(inSlot(values, slot), -1), ops.Gather(h, inSlot(t.columns(), slot)))
	})
}

// stored returns h, and makes XLA hold it in memory as it is, by adding nothing
// to its first row in place. Otherwise cheap operations such as dropout would be
// fused into a gather, and repeated for every edge.
func stored(h Tensor) Tensor {
	first := ops.Slice(h, ops.AxisElem(0))
	return ops.ScatterSum(h, ops.Const(h.Graph(), [][]int32{{0}}), ops.ZerosLike(first), true, true)
}

// product is times with a gradient for h: the same loop, on the transpose. Left
// to itself GoMLX would derive a scatter for each gather.
func (t tiles) product(rows int, values func(tiles) Tensor, h Tensor) Tensor {
	return withGradient(t.times(rows, values(t), h), []Tensor{h}, func(v Tensor) []Tensor {
		return []Tensor{t.transpose().product(h.Shape().Dimensions[0], values, v)}
	})
}

// inBlocks cuts h's columns into blocks: rows × blocks × the rest.
func inBlocks(h Tensor, blocks int) Tensor {
	return ops.Reshape(h, h.Shape().Dimensions[0], blocks, -1)
}
