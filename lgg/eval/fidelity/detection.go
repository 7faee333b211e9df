package fidelity

import (
	"context"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/pairs"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/table"
)

// The size of the classifier, and of its data.
const (
	detectedRows, fewestDetected = 5000, 30 // Of each table.
	detectionFolds               = 3
	detectionBins                = 32
	boostingRounds, treeDepth    = 40, 4
	learningRate, ridge          = 0.3, 10
)

// A feature has a bin for each real row and then for each synthetic one. A missing value is in bin 0.
type feature struct {
	bins    []uint8
	ordered bool
}

// detection returns the cross-validated AUC with which gradient-boosted trees tell the rows of two tables apart, whose
// columns correspond. It takes as many rows of each. A copy's rows mislead the classifier, so what is under 0.5
// counts as 0.5. Time O(rows) to sample, and then O(columns).
//
// Reference: Lopez-Paz and Oquab, ICLR 2017; Friedman, Annals of Statistics 29(5), 2001.
func detection(ctx context.Context, tables [2]table.Table) (result.Value, error) {
	if len(tables[0].Columns) == 0 {
		return result.Undefined("the two tables share no column that describes their rows"), nil
	}
	n := min(detectedRows, tables[0].Columns[0].Len(), tables[1].Columns[0].Len())
	if n < fewestDetected {
		return result.Undefined("the table has too few rows"), nil
	}
	for side, t := range tables {
		tables[side] = t.Rows(random.Seed(1).For("detection").At(side).Rand().Perm(t.Columns[0].Len())[:n])
	}
	var features []feature
	for j, own := range tables[0].Columns[:min(len(tables[0].Columns), PairedColumns)] {
		features = append(features, featureOf(valuesOf([2]table.Column{own, tables[1].Columns[j]})))
	}
	scores := make([]float64, 2*n)
	err := parallel.For(ctx, detectionFolds, 1, func(b parallel.Block) {
		isHeldOut := func(row int) bool { return row%n%detectionFolds == b.Lo }
		for row, score := range boosted(features, isHeldOut) {
			if isHeldOut(row) {
				scores[row] = score
			}
		}
	})
	return result.Number(max(0.5, pairs.AUC(scores[n:], scores[:n]))), err
}

// featureOf bins numbers by their rank in both tables. Of words, the commonest have a bin each.
func featureOf(v *values) feature {
	n := v.columns[0].Len()
	f := feature{bins: make([]uint8, 2*n), ordered: !isWords(v.columns[0])}
	frequencies := slices.Clone(v.frequencies)
	if !f.ordered {
		slices.SortStableFunc(frequencies, func(a, b frequency) int { return b.total() - a.total() })
	}
	binOf, below := map[float64]uint8{}, 0
	for i, t := range frequencies {
		bin := min(i, detectionBins-2)
		if f.ordered && len(frequencies) >= detectionBins {
			bin = below * (detectionBins - 1) / (v.rows[0] + v.rows[1])
		}
		binOf[t.value], below = uint8(1+bin), below+t.total()
	}
	for side, rows := range v.nodes {
		for i, row := range rows {
			f.bins[side*n+row] = binOf[v.of[side][i]]
		}
	}
	return f
}

// A booster holds each row's log-odds of being synthetic, and the logistic loss's two derivatives there.
// Those of a row that is held out are 0.
type booster struct {
	features                  []feature
	odds, gradients, hessians []float64
}

// boosted trains on the rows that are not held out, and returns the log-odds of all.
func boosted(features []feature, isHeldOut func(row int) bool) []float64 {
	n := len(features[0].bins)
	b := booster{features, make([]float64, n), make([]float64, n), make([]float64, n)}
	rows := table.AllRows(n)
	for range boostingRounds {
		for row, odds := range b.odds {
			if !isHeldOut(row) {
				p := 1 / (1 + math.Exp(-odds))
				b.gradients[row], b.hessians[row] = float64(2*row/n)-p, p*(1-p)
			}
		}
		b.grow(rows, treeDepth)
	}
	return b.odds
}

// grow adds a tree over some rows to their odds, and reorders those rows.
func (b booster) grow(rows []int, depth int) {
	var gradient, hessian float64
	for _, row := range rows {
		gradient, hessian = gradient+b.gradients[row], hessian+b.hessians[row]
	}
	if depth > 0 {
		if goesLeft := b.bestSplit(rows, gradient, hessian); goesLeft != nil {
			left := 0
			for i, row := range rows {
				if goesLeft(row) {
					rows[left], rows[i], left = row, rows[left], left+1
				}
			}
			b.grow(rows[:left], depth-1)
			b.grow(rows[left:], depth-1)
			return
		}
	}
	for _, row := range rows {
		b.odds[row] += learningRate * gradient / (hessian + ridge)
	}
}

// bestSplit returns the test that lowers the loss most, by a threshold or by one word, or nil if none does.
func (b booster) bestSplit(rows []int, gradient, hessian float64) (goesLeft func(row int) bool) {
	worth := func(g, h float64) float64 { return g * g / (h + ridge) }
	best := worth(gradient, hessian)
	for _, f := range b.features {
		var sums [detectionBins][2]float64
		for _, row := range rows {
			sums[f.bins[row]][0] += b.gradients[row]
			sums[f.bins[row]][1] += b.hessians[row]
		}
		var g, h float64
		for bin, sum := range sums {
			if !f.ordered {
				g, h = 0, 0
			}
			g, h = g+sum[0], h+sum[1]
			if gain := worth(g, h) + worth(gradient-g, hessian-h); gain > best {
				best = gain
				goesLeft = func(row int) bool { return int(f.bins[row]) == bin || f.ordered && int(f.bins[row]) < bin }
			}
		}
	}
	return goesLeft
}
