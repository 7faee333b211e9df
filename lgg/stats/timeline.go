package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/result"
)

// microseconds are those of a second, or of a step of unknown length.
const microseconds = 1e6

// A timeline has the rows that have a time, from the earliest, at each node and on each pair.
type timeline struct {
	atNode lists[int64] // A row is at both its ends, and a self-loop at one.
	ends   []end        // Parallel to atNode's times.
	onPair lists[int64]
}

// An end is a row as one of its nodes sees it: twice the other node, plus 1 if the row comes in.
type end uint32

func (e end) other() int { return int(e >> 1) }

func (e end) incoming() int { return int(e & 1) }

// newTimeline takes time and space O(n + rows).
func (r *Relation) newTimeline() (t timeline) {
	rows, times := r.of.Chronological(), r.of.Times()
	sizes := make([]int, r.n+1)
	for _, row := range rows {
		e := r.edges[row]
		sizes[e.U+1]++
		sizes[e.V+1] += oneIf(e.U != e.V)
	}
	t.atNode = newLists[int64](sizes)
	next := t.atNode.starts()
	t.ends = make([]end, len(t.atNode.items))
	add := func(v int32, e end, time int64) {
		t.atNode.items[next[v]], t.ends[next[v]] = time, e
		next[v]++
	}
	for _, row := range rows {
		e := r.edges[row]
		add(e.U, end(e.V)<<1, times[row])
		if e.U != e.V {
			add(e.V, end(e.U)<<1|1, times[row])
		}
	}
	sizes = make([]int, len(r.pairs().rows)+1)
	t.eachOnItsPair(r.pairs(), func(pair int, _ int64) { sizes[pair+1]++ })
	t.onPair = newLists[int64](sizes)
	next = t.onPair.starts()
	t.eachOnItsPair(r.pairs(), func(pair int, time int64) {
		t.onPair.items[next[pair]] = time
		next[pair]++
	})
	return t
}

// at returns a node's rows.
func (t timeline) at(v int) (times []int64, ends []end) {
	return t.atNode.at(v), t.ends[t.atNode.offsets[v]:t.atNode.offsets[v+1]]
}

// on returns the times of a pair, which may be noPair.
func (t timeline) on(pair int) []int64 {
	if pair == noPair {
		return nil
	}
	return t.onPair.at(pair)
}

// eachOnItsPair visits the rows on every core, and those of one pair in order.
func (t timeline) eachOnItsPair(p pairs, visit func(pair int, time int64)) {
	n, places := t.atNode.count(), make([][]int32, parallel.Workers())
	parallel.Each(n, 256, func(b parallel.Block) {
		places[b.Worker] = grown(places[b.Worker], n)
		place := places[b.Worker]
		for u := b.Lo; u < b.Hi; u++ {
			for i, v := range p.out.at(u) {
				place[v] = int32(i)
			}
			times, ends := t.at(u)
			for i, e := range ends {
				if e.incoming() == 0 {
					visit(p.out.offsets[u]+int(place[e.other()]), times[i])
				}
			}
		}
	})
}

// collect joins, in order of node, the numbers that a function appends for each.
func (r *Relation) collect(appendAt func(numbers []float64, v int) []float64) []float64 {
	const size = 1024
	blocks, buffers := make([][]float64, parallel.Count(r.n, size)), make([][]float64, parallel.Workers())
	parallel.Each(r.n, size, func(b parallel.Block) {
		numbers := buffers[b.Worker][:0]
		for v := b.Lo; v < b.Hi; v++ {
			numbers = appendAt(numbers, v)
		}
		blocks[b.Index], buffers[b.Worker] = slices.Clone(numbers), numbers
	})
	return slices.Concat(blocks...)
}

func seconds(from, until int64) float64 { return float64(until-from) / microseconds }

// NodeGaps returns the seconds between each row of a source and its next, in order of source and then of time.
// Rows at one time have gaps of 0. Here and in the other statistics of time, a step of unknown length counts as a
// second, and rows without a time are left out. Time O(n + rows).
func (r *Relation) NodeGaps() []float64 {
	t := r.timeline()
	return r.collect(func(gaps []float64, v int) []float64 {
		times, ends := t.at(v)
		last := -1
		for i, e := range ends {
			if r.of.Directed && e.incoming() == 1 {
				continue
			}
			if last >= 0 {
				gaps = append(gaps, seconds(times[last], times[i]))
			}
			last = i
		}
		return gaps
	})
}

// PairGaps returns the seconds between each row of a pair and its next, in the order of [Relation.PairRows] and
// then of time. Time O(n + rows).
func (r *Relation) PairGaps() []float64 {
	t, out := r.timeline(), r.pairs().out
	return r.collect(func(gaps []float64, u int) []float64 {
		for pair := out.offsets[u]; pair < out.offsets[u+1]; pair++ {
			times := t.on(pair)
			for i := 1; i < len(times); i++ {
				gaps = append(gaps, seconds(times[i-1], times[i]))
			}
		}
		return gaps
	})
}

// ReplyTimes returns the seconds that each reply took. A row from u to v is a reply if it is the first to come
// strictly after some row from v to u, and it answers the latest of those. Of several at one time, one counts.
// Self-loops and undirected rows are no replies. Time O(n + rows + pairs·log n).
func (r *Relation) ReplyTimes() []float64 {
	t, p := r.timeline(), r.pairs()
	return r.collect(func(replies []float64, u int) []float64 {
		for i, v := range p.out.at(u) {
			if int(v) == u {
				continue
			}
			received := t.on(p.find(int(v), u))
			for _, sent := range t.on(p.out.offsets[u] + i) {
				if unanswered := countBefore(received, sent, 0); unanswered > 0 {
					replies = append(replies, seconds(received[unanswered-1], sent))
					received = received[unanswered:]
				}
			}
		}
		return replies
	})
}

// countBefore returns how many of the ascending times are below a bound, given that at least so many are.
// It gallops, so its cost is the logarithm of how far it goes.
func countBefore(times []int64, bound int64, atLeast int) int {
	low, step := atLeast, 1
	for ; low+step <= len(times) && times[low+step-1] < bound; step *= 2 {
		low += step
	}
	for step /= 2; step > 0; step /= 2 {
		if low+step <= len(times) && times[low+step-1] < bound {
			low += step
		}
	}
	return low
}

// burstiness returns (σ − μ)/(σ + μ) of some gaps: −1 if they are all equal, 0 for a Poisson process, and near 1
// for bursts between long silences.
//
// Reference: Goh and Barabási, EPL 81(4), 2008.
func burstiness(gaps []float64) result.Value {
	if len(gaps) < 2 {
		return result.Undefined("there are fewer than two gaps")
	}
	mean, variance := stat.PopMeanVariance(gaps, nil)
	if mean == 0 {
		return result.Undefined("all gaps are 0")
	}
	deviation := math.Sqrt(max(0, variance))
	return result.Number((deviation - mean) / (deviation + mean))
}

// median returns the middle number, or the mean of the middle two, or the given value if there are none.
// It reorders them. Expected time O(n).
func median(numbers []float64, otherwise result.Value) result.Value {
	if len(numbers) == 0 {
		return otherwise
	}
	return result.Number(Quantile(numbers, 0.5))
}
