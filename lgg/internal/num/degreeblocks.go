package num

import "math"

// DegreeBlocks cut the degrees 0 to θ into runs, and hold one past the end of each.
// Noise on a block's sum is shared among its degrees: see dp.ThetaBlocks.
type DegreeBlocks []int

// NewDegreeBlocks returns blocks that widen with the degree, and as the signal nε weakens. θ stands alone.
func NewDegreeBlocks(theta int, signal float64) (b DegreeBlocks) {
	usual := min(max(1, int(2.5*float64(theta)/math.Sqrt(signal))), max(1, theta/3))
	for start, previous := 0, 0; start < theta; {
		width := usual
		if float64(theta) <= 0.05*signal { // There is signal enough to tell the first degrees apart.
			width = min(usual, start)
		}
		width = min(max(1, start/5, width), theta-start)
		if start += width; start == theta && 2*width < previous {
			b = b[:len(b)-1]
		}
		b, previous = append(b, start), width
	}
	return append(b, theta+1)
}

// Sums adds up, over each block, the running totals of a histogram of the degrees 0 to θ.
func (b DegreeBlocks) Sums(histogram []int) []int { return GroupSums(Cumulative(histogram), b) }

// SumsAbove takes the number of nodes in all, and then the number above each degree from 0 to θ−1. It
// adds up the latter over each block but the last, whose place the number in all takes.
func (b DegreeBlocks) SumsAbove(above []int) []int {
	return append(GroupSums(above[1:], b[:len(b)-1]), above[0])
}

// FromAbove turns what SumsAbove gives into what Sums does, in place.
func (b DegreeBlocks) FromAbove(sums []float64) []float64 {
	total, start := sums[len(b)-1], 0
	for i, end := range b[:len(b)-1] {
		sums[i] = float64(end-start)*total - sums[i]
		start = end
	}
	return sums
}

// Histogram undoes Sums, as far as noise allows, and overwrites them. It
// returns the histogram whose running totals pass through each block's
// mean at its centre. The nodes piled up at θ become a geometric tail.
func (b DegreeBlocks) Histogram(sums []float64) []float64 {
	last := len(b) - 1
	centres, weights := make([]float64, len(b)), make([]float64, len(b))
	for i, start := 0, 0; i <= last; i, start = i+1, b[i] {
		width := float64(b[i] - start)
		sums[i], centres[i], weights[i] = sums[i]/width, float64(start)+(width-1)/2, width*width
	}
	means := Clamp(Isotonic(sums, weights), math.Inf(1))
	theta, total := b[last]-1, means[last]
	totals := make([]float64, theta)
	x, y, next, slope := -1.0, 0.0, 0, means[0]/(centres[0]+1)
	for k := range totals {
		for float64(k) > centres[next] && next+1 < last {
			x, y, next = centres[next], means[next], next+1
			slope = (means[next] - y) / (centres[next] - x)
		}
		totals[k] = min(total, y+slope*(float64(k)-x))
	}
	histogram, pile := Differences(totals), total-totals[theta-1]
	for rate := min(1, max(slope/pile, 1/float64(theta))); pile > 0 && len(histogram) < 9*theta; pile *= 1 - rate {
		histogram = append(histogram, pile*rate)
	}
	return histogram
}
