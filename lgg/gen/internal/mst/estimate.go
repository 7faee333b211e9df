package mst

// This file reads only noisy counts, so it is free to use floating point.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

func sum(values []float64) float64 { return floats.Sum(values) }

// largest returns the index of the first of the largest values.
func largest(values []float64) int { return floats.MaxIdx(values) }

// normalized returns the values as shares, with those below 0 as 0. If none is above 0 the shares are equal.
func normalized(values []float64) []float64 {
	shares := make([]float64, len(values))
	for i, x := range values {
		shares[i] = max(0, x)
	}
	total := sum(shares)
	if total == 0 {
		return slices.Repeat([]float64{1 / float64(len(values))}, len(values))
	}
	for i := range shares {
		shares[i] /= total
	}
	return shares
}

// exceeds reports whether the total of some counts is above so many of its deviations.
func (m measurement) exceeds(start, end int, deviations float64) bool {
	return sum(m.values[start:end]) > deviations*math.Sqrt(sum(m.variances[start:end]))
}

// combine averages in another measurement of the same counts, by the inverses of the variances.
func (m measurement) combine(other measurement) {
	for i := range m.values {
		gain := m.variances[i] / (m.variances[i] + other.variances[i])
		m.values[i] += gain * (other.values[i] - m.values[i])
		m.variances[i] *= 1 - gain
	}
}

// estimateRows returns the mean of the measurements' totals, by the inverses of their variances, or 1 if that is more.
func estimateRows(singles []measurement, pairs []pair) float64 {
	all := slices.Clone(singles)
	for _, p := range pairs {
		all = append(all, p.measurement)
	}
	var total, weight float64
	for _, m := range all {
		total += sum(m.values) / sum(m.variances)
		weight += 1 / sum(m.variances)
	}
	return max(1, total/weight)
}

// shift returns the t at which Σ max(0, x + t) + slope·t is the target. The slope or the target must be above 0.
// It is Newton's method, which on this convex function falls to the root in at most len(values) steps.
func shift(values []float64, slope, target float64) float64 {
	t, before := math.Inf(1), -1
	for range len(values) + 1 {
		active, total := 0, 0.0
		for _, x := range values {
			if x+t > 0 {
				active++
				total += x
			}
		}
		if active == before || active == 0 && slope == 0 {
			break
		}
		t, before = (target-total)/(float64(active)+slope), active
	}
	return t
}

// projected returns the counts nearest to the values that are not negative and have the given total.
func projected(values []float64, total float64) []float64 {
	t := shift(values, 0, total)
	counts := make([]float64, len(values))
	for i, x := range values {
		counts[i] = max(0, x+t)
	}
	return counts
}

// shrunk moves each pair's table towards independence, as far as noise explains its distance from there. This is
// empirical Bayes: a true count is taken to differ from the independent one with a variance in proportion to that.
// A count that is over two deviations of the noise away is taken to differ by more.
func shrunk(singles []measurement, pairs []pair, rows float64) []pair {
	pairs = slices.Clone(pairs)
	for e, p := range pairs {
		model := independent(singles[p.a], singles[p.b], rows)
		excess := math.Pow(floats.Distance(p.values, model, 2), 2) - sum(p.variances)
		dispersion := max(1, excess/rows) // Drawing rows at random gives 1.
		pairs[e].values = make([]float64, len(model))
		for i, expected := range model {
			gap := p.values[i] - expected
			prior := dispersion*expected + max(0, gap*gap-4*p.variances[i])
			pairs[e].values[i] = expected + gap*prior/(prior+p.variances[i])
		}
	}
	return pairs
}

// leastSquares returns the histograms and the pairs' tables nearest to the measured ones, with each squared error
// divided by its variance, among those that have so many rows, are not negative, and agree. On a tree, any such
// tables are the marginals of one distribution.
//
// It is coordinate ascent on the dual problem, which has a multiplier for each row and column of each table. A table
// is then max(0, measured + its row's multiplier + its column's), and each step makes one sum agree exactly.
func leastSquares(singles []measurement, pairs []pair, rows float64) (margins, joints [][]float64) {
	const mostSweeps, tolerance = 5000, 1e-7
	for _, m := range singles {
		margins = append(margins, slices.Clone(m.values))
	}
	for _, p := range pairs {
		joints = append(joints, slices.Clone(p.values))
	}
	if len(pairs) == 0 {
		return [][]float64{projected(margins[0], rows)}, nil
	}
	for range mostSweeps {
		for v, m := range singles {
			floats.AddScaled(margins[v], (rows-sum(margins[v]))/sum(m.variances), m.variances)
		}
		moved := 0.0
		for e, p := range pairs {
			for side, v := range []int{p.a, p.b} {
				step := agree(joints[e], len(margins[p.b]), side, margins[v], singles[v].variances, p.variances[0])
				moved = max(moved, step)
			}
		}
		if moved < tolerance*rows {
			break
		}
	}
	for _, counts := range slices.Concat(margins, joints) {
		for i, count := range counts {
			counts[i] = max(0, count)
		}
	}
	return margins, joints
}

// agree moves each line on one side of a table, and its count in the margin, until they agree. Each gives way in
// proportion to its variance. The table keeps its negative entries, which count as 0. It returns the longest move.
func agree(joint []float64, width, side int, margin, variances []float64, variance float64) (moved float64) {
	var counts []float64
	for cell := range margin {
		counts = line(counts[:0], joint, width, side, cell)
		slope := variances[cell] / variance
		t := shift(counts, slope, margin[cell])
		margin[cell] -= slope * t
		start, stride := cell*width, 1
		if side == 1 {
			start, stride = cell, width
		}
		for i := range counts {
			joint[start+i*stride] += t
		}
		moved = max(moved, math.Abs(t))
	}
	return moved
}
