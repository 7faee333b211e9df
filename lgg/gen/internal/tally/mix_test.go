package tally_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/random"
)

func shares(h tally.Histogram) []float64 {
	all := make([]float64, 3)
	for _, e := range h {
		all[e.Key] = float64(e.Count) / float64(h.Total())
	}
	return all
}

// By chance alone, a share of 1,000 items would be within 0.01 only half the time, so this tests the diffusion too.
func TestEveryGroupGetsItsSharesWhateverItsSize(t *testing.T) {
	rng := random.Seed(1).Rand()
	items := func(n int, tie float64) (rows, columns, categories []int32) {
		for range n {
			row, column := rng.Int32N(4), rng.Int32N(3)
			if rng.Float64() < tie {
				column = row % 3
			}
			rows, columns = append(rows, row), append(columns, column)
			categories = append(categories, min(rng.Int32N(row+2), rng.Int32N(column+2), 2))
		}
		return rows, columns, categories
	}
	rows, columns, categories := items(40_000, 0.5)
	want := tally.Count(categories, rows, columns)
	rows, columns, _ = items(4000, 0.5)
	got := tally.Count(want.Draw(rng, rows, columns), rows, columns)
	for i, groups := range want {
		for group, h := range groups {
			check.Near(t, "shares", shares(got[i][group]), shares(h), 0.01)
		}
	}
}

func TestACategoryThatWasNeverCountedIsNeverDrawn(t *testing.T) {
	m := tally.Count([]int32{0, 2, 2, -1}, []int32{0, 0, 1, 1})
	check.Equal(t, "mix", m, tally.Mix{{{{Key: 0, Count: 1}, {Key: 2, Count: 1}}, {{Key: 2, Count: 1}}}})
	for _, category := range m.Draw(random.Seed(1).Rand(), []int32{0, 0, 1, -1, 7, 7, 7, 7}) {
		check.Equal(t, "is 1", category == 1, false)
	}
}

func TestItemsLeanWithinTheirGroupsShares(t *testing.T) {
	m := tally.Mix{{{{Key: 0, Count: 1}, {Key: 1, Count: 1}}}}
	lean := func(item int, weights []float32) { weights[item%2] *= 1e6 }
	for item, category := range m.DrawLeaning(random.Seed(1).Rand(), lean, make([]int32, 100)) {
		check.Equal(t, "category", int(category), item%2)
	}
}
