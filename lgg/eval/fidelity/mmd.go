package fidelity

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// bins is the most points that stand for a sample, so that the cost of comparing two does not grow with them.
const bins = 512

// points are ascending values, with weights that add up to 1.
type points struct{ at, weights []float64 }

// binned cuts the range of ascending values into equal bins, and puts the share of each at its mean.
func binned(values []float64) (p points) {
	low := values[0]
	width := (values[len(values)-1] - low) / (bins - 1)
	bin := func(i int) int { return int((values[i] - low) / width) }
	for start, end := 0, 0; start < len(values); start = end {
		for end < len(values) && (width == 0 || bin(end) == bin(start)) {
			end++
		}
		p.at = append(p.at, stat.Mean(values[start:end], nil))
		p.weights = append(p.weights, float64(end-start)/float64(len(values)))
	}
	return p
}

// medianGap returns the median distance between two different points, or 0 if there is only one.
func (p points) medianGap() float64 {
	var gaps, weights []float64
	for i, x := range p.at {
		for j, y := range p.at[:i] {
			gaps = append(gaps, x-y)
			weights = append(weights, p.weights[i]*p.weights[j])
		}
	}
	if gaps == nil {
		return 0
	}
	stat.SortWeighted(gaps, weights)
	return stat.Quantile(0.5, stat.Empirical, gaps, weights)
}

// discrepancy returns the MMD: the root of E k(x,x′) + E k(y,y′) − 2 E k(x,y), with the [gaussian] kernel k.
//
// Reference: Gretton et al., JMLR 13, 2012, equation 5.
func discrepancy(x, y points, width float64) float64 {
	mean := func(p, q points) (sum float64) {
		for i, a := range p.at {
			for j, b := range q.at {
				sum += p.weights[i] * q.weights[j] * gaussian((a-b)*(a-b), width)
			}
		}
		return sum
	}
	return math.Sqrt(max(0, mean(x, x)+mean(y, y)-2*mean(x, y)))
}

func gaussian(squaredDistance, width float64) float64 {
	return math.Exp(-squaredDistance / (2 * width * width))
}
