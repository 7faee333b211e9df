package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/result"
)

// OutDegrees returns each source's number of distinct targets. A node with a self-loop counts itself. Time O(n).
func (r *Relation) OutDegrees() []float64 { return r.ofSources(r.degrees(r.pairs().out)) }

// InDegrees returns each target's number of distinct sources. A node with a self-loop counts itself. Time O(n).
func (r *Relation) InDegrees() []float64 { return r.ofTargets(r.degrees(r.pairs().in)) }

func (r *Relation) degrees(neighbors lists[int32]) []float64 {
	degrees := make([]float64, r.n)
	if !r.of.Directed {
		p := r.pairs()
		for v := range degrees {
			degrees[v] = float64(p.out.size(v) + p.in.size(v) - p.loops(v))
		}
		return degrees
	}
	parallel.Each(r.n, 1<<15, func(b parallel.Block) {
		start, own := neighbors.offsets[b.Lo], degrees[b.Lo:b.Hi]
		for i, end := range neighbors.offsets[b.Lo+1:][:len(own)] {
			own[i], start = float64(end-start), end
		}
	})
	return degrees
}

// OutRows returns each source's number of rows. A self-loop counts once. Time O(n + rows).
func (r *Relation) OutRows() []float64 {
	out, _ := r.totals(nil)
	return out
}

// InRows returns each target's number of rows. A self-loop counts once. Time O(n + rows).
func (r *Relation) InRows() []float64 {
	_, in := r.totals(nil)
	return in
}

// Children returns, for a link, the number of rows that point at each row of the parent table.
// It is [Relation.InRows] by the name that databases use, and so includes parents that only the link names.
func (r *Relation) Children() []float64 { return r.InRows() }

// OutStrengths returns the sum of the weights of each source's rows. Without weights, that is their number.
// Time O(n + rows).
func (r *Relation) OutStrengths() []float64 {
	out, _ := r.totals(r.weights())
	return out
}

// InStrengths is [Relation.OutStrengths] for targets.
func (r *Relation) InStrengths() []float64 {
	_, in := r.totals(r.weights())
	return in
}

// weights returns nil if every row weighs 1.
func (r *Relation) weights() []float64 {
	if r.of.Weight == "" {
		return nil
	}
	return r.of.Weights()
}

// totals adds up the rows' weights, or for nil the rows, at their sources and at their targets.
func (r *Relation) totals(weights []float64) (out, in []float64) {
	out = make([]float64, r.n)
	in = out
	if r.of.Directed {
		in = make([]float64, r.n)
	}
	for row, e := range r.edges {
		weight := 1.0
		if weights != nil {
			weight = weights[row]
		}
		out[e.U] += weight
		if r.of.Directed || e.U != e.V {
			in[e.V] += weight
		}
	}
	return r.ofSources(out), r.ofTargets(in)
}

// PairRows returns the number of rows of each pair that has any, in order of source and then of target.
// Pairs are ordered if the relation is directed, and a self-loop is a pair. Time O(pairs).
func (r *Relation) PairRows() []float64 {
	rows := make([]float64, len(r.pairs().rows))
	for pair, count := range r.pairs().rows {
		rows[pair] = float64(count)
	}
	return rows
}

// strengthExponent returns the β of strength ∝ degree^β, by least squares on the logarithms at the nodes that have
// a strength. It is 1 if a pair's weight does not depend on the degree of its end.
//
// Reference: Barrat, Barthélemy, Pastor-Satorras and Vespignani, PNAS 101(11), 2004.
func strengthExponent(degrees, strengths []float64) result.Value {
	var x, y []float64
	for v, strength := range strengths {
		if strength < 0 {
			return result.Undefined("some strengths are negative")
		}
		if strength > 0 {
			x, y = append(x, math.Log(degrees[v])), append(y, math.Log(strength))
		}
	}
	if !varies(x) {
		return equalDegrees
	}
	_, slope := stat.LinearRegression(x, y, nil, false)
	return result.Number(slope)
}

func varies(values []float64) bool {
	return slices.ContainsFunc(values, func(x float64) bool { return x != values[0] })
}
