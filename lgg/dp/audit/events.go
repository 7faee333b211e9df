package audit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/mathext"
)

// A sample is a mechanism's outputs on one graph, sorted.
type sample []float64

func (s sample) below(x float64) int { return sort.SearchFloat64s(s, x) }
func (s sample) atMost(x float64) int {
	return sort.Search(len(s), func(i int) bool { return s[i] > x })
}
func (s sample) equal(x float64) int { return s.atMost(x) - s.below(x) }

// An event is a set of outputs.
type event struct {
	name string
	hits func(sample) int
}

// bestEvent returns the event that bounds ε highest on these samples, and whether it is likelier in a.
func bestEvent(a, b sample, delta float64) (best event, favorsA bool) {
	highest := -1.0
	for _, e := range slices.Concat(tails(a, b), likelierValues(a, b), likelierValues(b, a)) {
		inA, inB := e.hits(a), e.hits(b)
		if bound := lossBound(max(inA, inB), min(inA, inB), len(a), delta); bound > highest {
			best, highest = e, bound
			favorsA = inA > inB
		}
	}
	return best, favorsA
}

// tails returns both sides of thresholds that lie ever closer towards the ends of each sample.
func tails(a, b sample) (events []event) {
	var thresholds []float64
	for rank := 0; rank <= len(a)/2; rank += 1 + rank/3 {
		thresholds = append(thresholds, a[rank], b[rank], a[len(a)-1-rank], b[len(b)-1-rank])
	}
	slices.Sort(thresholds)
	for _, x := range slices.Compact(thresholds) {
		events = append(events,
			event{fmt.Sprintf("an output ≤ %v", x), func(s sample) int { return s.atMost(x) }},
			event{fmt.Sprintf("an output ≥ %v", x), func(s sample) int { return len(s) - s.below(x) }})
	}
	return events
}

// likelierValues returns growing sets of the outputs that recur in a, in falling order of how much rarer they are in b.
func likelierValues(a, b sample) (events []event) {
	const recurring = 30
	values := slices.DeleteFunc(slices.Compact(slices.Clone(a)), func(x float64) bool { return a.equal(x) < recurring })
	ratio := func(x float64) float64 { return float64(a.equal(x)) / float64(b.equal(x)+1) }
	slices.SortStableFunc(values, func(x, y float64) int { return cmp.Compare(ratio(y), ratio(x)) })
	for size := 1; size <= len(values); size += 1 + size/3 {
		name := fmt.Sprintf("an output in %v", slices.Sorted(slices.Values(values[:size])))
		if size > 5 {
			name = fmt.Sprintf("one of %d outputs such as %v", size, values[0])
		}
		events = append(events, event{name, func(s sample) (hits int) {
			for _, x := range values[:size] {
				hits += s.equal(x)
			}
			return hits
		}})
	}
	return events
}

// lossBound returns the least ε ≥ 0 that fits an event seen so many times under
// two neighbours, by one-sided Clopper-Pearson intervals that share [FalseAlarm].
func lossBound(often, seldom, runs int, delta float64) float64 {
	if often <= seldom {
		return 0
	}
	return math.Log(max(1, (leastChance(often, runs)-delta)/(1-leastChance(runs-seldom, runs))))
}

// leastChance returns a chance at which so many hits or more have a probability of
// just under FalseAlarm/2. It bisects, as gonum's Beta quantile fails this far out.
func leastChance(hits, runs int) float64 {
	low, high := 0.0, 1.0
	for range 40 {
		if middle := (low + high) / 2; mathext.RegIncBeta(float64(hits), float64(runs-hits+1), middle) < FalseAlarm/2 {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
