package mst

// This file gathers a column's bins into the few cells that MST joins.

import (
	"math"
	"slices"
	"sort"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/table"
)

const (
	measuredCells = 32  // The most into which a grid is gathered before its histogram is measured.
	mostOrdered   = 16  // The most cells of an ordered variable,
	mostUnordered = 100 // and of another, without its pooled and missing ones.

	rare        = 3    // Levels under so many deviations are pooled, as in MST.
	someMissing = 4    // A column has missing values if they reach so many deviations.
	fewOthers   = 0.02 // Up to this share, values too rare to publish are no reason to have missing ones.
)

// setBins gathers bins, whose weights are counts, into at most so many cells.
func (c *column) setBins(bins []bin, cells int) {
	counts := make([]float64, len(bins))
	for i := range bins {
		counts[i] = bins[i].Weight
		bins[i].Cell, bins[i].Weight = i, 1
	}
	c.Bins = bins
	c.regroup(gatherRuns(counts, cells), measurement{counts, make([]float64, len(counts))})
}

// cells returns each row's cell. The last two arguments are those of missing values, and of values without a bin.
func (c *column) cells(t table.Table, missing, other int) []int32 {
	data, _ := t.Column(c.Name) // Without it, there are no rows.
	cells := slices.Repeat([]int32{int32(missing)}, data.Len())
	read := c.reader(data)
	for row := range cells {
		if key, ok := read(row); ok {
			cells[row] = int32(c.cellOf(key, other))
		}
	}
	return cells
}

func (c *column) cellOf(key int64, other int) int {
	i := sort.Search(len(c.Bins)-1, func(i int) bool { return c.Bins[i].High >= key })
	switch b := c.Bins[i]; {
	case b.Low <= key && key <= b.High:
	case !c.Ordered:
		return other
	case i > 0 && key < b.Low && uint64(key-c.Bins[i-1].High) < uint64(b.Low-key):
		i--
	}
	return c.Bins[i].Cell
}

// measureCells spends a budget on the column's histogram, and merges the cells that are too small to join.
// It returns each row's cell and the noisy counts, after that.
func (c *column) measureCells(t table.Table, budget *dp.Budget) ([]uint8, measurement, error) {
	missing := c.Bins[len(c.Bins)-1].Cell + 1
	before, counts := c.cells(t, missing, missing+1), make([]int, missing+2)
	for _, cell := range before {
		counts[cell]++
	}
	noisy, err := measure(counts, budget)
	if err != nil {
		return nil, measurement{}, err
	}
	filled := measurement{noisy.values[:missing], noisy.variances[:missing]}
	groups := c.groups(filled)
	merged := c.regroup(groups, filled)
	c.placeOthers(&merged, measurement{noisy.values[missing:], noisy.variances[missing:]})
	groups = append(groups, c.Other, c.Other)
	cells := make([]uint8, len(before))
	for row, cell := range before {
		cells[row] = uint8(groups[cell])
	}
	return cells, merged, nil
}

// groups returns the new cell of each cell. An ordered column keeps so many that, in a table of two such, the mean
// count would be two deviations of this noise.
func (c *column) groups(noisy measurement) []int {
	deviation := math.Sqrt(noisy.variances[0])
	if c.Ordered {
		cells := math.Sqrt(max(0, sum(noisy.values)) / (2 * deviation))
		return gatherRuns(noisy.values, int(max(2, min(cells, mostOrdered))))
	}
	least := rare * deviation
	if count := len(noisy.values); count > mostUnordered {
		least = max(least, slices.Sorted(slices.Values(noisy.values))[count-1-mostUnordered])
	}
	groups, pool, next := make([]int, len(noisy.values)), -1, 0
	for i, count := range noisy.values {
		if count <= least && pool >= 0 {
			groups[i] = pool
			continue
		}
		if count <= least {
			pool = next
		}
		groups[i] = next
		next++
	}
	return groups
}

// gatherRuns joins the two neighbours with the least total until at most so many runs are left.
// It returns the run of each count. Time O(len(counts)²).
func gatherRuns(counts []float64, most int) []int {
	totals, lengths := slices.Clone(counts), slices.Repeat([]int{1}, len(counts))
	for len(totals) > most {
		best := 0
		for i := range len(totals) - 1 {
			if totals[i]+totals[i+1] < totals[best]+totals[best+1] {
				best = i
			}
		}
		totals = slices.Replace(totals, best, best+2, totals[best]+totals[best+1])
		lengths = slices.Replace(lengths, best, best+2, lengths[best]+lengths[best+1])
	}
	var runs []int
	for run, length := range lengths {
		runs = append(runs, slices.Repeat([]int{run}, length)...)
	}
	return runs
}

// regroup merges the cells into their groups, and returns the groups' noisy counts. Within a group, the old cells get
// the shares nearest to their counts.
func (c *column) regroup(groups []int, noisy measurement) (merged measurement) {
	var members [][]int
	for cell, group := range groups {
		if group == len(members) {
			members = append(members, nil)
		}
		members[group] = append(members[group], cell)
	}
	shares := make([]float64, len(groups))
	for _, cells := range members {
		counts, variance := make([]float64, len(cells)), 0.0
		for i, cell := range cells {
			counts[i] = noisy.values[cell]
			variance += noisy.variances[cell]
		}
		merged.values, merged.variances = append(merged.values, sum(counts)), append(merged.variances, variance)
		for i, share := range normalized(projected(counts, max(sum(counts), math.Sqrt(variance)))) {
			shares[cells[i]] = share
		}
	}
	for i, b := range c.Bins {
		c.Bins[i].Cell, c.Bins[i].Weight = groups[b.Cell], b.Weight*shares[b.Cell]
	}
	return merged
}

// placeOthers finds a cell for the missing values and for those without a bin, whose two noisy counts it takes.
// That is a new one, if there are enough of them, and otherwise the commonest.
func (c *column) placeOthers(merged *measurement, others measurement) {
	hasMissing, hasOthers := others.exceeds(0, 1, someMissing), others.exceeds(1, 2, someMissing)
	c.Other = largest(merged.values)
	if hasMissing || hasOthers && others.values[1] > fewOthers*sum(merged.values) {
		c.Missing, c.Other = len(merged.values), len(merged.values)
		merged.values, merged.variances = append(merged.values, 0), append(merged.variances, 0)
	}
	for i, count := range others.values {
		if others.exceeds(i, i+1, likely) {
			merged.values[c.Other] += count
			merged.variances[c.Other] += others.variances[i]
		}
	}
}
