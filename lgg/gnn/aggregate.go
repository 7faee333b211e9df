package gnn

// Each aggregation multiplies H by a form of the adjacency matrix A, which holds
// the edges' weights; D holds its row sums. Time O(m × columns).

var (
	sum            = operator{name: "sum"}
	sumWithSelf    = operator{name: "sum with self", selfLoops: true}
	mean           = operator{name: "mean", a: 1}
	symmetric      = operator{name: "symmetric normalisation", a: 0.5, b: 0.5}
	gcnPropagation = operator{name: "GCN propagation", selfLoops: true, a: 0.5, b: 0.5}
)

// Sum returns AH: for each node the sum of its neighbours' rows, each times the weight of its edge.
func (n *Net) Sum(h Tensor) Tensor { return n.aggregate(sum, h) }

// SumWithSelf returns (A+I)H.
func (n *Net) SumWithSelf(h Tensor) Tensor { return n.aggregate(sumWithSelf, h) }

// Mean returns D⁻¹AH: the weighted mean of the neighbours' rows, or zero for an isolated node.
func (n *Net) Mean(h Tensor) Tensor { return n.aggregate(mean, h) }

// SymmetricNorm returns D^-½ A D^-½ H: the sum under symmetric normalisation, or zero for an isolated node.
func (n *Net) SymmetricNorm(h Tensor) Tensor { return n.aggregate(symmetric, h) }

// Smooth is GCN propagation: it returns ÂH, where Â = (D+I)^-½ (A+I) (D+I)^-½.
func (n *Net) Smooth(h Tensor) Tensor { return n.aggregate(gcnPropagation, h) }

func (n *Net) aggregate(op operator, h Tensor) Tensor { return n.multiply(op.asMatrix(), n.rows, h) }

// multiply returns MH, which has so many rows.
func (n *Net) multiply(m matrix, rows int, h Tensor) Tensor {
	n.readsEdges = true
	n.columns += columns(h)
	if x, isFixed := n.fixed[h]; isFixed {
		x = aggregated(m, x)
		h = n.input(x)
		n.fixed[h] = x
		return h
	}
	return n.tiles(m).product(rows, tiles.values, h)
}

// Convolve returns aggregate(H)W, with W as for [Net.Linear]. The aggregation
// must be linear: it is then the same before and after W, and runs where it is
// cheaper. That is the narrower side, or once for all steps if H is the features.
func (n *Net) Convolve(aggregate func(Tensor) Tensor, h Tensor, width int) Tensor {
	if _, isFixed := n.fixed[h]; isFixed || columns(h) < width && n.entries[h] == nil {
		return n.Linear(aggregate(h), width)
	}
	return aggregate(n.Linear(h, width))
}
