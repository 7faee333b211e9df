package ile

import (
	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/internal/neural"
)

// newBlock declares a layer of the local PPGN. It makes two matrices from the states,
// multiplies them with a term for each triangle, and mixes the product into the states.
//
// In the authors' layer each of the three maps is an MLP. A lean layer has linear
// factors, and adds its result to the states, which is cheaper and learns sooner.
//
// Reference: Maron, Ben-Hamu, Serviansky and Lipman, "Provably Powerful Graph Networks", NeurIPS 2019.
func newBlock(w *neural.Weights, d design) neural.Layer {
	wide := d.hidden
	narrow := d.hidden / 2
	if !d.lean {
		left, right := d.mlp(w, wide, wide, narrow), d.mlp(w, wide, wide, narrow)
		mix := d.mlp(w, wide+narrow, wide, wide)
		return func(n *neural.Net, h tensor) tensor { return mix(n, withProduct(n, h, left, right)) }
	}
	left, right := w.Dense(wide, narrow), w.Dense(wide, narrow)
	mix, out := w.Dense(wide+narrow, wide), w.Dense(wide, wide)
	return func(n *neural.Net, h tensor) tensor {
		return ops.Add(h, out(n, neural.ReLU(mix(n, withProduct(n, neural.Standardized(h), left, right)))))
	}
}

// withProduct returns the states, and beside them the product of two functions of them.
func withProduct(n *neural.Net, h tensor, left, right neural.Layer) tensor {
	scales := n.Input(inScales)
	product := localProduct(n, ops.Mul(left(n, h), ops.Sign(scales)), right(n, h))
	return ops.Concatenate([]tensor{h, ops.Mul(product, scales)}, 1)
}

// localProduct returns the entries of AB that the batch has, column by column. Padding
// must be zero in A, and in the gradient V. The gradients, VBᵀ and AᵀV, are products of the same kind.
func localProduct(n *neural.Net, a, b tensor) tensor {
	const first, second, firstReversed, secondReversed = 0, 1, 2, 3
	times := func(a tensor, aStep int, b tensor, bStep int) tensor {
		at := func(h tensor, step, slot int) tensor {
			entries := ops.Slice(n.Input(inWalks), ops.AxisElem(step), ops.AxisElem(slot))
			return ops.Gather(h, ops.Reshape(entries, -1, 1))
		}
		sums := ops.Mul(at(a, aStep, 0), at(b, bStep, 0))
		for slot := 1; slot < slots; slot++ {
			sums = ops.Add(sums, ops.Mul(at(a, aStep, slot), at(b, bStep, slot)))
		}
		return ops.Scatter(n.Input(inOwners), sums, a.Shape(), false, false)
	}
	left, right := neural.Stored(a), neural.Stored(b)
	return neural.WithGradient(times(left, first, right, second), []tensor{a, b}, func(v tensor) []tensor {
		v = neural.Stored(v)
		return []tensor{times(v, first, right, secondReversed), times(left, firstReversed, v, second)}
	})
}
