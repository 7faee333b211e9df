package mosaic

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A marginal is the distribution of a real column, in ascending steps of at least MinGroup nodes.
// A value that so many share is a step of its own. Other steps are narrowest in the tails.
type marginal struct {
	Shares  numbers `json:"shares"`
	Means   numbers `json:"means"`
	Spreads numbers `json:"spreads"` // A step is uniform within so much of its mean. The outer two have none, so no value leaves the original's range.
	Whole   bool    `json:"whole,omitempty"`
}

func fitMarginal(sorted []float64, k int) *marginal {
	const fewestSteps = 32
	n, m := len(sorted), &marginal{Whole: true}
	var deviations []float64
	add := func(nodes int, mean, deviation float64) {
		m.Shares, m.Means, deviations = append(m.Shares, float32(nodes)/float32(n)), append(m.Means, float32(mean)), append(deviations, deviation)
	}
	// between makes steps of the values from lo to hi, which are k or more, or all.
	between := func(lo, hi int) {
		for lo < hi {
			end := lo + max(k, min(lo/2, (n-lo)/3, n/fewestSteps))
			if end+k > hi {
				end = hi
			}
			mean, deviation := stat.PopMeanStdDev(sorted[lo:end], nil)
			add(end-lo, mean, deviation)
			lo = end
		}
	}
	done := 0
	for lo, hi := 0, 0; lo < n; lo = hi {
		for hi < n && sorted[hi] == sorted[lo] {
			hi++
		}
		if m.Whole = m.Whole && sorted[lo] == math.Round(sorted[lo]); hi-lo < max(k, n/1024) {
			continue
		}
		if lo-done >= k {
			between(done, lo)
			done = lo
		}
		if n-hi < k {
			hi = n
		}
		add(hi-done, sorted[lo], 0) // It takes in the values beside it that are too few for a step.
		done = hi
	}
	between(done, n)
	m.Spreads = make(numbers, len(m.Means))
	for i := 1; i < len(m.Means)-1; i++ {
		mean := float64(m.Means[i])
		m.Spreads[i] = float32(min(round(math.Sqrt(3)*deviations[i]), mean-float64(m.Means[i-1]), float64(m.Means[i+1])-mean))
	}
	return m
}

// emit gives the nodes, which are listed in ascending order, values at even quantiles.
func (m *marginal) emit(order []int32, values []float32) {
	total := 0.0
	for _, share := range m.Shares {
		total += float64(share)
	}
	step, before := 0, 0.0
	for rank, v := range order {
		at := (float64(rank) + 0.5) / float64(len(order)) * total
		for ; step < len(m.Shares)-1 && at > before+float64(m.Shares[step]); step++ {
			before += float64(m.Shares[step])
		}
		x := float64(m.Means[step]) + float64(m.Spreads[step])*(2*(at-before)/float64(m.Shares[step])-1)
		if m.Whole {
			x = math.Round(x)
		}
		values[v] = float32(x)
	}
}

// normalSums returns the running sums of the normal quantiles of n ranks.
func normalSums(n int) []float64 {
	sums := make([]float64, n+1)
	for rank := range n {
		sums[rank+1] = sums[rank] + distuv.UnitNormal.Quantile((float64(rank)+0.5)/float64(n))
	}
	return sums
}

// score replaces each value by the mean normal quantile of the ranks that it ties for. It shifts
// them all so that 0 stays 0, which keeps a sparse column sparse.
func score(values []float32, order []int32, sums []float64) {
	zero := float32(0)
	for lo, hi := 0, 0; lo < len(order); lo = hi {
		value := values[order[lo]]
		for hi < len(order) && values[order[hi]] == value {
			hi++
		}
		mean := float32((sums[hi] - sums[lo]) / float64(hi-lo))
		if value == 0 {
			zero = mean
		}
		for _, v := range order[lo:hi] {
			values[v] = mean
		}
	}
	for v := range values {
		values[v] -= zero
	}
}

// A sorter orders the nodes by a column, by radix.
type sorter struct {
	keys, other []uint64
	order       []int32
	sorted      []float64 // Room for the values in that order.
}

func newSorter(n int) *sorter {
	return &sorter{make([]uint64, n), make([]uint64, n), make([]int32, n), make([]float64, n)}
}

// ascending returns the nodes from the least value up. The list is valid until the next call.
func (s *sorter) ascending(values []float32) []int32 {
	const bits, mask = 11, 1<<11 - 1
	var next [3][mask + 1]int32
	for v, x := range values {
		key := math.Float32bits(x)
		key ^= uint32(int32(key)>>31) | 1<<31
		s.keys[v] = uint64(key)<<32 | uint64(v)
		next[0][key&mask]++
		next[1][key>>bits&mask]++
		next[2][key>>(2*bits)]++
	}
	for pass := range next {
		starts, before, shift := &next[pass], int32(0), 32+bits*pass
		for digit, count := range starts {
			starts[digit], before = before, before+count
		}
		for _, key := range s.keys {
			digit := key >> shift & mask
			s.other[starts[digit]] = key
			starts[digit]++
		}
		s.keys, s.other = s.other, s.keys
	}
	for rank, key := range s.keys {
		s.order[rank] = int32(key)
	}
	return s.order
}
