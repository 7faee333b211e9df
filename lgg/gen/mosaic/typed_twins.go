package mosaic

// In an edge list without times, a row often has a twin on the reverse pair: one carrier flies one aircraft about as
// often in both directions. The twins of a strand come first in each of its ways, in the same order.

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/timeline"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/table"
)

// fitTwins takes a relation whose rows are in the order of its strands. Any rows can be matched with their nearest, so
// it takes those for twins only if they are much nearer than when each strand's rows are dealt to its ways at random.
func (f *fitting) fitTwins(i int, strands []timeline.Strand, rng *rand.Rand) {
	const mostRatio = 0.8
	r, own := &f.Relations[i], &f.relations[i]
	if !r.Directed || !r.oneMode() || own.table.Columns == nil {
		return
	}
	apart, order := rowDistance(own.table), upTo(len(own.edges))
	var matched, byChance float64
	var telling []int32
	rest := order
	for _, s := range strands {
		rows := rest[:s.Forward+s.Backward]
		rest = rest[len(rows):]
		if s.Backward == 0 || len(rows) == 2 {
			continue
		}
		dealt := slices.Clone(rows)
		shuffle(dealt, rng)
		byChance += matchTwins(dealt[:s.Forward], dealt[s.Forward:], apart, rng)
		matched += matchTwins(rows[:s.Forward], rows[s.Forward:], apart, rng)
		telling = append(telling, rows[0])
	}
	if matched < mostRatio*byChance && f.peopleOn(r, own.edges).Crowd().Reaches(f.options.MinGroup, telling) {
		r.Twins, *own = true, own.picked(order)
	}
}

// rowDistance returns the sum over a table's columns of how far two rows differ: by 1 for another level, and by as much
// on average for numbers that are unrelated.
func rowDistance(t table.Table) func(a, b int32) float64 {
	var scales [][]float64
	for _, c := range t.Columns[:min(len(t.Columns), mostShown)] {
		_, levels := c.Distinct()
		scale := make([]float64, len(levels))
		for row, level := range levels {
			scale[row] = float64(level)
		}
		if t.Use(c) == table.AsNumber {
			numbers := c.Floats()
			for row, level := range levels {
				if level == given.None {
					numbers[row] = math.Inf(-1)
				}
			}
			for row, rank := range num.Midranks(numbers) {
				scale[row] = 3 * rank / float64(len(scale))
			}
		}
		scales = append(scales, scale)
	}
	return func(a, b int32) (sum float64) {
		for _, scale := range scales {
			sum += min(math.Abs(scale[a]-scale[b]), 1)
		}
		return sum
	}
}

// matchTwins reorders two ways so that twins have one place, and returns the sum of their distances. It matches the
// nearest rows first, and only within runs of 64 rows, so that its time is linear. The twins are in random order.
func matchTwins(forward, backward []int32, apart func(a, b int32) float64, rng *rand.Rand) (sum float64) {
	const run = 64
	twins := min(len(forward), len(backward))
	for start := 0; start < twins; start += run {
		ways := [2][]int32{forward[start:min(start+run, len(forward))], backward[start:min(start+run, len(backward))]}
		sum += matchNearest(ways, apart)
	}
	rng.Shuffle(twins, func(a, b int) {
		forward[a], forward[b], backward[a], backward[b] = forward[b], forward[a], backward[b], backward[a]
	})
	return sum
}

func matchNearest(ways [2][]int32, apart func(a, b int32) float64) (sum float64) {
	type candidate struct {
		rows     [2]int32
		distance float64
	}
	var candidates []candidate
	for _, a := range ways[0] {
		for _, b := range ways[1] {
			candidates = append(candidates, candidate{[2]int32{a, b}, apart(a, b)})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.distance, b.distance) })
	for _, c := range candidates {
		at := [2]int{slices.Index(ways[0], c.rows[0]), slices.Index(ways[1], c.rows[1])}
		if slices.Contains(at[:], -1) {
			continue
		}
		for way, rows := range ways {
			rows[0], rows[at[way]] = rows[at[way]], rows[0]
			ways[way] = rows[1:]
		}
		sum += c.distance
	}
	return sum
}
