package random

import (
	"math"
	"math/bits"
	"strconv"
)

// A Weighted picks among outcomes in proportion to their weights, in constant
// time, by Walker's alias method. It is safe for concurrent use.
type Weighted struct{ columns []column }

// String counts the outcomes.
func (w Weighted) String() string {
	return "a weighted choice among " + strconv.Itoa(len(w.columns)) + " outcomes"
}

// A column is its own outcome below the threshold, and otherwise the alias.
type column struct{ threshold, alias uint32 }

// NewWeighted takes fewer than 2³² weights, none negative and not all zero.
// It keeps each probability to about 2⁻³² of the mean one. Time O(n).
func NewWeighted(weights []float64) Weighted {
	total := 0.0
	for _, weight := range weights {
		total += weight
	}
	columns, heights := make([]column, len(weights)), make([]float64, len(weights))
	var short, tall []uint32
	place := func(i uint32) {
		if heights[i] < 1 {
			short = append(short, i)
		} else {
			tall = append(tall, i)
		}
	}
	for i, weight := range weights {
		columns[i].alias, heights[i] = uint32(i), weight/total*float64(len(weights))
		place(uint32(i))
	}
	for len(short) > 0 && len(tall) > 0 {
		i, donor := short[len(short)-1], tall[len(tall)-1]
		short, tall = short[:len(short)-1], tall[:len(tall)-1]
		columns[i] = column{uint32(heights[i] * math.MaxUint32), donor}
		heights[donor] -= 1 - heights[i]
		place(donor)
	}
	return Weighted{columns}
}

// Pick turns 64 random bits into an outcome. It takes no branch, since a branch
// on a random number is often mispredicted.
func (w Weighted) Pick(r uint64) int {
	i, rest := bits.Mul64(r, uint64(len(w.columns)))
	c := w.columns[i]
	own := (int(rest>>32) - int(c.threshold)) >> 63
	return int(i)&own | int(c.alias)&^own
}
