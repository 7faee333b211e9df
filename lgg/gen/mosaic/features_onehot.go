package mosaic

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// A oneHot is a run of binary columns, its levels, of which every node has exactly one.
type oneHot struct {
	First  int `json:"first"`
	Levels int `json:"levels"`
}

// findOneHots returns such runs. They ascend, and do not overlap.
func findOneHots(ctx context.Context, x graph.Matrix) (groups []oneHot) {
	ones, isReal := onesOf(ctx, x)
	seenFrom := slices.Repeat([]int{-1}, x.Rows)
	for first := 0; first < x.Cols && ctx.Err() == nil; first++ {
		end, covered := first, 0
		seen := func(v int32) bool { return seenFrom[v] == first }
		for ; end < x.Cols && covered < x.Rows && !isReal[end] && !slices.ContainsFunc(ones[end], seen); end++ {
			for _, v := range ones[end] {
				seenFrom[v] = first
			}
			covered += len(ones[end])
		}
		if covered == x.Rows && len(ones[end-1]) < x.Rows {
			groups = append(groups, oneHot{first, end - first})
			first = end - 1
		}
	}
	return groups
}

// onesOf lists the nodes that have a 1 in each column, and marks the columns that are not binary.
func onesOf(ctx context.Context, x graph.Matrix) (ones [][]int32, isReal []bool) {
	ones, isReal = make([][]int32, x.Cols), make([]bool, x.Cols)
	for v := 0; v < x.Rows && !stopped(ctx, v); v++ {
		for j, value := range x.Row(v) {
			if value == 1 {
				ones[j] = append(ones[j], int32(v))
			} else if value != 0 {
				isReal[j] = true
			}
		}
	}
	return ones, isReal
}

// observe turns the latent values of the group's columns into bits. From the rarest up, each level takes its nodes
// among those that have no level yet. The commonest takes all that are left.
func (o oneHot) observe(ctx context.Context, x graph.Matrix, columns []column, at headcount, rng *rand.Rand) {
	levels, rates := make([]int, o.Levels), make([]float64, o.Levels)
	columns = columns[o.First:][:o.Levels]
	for i, c := range columns {
		levels[i], rates[i] = i, c.Rate
		for k, mean := range c.Means {
			rates[i] += float64(mean) * at.kinds[k] / float64(x.Rows)
		}
	}
	slices.SortStableFunc(levels, func(a, b int) int { return cmp.Compare(rates[a], rates[b]) })
	rest := levels[o.Levels-1:]
	if last := rest[0]; columns[last].Means == nil { // Rare levels share one rate, and so they share the rest.
		rest = levels[slices.IndexFunc(levels, func(i int) bool { return rates[i] == rates[last] }):]
	}
	o.compete(x, columns, levels, at)
	taken, values, s := make([]bool, x.Rows), make([]float32, x.Rows), newSorter(x.Rows)
	for _, i := range levels {
		if ctx.Err() != nil {
			return
		}
		for v := range values {
			values[v] = x.Row(v)[o.First+i]
			if taken[v] {
				values[v] = -math.MaxFloat32
			}
		}
		if columns[i].Means != nil {
			columns[i].observeBits(values, at, s, rng)
		}
		for v, bit := range values {
			gets := bit == 1 && !taken[v]
			x.Row(v)[o.First+i], taken[v] = float32(oneIf(gets)), taken[v] || gets
		}
	}
	for v := range x.Rows {
		if !taken[v] {
			x.Row(v)[o.First+pick(rest, rng)] = 1
		}
	}
}

// compete takes from each level's latent value the highest of those of the levels after it,
// so that a level takes the nodes that the later ones suit least.
func (o oneHot) compete(x graph.Matrix, columns []column, levels []int, at headcount) {
	var best []float32
	for _, i := range slices.Backward(levels) {
		if columns[i].Means == nil {
			continue
		}
		shifts, first := columns[i].shifts(), best == nil
		if first {
			best = make([]float32, x.Rows)
		}
		for v, k := range at.kind {
			latent := &x.Row(v)[o.First+i]
			own := *latent + shifts[k]
			if first {
				best[v] = own
			} else {
				*latent, best[v] = *latent-best[v], max(best[v], own)
			}
		}
	}
}
