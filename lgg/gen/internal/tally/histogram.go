// Package tally holds the counts that a model keeps of groups, and draws from them at any scale.
package tally

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// A Histogram lists the counts that are not 0, by ascending key. In a file it is one line: "0:12 3:1".
type Histogram []Entry

// An Entry is how often a key occurs.
type Entry struct{ Key, Count int }

// New returns the histogram of counts that are indexed by their keys.
func New(counts []int) (h Histogram) {
	for key, count := range counts {
		if count > 0 {
			h = append(h, Entry{key, count})
		}
	}
	return h
}

// Total returns the sum of the counts.
func (h Histogram) Total() (total int) {
	for _, e := range h {
		total += e.Count
	}
	return total
}

// Keyed reports whether the keys are from lo up to but not including hi.
func (h Histogram) Keyed(lo, hi int) bool {
	return len(h) == 0 || h[0].Key >= lo && h[len(h)-1].Key < hi
}

// Sample draws n ascending keys by systematic sampling, so that each key is within one of its share.
// An empty histogram gives none.
func (h Histogram) Sample(n int, rng *rand.Rand) []int32 {
	keys, total := make([]int32, 0, n), float64(h.Total())
	before := 0
	offset := rng.Float64() * 0.999
	for _, e := range h {
		before += e.Count
		for end := min(n, int(float64(before)*float64(n)/total+offset+1e-4)); len(keys) < end; {
			keys = append(keys, int32(e.Key))
		}
	}
	return keys
}

// MarshalText implements [encoding.TextMarshaler].
func (h Histogram) MarshalText() ([]byte, error) {
	fields := make([]string, len(h))
	for i, e := range h {
		fields[i] = fmt.Sprint(e.Key, ":", e.Count)
	}
	return []byte(strings.Join(fields, " ")), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (h *Histogram) UnmarshalText(text []byte) error {
	*h = nil
	for field := range strings.FieldsSeq(string(text)) {
		before, after, _ := strings.Cut(field, ":")
		key, keyErr := strconv.ParseUint(before, 10, 31)
		count, countErr := strconv.ParseUint(after, 10, 40)
		ascends := len(*h) == 0 || int(key) > (*h)[len(*h)-1].Key
		if keyErr != nil || countErr != nil || count == 0 || !ascends {
			return fmt.Errorf("%s should be key:count, with keys that ascend and a positive count", prose.Quote(field))
		}
		*h = append(*h, Entry{int(key), int(count)})
	}
	return nil
}

// A Rounder rounds a series by error diffusion, so that its running sums stay within a half.
type Rounder struct{ Carry float64 }

// Next rounds the next number of the series, to 0 at least.
func (r *Rounder) Next(x float64) int {
	whole := max(0, math.Round(x+r.Carry))
	r.Carry += x - whole
	return int(whole)
}
