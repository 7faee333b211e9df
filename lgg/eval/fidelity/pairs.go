package fidelity

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A Pair is two columns that go together otherwise than in the original.
type Pair struct {
	Names   [2]string
	Outcome Outcome
	// Correlation is Spearman's, in the original and in the synthetic table. A category enters as whether it has one
	// of its commonest values, the one that differs most.
	Correlation [2]result.Value
	chance      float64
}

// Gap returns how far the two correlations differ. One that the synthetic table lacks counts as 0.
func (p Pair) Gap() float64 {
	own, _ := p.Correlation[0].Float()
	other, found := p.Correlation[1].Float()
	if !found {
		other = 0
	}
	return math.Abs(own - other)
}

// The bounds on the work of comparing pairs.
const (
	pairedRows    = 5000
	PairedColumns = 128 // The columns after so many are compared only by themselves.
	pairedScores  = 200

	mostLevelsPaired = 8 // Of a category.
)

// A score is a column's ranks, or whether it has one value, in both tables. A missing value is NaN.
type score struct {
	column string
	of     [2][]float64
}

// comparePairs compares the pairs of the named columns that count, once for each of their scores.
func comparePairs(
	ctx context.Context, tables [2]table.Table, names []string, counts func(a, b string) bool,
) ([]Pair, error) {
	names = names[:min(len(names), PairedColumns)]
	var rows [2][]int
	for side, t := range tables {
		if len(names) > 0 {
			rows[side] = random.Seed(1).For("pairs").Rand().Perm(t.Columns[0].Len())
			rows[side] = rows[side][:min(len(rows[side]), pairedRows)]
		}
	}
	var scores []score
	for _, name := range names {
		own, _ := tables[0].Column(name)
		other, _ := tables[1].Column(name)
		v := valuesOf([2]table.Column{own.Rows(rows[0]), other.Rows(rows[1])})
		levels := min(mostLevelsPaired, pairedScores/len(names))
		scores = append(scores, scoresOf(v, tables[0].Use(own) == table.AsNumber, levels)...)
	}
	level := pairsLevel / float64(num.Pairs(len(scores)))
	found := make([][]Pair, len(scores))
	err := parallel.For(ctx, len(scores), 1, func(block parallel.Block) {
		for _, b := range scores[block.Lo+1:] {
			if a := scores[block.Lo]; a.column != b.column && counts(a.column, b.column) {
				estimates := [2]estimate{correlation(a.of[0], b.of[0]), correlation(a.of[1], b.of[1])}
				found[block.Lo] = append(found[block.Lo], pairOf([2]string{a.column, b.column}, estimates, level))
			}
		}
	})
	return slices.Concat(found...), err
}

// notKept returns each pair of columns that is not kept once, the surest first.
func notKept(pairs []Pair) []Pair {
	seen := map[[2]string]bool{}
	pairs = slices.DeleteFunc(slices.Clone(pairs), func(p Pair) bool { return p.Outcome == Kept })
	slices.SortStableFunc(pairs, func(a, b Pair) int { return cmp.Compare(a.chance, b.chance) })
	return slices.DeleteFunc(pairs, func(p Pair) bool {
		repeats := seen[p.Names]
		seen[p.Names] = true
		return repeats
	})
}

// worstPair returns the pair with the widest gap, or the zero Pair if the original has no correlation.
func worstPair(pairs []Pair) (worst Pair) {
	for _, p := range pairs {
		if _, known := p.Correlation[0].Float(); known && (worst.Names[0] == "" || p.Gap() > worst.Gap()) {
			worst = p
		}
	}
	return worst
}

// meanError takes each pair of columns once, by its scores that differ most.
func meanError(pairs []Pair) result.Value {
	var worst []float64
	places := map[[2]string]int{}
	for _, p := range pairs {
		if _, known := p.Correlation[0].Float(); !known {
			continue
		}
		if _, seen := places[p.Names]; !seen {
			places[p.Names], worst = len(worst), append(worst, 0)
		}
		worst[places[p.Names]] = max(worst[places[p.Names]], p.Gap())
	}
	if worst == nil {
		return noPairs
	}
	return result.Number(stat.Mean(worst, nil))
}

var noPairs = result.Undefined("the two graphs share no such pair of columns")

func pairOf(names [2]string, e [2]estimate, level float64) Pair {
	p := Pair{Names: names, Correlation: [2]result.Value{e[0].value, e[1].value}}
	if g, ok := gapBetween(e[0], e[1]); ok {
		g.wide = false // Among so many pairs, some always are.
		p.Outcome, p.chance = g.outcome(level), g.chance
	}
	return p
}

// scoresOf returns the ranks of numbers, or a score for each of a category's commonest values.
func scoresOf(v *values, numeric bool, most int) (scores []score) {
	add := func(transform func([]float64) []float64) {
		s := score{column: v.columns[0].Name}
		for side, nodes := range v.nodes {
			s.of[side] = slices.Repeat([]float64{math.NaN()}, v.columns[side].Len())
			for i, x := range transform(v.of[side]) {
				s.of[side][nodes[i]] = x
			}
		}
		scores = append(scores, s)
	}
	if numeric {
		add(num.Midranks)
		return scores
	}
	common := slices.DeleteFunc(slices.Clone(v.frequencies), func(t frequency) bool {
		return min(t.counts[0], t.counts[1]) < 10
	})
	slices.SortStableFunc(common, func(a, b frequency) int { return b.total() - a.total() })
	if len(v.frequencies) == 2 { // Either value says all.
		most = 1
	}
	for _, t := range common[:min(len(common), most)] {
		add(func(of []float64) []float64 {
			has := make([]float64, len(of))
			for i, x := range of {
				if x == t.value {
					has[i] = 1
				}
			}
			return has
		})
	}
	return scores
}
