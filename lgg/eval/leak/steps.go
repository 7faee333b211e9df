package leak

import (
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/rows"
)

// A reading turns a history into steps that no renaming and no shift in time changes: its rows' values, or the gaps
// between the starts of its bursts. A burst ends at a pause longer than the scale, so jitter that is small beside the
// scale leaves the steps as they were.
type reading struct {
	ofTokens bool
	scale    int64
	width    int64 // Of a bin of gaps. Two gaps agree if they are within half of it.
}

// readingsOfTimes returns an exact reading, and others at scales that grow fourfold over the range of the real gaps.
func readingsOfTimes(own []history) (readings []reading) {
	const growth, most = 4, 12
	var gaps []int64
	step := int64(0)
	for _, h := range own {
		for i := 1; i < len(h); i++ {
			if gap := h[i].time - h[i-1].time; gap > 0 {
				gaps, step = append(gaps, gap), gcd(gap, step)
			}
		}
	}
	if gaps == nil {
		return nil
	}
	slices.Sort(gaps)
	readings = append(readings, reading{width: step})
	least := max(growth*step, gaps[len(gaps)/100])
	for scale := gaps[len(gaps)*99/100] / growth; scale >= least && len(readings) < most; scale /= growth {
		readings = append(readings, reading{scale: scale, width: scale / 2})
	}
	return readings
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// A step is a gap, or the hash of a row's values.
type step struct {
	size  int64
	event int32 // The place in its history at which it ends.
	// bits says how unlikely the next step of a synthetic history is to agree with it, and then that of another real
	// one. That one is left out of the counts, or twins would seem likelier than matches are.
	bits [2]float32
	// rarity is its bits whatever came before. It is the same for all rare steps, so that twins have seeds too.
	rarity float32
}

// The kinds of history that a step has bits for.
const ofSynthetic, ofReal = 0, 1

// steps appends those of a history, without their bits.
func (r reading) steps(steps []step, h history) []step {
	start := h[0].time
	for i, e := range h {
		switch {
		case r.ofTokens:
			steps = append(steps, step{size: int64(e.token >> 3), event: int32(i)})
		case i > 0 && e.time-h[i-1].time > r.scale:
			steps, start = append(steps, step{size: e.time - start, event: int32(i)}), e.time
		}
	}
	return steps
}

func (r reading) bin(s step) int64 {
	if r.ofTokens {
		return s.size
	}
	return (s.size + r.width/2) / r.width
}

func (r reading) agree(a, b int64) bool { return 2*max(a-b, b-a) <= r.width }

// A historyIndex finds the real histories that share a run of steps with another, by seeding and extending.
//
// Reference: Altschul, Gish, Miller, Myers and Lipman, Journal of Molecular Biology 215(3), 1990.
type historyIndex struct {
	reading
	own      []history
	steps    [][]step
	repeated [][]bool // Whether a step and those just before it occur earlier in their history, as a routine's do.

	total    float64
	counts   map[int64]int32    // Of the real steps in each bin.
	follows  map[[2]int64]int32 // Of each bin after another.
	seedBits float32            // What a seed must be worth, so that few histories share one by chance.
	seeds    map[uint64]int32   // The last of the places that have a seed.
	places   []place
}

// A place is where a seed starts, with the index of the previous place that has that seed, or -1.
type place struct{ history, step, previous int32 }

const (
	longestSeed   = 16 // In steps.
	mostPerSeed   = 4  // Places that are tried.
	mostExtended  = 24 // For one history.
	rareCount     = 4
	mismatchBits  = 5
	abandonedBits = 3 * mismatchBits // An extension ends so far below its best.
)

// newHistoryIndex takes time O(events).
func newHistoryIndex(r reading, own []history) *historyIndex {
	x := &historyIndex{reading: r, own: own, counts: map[int64]int32{}, follows: map[[2]int64]int32{}}
	for _, h := range own {
		steps := r.steps(nil, h)
		for i, s := range steps {
			x.counts[r.bin(s)]++
			if i > 0 {
				x.follows[[2]int64{r.bin(steps[i-1]), r.bin(s)}]++
			}
		}
		x.steps, x.total = append(x.steps, steps), x.total+float64(len(steps))
	}
	x.seedBits, x.seeds = float32(math.Log2(x.total+1)), make(map[uint64]int32, int(x.total))
	for h, steps := range x.steps {
		x.weigh(steps)
		x.repeated = append(x.repeated, x.repeats(steps))
		for i := range steps {
			seed, worthy := x.seed(steps[i:])
			if last, known := x.seeds[seed]; worthy && (!known || x.places[last].history != int32(h)) {
				if !known {
					last = -1
				}
				x.seeds[seed], x.places = int32(len(x.places)), append(x.places, place{int32(h), int32(i), last})
			}
		}
	}
	return x
}

// weigh gives steps their bits. A step's chance is the highest of its share among the real steps, its share among those
// that follow the same step, and for a gap what a smooth law with that mean would give.
func (x *historyIndex) weigh(steps []step) {
	for i, s := range steps {
		bin := x.bin(s)
		count, least := float64(x.counts[bin]), 1/max(1, x.total)
		if x.scale > 0 {
			count += float64(max(x.counts[bin-1], x.counts[bin+1])) / 2
		}
		if !x.ofTokens {
			least = max(least, 0.5/float64(max(1, bin)))
		}
		steps[i].rarity = float32(-math.Log2(min(1, max(least, max(rareCount, count)/max(1, x.total)))))
		var follows, before float64
		if i > 0 {
			previous := x.bin(steps[i-1])
			follows, before = float64(x.follows[[2]int64{previous, bin}]), float64(x.counts[previous])
		}
		for k, left := range []float64{0, 1} {
			chance := max(least, (count-left)/max(1, x.total), (follows-1-left)/max(1, before-left))
			steps[i].bits[k] = float32(-math.Log2(min(1, chance)))
		}
	}
}

// repeats marks each step that has already occurred after the same one, or for values after the same two.
func (x *historyIndex) repeats(steps []step) []bool {
	context := 1 + int(indicator(x.ofTokens))
	repeated, seen := make([]bool, len(steps)), map[uint64]bool{}
	for i := context; i < len(steps); i++ {
		hash := uint64(0)
		for _, s := range steps[i-context : i+1] {
			hash = rows.Mix(hash, uint64(x.bin(s)))
		}
		repeated[i], seen[hash] = seen[hash], true
	}
	return repeated
}

// seed returns a hash of the fewest first steps, and at least two, that are worth a seed.
func (x *historyIndex) seed(steps []step) (hash uint64, worthy bool) {
	bits := float32(0)
	for i, s := range steps[:min(len(steps), longestSeed)] {
		hash, bits = rows.Mix(hash, uint64(x.bin(s))), bits+s.rarity
		if i > 0 && bits >= x.seedBits {
			return hash, true
		}
	}
	return 0, false
}

// matches returns for each real history the bits of its best match with any of some others.
func (x *historyIndex) matches(others []history) []float64 {
	best := make([]float64, len(x.own))
	var steps []step
	for _, h := range others {
		steps = x.reading.steps(steps[:0], h)
		x.weigh(steps)
		x.search(steps, ofSynthetic, best, func(place, int) bool { return false })
	}
	return best
}

// twins is [historyIndex.matches] among the real histories. It passes over events that are one occasion.
func (x *historyIndex) twins(isOneOccasion func(a, b event) bool) []float64 {
	best := make([]float64, len(x.own))
	for h, steps := range x.steps {
		x.search(steps, ofReal, best, func(p place, i int) bool {
			theirs := x.own[p.history][x.steps[p.history][p.step].event]
			return int(p.history) == h || isOneOccasion(x.own[h][steps[i].event], theirs)
		})
	}
	return best
}

// search extends the seeds of one history, and raises the best bits of the real ones that it meets. Chance seeds are
// many and cost little, so only an extension that has gone far counts towards [mostExtended].
func (x *historyIndex) search(steps []step, kind int, best []float64, skips func(p place, step int) bool) {
	reached := map[int32]int{} // The step up to which each real history has been matched.
	for i, far := 0, 0; i < len(steps) && far < mostExtended; i++ {
		seed, worthy := x.seed(steps[i:])
		at, known := x.seeds[seed]
		for tried, seen := 0, 0; worthy && known && at >= 0 && tried < mostPerSeed && seen < 2*mostPerSeed; seen++ {
			p := x.places[at]
			at = p.previous
			if reached[p.history] > i || skips(p, i) {
				continue
			}
			tried++
			after, length := x.extend(p, steps, kind, i, 1)
			before, _ := x.extend(place{p.history, p.step - 1, 0}, steps, kind, i-1, -1)
			best[p.history] = max(best[p.history], before+after)
			if length > 2*longestSeed {
				far++
			}
			if length > 4 {
				reached[p.history] = i + length
			}
		}
	}
}

// extend walks in one direction from a real step and step j of another history. It returns the most bits that it
// reached, and after how many steps of the other. An event that one of them lacks joins two gaps.
func (x *historyIndex) extend(p place, other []step, kind, j, direction int) (most float64, length int) {
	own, i, first, bits := x.steps[p.history], int(p.step), j, 0.0
	has := func(steps []step, i int) bool { return 0 <= i && i < len(steps) }
	joins := func(two []step, i int, one step) bool {
		return !x.ofTokens && has(two, i+direction) && x.agree(two[i].size+two[i+direction].size, one.size)
	}
	for ; has(own, i) && has(other, j) && bits > most-abandonedBits; i, j = i+direction, j+direction {
		if x.agree(own[i].size, other[j].size) {
			bits += float64(own[i].bits[kind]) * indicator(!x.repeated[p.history][i])
			if bits >= most {
				most, length = bits, (j-first)*direction+1
			}
			continue
		}
		bits -= mismatchBits
		if joins(own, i, other[j]) {
			i += direction
		} else if joins(other, j, own[i]) {
			j += direction
		}
	}
	return most, length
}
