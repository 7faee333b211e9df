package columns

// A tree with leaves of k people can follow only a few predictors. A ridge regression on all their ranks sums them up.

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/gen/internal/cart"
)

// A term is a feature's rank, or whether it has one code.
type term struct {
	Feature int     `json:"feature"`
	Code    *uint8  `json:"code,omitempty"`
	Weight  float64 `json:"weight"`
}

func (t term) at(code uint8) float64 {
	switch {
	case t.Code != nil && *t.Code == code:
		return 1
	case t.Code != nil || code == missingCode:
		return 0
	}
	return float64(code)/lastCode - 0.5
}

// A ridge holds the features so far, and their terms on a sample of the rows.
type ridge struct {
	n        int
	features []cart.Feature
	quorum   quorum

	rows       []int32
	terms      []term
	deviations []float64
	columns    [][]float64 // Standardised.
	gram       [][]float64 // The correlations of each term with those up to itself.
}

const (
	ridgeRows    = 8192
	ridgeLevels  = 12 // Of a category.
	mostTerms    = 400
	mostFeatures = 200 // They bound the work for each value of a wide table. Later columns predict nothing.
	ridgePenalty = 0.003
	tiltPenalty  = 0.05
)

// newRidge takes one feature or more.
func newRidge(features []cart.Feature, q quorum) *ridge {
	n := len(features[0].Codes)
	r := &ridge{n: n, quorum: q, rows: sampleOf(n, ridgeRows)}
	for _, f := range features {
		r.add(f)
	}
	return r
}

func (r *ridge) add(f cart.Feature) {
	index := len(r.features)
	if index == mostFeatures {
		return
	}
	r.features = append(r.features, f)
	if f.Ordered {
		r.addTerm(term{Feature: index}, f)
	}
	var counts [256]int
	for _, row := range r.rows {
		counts[f.Codes[row]]++
	}
	for code, count := range counts {
		if count > 0 && (code == missingCode || !f.Ordered && code < ridgeLevels) {
			r.addTerm(term{Feature: index, Code: new(uint8(code))}, f)
		}
	}
}

// column returns a term's standard scores, or nil if it varies among too few people.
func (r *ridge) column(t term, f cart.Feature) (column []float64, deviation float64) {
	if !r.quorum.varies(r.rows, func(row int32) float64 {
		if t.Code == nil && f.Codes[row] == missingCode {
			return absent
		}
		return t.at(f.Codes[row])
	}) {
		return nil, 0
	}
	for _, row := range r.rows {
		column = append(column, t.at(f.Codes[row]))
	}
	deviation = stat.PopStdDev(column, nil)
	standardize(column, 1)
	return column, deviation
}

func (r *ridge) addTerm(t term, f cart.Feature) {
	if column, deviation := r.column(t, f); column != nil && len(r.terms) < mostTerms {
		r.terms, r.deviations = append(r.terms, t), append(r.deviations, deviation)
		r.columns = append(r.columns, column)
		r.gram = append(r.gram, r.correlations(column))
	}
}

func (r *ridge) correlations(column []float64) (with []float64) {
	for _, other := range r.columns {
		with = append(with, floats.Dot(column, other)/float64(len(column)))
	}
	return with
}

// fit returns the terms that predict a column from its correlations with them all, or nil.
func (r *ridge) fit(correlations []term) []term {
	var with []float64
	for _, t := range correlations {
		with = append(with, t.Weight)
	}
	return r.solve(with, ridgePenalty, 0.01)
}

// solve leaves out the terms whose standardised weights are under the least. Time O(terms³).
func (r *ridge) solve(correlations []float64, penalty, least float64) (terms []term) {
	if correlations == nil {
		return nil
	}
	gram := mat.NewSymDense(len(r.terms), nil)
	for i, row := range r.gram {
		for j, x := range row {
			gram.SetSym(i, j, x)
		}
		gram.SetSym(i, i, 1+penalty+float64(len(r.terms))/float64(len(r.rows))/20)
	}
	var factors mat.Cholesky
	var weights mat.VecDense
	with := mat.NewVecDense(len(r.terms), correlations)
	if !factors.Factorize(gram) || factors.SolveVecTo(&weights, with) != nil {
		return nil
	}
	for i, t := range r.terms {
		if weight := weights.AtVec(i); math.Abs(weight) >= least {
			t.Weight = rounded(weight / r.deviations[i])
			terms = append(terms, t)
		}
	}
	return terms
}

// predict returns the codes of the ranks of the rows' predictions.
func (r *ridge) predict(terms []term) cart.Feature {
	sums := r.sums(terms)
	return cart.Feature{Codes: rankCodes(sums, sortedSample(sums)), Ordered: true}
}

func (r *ridge) sums(terms []term) []float64 {
	sums := make([]float64, r.n)
	var byCode [256]float64
	for i, t := range terms {
		for code := range byCode {
			byCode[code] += t.Weight * t.at(uint8(code))
		}
		if i+1 == len(terms) || terms[i+1].Feature != t.Feature {
			for row, code := range r.features[t.Feature].Codes {
				sums[row] += byCode[code]
			}
			clear(byCode[:])
		}
	}
	return sums
}
