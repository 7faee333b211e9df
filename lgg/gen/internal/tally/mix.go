package tally

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A Mix is how some items fall into categories, within each group of one or more groupings. For the rows of an edge
// list, the groupings may be the source's tile and the target's, and the categories may be periods of time.
type Mix [][]Histogram

// Count returns the mix of some items. A grouping has each item's group. An item is not counted if its category is
// negative, nor in a grouping in which its group is.
func Count(categories []int32, groupings ...[]int32) Mix {
	mix := make(Mix, len(groupings))
	if len(categories) == 0 {
		return mix
	}
	width := int(slices.Max(categories)) + 1
	for i, of := range groupings {
		counts := make([]int, width*int(slices.Max(of)+1))
		for item, group := range of {
			if group >= 0 && categories[item] >= 0 {
				counts[int(group)*width+int(categories[item])]++
			}
		}
		for row := range slices.Chunk(counts, max(1, width)) {
			mix[i] = append(mix[i], New(row))
		}
	}
	return mix
}

// Keyed reports whether the mix has so many groupings, and only categories below a bound.
func (m Mix) Keyed(groupings, categories int) bool {
	strays := func(h Histogram) bool { return !h.Keyed(0, categories) }
	return len(m) == groupings && !slices.ContainsFunc(slices.Concat(m...), strays)
}

// Draw gives each item a category, so that every group has about the shares that were counted in it. A group in
// which nothing was counted is free. If the first grouping counted nothing at all, every category is 0.
//
// The chances are those of the log-linear model with one factor for each group and category, which is found by
// iterative proportional fitting. Time O(items × categories × groupings²).
//
// Reference: Deming and Stephan, Annals of Mathematical Statistics 11(4), 1940.
func (m Mix) Draw(rng *rand.Rand, groupings ...[]int32) []int32 {
	return m.DrawLeaning(rng, nil, groupings...)
}

// DrawLeaning is [Mix.Draw] for items with leanings of their own. Lean multiplies an item's weights by positive
// numbers. It may be nil.
func (m Mix) DrawLeaning(rng *rand.Rand, lean func(item int, weights []float32), groupings ...[]int32) []int32 {
	const work, leastRounds, mostRounds = 60_000_000, 3, 12
	drawn := make([]int32, len(groupings[0]))
	r := raking{mix: m, groupings: groupings, lean: lean, overall: m.overall()}
	if len(r.overall) < 2 || len(drawn) == 0 {
		return drawn
	}
	r.weights = make([]float32, len(r.overall))
	for _, groups := range m {
		r.factors = append(r.factors, slices.Repeat([]float32{1}, len(groups)*len(r.overall)))
	}
	for range min(max(leastRounds, work/(len(drawn)*len(r.overall)*len(m)*len(m))), mostRounds) {
		for i := range slices.Backward(m) {
			r.fit(i)
		}
	}
	r.draw(drawn, rng)
	return drawn
}

// overall returns each category's share in the first grouping.
func (m Mix) overall() (shares []float32) {
	total := 0
	for _, h := range m[0] {
		total += h.Total()
	}
	for _, h := range m[0] {
		for _, e := range h {
			shares = append(shares, make([]float32, max(0, e.Key+1-len(shares)))...)
			shares[e.Key] += float32(e.Count) / float32(total)
		}
	}
	return shares
}

// A raking is a mix while it is fitted to some items.
type raking struct {
	mix       Mix
	groupings [][]int32
	lean      func(int, []float32)
	overall   []float32
	factors   [][]float32 // For each grouping, group after group.
	weights   []float32
}

// chances returns those of an item's categories, until the next call.
func (r *raking) chances(item int) []float32 {
	weights := r.weights
	copy(weights, r.overall)
	if r.lean != nil {
		r.lean(item, weights)
	}
	for i, of := range r.groupings {
		if group := int(of[item]); uint(group) < uint(len(r.mix[i])) {
			for category, factor := range r.factors[i][group*len(weights):][:len(weights)] {
				weights[category] *= factor
			}
		}
	}
	var sum float32
	for _, weight := range weights {
		sum += weight
	}
	for category := range weights {
		weights[category] /= sum
	}
	return weights
}

// fit sets the factors of one grouping so that its groups expect their shares.
func (r *raking) fit(i int) {
	const leastFactor, mostFactor = 1e-5, 1e4 // So groups that contradict each other still leave a choice.
	width := len(r.overall)
	expected, sizes := make([]float64, len(r.factors[i])), make([]float64, len(r.mix[i]))
	for item, group := range r.groupings[i] {
		if uint(group) < uint(len(sizes)) {
			sizes[group]++
			for category, chance := range r.chances(item) {
				expected[int(group)*width+category] += float64(chance)
			}
		}
	}
	wanted := make([]float64, width)
	for group, h := range r.mix[i] {
		if len(h) == 0 || sizes[group] == 0 {
			continue
		}
		clear(wanted)
		scale := sizes[group] / float64(h.Total())
		for _, e := range h {
			if e.Key < width {
				wanted[e.Key] = scale * float64(e.Count)
			}
		}
		for category, count := range wanted {
			at := group*width + category
			factor := float64(r.factors[i][at]) * count / max(expected[at], 1e-12)
			r.factors[i][at] = float32(min(max(leastFactor, factor), mostFactor))
		}
	}
}

// draw favours the categories that an item's groups have so far had less often than expected, as error diffusion does.
// That keeps their counts far nearer than chance would.
func (r *raking) draw(drawn []int32, rng *rand.Rand) {
	width := len(r.overall)
	owedToAll, owedTo := make([]float32, width), make([][]float32, len(r.mix))
	for i := range owedTo {
		owedTo[i] = make([]float32, len(r.factors[i]))
	}
	var debts [][]float32
	for _, item := range rng.Perm(len(drawn)) {
		debts = append(debts[:0], owedToAll)
		for i, of := range r.groupings {
			if group := int(of[item]); uint(group) < uint(len(r.mix[i])) {
				debts = append(debts, owedTo[i][group*width:][:width])
			}
		}
		var sum float32
		for category, chance := range r.chances(item) {
			var owed float32
			for _, debt := range debts {
				owed += debt[category]
				debt[category] += chance
			}
			if owed > 0 {
				sum += chance * (1 + owed)
			} else {
				sum += chance / (1 - owed) / (1 - owed)
			}
			r.weights[category] = sum
		}
		category, _ := slices.BinarySearch(r.weights, max(sum*rng.Float32(), math.SmallestNonzeroFloat32))
		drawn[item] = int32(min(category, width-1))
		for _, debt := range debts {
			debt[drawn[item]]--
		}
	}
}
