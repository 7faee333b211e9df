package condense

import (
	"iter"
	"math"
	"sync"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// sparseAdjacency is the [propagator] of the sparse variants. It works in Go, with gradients
// derived by hand, because XLA would store a row of features for each candidate pair.
type sparseAdjacency struct {
	*session
	edgeTerms
	a     []float32 // A′, for each slot.
	roots []float32 // The diagonal of (D+I)^-½.
	h     [3]graph.Matrix
}

func newSparseAdjacency(s *session, terms edgeTerms) *sparseAdjacency {
	p := &sparseAdjacency{session: s, edgeTerms: terms}
	p.a, p.roots = make([]float32, s.Size()*s.Pairs.Slots), make([]float32, s.Size())
	p.h[1], p.h[2] = graph.NewMatrix(s.rows, s.Columns), graph.NewMatrix(s.rows, s.Columns)
	return p
}

// eachNode calls do for each node, on every core.
func (p *sparseAdjacency) eachNode(do func(u int)) {
	neural.Must(0, parallel.For(p.ctx, p.Size(), 64, func(b parallel.Block) {
		for u := b.Lo; u < b.Hi; u++ {
			do(u)
		}
	}))
}

// edges yields each of u's slots that has a weight, and the partner there.
func (p *sparseAdjacency) edges(u int) iter.Seq2[int, int] {
	return func(yield func(slot, v int) bool) {
		for slot := u * p.Pairs.Slots; slot < (u+1)*p.Pairs.Slots; slot++ {
			if p.a[slot] != 0 && !yield(slot, int(p.Pairs.Partners[slot])) {
				return
			}
		}
	}
}

func (p *sparseAdjacency) updateAdjacency() {
	scores := p.score()
	p.eachNode(func(u int) {
		degree := 0.0
		for slot := u * p.Pairs.Slots; slot < (u+1)*p.Pairs.Slots; slot++ {
			weight := weightOf(scores[slot], scores[p.mirrors[slot]])
			if int(p.Pairs.Partners[slot]) == u || weight < p.threshold {
				weight = 0
			}
			p.a[slot] = float32(weight)
			degree += weight
		}
		p.roots[u] = float32(1 / math.Sqrt(1+degree))
	})
	p.h[0] = graph.Matrix{Rows: p.rows, Cols: p.Columns, Data: p.Floats(inFeatures)}
	for hop := range 2 {
		clear(p.h[hop+1].Data)
		p.addPropagated(p.h[hop+1], p.h[hop])
	}
}

// addPropagated adds ÂH to sum.
func (p *sparseAdjacency) addPropagated(sum, h graph.Matrix) {
	p.eachNode(func(u int) {
		axpy(p.roots[u]*p.roots[u], h.Row(u), sum.Row(u))
		for slot, v := range p.edges(u) {
			axpy(p.roots[u]*p.a[slot]*p.roots[v], h.Row(v), sum.Row(u))
		}
	})
}

func (p *sparseAdjacency) setPropagated() { p.SetFloats(inTwice, p.h[2].Data, p.rows, p.Columns) }

func (p *sparseAdjacency) differentiate(purpose string, loss objective) float64 {
	p.SetFloats(inOnce, p.h[1].Data, p.rows, p.Columns)
	p.setPropagated()
	results := p.Run(purpose, func(n *net) []tensor {
		h := hops{n.Weight(p.x), n.Input(inOnce), n.Input(inTwice)}
		value := loss(n, h)
		return append(ops.Gradient(value, h[:]...), value)
	})
	var v [3]graph.Matrix // The gradient for each hop, through the later ones too.
	for hop := 2; hop >= 0; hop-- {
		v[hop] = graph.Matrix{Rows: p.rows, Cols: p.Columns, Data: results[hop]}
		if hop < 2 {
			p.addPropagated(v[hop], v[hop+1])
		}
	}
	value, forWeights := float64(results[3][0]), p.weightGradients(v)
	if p.smoothness != 0 {
		value -= p.smoothness * p.similarity(forWeights, v[0])
	}
	for slot, weight := range p.a {
		forWeights[slot] *= weight * (1 - weight) / 2
	}
	p.SetFloats(gradientOf(inScores), forWeights, p.rows, p.Pairs.Slots)
	p.SetFloats(gradientOf(inFeatures), v[0].Data, p.rows, p.Columns)
	return value
}

// weightGradients returns, at both slots of each pair, the gradient for its weight. The weight
// acts on the pair's two entries of Â, and through the degrees on its nodes' rows and columns.
func (p *sparseAdjacency) weightGradients(v [3]graph.Matrix) []float32 {
	forEntry := func(i, j int) float32 {
		return dot(v[1].Row(i), p.h[0].Row(j)) + dot(v[2].Row(i), p.h[1].Row(j))
	}
	entries, forWeights := make([]float32, len(p.a)), make([]float32, len(p.a))
	forDegrees := make([]float32, p.Size())
	p.eachNode(func(i int) {
		for slot, j := range p.edges(i) {
			entries[slot] = p.roots[i] * p.roots[j] * forEntry(i, j)
		}
	})
	p.eachNode(func(i int) {
		square := p.roots[i] * p.roots[i]
		sum := 2 * square * forEntry(i, i)
		for slot := range p.edges(i) {
			sum += p.a[slot] * (entries[slot] + entries[p.mirrors[slot]])
		}
		forDegrees[i] = -square * sum / 2
	})
	p.eachNode(func(i int) {
		for slot, j := range p.edges(i) {
			forWeights[slot] = entries[slot] + entries[p.mirrors[slot]] + forDegrees[i] + forDegrees[j]
		}
	})
	return forWeights
}

// similarity is as [edgeTerms] defines it. It takes its gradients, times the smoothness, from the given ones.
func (p *sparseAdjacency) similarity(forWeights []float32, forX graph.Matrix) (mean float64) {
	sumOfWeights := tiny
	for _, weight := range p.a {
		sumOfWeights += float64(weight)
	}
	scale := float32(2 * p.smoothness / sumOfWeights)
	kernel := make([]float32, len(p.a))
	p.eachNode(func(i int) {
		for slot, j := range p.edges(i) {
			kernel[slot] = rbf(p.h[0].Row(i), p.h[0].Row(j), forX.Row(i), -scale*p.a[slot])
		}
	})
	for slot, weight := range p.a {
		mean += float64(weight*kernel[slot]) / sumOfWeights
	}
	for slot := range p.a {
		forWeights[slot] -= scale * (kernel[slot] - float32(mean))
	}
	return mean
}

// rbfTable holds exp(−s/2) and its step to the next entry, for s in 256ths. The last entry is 0.
var rbfTable = sync.OnceValue(func() (table *[1 << 13][2]float32) {
	table = new([1 << 13][2]float32)
	for i := range len(table) - 1 {
		value := math.Exp(-float64(i) / 512)
		table[i] = [2]float32{float32(value), float32(value * math.Expm1(-1.0/512))}
	}
	return table
})

// rbf returns the mean of exp(−(x − y)²/2), to within 10⁻⁶, and adds its gradient for x, times scale, to sum.
func rbf(x, y, sum []float32, scale float32) (mean float32) {
	table := rbfTable()
	y, sum = y[:len(x)], sum[:len(x)]
	scale /= float32(len(x))
	for f := range x {
		gap := y[f] - x[f]
		place := 256 * gap * gap
		i := int(min(uint(int(place)), uint(len(table)-1)))
		value := table[i][0] + (place-float32(i))*table[i][1]
		mean += value
		sum[f] += scale * gap * value
	}
	return mean / float32(len(x))
}
