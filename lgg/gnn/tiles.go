package gnn

import "github.com/lgg-go/lggbench/lgg/internal/neural"

// A tiles is a [tiling] in a computation. A tensor with something for each slot
// has the dimensions tiles × TileWidth × k.
type tiles struct {
	net *Net
	m   matrix
	use string // See apart.
}

func (n *Net) tiles(m matrix) tiles { return tiles{net: n, m: m} }

func (t tiles) transpose() tiles { return tiles{t.net, t.m.transpose(), t.use} }

// apart returns the same tiles under other parameters. XLA merges equal gathers,
// and then stores their edges × width result in place of fusing each into its loop.
func (t tiles) apart(use string) tiles { return tiles{t.net, t.m, use} }

func (t tiles) columns() Tensor { return t.net.program.InputFrom(t.m.inColumns(), t.use) }
func (t tiles) owners() Tensor  { return t.net.program.InputFrom(t.m.inOwners(), t.use) }
func (t tiles) values() Tensor  { return t.net.input(t.m.inValues()) }

func (t tiles) times(rows int, values, h Tensor) Tensor {
	return neural.TilesTimes(rows, t.owners(), t.columns(), values, h)
}

// product is times with a gradient for h: the same loop, on the transpose. Left
// to itself GoMLX would derive a scatter for each gather.
func (t tiles) product(rows int, values func(tiles) Tensor, h Tensor) Tensor {
	return neural.WithGradient(t.times(rows, values(t), h), []Tensor{h}, func(v Tensor) []Tensor {
		return []Tensor{t.transpose().product(h.Shape().Dimensions[0], values, v)}
	})
}
