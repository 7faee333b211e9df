package result

import (
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A Tradeoff is the error of several methods on one question about one graph,
// across privacy budgets. An error of 1 is that of answering zero, and is called
// the usability threshold. It is measured against the truth, so it is not private.
type Tradeoff struct {
	Graph    string    `json:"graph"`
	Question string    `json:"question"` // "7-stars".
	Measure  string    `json:"measure"`  // What a point's Error is: "Median relative error".
	Epsilons []float64 `json:"epsilons"`
	Curves   []Curve   `json:"curves"`
}

// A Curve is one method's part of a [Tradeoff].
type Curve struct {
	Method  string  `json:"method"`
	Points  []Point `json:"points"`  // One for each ε.
	Seconds float64 `json:"seconds"` // For one answer.
	Cost    float64 `json:"cost"`    // Seconds over those of the exact answer.
}

// A Point sums up the errors of repeated runs.
type Point struct {
	Error float64 `json:"error"` // Their mean or median.
	Low   float64 `json:"low"`   // Their first quartile.
	High  float64 `json:"high"`  // Their third.
}

// MedianPoint sums up at least one error by the median.
func MedianPoint(errors []float64) Point {
	sorted := slices.Sorted(slices.Values(errors))
	quantile := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, sorted, nil) }
	return Point{quantile(0.5), quantile(0.25), quantile(0.75)}
}

// MeanPoint sums up at least one error by the mean.
func MeanPoint(errors []float64) Point {
	p := MedianPoint(errors)
	p.Error = stat.Mean(errors, nil)
	return p
}
