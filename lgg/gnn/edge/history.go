package edge

import (
	"math"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// A history is what is known of a timed relation after some of its rows.
type history struct {
	graph.Relation
	times []int64
	tick  float64 // The unit of ages, in microseconds.

	rows           int   // How many are known.
	now            int64 // The time of the last.
	pairs          []graph.Edge
	places         map[graph.Edge]int32 // Of each pair in pairs, and in onPair.
	onPair         []activity
	sent, received []activity // By node. They are the same slice if the relation is undirected.
	partners       [][]int32  // Of each node, in either direction, in order of first contact.
}

func newHistory(g *graph.Graph, r graph.Relation, tick float64) *history {
	h := &history{Relation: r, times: r.Times(), tick: tick, places: map[graph.Edge]int32{}}
	h.sent, h.partners = make([]activity, g.NumNodes()), make([][]int32, g.NumNodes())
	h.received = h.sent
	if r.Directed {
		h.received = make([]activity, g.NumNodes())
	}
	return h
}

// An activity sums up the known rows of a node or a pair.
type activity struct {
	time        int64 // Of the last.
	count, last int32 // How many there are, and how many of the relation's were known with the last.
	recent      [len(memories)]float32
}

// memories are the numbers of the relation's rows over which an activity's recent counts fall by a factor of e.
var memories = [...]float64{batchSize, 16 * batchSize}

func (h *history) touch(a *activity) {
	for i := range memories {
		a.recent[i] = float32(h.recent(*a, i) + 1)
	}
	a.count++
	a.time, a.last = h.now, int32(h.rows)
}

func (h *history) recent(a activity, memory int) float64 {
	return float64(a.recent[memory]) * math.Exp(-float64(h.rows-int(a.last))/memories[memory])
}

// add counts the next rows as known.
func (h *history) add(rows []int) {
	for _, row := range rows {
		pair := pairOf(h.Relation, h.Edges[row])
		h.rows, h.now = h.rows+1, h.times[row]
		place, seen := h.places[pair]
		if !seen {
			if pair.U != pair.V && h.on(reversed(pair)).count == 0 {
				h.partners[pair.U] = append(h.partners[pair.U], pair.V)
				h.partners[pair.V] = append(h.partners[pair.V], pair.U)
			}
			place = int32(len(h.pairs))
			h.places[pair], h.pairs, h.onPair = place, append(h.pairs, pair), append(h.onPair, activity{})
		}
		h.touch(&h.onPair[place])
		h.touch(&h.sent[pair.U])
		h.touch(&h.received[pair.V])
	}
}

func (h *history) on(pair graph.Edge) activity {
	if place, seen := h.places[pairOf(h.Relation, pair)]; seen {
		return h.onPair[place]
	}
	return activity{}
}

// edgeBank returns 1 if the pair is in the latest share of the known rows, and otherwise 0.
//
// Reference: Poursafaei, Huang, Pelrine and Rabbany, NeurIPS 2022, where the share is 1 or 0.15.
func (h *history) edgeBank(pair graph.Edge, share float64) float64 {
	if a := h.on(pair); a.count > 0 && float64(h.rows-int(a.last)) < share*float64(h.rows) {
		return 1
	}
	return 0
}

// describe appends a pair's features: the activity of the pair and of each end, in each direction that there is,
// the ends' numbers of partners and, within one set, how many they share and whether they are one node.
func (h *history) describe(x []float32, pair graph.Edge) []float32 {
	put := func(values ...float64) {
		for _, value := range values {
			x = append(x, float32(math.Log1p(value)))
		}
	}
	activities := []activity{h.on(pair), h.sent[pair.U], h.received[pair.V]}
	if h.Directed && !h.TwoMode() {
		activities = append(activities, h.on(reversed(pair)), h.received[pair.U], h.sent[pair.V])
	}
	for _, a := range activities {
		seen := float64(min(1, a.count))
		put(seen, float64(a.count), seen*float64(h.rows-int(a.last)), seen*float64(h.now-a.time)/h.tick)
		put(h.recent(a, 0), h.recent(a, 1))
	}
	put(float64(len(h.partners[pair.U])), float64(len(h.partners[pair.V])))
	if !h.TwoMode() {
		loop := 0.0
		if pair.U == pair.V {
			loop = 1
		}
		put(float64(h.sharedPartners(pair)), loop)
	}
	return x
}

// latestPartners bounds the time that a pair of hubs takes.
const latestPartners = 32

// sharedPartners counts, among the latest partners of the end that has fewer, those that the other has too.
func (h *history) sharedPartners(pair graph.Edge) (shared int) {
	if len(h.partners[pair.U]) > len(h.partners[pair.V]) {
		pair = reversed(pair)
	}
	partners := h.partners[pair.U]
	for _, w := range partners[max(0, len(partners)-latestPartners):] {
		if other := (graph.Edge{U: pair.V, V: w}); h.on(other).count > 0 || h.on(reversed(other)).count > 0 {
			shared++
		}
	}
	return shared
}
