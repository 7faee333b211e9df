package gen

import (
	"math/bits"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// An edgeSet holds up to a known number of edges that are not loops. It is an
// open-addressed table, in half the memory of a map and several times as fast.
// 0 marks an empty slot, since it would be the loop at node 0.
type edgeSet []uint64

func newEdgeSet(capacity int) edgeSet { return make(edgeSet, capacity+capacity/2+1) }

func edgeKey(e graph.Edge) uint64 { return uint64(min(e.U, e.V))<<32 | uint64(max(e.U, e.V)) }

// slot returns where key is, or else where it would go.
func (s edgeSet) slot(key uint64) int {
	hash := key * 0x9e3779b97f4a7c15
	home, _ := bits.Mul64((hash^hash>>32)*0x9e3779b97f4a7c15, uint64(len(s)))
	at := int(home)
	for s[at] != 0 && s[at] != key {
		at = s.after(at)
	}
	return at
}

func (s edgeSet) after(at int) int {
	if at+1 == len(s) {
		return 0
	}
	return at + 1
}

// admits reports whether e is neither a loop nor in the set.
func (s edgeSet) admits(e graph.Edge) bool { return e.U != e.V && s[s.slot(edgeKey(e))] == 0 }

// add inserts e if the set admits it, and reports whether it did.
func (s edgeSet) add(e graph.Edge) bool {
	if e.U == e.V {
		return false
	}
	slot := &s[s.slot(edgeKey(e))]
	empty := *slot == 0
	*slot = edgeKey(e)
	return empty
}

// remove deletes e, and places again the keys that may have stepped over it.
func (s edgeSet) remove(e graph.Edge) {
	at := s.slot(edgeKey(e))
	s[at] = 0
	for at = s.after(at); s[at] != 0; at = s.after(at) {
		key := s[at]
		s[at] = 0
		s[s.slot(key)] = key
	}
}
