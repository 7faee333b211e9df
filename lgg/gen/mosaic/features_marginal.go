package mosaic

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lgg-go/lggbench/lgg/gen/internal/columns"
)

// A marginal is the distribution of a real column, in the ascending steps that [columns.Bins] gives. A step is uniform
// within its spread of its mean. The outer two have no spread, so no value leaves the original's range.
type marginal struct {
	Shares  numbers `json:"shares"`
	Means   numbers `json:"means"`
	Spreads numbers `json:"spreads"`
	Whole   bool    `json:"whole,omitempty"`
}

func fitMarginal(sorted []float64, k int) *marginal {
	const fewestSteps = 32
	n, m := len(sorted), &marginal{Whole: true}
	var deviations []float64
	for _, bin := range columns.Bins(sorted, k, n/fewestSteps, n/1024) {
		values := sorted[bin.Lo:bin.Hi]
		mean, deviation := bin.Mode, 0.0
		if !bin.Tied {
			mean, deviation = stat.PopMeanStdDev(values, nil)
		}
		m.Shares = append(m.Shares, float32(len(values))/float32(n))
		m.Means = append(m.Means, float32(mean))
		deviations = append(deviations, deviation)
		for _, x := range values {
			m.Whole = m.Whole && (x == math.Round(x) || bin.Tied && x > bin.Mode)
		}
	}
	m.Spreads = make(numbers, len(m.Means))
	for i := 1; i < len(m.Means)-1; i++ {
		mean := float64(m.Means[i])
		gap := min(mean-float64(m.Means[i-1]), float64(m.Means[i+1])-mean)
		m.Spreads[i] = float32(min(round(math.Sqrt(3)*deviations[i]), gap))
	}
	return m
}

// observe gives the nodes, which are listed in ascending order, values at even quantiles.
func (m *marginal) observe(order []int32, values []float32) {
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

// normalScores replaces each value by the mean normal quantile of the ranks that it ties for. It shifts
// them all so that 0 stays 0, which keeps a sparse column sparse.
func normalScores(values []float32, order []int32, sums []float64) {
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

// A sorter radix-sorts the nodes by a column.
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
		starts, shift := &next[pass], 32+bits*pass
		var before int32
		for digit, count := range starts {
			starts[digit] = before
			before += count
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
