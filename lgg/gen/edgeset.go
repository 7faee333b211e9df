package gen

import (
	"math/bits"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// An edgeSet holds up to a known number of edges that are not loops. It is an
// open-addressed table, in half the memory of a map and several times as fast.
type edgeSet struct {
	slots []uint64 // 0 marks an empty slot: it would be the loop at node 0.
}

func newEdgeSet(capacity int) edgeSet { return edgeSet{make([]uint64, capacity+capacity/2+1)} }

// add inserts e, and reports whether it was new.
func (s edgeSet) add(e graph.Edge) bool {
	key := uint64(min(e.U, e.V))<<32 | uint64(max(e.U, e.V))
	hash := key * 0x9e3779b97f4a7c15
	at, _ := bits.Mul64((hash^hash>>32)*0x9e3779b97f4a7c15, uint64(len(s.slots)))
	for s.slots[at] != 0 {
		if s.slots[at] == key {
			return false
		}
		if at++; at == uint64(len(s.slots)) {
			at = 0
		}
	}
	s.slots[at] = key
	return true
}
