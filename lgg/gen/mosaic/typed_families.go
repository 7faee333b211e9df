package mosaic

import (
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// A hierarchy is the shape of a link within one set.
type hierarchy struct {
	Mutual  float64 `json:"mutual,omitempty"`  // The share of the children that their parent links to, as spouses do.
	Acyclic bool    `json:"acyclic,omitempty"` // Whether every chain ends, as one of managers does.
}

// fitFamilies fits what a link has beyond its wiring. Within a set that is its shape. Between two private sets it is
// which edges join siblings, as a transfer between one customer's accounts does.
func (f *fitting) fitFamilies(link int) {
	r, parents := &f.Relations[link], f.parents(link)
	if r.oneMode() {
		var children, mutual float64
		for v, parent := range parents {
			if parent == int32(v) {
				parents[v] = given.None
			} else if parent != given.None {
				children++
				mutual += float64(oneIf(parents[parent] == int32(v)))
			}
		}
		cycles, _ := given.Cycles(parents, true)
		r.Hierarchy = &hierarchy{Mutual: round(mutual / max(1, children)), Acyclic: cycles == nil}
		return
	}
	if f.Sets[r.Sets[0]].Dyads == nil {
		return
	}
	edges, groupings := f.orientedEdges(r.Sets[0])
	kin := make([]int32, len(edges))
	for i, e := range edges {
		kin[i] = oneIf(parents[e.U] == parents[e.V] && parents[e.U] != given.None)
	}
	if slices.Contains(kin, 1) {
		r.Kin = tally.Count(kin, groupings...)
	}
}

// drawFamilies lets children trade their parents, so no number of children changes.
func (w *world) drawFamilies(link int, rng *rand.Rand) {
	r, p := &w.Relations[link], &w.sets[w.Relations[link].Sets[0]]
	parents := w.parents(link)
	switch {
	case r.Hierarchy != nil:
		marry(parents, r.Hierarchy.Mutual, p.at.tile, rng)
		if r.Hierarchy.Acyclic {
			breakCycles(parents, rng)
		}
	case r.Kin != nil:
		w.unite(r, parents, rng)
	default:
		return
	}
	own := &w.relations[link]
	own.edges = own.edges[:0]
	for v, parent := range parents {
		if parent != given.None && (parent != int32(v) || !r.oneMode()) {
			own.edges = append(own.edges, graph.Edge{U: int32(v), V: parent})
		}
	}
}

// marry makes about a share of the children into couples: with their own parent if that is free, and else within
// their tile. Whoever linked to one of a couple takes that one's old parent.
func marry(parents []int32, share float64, tileOf []int32, rng *rand.Rand) {
	children := slices.DeleteFunc(upTo(len(parents)), func(v int32) bool { return parents[v] == given.None })
	shuffle(children, rng)
	wanted := int(share*float64(len(children))+1) / 2
	old, married := slices.Clone(parents), make([]bool, len(parents))
	wed := func(u, v int32) {
		if wanted > 0 && u != v && !married[u] && !married[v] && old[v] != given.None {
			parents[u], parents[v], married[u], married[v] = v, u, true, true
			wanted--
		}
	}
	for _, v := range children {
		wed(v, old[v])
	}
	single := slices.DeleteFunc(children, func(v int32) bool { return married[v] })
	slices.SortStableFunc(single, func(u, v int32) int { return int(tileOf[u] - tileOf[v]) })
	for i := 1; i < len(single); i += 2 {
		wed(single[i-1], single[i])
	}
	for _, v := range single {
		for steps := 0; !married[v] && parents[v] != given.None && married[parents[v]] && steps < 100; steps++ {
			parents[v] = old[parents[v]]
		}
	}
}

// breakCycles lets a node of each cycle trade parents with a child whose chain ends. If there is none, the node
// becomes a root.
func breakCycles(parents []int32, rng *rand.Rand) {
	children := given.SortedInto(len(parents), upTo(len(parents)), parents)
	var rooted []int32
	for v, parent := range parents {
		if parent == given.None {
			rooted = append(rooted, children[v]...)
		}
	}
	for i := 0; i < len(rooted); i++ {
		rooted = append(rooted, children[rooted[i]]...)
	}
	cycles, _ := given.Cycles(parents, true)
	for _, v := range cycles {
		if len(rooted) == 0 {
			rooted, parents[v] = append(rooted, parents[v]), given.None
			continue
		}
		other := pick(rooted, rng)
		parents[v], parents[other] = parents[other], parents[v]
	}
}

// unite makes siblings of the ends of the edges that are drawn to be. Where one end has no room for another sibling,
// as an account that two savings accounts hang from may not, the other gets one from that end's tile.
func (w *world) unite(link *relation, parents []int32, rng *rand.Rand) {
	tileOf, parentCount := w.sets[link.Sets[0]].at.tile, w.sets[link.Sets[1]].size()
	h := &households{
		parents: parents, children: given.SortedInto(parentCount, upTo(len(parents)), parents),
		tileOf: tileOf, mates: groupsOf(tileOf),
		settled: make([]bool, len(parents)), roomy: upTo(parentCount), rng: rng,
	}
	shuffle(h.roomy, rng)
	edges, groupings := w.orientedEdges(link.Sets[0])
	drawn := link.Kin.Draw(rng, groupings...)
	var apart []graph.Edge
	for _, i := range rng.Perm(len(edges)) {
		if drawn[i] == 1 && !h.join(edges[i].U, edges[i].V) {
			apart = append(apart, edges[i])
		}
	}
	for _, e := range apart {
		if h.settled[e.U] {
			e.U, e.V = e.V, e.U
		}
		for try := 0; try < householdTries && !h.settled[e.U]; try++ {
			h.join(e.U, h.mateOf(e.V))
		}
	}
}

// households are the children of a link while they trade parents.
type households struct {
	parents, tileOf []int32
	children, mates [][]int32 // Of each parent, and in each tile.
	settled         []bool    // The children that have the siblings that they were to get.
	roomy           []int32   // The parents of last resort. Those that turn out to have no room are dropped.
	rng             *rand.Rand
}

const householdTries = 30

func (h *households) mateOf(v int32) int32 { return pick(h.mates[h.tileOf[v]], h.rng) }

// join reports whether it could give two nodes one parent. The children who make room take their old ones.
func (h *households) join(u, v int32) bool {
	if u == v || h.parents[u] == given.None || h.parents[v] == given.None {
		return false
	}
	parent := h.parentFor(u, v)
	if parent == given.None {
		return false
	}
	h.move(u, parent, v)
	h.move(v, parent, u)
	h.settled[u], h.settled[v] = true, true
	return true
}

// parentFor returns a parent that one of two nodes has, or else that of a node of their tile, or else any.
func (h *households) parentFor(u, v int32) int32 {
	for try := range householdTries {
		guide := []int32{v, u}[try%2]
		if try > 1 {
			guide = h.mateOf(guide)
		}
		if h.admits(h.parents[guide], u, v) {
			return h.parents[guide]
		}
	}
	for ; len(h.roomy) > 0 && !h.settled[u] && !h.settled[v]; h.roomy = h.roomy[1:] {
		if h.admits(h.roomy[0], u, v) {
			return h.roomy[0]
		}
	}
	return given.None
}

func (h *households) admits(parent, u, v int32) bool {
	if parent == given.None || h.settled[u] && h.parents[u] != parent || h.settled[v] && h.parents[v] != parent {
		return false
	}
	places := 0
	for _, child := range h.children[parent] {
		if places += int(oneIf(!h.settled[child] || child == u || child == v)); places == 2 {
			return true
		}
	}
	return false
}

func (h *households) move(v, parent, beside int32) {
	if h.parents[v] == parent {
		return
	}
	at := slices.IndexFunc(h.children[parent], func(u int32) bool { return !h.settled[u] && u != beside })
	leaving, old := h.children[parent][at], h.parents[v]
	h.children[parent][at], h.children[old][slices.Index(h.children[old], v)] = v, leaving
	h.parents[v], h.parents[leaving] = parent, old
}
