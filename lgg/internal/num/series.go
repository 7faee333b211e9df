package num

// Cumulative returns the running totals of a histogram.
func Cumulative[T int | float64](histogram []T) []T {
	totals, sum := make([]T, len(histogram)), T(0)
	for k, count := range histogram {
		sum += count
		totals[k] = sum
	}
	return totals
}

// Differences undoes [Cumulative].
func Differences(totals []float64) []float64 {
	histogram, before := make([]float64, len(totals)), 0.0
	for k, total := range totals {
		histogram[k], before = total-before, total
	}
	return histogram
}

// GroupSums adds up counts over consecutive groups, each given by one past its last index.
func GroupSums(counts, ends []int) []int {
	sums, start := make([]int, len(ends)), 0
	for i, end := range ends {
		for ; start < end; start++ {
			sums[i] += counts[start]
		}
	}
	return sums
}

// Clamp keeps each value between 0 and ceiling, in place.
func Clamp(values []float64, ceiling float64) []float64 {
	for i, value := range values {
		values[i] = min(max(0, value), ceiling)
	}
	return values
}

// Isotonic returns the rising sequence nearest to values in weighted least
// squares, by pooling adjacent violators. Nil weights are all 1. Time O(len(values)).
func Isotonic(values, weights []float64) []float64 {
	type pool struct {
		mean, weight float64
		size         int
	}
	var pools []pool
	for i, value := range values {
		p := pool{value, 1, 1}
		if weights != nil {
			p.weight = weights[i]
		}
		for ; len(pools) > 0 && pools[len(pools)-1].mean > p.mean; pools = pools[:len(pools)-1] {
			last := pools[len(pools)-1]
			weight := last.weight + p.weight
			p = pool{(last.mean*last.weight + p.mean*p.weight) / weight, weight, last.size + p.size}
		}
		pools = append(pools, p)
	}
	fitted := make([]float64, 0, len(values))
	for _, p := range pools {
		for range p.size {
			fitted = append(fitted, p.mean)
		}
	}
	return fitted
}
