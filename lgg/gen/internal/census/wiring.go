package census

import (
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// A wiring is a matching of stubs, which are the ends of edges. Swaps change it, and keep every degree.
type wiring struct {
	start []int32 // Node v has the stubs from start[v] up to start[v+1].
	owner []int32 // Of each stub,
	mate  []int32 // the stub that it is matched with,
	far   []int32 // and that one's owner.
	rng   *rand.Rand

	likenesses []likeness // What the swaps steer.
}

// newWiring matches the stubs at random, and swaps away nearly all loops and repeats. If they are odd, one is dropped.
func newWiring(degrees []int32, rng *rand.Rand) *wiring {
	w := &wiring{start: []int32{0}, rng: rng}
	for v, degree := range degrees {
		for range degree {
			w.owner = append(w.owner, int32(v))
		}
		w.start = append(w.start, int32(len(w.owner)))
	}
	stubs := int32(len(w.owner) &^ 1)
	for v := range w.start {
		w.start[v] = min(w.start[v], stubs)
	}
	w.owner, w.mate, w.far = w.owner[:stubs], make([]int32, stubs), make([]int32, stubs)
	for pair := range slices.Chunk(rng.Perm(int(stubs)), 2) {
		w.join(int32(pair[0]), int32(pair[1]))
	}
	w.simplify()
	return w
}

func (w *wiring) nodes() int { return len(w.start) - 1 }

func (w *wiring) neighbors(v int32) []int32 { return w.far[w.start[v]:w.start[v+1]] }

func (w *wiring) anyStub() int32 { return w.rng.Int32N(int32(len(w.owner))) }

func (w *wiring) join(s, t int32) {
	w.mate[s], w.far[s] = t, w.owner[t]
	w.mate[t], w.far[t] = s, w.owner[s]
}

// admits reports whether u–v would be neither a loop nor a repeat.
func (w *wiring) admits(u, v int32) bool {
	if len(w.neighbors(u)) > len(w.neighbors(v)) {
		u, v = v, u
	}
	return u != v && !slices.Contains(w.neighbors(u), v)
}

// swap joins two stubs, and joins their mates, unless that would make a loop or a repeat.
func (w *wiring) swap(s, t int32) bool {
	if !w.admits(w.owner[s], w.owner[t]) || !w.admits(w.far[s], w.far[t]) {
		return false
	}
	mateOfS, mateOfT := w.mate[s], w.mate[t]
	w.join(s, t)
	w.join(mateOfS, mateOfT)
	return true
}

func (w *wiring) simplify() {
	const tries = 50
	seenBy := slices.Repeat([]int32{-1}, w.nodes())
	for s, v := range w.owner {
		for try := 0; try < tries && (w.far[s] == v || seenBy[w.far[s]] == v); try++ {
			w.swap(int32(s), w.anyStub())
		}
		seenBy[w.far[s]] = v
	}
}

// edges returns the edges but for loops. A few may repeat, where the degrees leave little choice.
func (w *wiring) edges() []graph.Edge {
	edges := make([]graph.Edge, 0, len(w.owner)/2)
	for s, u := range w.owner {
		if u < w.far[s] {
			edges = append(edges, graph.Edge{U: u, V: w.far[s]})
		}
	}
	return edges
}

func (w *wiring) order() edgeOrder { return newEdgeOrder(w.nodes(), w.edges(), w.rng) }
