package mosaic

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// A histogram lists the counts that are not 0, by ascending key. In a file it is one line: "0:12 3:1".
type histogram []entry

type entry struct{ key, count int }

func newHistogram(counts []int) (h histogram) {
	for key, count := range counts {
		if count > 0 {
			h = append(h, entry{key, count})
		}
	}
	return h
}

func (h histogram) total() (total int) {
	for _, e := range h {
		total += e.count
	}
	return total
}

// sample draws n ascending keys by systematic sampling, so that each key is within one of its share.
func (h histogram) sample(n int, rng *rand.Rand) []int32 {
	keys, total := make([]int32, 0, n), float64(h.total())
	before := 0
	offset := rng.Float64() * 0.999
	for _, e := range h {
		before += e.count
		for end := min(n, int(float64(before)*float64(n)/total+offset+1e-4)); len(keys) < end; {
			keys = append(keys, int32(e.key))
		}
	}
	return keys
}

func (h histogram) MarshalText() ([]byte, error) {
	return joined(h, func(e entry) string { return fmt.Sprint(e.key, ":", e.count) }), nil
}

func (h *histogram) UnmarshalText(text []byte) error {
	*h = nil
	for field := range strings.FieldsSeq(string(text)) {
		before, after, _ := strings.Cut(field, ":")
		key, keyErr := strconv.ParseUint(before, 10, 31)
		count, countErr := strconv.ParseUint(after, 10, 40)
		ascends := len(*h) == 0 || int(key) > (*h)[len(*h)-1].key
		if keyErr != nil || countErr != nil || count == 0 || !ascends {
			return fmt.Errorf("%s should be key:count, with keys that ascend and a positive count", prose.Quote(field))
		}
		*h = append(*h, entry{int(key), int(count)})
	}
	return nil
}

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
	return joined(list, func(x float32) string { return strconv.FormatFloat(float64(x), 'g', -1, 32) }), nil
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

func joined[T any](items []T, write func(T) string) []byte {
	fields := make([]string, len(items))
	for i, item := range items {
		fields[i] = write(item)
	}
	return []byte(strings.Join(fields, " "))
}

// A rounder rounds a series by error diffusion, so that its running sums stay within a half.
type rounder struct{ carry float64 }

func (r *rounder) next(x float64) int {
	whole := max(0, math.Round(x+r.carry))
	r.carry += x - whole
	return int(whole)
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
