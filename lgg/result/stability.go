package result

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/internal/num"
)

// A Variation is the overall ranking after a change that should not matter much.
type Variation struct {
	Change string `json:"change"`         // "Without one method", "Without one metric" or "Under the other rule for ties".
	Less   string `json:"less,omitempty"` // The method, or the metric's title, that was left out.
	Tau    Value  `json:"tau"`            // Kendall's τ-b with the unchanged ranking: 1 for the same order, -1 for its reverse.
	// NewLeader reports whether a method that was not first, among those that remain, now is.
	NewLeader bool `json:"new_leader"`
}

// Stability ranks the methods again without each method in turn, without each metric,
// and with the other rule for ties. It shows how much a ranking owes to such choices.
func (rows Rows) Stability() (variations []Variation) {
	c := rows.comparison()
	if len(c.methods) < 2 || c.criteria == nil {
		return nil
	}
	whole := c.overall()
	add := func(change, less string, before []float64, other comparison) {
		if other.criteria == nil || len(before) < 2 {
			return
		}
		after := other.overall()
		leader := slices.Index(after, slices.Min(after))
		variations = append(variations, Variation{change, less, kendall(before, after), before[leader] > slices.Min(before)})
	}
	for m, method := range c.methods {
		other := c.withCriteria(func(e *criterion) bool {
			e.costs = without(e.costs, m)
			return true
		})
		add("Without one method", method, without(whole, m), other)
	}
	for i, first := range c.criteria {
		if slices.IndexFunc(c.criteria, func(e criterion) bool { return e.Metric == first.Metric }) == i {
			add("Without one metric", first.Title, whole, c.withCriteria(func(e *criterion) bool { return e.Metric != first.Metric }))
		}
	}
	add("Under the other rule for ties", "", whole, c.withCriteria(func(e *criterion) bool {
		e.lowestTies = !e.lowestTies
		return true
	}))
	return variations
}

// overall returns the overall ranks, rounded so that those that tie are equal.
func (c comparison) overall() []float64 {
	rankings := c.rankings(nil)
	ranks := rankings[len(rankings)-1].Ranks
	for i, rank := range ranks {
		ranks[i] = math.Round(rank*1e9) / 1e9
	}
	return ranks
}

// withCriteria returns the comparison with copies of the criteria that edit keeps.
func (c comparison) withCriteria(edit func(*criterion) (keep bool)) comparison {
	var criteria []criterion
	for _, e := range c.criteria {
		if edit(&e) {
			criteria = append(criteria, e)
		}
	}
	c.criteria = criteria
	return c
}

func without[T any](items []T, i int) []T { return slices.Concat(items[:i], items[i+1:]) }

// kendall returns τ-b: the cosine between the signs of all pairs' differences. Time O(n²).
func kendall(x, y []float64) Value {
	var agreement, orderedX, orderedY float64
	sign := func(d float64) float64 { return d / max(math.Abs(d), math.SmallestNonzeroFloat64) }
	for i := range x {
		for j := range i {
			a, b := sign(x[i]-x[j]), sign(y[i]-y[j])
			agreement, orderedX, orderedY = agreement+a*b, orderedX+a*a, orderedY+b*b
		}
	}
	if orderedX == 0 || orderedY == 0 {
		return Undefined("all methods tie")
	}
	return Number(agreement / math.Sqrt(orderedX*orderedY))
}

// Spearman returns the correlation of the ranks of x and y, where ties share the mean of
// their places. It is undefined if either is constant. Time O(n log n).
func Spearman(x, y []float64) Value {
	if len(x) != len(y) {
		return Undefined("the two lists differ in length")
	}
	if len(x) < 2 || slices.Min(x) == slices.Max(x) || slices.Min(y) == slices.Max(y) {
		return Undefined("the values are all the same")
	}
	return Number(stat.Correlation(num.Midranks(x), num.Midranks(y), nil))
}
