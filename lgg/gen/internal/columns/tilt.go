package columns

// A tree follows whichever of two related predictors tells it more, and a synthetic graph may not relate them as the
// original did. So the scores that order a leaf's rows are tilted, until the column has its correlation with each.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/gen/internal/cart"
)

// correlationsOf returns every term, with its correlation with a feature's ranks for a weight, or nil.
func (r *ridge) correlationsOf(target cart.Feature) []term {
	column, _ := r.column(term{}, target)
	if column == nil {
		return nil
	}
	terms := slices.Clone(r.terms)
	for i, correlation := range r.correlations(column) {
		terms[i].Weight = rounded(correlation)
	}
	return terms
}

// shortfall returns how far the correlation of a feature with each term is below that wanted, if one is.
func (r *ridge) shortfall(wanted []term, drawn cart.Feature) []float64 {
	short := make([]float64, len(r.terms))
	for i, got := range r.correlationsOf(drawn) {
		if j := slices.IndexFunc(wanted, got.same); j >= 0 {
			short[i] = wanted[j].Weight - got.Weight
		}
	}
	return short
}

func (t term) same(other term) bool {
	sameCode := t.Code == other.Code || t.Code != nil && other.Code != nil && *t.Code == *other.Code
	return t.Feature == other.Feature && sameCode
}

// tilted calls draw with some scores, and again with tilted ones for as long as that brings the correlations much
// nearer to those wanted. It returns the last spots that did. A tilt weakens the column's random effects, so the
// stronger those are, the less all tilts together may be.
func (r *ridge) tilted(c *column, scores []float64, draw func(scores []float64) []spot) []spot {
	const mostTries, closeEnough, stride, mostTilt = 4, 0.04, 1.5, 0.6
	spots := draw(scores)
	if c.Tree.Correlations == nil || r.terms == nil {
		return spots
	}
	short := r.shortfall(c.Tree.Correlations, c.feature(cellsOf(spots)))
	room := mostTries * mostTilt * math.Pow(unexplained(c.Tree.Effects), 3)
	for try := 0; try < mostTries && room > 0 && floats.Norm(short, math.Inf(1)) > closeEnough; try++ {
		tilt := r.sums(r.solve(short, tiltPenalty, 0.002))
		deviation := max(1e-9, stat.PopStdDev(tilt, nil))
		step := min(stride*deviation, mostTilt, room)
		floats.AddScaled(scores, step/deviation, tilt)
		room -= step
		standardize(scores, 1)
		again := draw(scores)
		left := r.shortfall(c.Tree.Correlations, c.feature(cellsOf(again)))
		if floats.Norm(left, 4) > 0.9*floats.Norm(short, 4) {
			break
		}
		spots, short = again, left
	}
	return spots
}
