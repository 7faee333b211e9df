package mosaic

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

type (
	histogram = tally.Histogram
	mix       = tally.Mix
	rounder   = tally.Rounder
)

// numbers are one line in a file too.
type numbers []float32

// rounded returns the values to four significant digits.
func rounded[T float32 | float64](values []T) numbers {
	short := make(numbers, len(values))
	for i, x := range values {
		short[i] = float32(round(float64(x)))
	}
	return short
}

func round(x float64) float64 {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 3, 64), 64)
	return short
}

func (list numbers) MarshalText() ([]byte, error) {
	fields := make([]string, len(list))
	for i, x := range list {
		fields[i] = strconv.FormatFloat(float64(x), 'g', -1, 32)
	}
	return []byte(strings.Join(fields, " ")), nil
}

func (list *numbers) UnmarshalText(text []byte) error {
	*list = nil
	for field := range strings.FieldsSeq(string(text)) {
		x, err := strconv.ParseFloat(field, 32)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return fmt.Errorf("%s is not a finite number", prose.Quote(field))
		}
		*list = append(*list, float32(x))
	}
	return nil
}

func numGroups(of []int32) int { return int(slices.Max(of)) + 1 }

func longestFirst(a, b []int32) int { return len(b) - len(a) }

// groupsOf lists the nodes of each group.
func groupsOf(of []int32) [][]int32 {
	groups := make([][]int32, numGroups(of))
	for v, group := range of {
		groups[group] = append(groups[group], int32(v))
	}
	return groups
}

func grid[T any](rows, cols int) [][]T {
	return slices.Collect(slices.Chunk(make([]T, rows*cols), cols))
}

// pick returns a random item. It is faster than IntN, and its bias is negligible.
func pick[T any](items []T, rng *rand.Rand) T {
	return items[uint64(rng.Uint32())*uint64(len(items))>>32]
}

func shuffle[T any](items []T, rng *rand.Rand) {
	rng.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

func pairsOf(n int) float64 { return float64(n) * float64(n-1) / 2 }

// upTo returns the numbers from 0 to n-1.
func upTo(n int) []int32 {
	all := make([]int32, n)
	for i := range all {
		all[i] = int32(i)
	}
	return all
}

// gathered returns the values at some places, and -1 for a negative place.
func gathered(values, places []int32) []int32 {
	picked := slices.Repeat([]int32{-1}, len(places))
	for i, place := range places {
		if place >= 0 {
			picked[i] = values[place]
		}
	}
	return picked
}

// endsOf returns the sources and the targets of some edges.
func endsOf(edges []graph.Edge) (ends [2][]int32) {
	ends[0], ends[1] = make([]int32, len(edges)), make([]int32, len(edges))
	for i, e := range edges {
		ends[0][i], ends[1][i] = e.U, e.V
	}
	return ends
}

func oneIf(condition bool) int32 {
	if condition {
		return 1
	}
	return 0
}
