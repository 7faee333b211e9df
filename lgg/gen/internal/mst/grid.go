package mst

// The grid's bins do not overlap. They start from a public list, and are split by their noisy counts alone. So in
// each round a row adds 1 to at most one count, and the histogram has sensitivity 1. Every bin gets noise.

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/lgg-go/lggbench/lgg/dp"
)

// A noisy count is taken for real at so many deviations: by itself, or beside one that is real. Noise
// reaches the first once in three million times.
const (
	certain = 5.0
	likely  = 2.5
)

const (
	mostRounds   = 8
	roundPercent = 25  // Of what is left.
	mostPieces   = 64  // Into which a bin is split at once.
	finestShare  = 512 // No piece is meant to hold under one in so many rows,
	leastSignal  = 4   // or fewer than so many deviations of the noise.
)

// A grid is a noisy histogram that is refined where the rows are.
type grid struct {
	keys []int64 // Sorted, and secret.
	bins []bin   // They cover the span of the keys.
	measurement
}

// octaves returns the keys that cut the scale at 0 and at the powers of two. Beyond 2^±64 it takes every 32nd.
func (s scale) octaves() []int64 {
	starts := []int64{0, 1}
	for power := -1024; power < 1024; power++ {
		isOnScale := s.isContinuous() && (max(power, -power) <= 64 || power%32 == 0)
		if isOnScale {
			key := s.keyOfNumber(math.Ldexp(1, power))
			starts = append(starts, key, 1-key)
		} else if power > 0 && power < 63 {
			starts = append(starts, 1<<power, 1-1<<power)
		}
	}
	return starts
}

// keysAround returns each key among and near some spikes, if they lie close together. A column of a few whole values
// then has a bin for each of its rarer ones, and gains none that it lacks.
func keysAround(spikes []bin) (keys []int64) {
	const margin = 8
	hull := bin{Low: spikes[0].Low, High: spikes[len(spikes)-1].High}
	for i := int64(-margin); hull.width() <= mostListed && i <= hull.High-hull.Low+margin; i++ {
		keys = append(keys, hull.Low+i)
	}
	return keys
}

// evenBins cuts a span into bins of equal widths and weights, for a column of which only the range is known.
func (s scale) evenBins(least, greatest int64) []bin {
	const pieces = 8
	var starts []int64
	for i := 1.0; i < pieces; i++ {
		starts = append(starts, s.keyOfNumber(s.number(least)*(1-i/pieces)+s.number(greatest)*(i/pieces)))
	}
	return binsFrom(starts, least, greatest)
}

// binsFrom cuts a span before each of the keys that lie in it.
func binsFrom(starts []int64, least, greatest int64) []bin {
	bins := []bin{{Low: least, High: greatest, Weight: 1}}
	for _, start := range slices.Sorted(slices.Values(starts)) {
		if last := &bins[len(bins)-1]; start > last.Low && start <= greatest {
			last.High = start - 1
			bins = append(bins, bin{Low: start, High: greatest, Weight: 1})
		}
	}
	return bins
}

// refine measures the bins and splits the full ones, round after round. When none is left to split, a last round takes
// all the allowance. It is spared if the grid is empty, and could hide no hundredth of the rows that lie outside it.
func (g *grid) refine(purse *allowance, outside float64) error {
	pieces, deviation, rows := slices.Repeat([]int{1}, len(g.bins)), 0.0, 0.0
	for range mostRounds - 1 {
		var err error
		deviation, err = g.round(pieces, purse.take("a column's grid", roundPercent))
		if err != nil {
			return err
		}
		rows = weightOf(g.occupied())
		pieces = g.pieces(rows, deviation)
		if slices.Max(pieces) == 1 {
			break
		}
	}
	if rows == 0 && certain*deviation < outside/100 {
		return nil
	}
	deviation *= math.Sqrt(roundPercent / (100.0 - roundPercent))
	_, err := g.round(g.pieces(rows, deviation), purse.take("a column's grid", 100))
	return err
}

// pieces returns into how many pieces to split each bin, for a grid of so many rows and noise of some deviation.
func (g *grid) pieces(rows, deviation float64) []int {
	pieces, size := make([]int, len(g.bins)), max(leastSignal*deviation, rows/finestShare)
	for i, b := range g.bins {
		pieces[i] = int(max(1, min(g.values[i]/size, mostPieces, b.width())))
	}
	return pieces
}

