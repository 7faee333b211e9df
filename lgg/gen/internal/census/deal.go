package census

// Degrees are dealt by rank. A node's rank follows from a normal draw, plus an effect for its cell in each column.

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/interp"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/table"
)

// deal returns the degree of each of n nodes. The effects are fitted on at most 30,000 of them.
func (m *Model) deal(traits []trait, n int, rng *rand.Rand) []int32 {
	luck := make([]float64, n)
	for v := range luck {
		luck[v] = rng.NormFloat64()
	}
	effects := m.fitEffects(traits, luck[:min(n, 30_000)], rng)
	ascending, _ := m.Degrees.draw(n, rng)
	degrees := make([]int32, n)
	order, _ := ranked(traits, effects, luck)
	for place, v := range order {
		degrees[v] = ascending[place]
	}
	return degrees
}

// ranked returns the first nodes, which have some luck, from the lowest score up, and the scores' standard deviation.
func ranked(traits []trait, effects [][]float64, luck []float64) (order []int, spread float64) {
	scores := slices.Clone(luck)
	for i, t := range traits {
		ofCell := t.cellEffects(effects[i])
		for v := range scores {
			scores[v] += ofCell[t.cell[v]]
		}
	}
	order = table.AllRows(len(scores))
	slices.SortFunc(order, func(u, v int) int { return cmp.Compare(scores[u], scores[v]) })
	return order, max(1, stat.PopStdDev(scores, nil))
}

// fitEffects returns each group's effect: the likeliest one under the noise, and under a normal prior. It takes
// damped Newton steps, each of which treats a group by itself.
func (m *Model) fitEffects(traits []trait, luck []float64, rng *rand.Rand) [][]float64 {
	const prior = 1.5 // The standard deviation of an effect.
	effects := make([][]float64, len(traits))
	for i, t := range traits {
		effects[i] = make([]float64, t.groups.count)
	}
	_, bands := m.Degrees.draw(len(luck), rng)
	capped := num.Pick(m.Degrees.capped(m.Activity.Theta), bands, 0)
	scale := m.Table.Size() / float64(len(luck))
	slope := 0.9 * stat.PopStdDev(capped, nil) // Of a node's capped degree, by its score.
	damping := 1 / math.Sqrt(float64(1+len(traits)))
	for range min(len(traits), 1) * 30 {
		order, spread := ranked(traits, effects, luck)
		for i, t := range traits {
			sizes, dealt := make([]float64, t.groups.count), make([]float64, t.groups.count)
			for place, v := range order {
				sizes[t.groups.of[t.cell[v]]] += scale
				dealt[t.groups.of[t.cell[v]]] += scale * capped[place]
			}
			wanted := m.Activity.Counts[i]
			floats.Scale(max(1, floats.Sum(wanted.Values))/max(1, floats.Sum(dealt)), dealt)
			for group, size := range sizes {
				precision := size * slope / spread / wanted.Deviation
				pull := precision*(wanted.Values[group]-dealt[group])/wanted.Deviation - effects[i][group]/(prior*prior)
				effects[i][group] += damping * min(max(-1, pull/(precision*precision+1/(prior*prior))), 1)
			}
		}
	}
	return effects
}

// cellEffects spreads the groups' effects over their cells. Ordered cells lie on a broken line through their
// groups' mean scores, which goes on beyond the first and the last.
func (t trait) cellEffects(ofGroup []float64) []float64 {
	effects := make([]float64, len(t.Shares))
	weights, scores := make([]float64, t.groups.count), make([]float64, t.groups.count)
	for cell, group := range t.groups.of {
		effects[cell] = ofGroup[group]
		if t.orders(cell) {
			weights[group] += t.Shares[cell]
			scores[group] += t.Shares[cell] * t.score(cell)
		}
	}
	var xs, ys []float64
	for group, weight := range weights {
		if weight > 0 {
			xs, ys = append(xs, scores[group]/weight), append(ys, ofGroup[group])
		}
	}
	if len(xs) < 2 {
		return effects
	}
	const far = 10
	last := len(xs) - 1
	before, after := (ys[1]-ys[0])/(xs[1]-xs[0]), (ys[last]-ys[last-1])/(xs[last]-xs[last-1])
	var line interp.PiecewiseLinear
	_ = line.Fit(slices.Concat([]float64{xs[0] - far}, xs, []float64{xs[last] + far}), // It returns no error.
		slices.Concat([]float64{ys[0] - far*before}, ys, []float64{ys[last] + far*after}))
	for cell := range effects {
		if t.orders(cell) {
			effects[cell] = line.Predict(t.score(cell))
		}
	}
	return effects
}
