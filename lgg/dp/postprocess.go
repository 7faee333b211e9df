package dp

// This file turns noisy counts into degree distributions. It sees only what is
// already private, so it is free to use floating point.

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/internal/num"
)

// normalize floors a histogram at 0, divides it by its own total and drops the
// zeros at its end. If nothing is left the result is uniform.
func normalize[T int | float64](histogram []T) []float64 {
	total, end := 0.0, 0
	for k, count := range histogram {
		if count > 0 {
			total += float64(count)
			end = k + 1
		}
	}
	if end == 0 {
		bins := max(1, len(histogram))
		return slices.Repeat([]float64{1 / float64(bins)}, bins)
	}
	shares := make([]float64, end)
	for k := range shares {
		shares[k] = max(0, float64(histogram[k])) / total
	}
	return shares
}

// monotone returns the histogram whose running totals are the isotonic fit to
// those of a noisy one, kept between 0 and most nodes. A most of 0 is no limit.
func monotone(histogram []float64, most int) []float64 {
	ceiling := cmp.Or(float64(most), math.Inf(1))
	return num.Differences(num.Clamp(num.Isotonic(num.Cumulative(histogram), nil), ceiling))
}

// isotonicInts returns the isotonic fit to noisy values, as whole numbers from 0 to most.
func isotonicInts(values []float64, most float64) []float64 {
	fitted := num.Clamp(num.Isotonic(values, nil), most)
	for i, x := range fitted {
		fitted[i] = math.Round(x)
	}
	return fitted
}

// spreadTail moves the last bin, θ, where a projection has piled up every larger
// degree, onto the bins from θ on. It follows the line through the upper half of
// the other bins if that falls, and else their mean. What is left when the line
// reaches zero is dropped.
func spreadTail(histogram []float64) []float64 {
	theta := len(histogram) - 1
	upper := histogram[theta/2 : theta]
	if len(upper) < 2 {
		return histogram
	}
	at := make([]float64, len(upper))
	for i := range at {
		at[i] = float64(theta/2 + i)
	}
	intercept, slope := stat.LinearRegression(at, upper, nil, false)
	if slope >= 0 {
		intercept, slope = stat.Mean(upper, nil), 0
	}
	const reach = 64 // Times θ. A mean near zero would otherwise never spend the pile.
	spread := slices.Clone(histogram[:theta])
	for pile := histogram[theta]; pile > 0 && len(spread) < reach*theta; {
		count := min(pile, intercept+slope*float64(len(spread)))
		if count <= 0 {
			break
		}
		spread = append(spread, count)
		pile -= count
	}
	return spread
}

// padded returns counts with zeros added, up to the given number of bins.
func padded[T any](counts []T, bins int) []T {
	return append(slices.Clip(counts), make([]T, bins-len(counts))...)
}
