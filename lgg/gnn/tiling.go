package gnn

import (
	"math/bits"

	"github.com/gomlx/gomlx/core/tensors"
)

// tileWidth is the number of slots in a tile.
const tileWidth = 8

// A matrix names a sparse matrix that any feed can make.
type matrix struct {
	name       string
	entries    func(*feed) (m *sparse, paddedRows, paddedColumns int)
	transposed bool
}

func (op operator) asMatrix() matrix {
	return matrix{name: op.name, entries: func(f *feed) (*sparse, int, int) { return f.matrix(op), f.rows, f.rows }}
}

func (m matrix) transpose() matrix {
	m.transposed = !m.transposed
	return m
}

func (m matrix) String() string {
	if m.transposed {
		return m.name + " transposed"
	}
	return m.name
}

// A tiling is a sparse matrix in the fixed shape that XLA needs. Each row is cut
// into tiles, with an entry in each slot. Spare slots hold 0, as does the last tile.
type tiling struct {
	*sparse
	height, width int   // Of the matrix, with padding.
	starts        []int // The first slot of each row.
	tiles         int   // With padding.
}

func (f *feed) tiling(m matrix) *tiling {
	if t := f.tilings[m.String()]; t != nil {
		return t
	}
	t := &tiling{}
	if m.transposed {
		source := f.tiling(m.transpose())
		t.sparse, t.height, t.width = source.transposed(source.width), source.width, source.height
	} else {
		t.sparse, t.height, t.width = m.entries(f)
	}
	used := 0
	t.starts = make([]int, t.rows())
	for i := range t.starts {
		t.starts[i] = used * tileWidth
		used += (t.offsets[i+1] - t.offsets[i] + tileWidth - 1) / tileWidth
	}
	// While tiles are few, a step on twice as many costs less than compiling another shape.
	significant := min(5, max(1, 2*(bits.Len(uint(used))-14)))
	t.tiles = f.padded(m.String(), max(256, used+1), significant)
	f.tilings[m.String()] = t
	return t
}

// perSlot lays out something that each entry has.
func perSlot[T element](f *feed, t *tiling, of []T) *tensors.Tensor {
	return newTensor(f, func(slots []T) {
		for i, start := range t.starts {
			copy(slots[start:], of[t.offsets[i]:t.offsets[i+1]])
		}
	}, t.tiles, tileWidth, 1)
}

// inColumns has the column of each slot.
func (m matrix) inColumns() input {
	return input{"columns of " + m.String(), func(f *feed) *tensors.Tensor { return perSlot(f, f.tiling(m), f.tiling(m).columns) }}
}

// inValues has the value of each slot.
func (m matrix) inValues() input {
	return input{"values of " + m.String(), func(f *feed) *tensors.Tensor { return perSlot(f, f.tiling(m), f.tiling(m).values) }}
}

// inOwners has the row of each tile, in ascending order.
func (m matrix) inOwners() input {
	return input{"owners of " + m.String(), func(f *feed) *tensors.Tensor {
		t := f.tiling(m)
		return newTensor(f, func(owners []int32) {
			row := 0
			for tile := range owners {
				for row+1 < len(t.starts) && t.starts[row+1] <= tile*tileWidth {
					row++
				}
				owners[tile] = int32(row)
			}
		}, t.tiles, 1)
	}}
}

// inMirror has, for each slot of the transpose of m, the slot of m with the same
// entry; for a spare slot, a spare one.
func (m matrix) inMirror() input {
	return input{"mirror of " + m.String(), func(f *feed) *tensors.Tensor {
		t, transpose := f.tiling(m), f.tiling(m.transpose())
		return newTensor(f, func(mirror []int32) {
			for slot := range mirror {
				mirror[slot] = int32(t.tiles*tileWidth - 1)
			}
			filled := make([]int, transpose.rows())
			for i, start := range t.starts {
				columns, _ := t.row(i)
				for k, j := range columns {
					mirror[transpose.starts[j]+filled[j]] = int32(start + k)
					filled[j]++
				}
			}
		}, transpose.tiles, tileWidth, 1)
	}}
}
