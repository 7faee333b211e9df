package ile

import (
	"fmt"

	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// The local PPGN has a state for each entry of a matrix: for a node on the diagonal,
// and for a candidate edge in each direction. With n nodes and m candidates, the
// entries are numbered as the decisions are, and n+m+e is candidate e backwards.

// A walk i→k→j is a term of entry (i, j) in the product of two such matrices.
type walk struct{ first, second int32 } // The entries (i, k) and (k, j).

// walks lists the terms of each entry, which are the triangles of the candidate
// graph and the walks that stay at a node.
type walks [][]walk

// findWalks takes time O(Σ degree²). It ends the session if the walks might not fit in memory.
func (x *expansion) findWalks() walks {
	type step struct{ to, entry int32 }
	n, m := int32(x.nodes()), int32(len(x.candidates))
	steps := make([][]step, n)
	for v := range n {
		steps[v] = append(steps[v], step{v, v})
	}
	for i, e := range x.candidates {
		steps[e.U] = append(steps[e.U], step{e.V, n + int32(i)})
		steps[e.V] = append(steps[e.V], step{e.U, n + m + int32(i)})
	}
	most := 0.0
	for _, from := range steps {
		most += float64(len(from) * len(from))
	}
	if most > 1e7 {
		abortOn(sys.CheckMemory(fmt.Sprintf("listing the triangles of %d candidate edges", m), 40*most))
	}
	found, entryTo := make(walks, n+2*m), make([]int32, n) // Of the current i, plus one.
	var all []walk
	for i := range steps {
		for _, s := range steps[i] {
			entryTo[s.to] = s.entry + 1
		}
		for _, whole := range steps[i] {
			start := len(all)
			for _, back := range steps[whole.to] {
				if first := entryTo[back.to]; first > 0 {
					all = append(all, walk{first - 1, reversed(back.entry, n, m)})
				}
			}
			found[whole.entry] = all[start:]
		}
		for _, s := range steps[i] {
			entryTo[s.to] = 0
		}
	}
	return found
}

// reversed returns entry (j, i) for entry (i, j), where there are n nodes and m candidates.
func reversed(entry, n, m int32) int32 {
	switch {
	case entry < n:
		return entry
	case entry < n+m:
		return entry + m
	}
	return entry - m
}

// slots is how many walks a tile holds. An entry has as many tiles as its walks fill.
const slots = 4

func (w walks) tiles() (count int) {
	for _, terms := range w {
		count += (len(terms) + slots - 1) / slots
	}
	return count
}
