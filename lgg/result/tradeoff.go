package result

import (
	"fmt"
	"slices"
	"strings"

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
	Title   string  `json:"title,omitempty"` // As for a [Row].
	Points  []Point `json:"points"`          // One for each ε.
	Seconds float64 `json:"seconds"`         // For one answer.
	Cost    float64 `json:"cost"`            // Seconds over those of the exact answer.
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

// The keys of a private mechanism's errors start with these, and end with an ε.
const (
	errorPrefix = "error_at_"
	lowPrefix   = "first_quartile_at_"
	highPrefix  = "third_quartile_at_"
)

var (
	answerSeconds = Metric{
		Key: "answer_seconds", Title: "Time for one answer", Aspect: Scalability, Goal: Lower, Unit: "s", Decimals: 4,
	}
	answerCost = Metric{
		Key: "answer_cost", Title: "Time over the exact answer's", Aspect: Scalability, Unit: "×", Decimals: 1,
	}
)

// Metrics describes the [Curve.Values] of each of its curves.
func (t Tradeoff) Metrics() (metrics []Metric) {
	for _, epsilon := range t.Epsilons {
		add := func(prefix, title string, goal Goal) {
			metrics = append(metrics, Metric{
				Key: fmt.Sprint(prefix, epsilon), Title: fmt.Sprint(title, atEpsilon, epsilon),
				Aspect: Utility, Goal: goal, Decimals: 4, Epsilon: epsilon,
			})
		}
		add(errorPrefix, t.Measure, Lower)
		add(lowPrefix, "First quartile", Unranked)
		add(highPrefix, "Third quartile", Unranked)
	}
	return append(metrics, answerSeconds, answerCost)
}

const atEpsilon = " at ε = "

// Values returns the curve's numbers in a row.
func (c Curve) Values() (values []Value) {
	for _, p := range c.Points {
		values = append(values, Number(p.Error), Number(p.Low), Number(p.High))
	}
	return append(values, Number(c.Seconds), Number(c.Cost))
}

// Tradeoffs returns the rows of private mechanisms as a trade-off for each graph and
// query, of means over seeds. A mechanism that lacks a value is left out.
func (rows Rows) Tradeoffs() (tradeoffs []Tradeoff) {
	for _, part := range rows.Where(func(r Row) bool { return r.Query != "" }).BySetting() {
		t := Tradeoff{Graph: part[0].Graph, Question: part[0].Query}
		for _, metric := range part.Prefixed(errorPrefix).Metrics() {
			t.Measure, _, _ = strings.Cut(metric.Title, atEpsilon)
			t.Epsilons = append(t.Epsilons, metric.Epsilon)
		}
		for _, method := range part.Rivals() {
			whole := true
			mean := func(key ...any) float64 {
				x, ok := part.Summary(method, fmt.Sprint(key...)).Mean.Float()
				whole = whole && ok
				return x
			}
			c := Curve{Method: method, Title: part.titleOf(method)}
			c.Seconds, c.Cost = mean(answerSeconds.Key), mean(answerCost.Key)
			for _, epsilon := range t.Epsilons {
				point := Point{mean(errorPrefix, epsilon), mean(lowPrefix, epsilon), mean(highPrefix, epsilon)}
				c.Points = append(c.Points, point)
			}
			if whole {
				t.Curves = append(t.Curves, c)
			}
		}
		if t.Curves != nil {
			tradeoffs = append(tradeoffs, t)
		}
	}
	return tradeoffs
}
