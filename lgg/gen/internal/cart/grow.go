package cart

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Data is what a tree learns from.
type Data struct {
	Features []Feature
	Classes  []int32     // Of each row.
	Targets  [][]float64 // Of each class. They have one length.

	Least  int                     // The fewest rows of a leaf, at least 1.
	Enough func(rows []int32) bool // Whether some rows may be a leaf.
}

const (
	// leastGain is how many times the variance of a node a split must take from its sum of squares. The best split of
	// pure noise on a few features takes about as much.
	leastGain = 10
	mostDepth = 40
	mostTries = 24 // Of splits that leave a side without enough.
)

// Grow returns the tree that greedily lessens the sum of squares of some rows' targets. It reorders the rows.
// A cancelled context stops the growth.
//
// Time O(rows × features × targets × depth).
func (d Data) Grow(ctx context.Context, rows []int32) Tree {
	width := len(d.Targets[0])
	g := &grower{Data: d, width: width, sums: make([]float64, 256*width), spare: make([]int32, len(rows))}
	g.centred = make([]float64, len(rows)*width)
	g.grow(ctx, rows, 0)
	return g.tree
}

type grower struct {
	Data
	tree   Tree
	leaves int
	width  int

	centred  []float64 // The targets of the node's rows, less their mean.
	variance float64   // Of those, summed over the targets.
	counts   [256]int  // Of the node's rows that have each code,
	sums     []float64 // and the sums of their centred targets.
	spare    []int32
}

type candidate struct {
	Split
	gain float64
}

// grow returns the node as a child.
func (g *grower) grow(ctx context.Context, rows []int32, depth int) int {
	if len(rows) >= 2*g.Least && depth < mostDepth && ctx.Err() == nil {
		if split, left := g.split(rows); left > 0 {
			at := len(g.tree)
			g.tree = append(g.tree, split)
			children := [2]int{g.grow(ctx, rows[:left], depth+1), g.grow(ctx, rows[left:], depth+1)}
			g.tree[at].Children = children
			return at
		}
	}
	g.leaves++
	return ^(g.leaves - 1)
}

// split returns the best split that is allowed, and how many rows it has moved to the front, or 0.
func (g *grower) split(rows []int32) (Split, int) {
	g.centre(rows)
	if g.variance < 1e-12 || len(g.Features) == 0 {
		return Split{}, 0
	}
	candidates := make([]candidate, len(g.Features))
	for f := range candidates {
		candidates[f] = g.bestOn(f, rows, g.Least)
	}
	for range mostTries {
		best := slices.MaxFunc(candidates, func(a, b candidate) int { return cmp.Compare(g.worth(a), g.worth(b)) })
		if g.worth(best) == 0 {
			break
		}
		left, right := g.partition(best.Split, rows)
		if g.Enough(left) && g.Enough(right) {
			copy(rows, g.spare[:len(rows)])
			return best.Split, len(left)
		}
		candidates[best.Feature] = g.bestOn(best.Feature, rows, 2*min(len(left), len(right)))
	}
	return Split{}, 0
}

func (g *grower) worth(c candidate) float64 {
	if c.gain < leastGain*g.variance {
		return 0
	}
	return c.gain * (1 - g.Features[c.Feature].Doubt)
}

func (g *grower) centre(rows []int32) {
	mean := make([]float64, g.width)
	for _, row := range rows {
		for j, x := range g.Targets[g.Classes[row]] {
			mean[j] += x
		}
	}
	floats.Scale(1/float64(len(rows)), mean)
	centred := g.centred[:0]
	for _, row := range rows {
		for j, x := range g.Targets[g.Classes[row]] {
			centred = append(centred, x-mean[j])
		}
	}
	g.variance = floats.Dot(centred, centred) / float64(len(rows))
}

// partition copies the rows to spare, those on the left first.
func (g *grower) partition(s Split, rows []int32) (left, right []int32) {
	sides, codes := s.sides(), g.Features[s.Feature].Codes
	onSide := func(side uint8, taken []int32) []int32 {
		for _, row := range rows {
			if sides[codes[row]] == side {
				taken = append(taken, row)
			}
		}
		return taken
	}
	left = onSide(0, g.spare[:0])
	return left, onSide(1, left)[len(left):]
}

func (g *grower) sum(code uint8) []float64 { return g.sums[int(code)*g.width:][:g.width] }

// bestOn returns the best split on a feature that leaves so many rows on each side.
func (g *grower) bestOn(f int, rows []int32, least int) candidate {
	feature := g.Features[f]
	codes := g.tally(feature.Codes, rows)
	if !feature.Ordered && len(codes) > 2 {
		g.arrange(codes)
	}
	best, cut, bestLeft := candidate{Split: Split{Feature: f}}, 0, 0
	left, sum := 0, make([]float64, g.width)
	for i, code := range codes {
		left += g.counts[code]
		squares := 0.0
		for j, x := range g.sum(code) {
			sum[j] += x
			squares += sum[j] * sum[j]
		}
		if right := len(rows) - left; min(left, right) >= least {
			if gain := squares * float64(len(rows)) / float64(left) / float64(right); gain > best.gain {
				best.gain, cut, bestLeft = gain, i+1, left
			}
		}
		g.counts[code] = 0
		clear(g.sum(code))
	}
	switch {
	case cut == 0:
	case feature.Ordered: // Halfway, since another table's codes differ a little.
		best.Cut = codes[cut-1] + (codes[cut]-codes[cut-1])/2
	default: // Levels that the node has not seen go with the larger side.
		best.Levels = codes[:cut]
		if 2*bestLeft > len(rows) {
			best.Levels = codes[cut:]
		}
		slices.Sort(best.Levels)
		best.gain -= g.variance * float64(len(codes)-2) / 2 // About what arranging the levels gains by chance.
	}
	return best
}

// tally fills in the counts and sums, and returns the codes that occur, ascending.
func (g *grower) tally(of []uint8, rows []int32) (codes []uint8) {
	for i, row := range rows {
		code := of[row]
		g.counts[code]++
		sum := g.sum(code)
		for j, x := range g.centred[i*g.width:][:len(sum)] {
			sum[j] += x
		}
	}
	codes = make([]uint8, 0, min(len(rows), len(g.counts)))
	for code, count := range &g.counts {
		if count > 0 {
			codes = append(codes, uint8(code))
		}
	}
	return codes
}

// arrange sorts levels along the first principal component of their mean targets, which a few steps of the power
// method approach. For one target, the best split is then a cut.
//
// Reference: Coppersmith, Hong and Hosking, Data Mining and Knowledge Discovery 3, 1999.
func (g *grower) arrange(codes []uint8) {
	var along [256]float64
	project := func(direction func(code uint8) []float64) {
		for _, code := range codes {
			along[code] = floats.Dot(g.sum(code), direction(code)) / float64(g.counts[code])
		}
	}
	byProjection := func(a, b uint8) int { return cmp.Compare(along[a], along[b]) }
	project(g.sum)
	component := slices.Clone(g.sum(slices.MaxFunc(codes, byProjection)))
	for range 3 {
		project(func(uint8) []float64 { return component })
		clear(component)
		for _, code := range codes {
			floats.AddScaled(component, along[code], g.sum(code))
		}
	}
	slices.SortStableFunc(codes, byProjection)
}
