package gnn

import (
	"github.com/gomlx/compute/dtypes"
	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/internal/neural"
)

// Dropout zeroes a random share of h while training, and scales the rest to keep the mean.
func (n *Net) Dropout(h Tensor) Tensor { return n.drop(h, n.session.dropout) }

func (n *Net) drop(h Tensor, share float64) Tensor {
	if !n.training || share == 0 {
		return h
	}
	hash := n.program.NewHash()
	dropAt := func(positions, values Tensor) Tensor {
		return neural.Drop(values, hash(positions), share)
	}
	dropped := dropAt(n.program.Positions(h.Shape()), h)
	if entries := n.entries[h]; entries != nil { // The same choices, made for the entries alone.
		n.entries[dropped] = func(t tiles) Tensor {
			row, column := ops.InsertAxes(t.owners(), 1), t.columns()
			if t.m.transposed {
				row, column = column, row
			}
			positions := ops.Add(ops.MulScalar(row, columns(h)), column)
			return dropAt(ops.ConvertDType(positions, dtypes.Uint32), entries(t))
		}
	}
	return dropped
}
