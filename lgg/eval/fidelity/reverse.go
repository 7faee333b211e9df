package fidelity

import (
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/eval/internal/records"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Reverse compares how each column of a directed edge list goes with itself in the other direction, as a rating does
// with the one that is returned. Its correlation is Spearman's, over the pairs of nodes with rows both ways, between
// the mean ranks of the two directions. A category enters as in a [Pair], and a Pair has the column's name twice.
type Reverse struct {
	Applies   bool         `json:"-"`          // Whether the table is such an edge list, within one node set.
	PairError result.Value `json:"pair_error"` // The mean over the columns.
	Pairs     []Pair       `json:"-"`          // Those that are not kept.
	WorstPair Pair         `json:"-"`
}

var noReverse = result.Undefined("the original has no such pairs of nodes with rows both ways")

// fewestMutual is the number of pairs with rows both ways below which an original's correlation means nothing.
const fewestMutual = 10

// isReversible reports whether a table is an edge list whose rows could be returned.
func isReversible(t records.Table) bool {
	return t.OfEdges && t.Directed && t.Ends[0].Set == t.Ends[1].Set
}

// compareReverse takes two edge lists, and the columns that they share. Time O(rows log rows) for each column.
func compareReverse(both [2]records.Table, shared [2]table.Table) Reverse {
	mutual := [2][][2][]int{mutualRows(both[0]), mutualRows(both[1])}
	names := shared[0].Names()
	if len(mutual[0]) < fewestMutual {
		names = nil
	}
	var pairs []Pair
	for i, name := range names[:min(len(names), PairedColumns)] {
		own := shared[0].Columns[i]
		v := valuesOf([2]table.Column{own, shared[1].Columns[i]})
		for _, s := range scoresOf(v, shared[0].Use(own) == table.AsNumber, mostLevelsPaired) {
			if !variesAmong(s.of[0], mutual[0]) {
				continue
			}
			estimates := [2]estimate{reverseCorrelation(s.of[0], mutual[0]), reverseCorrelation(s.of[1], mutual[1])}
			pairs = append(pairs, pairOf([2]string{name, name}, estimates, typedLevel/float64(len(names))))
		}
	}
	r := Reverse{Applies: true, PairError: noReverse, WorstPair: worstPair(pairs)}
	if r.WorstPair.Names[0] != "" {
		r.PairError = meanError(pairs)
	}
	r.Pairs = notKept(pairs)
	return r
}

// mutualRows returns, for each pair of different nodes with rows both ways, the rows of each way.
func mutualRows(t records.Table) (mutual [][2][]int) {
	places := map[graph.Edge]int{}
	for row, u := range t.Ends[0].Nodes {
		v, way := t.Ends[1].Nodes[row], 0
		if u > v {
			u, v, way = v, u, 1
		}
		if u == v || u == graph.NoNode {
			continue
		}
		at, seen := places[graph.Edge{U: u, V: v}]
		if !seen {
			at, mutual = len(mutual), append(mutual, [2][]int{})
			places[graph.Edge{U: u, V: v}] = at
		}
		mutual[at][way] = append(mutual[at][way], row)
	}
	return slices.DeleteFunc(mutual, func(ways [2][]int) bool { return ways[0] == nil || ways[1] == nil })
}

// variesAmong reports whether enough of some pairs have a score other than the commonest. A correlation that rests on
// two pairs with a rare category is chance.
func variesAmong(scores []float64, mutual [][2][]int) bool {
	counts, known, most := map[[2]float64]int{}, 0, 0
	for _, ways := range mutual {
		means := [2]float64{meanOfKnown(scores, ways[0]), meanOfKnown(scores, ways[1])}
		if !math.IsNaN(means[0] + means[1]) {
			counts[means]++
			known, most = known+1, max(most, counts[means])
		}
	}
	return known-most >= fewestMutual
}

// reverseCorrelation takes each pair in both orders, since neither node comes first, and counts it as one draw.
func reverseCorrelation(scores []float64, mutual [][2][]int) estimate {
	var means []float64
	for _, ways := range mutual {
		if there, back := meanOfKnown(scores, ways[0]), meanOfKnown(scores, ways[1]); !math.IsNaN(there + back) {
			means = append(means, there, back)
		}
	}
	ranks, returned := num.Midranks(means), make([]float64, len(means))
	for i := range returned {
		returned[i] = ranks[i^1]
	}
	e := correlation(ranks, returned)
	e.variance *= 2
	return e
}

// meanOfKnown returns the mean of some rows' scores that are not NaN, or NaN.
func meanOfKnown(scores []float64, rows []int) float64 {
	sum, count := 0.0, 0.0
	for _, row := range rows {
		if !math.IsNaN(scores[row]) {
			sum, count = sum+scores[row], count+1
		}
	}
	return float64(float32(sum / count)) // Equal means must tie, whatever their rounding errors.
}