// round splits each bin into so many pieces, and measures them all. What was known of a bin corrects its pieces'
// total, by least squares. It returns the deviation of the noise.
func (g *grid) round(pieces []int, budget *dp.Budget) (deviation float64, err error) {
	var bins []bin
	for i, b := range g.bins {
		bins = append(bins, b.split(pieces[i])...)
	}
	noisy, err := measure(countKeys(g.keys, bins), budget)
	if err != nil {
		return 0, err
	}
	variance, start := noisy.variances[0], 0
	for i, before := range g.values {
		end := start + pieces[i]
		gain := variance / (float64(pieces[i])*variance + g.variances[i])
		surprise := before - sum(noisy.values[start:end])
		for j := start; j < end; j++ {
			noisy.values[j] += gain * surprise
			noisy.variances[j] *= 1 - gain
		}
		start = end
	}
	g.bins, g.measurement = bins, noisy
	return math.Sqrt(variance), nil
}

// countKeys returns how many of the sorted keys lie in each of the bins that cover them.
func countKeys(keys []int64, bins []bin) []int {
	counts, i := make([]int, len(bins)), 0
	for _, key := range keys {
		for key > bins[i].High {
			i++
		}
		counts[i]++
	}
	return counts
}

// occupied returns the bins that hold more than noise, weighted by their counts. Those are the short runs of bins
// whose total is certain, and the runs beside them, of the same sign, whose total is likely.
func (g *grid) occupied() (bins []bin) {
	isKept := make([]bool, len(g.bins))
	for _, length := range []int{1, 2, 4, 8} {
		for g.keepRun(isKept, length) {
		}
	}
	for i, b := range g.bins {
		if isKept[i] && g.exceeds(i, i+1, 1) {
			b.Weight = g.values[i]
			bins = append(bins, b)
		}
	}
	return bins
}

// keepRun marks the fullest run of unmarked bins that holds more than noise, and reports whether there was one.
func (g *grid) keepRun(isKept []bool, length int) bool {
	adjoins := func(neighbour, far int) bool {
		return neighbour >= 0 && neighbour < len(isKept) && isKept[neighbour] &&
			cmp.Compare(g.bins[neighbour].Low, 0) == cmp.Compare(g.bins[far].Low, 0)
	}
	best, most := -1, 0.0
	for start := range len(isKept) - length + 1 {
		end, deviations := start+length, certain
		if slices.Contains(isKept[start:end], true) {
			continue
		}
		if length <= 2 && (adjoins(start-1, end-1) || adjoins(end, start)) {
			deviations = likely
		}
		if total := sum(g.values[start:end]); total > most && g.exceeds(start, end, deviations) {
			best, most = start, total
		}
	}
	if best >= 0 {
		copy(isKept[best:], slices.Repeat([]bool{true}, length))
	}
	return best >= 0
}

// width returns the number of keys.
func (b bin) width() float64 { return float64(uint64(b.High-b.Low)) + 1 }

// split cuts the bin into so many pieces of equal widths, within one. It must have as many keys.
func (b bin) split(pieces int) []bin {
	starts := make([]int64, pieces)
	for i := range starts {
		high, low := bits.Mul64(uint64(b.High-b.Low)+1, uint64(i))
		offset, _ := bits.Div64(high, low, uint64(pieces))
		starts[i] = b.Low + int64(offset)
	}
	return binsFrom(starts, b.Low, b.High)
}

// without removes the spikes from the keys, in place.
func without(keys []int64, spikes []bin) []int64 {
	return slices.DeleteFunc(keys, func(key int64) bool {
		_, isSpike := slices.BinarySearchFunc(spikes, bin{Low: key}, byLow)
		return isSpike
	})
}

// overlay cuts the spikes out of the bins, whose weights go to what is left of them, and returns both in order.
func overlay(bins, spikes []bin) []bin {
	all := slices.Clone(spikes)
	for _, b := range bins {
		var parts []bin
		rest, width := b, 0.0
		hasRest := true
		for _, spike := range spikes {
			if spike.Low < rest.Low || spike.Low > rest.High || !hasRest {
				continue
			}
			if spike.Low > rest.Low {
				parts = append(parts, bin{Low: rest.Low, High: spike.Low - 1})
			}
			rest.Low, hasRest = spike.Low+1, spike.Low < rest.High
		}
		if hasRest {
			parts = append(parts, rest)
		}
		for _, part := range parts {
			width += part.width()
		}
		for _, part := range parts {
			part.Weight = b.Weight * part.width() / width
			all = append(all, part)
		}
	}
	slices.SortFunc(all, byLow)
	return all
}

func byLow(a, b bin) int { return cmp.Compare(a.Low, b.Low) }

func weightOf(bins []bin) (total float64) {
	for _, b := range bins {
		total += b.Weight
	}
	return total
}
