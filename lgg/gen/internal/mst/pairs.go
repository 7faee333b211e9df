package mst

// A pair's score is the L1 distance of its true table from one of whole numbers that is already public. A row adds
// 1 to one count of the true table, so it moves every score by exactly 1, which is the sensitivity of the choice.

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// A pair is two variables and their noisy table, which has a row for each cell of the first.
type pair struct {
	a, b int
	measurement
}

// choosePairs returns a spanning tree of the variables, by Kruskal's algorithm with the exponential mechanism in place
// of each maximum. It prefers the pairs that independence explains worst. With no choice to make it spends nothing.
func choosePairs(ctx context.Context, cells [][]uint8, singles []measurement, budget *dp.Budget) ([]pair, error) {
	var candidates []pair
	for b := range cells {
		for a := range b {
			candidates = append(candidates, pair{a: a, b: b})
		}
	}
	if len(candidates) <= 1 {
		return candidates, nil
	}
	rows := estimateRows(singles, nil)
	costs := make([]*big.Rat, len(candidates))
	err := parallel.For(ctx, len(candidates), 1, func(block parallel.Block) {
		p := candidates[block.Lo]
		counts := crossTable(cells[p.a], cells[p.b], len(singles[p.a].values), len(singles[p.b].values))
		costs[block.Lo] = big.NewRat(-distance(counts, independent(singles[p.a], singles[p.b], rows)), 1)
	})
	if err != nil {
		return nil, err
	}
	components := make([]int, len(cells))
	for v := range components {
		components[v] = v
	}
	var tree []pair
	for _, part := range budget.Take("the choice of pairs", choicePercent).Split("the choice of a pair", len(cells)-1) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		chosen, err := part.Select(costs, 1)
		if err != nil {
			return nil, err
		}
		tree = append(tree, candidates[chosen])
		join(components, candidates[chosen])
		left := 0
		for i, p := range candidates {
			if components[p.a] != components[p.b] {
				candidates[left], costs[left] = p, costs[i]
				left++
			}
		}
		candidates, costs = candidates[:left], costs[:left]
	}
	return tree, nil
}

func join(components []int, p pair) {
	from, to := components[p.a], components[p.b]
	for v, component := range components {
		if component == from {
			components[v] = to
		}
	}
}

// crossTable counts the rows in each pair of cells.
func crossTable(a, b []uint8, cellsOfA, cellsOfB int) []int {
	counts := make([]int, cellsOfA*cellsOfB)
	for row, cell := range a {
		counts[int(cell)*cellsOfB+int(b[row])]++
	}
	return counts
}

// independent returns the table of so many rows that two variables would have if they were independent.
func independent(a, b measurement, rows float64) (counts []float64) {
	shares := normalized(projected(b.values, rows))
	for _, count := range projected(a.values, rows) {
		for _, share := range shares {
			counts = append(counts, count*share)
		}
	}
	return counts
}

// distance returns the L1 distance of counts from a model of them, which it rounds.
func distance(counts []int, model []float64) (total int64) {
	for i, count := range counts {
		difference := int64(count) - int64(math.Round(min(model[i], 1<<40)))
		total += max(difference, -difference)
	}
	return total
}

// rooted turns the fitted tables into links that lead away from the first variable.
func rooted(pairs []pair, joints, margins [][]float64) (links []link) {
	for reached, next := []int{0}, 0; next < len(reached); next++ {
		parent := reached[next]
		for e, p := range pairs {
			child, side := p.b, 0
			if p.b == parent {
				child, side = p.a, 1
			}
			if p.a != parent && p.b != parent || slices.Contains(reached, child) {
				continue
			}
			l := link{Parent: parent, Child: child}
			for cell := range margins[parent] {
				counts := line(nil, joints[e], len(margins[p.b]), side, cell)
				if sum(counts) == 0 {
					counts = margins[child]
				}
				l.Shares = append(l.Shares, normalized(counts))
			}
			links, reached = append(links, l), append(reached, child)
		}
	}
	return links
}

// line appends one row of a table of some width, for side 0, or one column, for side 1.
func line(to, counts []float64, width, side, cell int) []float64 {
	if side == 0 {
		return append(to, counts[cell*width:(cell+1)*width]...)
	}
	for i := cell; i < len(counts); i += width {
		to = append(to, counts[i])
	}
	return to
}
