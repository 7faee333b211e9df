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

// A ridge holds the terms of the features so far, on a sample of the rows.
type ridge struct {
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
	ridgePenalty = 0.003
)

// add takes a further feature. A code gets a term only if k people have it.
func (r *ridge) add(index int, f cart.Feature, q quorum) {
	if f.Ordered {
		r.addTerm(term{Feature: index}, f)
	}
	of := make([][]int32, 256)
	for _, row := range r.rows {
		of[f.Codes[row]] = append(of[f.Codes[row]], row)
	}
	for code, rows := range of {
		if (code == missingCode || !f.Ordered && code < ridgeLevels) && q.met(rows) {
			r.addTerm(term{Feature: index, Code: new(uint8(code))}, f)
		}
	}
}

// column returns a term's standard scores, or nil if it is constant.
func (r *ridge) column(t term, f cart.Feature) (column []float64, deviation float64) {
	for _, row := range r.rows {
		column = append(column, t.at(f.Codes[row]))
	}
	if deviation = stat.PopStdDev(column, nil); !(deviation > 1e-6) {
		return nil, 0
	}
	standardize(column, 1)
	return column, deviation
}

func (r *ridge) addTerm(t term, f cart.Feature) {
	if column, deviation := r.column(t, f); column != nil && len(r.terms) < mostTerms {
		r.terms, r.deviations, r.columns = append(r.terms, t), append(r.deviations, deviation), append(r.columns, column)
		r.gram = append(r.gram, r.correlations(column))
	}
}

func (r *ridge) correlations(column []float64) (with []float64) {
	for _, other := range r.columns {
		with = append(with, floats.Dot(column, other)/float64(len(column)))
	}
	return with
}

// fit returns the terms that predict a feature's ranks, or nil. Time O(terms × rows + terms³).
func (r *ridge) fit(target cart.Feature) (terms []term) {
	column, _ := r.column(term{}, target)
	if column == nil || r.terms == nil {
		return nil
	}
	gram := mat.NewSymDense(len(r.terms), nil)
	for i, row := range r.gram {
		for j, x := range row {
			gram.SetSym(i, j, x)
		}
		gram.SetSym(i, i, 1+ridgePenalty+float64(len(r.terms))/float64(len(r.rows))/20)
	}
	var factors mat.Cholesky
	var weights mat.VecDense
	if !factors.Factorize(gram) || factors.SolveVecTo(&weights, mat.NewVecDense(len(r.terms), r.correlations(column))) != nil {
		return nil
	}
	for i, t := range r.terms {
		if weight := weights.AtVec(i); math.Abs(weight) >= 0.01 {
			t.Weight = rounded(weight / r.deviations[i])
			terms = append(terms, t)
		}
	}
	return terms
}

// predict returns the codes of the ranks of n rows' predictions.
func predict(terms []term, features []cart.Feature, n int) cart.Feature {
	sums := make([]float64, n)
	var byCode [256]float64
	for i, t := range terms {
		for code := range byCode {
			byCode[code] += t.Weight * t.at(uint8(code))
		}
		if i+1 == len(terms) || terms[i+1].Feature != t.Feature {
			for row, code := range features[t.Feature].Codes {
				sums[row] += byCode[code]
			}
			clear(byCode[:])
		}
	}
	return cart.Feature{Codes: rankCodes(sums, sortedSample(sums)), Ordered: true}
}
