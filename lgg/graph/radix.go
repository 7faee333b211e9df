package graph

import "github.com/lgg-go/lggbench/lgg/internal/parallel"

// digitBits is the most that one pass of the radix sort takes, so that its counts stay in the first-level cache.
const digitBits = 11

// radixSort orders keys of so many bits, least digit first, by moving them to and from
// spare, which is as long. It returns whichever of the two ends up with them.
func radixSort[K int32 | int64](keys, spare []K, width int) []K {
	passes := parallel.Count(width, digitBits)
	step := parallel.Count(width, passes)
	var tables [2][1 << digitBits]int
	counts, next := tables[0][:1<<step], tables[1][:1<<step]
	mask := 1<<step - 1
	for _, key := range keys {
		counts[int(key)&mask]++
	}
	for pass := range passes {
		before := 0
		for digit, count := range counts {
			counts[digit], before = before, before+count
		}
		clear(next)
		sortByDigit(spare, keys, uint(pass*step), uint(step), &tables[pass%2], &tables[1-pass%2])
		keys, spare = spare, keys
		counts, next = next, counts
	}
	return keys
}

// sortByDigit moves each key to the place that its digit has come to, and counts the digit above.
func sortByDigit[K int32 | int64](into, keys []K, shift, step uint, places, next *[1 << digitBits]int) {
	mask := (1<<step - 1) & (1<<digitBits - 1)
	for _, key := range keys {
		digits := int(key) >> (shift & 63)
		at := places[digits&mask]
		into[at] = key
		places[digits&mask] = at + 1
		next[digits>>(step&63)&mask]++
	}
}
