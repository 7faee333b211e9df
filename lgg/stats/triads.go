package stats

import (
	"context"
	"fmt"
	"math/big"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// TriadNames are Holland and Leinhardt's 16 classes of three nodes, in igraph's order. The digits count the mutual,
// the one-way and the empty pairs, and a letter stands for down, up, cyclic or transitive.
var TriadNames = [16]string{
	"003", "012", "102", "021D", "021U", "021C", "111D", "111U",
	"030T", "030C", "201", "120D", "120U", "120C", "210", "300",
}

// Triads is a triad census: how many of all triples of nodes are in each class of [TriadNames].
type Triads struct {
	nodes          int
	oneWay, mutual int64     // Pairs.
	connected      [16]int64 // The first three are 0, since they follow from the rest.
}

// Counts returns the exact census. That of 003 passes 2⁶³ at four million nodes.
func (t Triads) Counts() (counts [16]*big.Int) {
	small, thirds := t.connected, int64(t.nodes-2)
	small[1], small[2] = t.oneWay*thirds, t.mutual*thirds
	for class, count := range t.connected {
		small[1] -= count * int64(TriadNames[class][1]-'0')
		small[2] -= count * int64(TriadNames[class][0]-'0')
	}
	counts[0] = num.Binomial(t.nodes, 3)
	for class := 1; class < len(counts); class++ {
		counts[class] = big.NewInt(small[class])
		counts[0].Sub(counts[0], counts[class])
	}
	return counts
}

// Floats returns the census as numbers that are exact up to 2⁵³.
func (t Triads) Floats() []float64 {
	counts := t.Counts()
	return floatsOf(counts[:])
}

func floatsOf(counts []*big.Int) []float64 {
	numbers := make([]float64, len(counts))
	for i, count := range counts {
		numbers[i], _ = count.Float64()
	}
	return numbers
}

// String gives each class with its count, a line each.
func (t Triads) String() string {
	var lines []string
	for class, count := range t.Counts() {
		lines = append(lines, fmt.Sprintf("%-4s  %v", TriadNames[class], count))
	}
	return strings.Join(lines, "\n")
}

// A dyad says which way a node is joined to another.
type dyad = uint8

const (
	outward dyad = 1 << iota
	inward
	bothWays = outward | inward
)

// triadClasses gives the class of the nodes u, v and w, by their dyads uv + 4·uw + 16·vw.
var triadClasses = [64]uint8{
	0, 1, 1, 2, 1, 3, 5, 7, 1, 5, 4, 6, 2, 7, 6, 10, 1, 5, 3, 7, 4, 8, 8, 12, 5, 9, 8, 13, 6, 13, 11, 14,
	1, 4, 5, 6, 5, 8, 9, 13, 3, 8, 8, 11, 7, 12, 13, 14, 2, 6, 7, 10, 6, 11, 13, 14, 7, 13, 12, 14, 10, 14, 14, 15,
}

// Triads returns the triad census of the distinct ordered pairs, without self-loops, among all the nodes of the
// relation's sets. It visits only the triangles: the open triads follow from each node's numbers of mutual, outward
// and inward neighbours, so a hub costs no more than its edges. Time O(m^1.5) for m pairs, space O(m).
//
// Reference: Holland and Leinhardt, American Journal of Sociology 76(3), 1970.
func (r *Relation) Triads(ctx context.Context) (Triads, error) {
	return kept.Do(ctx, kept.Key{"triads", r.n, r.edges, r.of.Directed}, r.triads)
}

func (r *Relation) triads(ctx context.Context) (Triads, error) {
	var higher lists[int32]
	higher.offsets, higher.items = orient(r.simple())
	dyads := r.dyads(higher)
	triangles := make([][64]int64, parallel.Workers())
	err := eachTriangle(ctx, higher, func(worker, uv, uw, vw int) {
		triangles[worker][(dyads[uv]|dyads[uw]<<2|dyads[vw]<<4)&63]++
	})
	if err != nil {
		return Triads{}, err
	}
	t := r.wedgeTriads()
	for _, counts := range triangles {
		for code, count := range counts {
			t.connected[triadClasses[code]] += count
			for _, side := range []int{3, 3 << 2, 3 << 4} { // Without any one side, it was counted as a wedge.
				t.connected[triadClasses[code&^side]] -= count
			}
		}
	}
	return t, nil
}

// dyads returns that of each arc of the skeleton.
func (r *Relation) dyads(arcs lists[int32]) []dyad {
	dyads := make([]dyad, len(arcs.items))
	out, in := r.arcs()
	parallel.Each(r.n, 1024, func(b parallel.Block) {
		for u := b.Lo; u < b.Hi; u++ {
			own := dyads[arcs.offsets[u]:arcs.offsets[u+1]]
			markShared(own, arcs.at(u), out.at(u), outward)
			markShared(own, arcs.at(u), in.at(u), inward)
		}
	})
	return dyads
}

// markShared marks the place of each of the nodes that is among the others. Both lists are ascending.
func markShared(marks []dyad, nodes, others []int32, mark dyad) {
	for i, v := range nodes {
		for len(others) > 0 && others[0] < v {
			others = others[1:]
		}
		if len(others) > 0 && others[0] == v {
			marks[i] |= mark
		}
	}
}

// wedgeTriads returns the census as it would be if no path of two edges were closed.
func (r *Relation) wedgeTriads() Triads {
	t, g, p := Triads{nodes: r.n}, r.simple(), r.pairs()
	for v := range r.n {
		var neighbors [4]int64 // By dyad.
		if r.of.Directed {
			loops := p.loops(v)
			neighbors[outward] = int64(g.Degree(v) - p.in.size(v) + loops)
			neighbors[inward] = int64(g.Degree(v) - p.out.size(v) + loops)
		}
		neighbors[bothWays] = int64(g.Degree(v)) - neighbors[outward] - neighbors[inward]
		for a := outward; a <= bothWays; a++ {
			t.connected[triadClasses[a|a<<2]] += neighbors[a] * (neighbors[a] - 1) / 2
			for b := outward; b < a; b++ {
				t.connected[triadClasses[a|b<<2]] += neighbors[a] * neighbors[b]
			}
		}
		t.oneWay += neighbors[outward]
	}
	t.mutual = int64(g.NumEdges()) - t.oneWay
	return t
}

// eachTriangle visits each triangle of a graph that has been through [orient], on every core. It gives the places of
// the arcs from u to v, from u to w and from v to w.
func eachTriangle(ctx context.Context, higher lists[int32], visit func(worker, uv, uw, vw int)) error {
	marks := make([][]int32, parallel.Workers())
	return parallel.For(ctx, higher.count(), 64, func(b parallel.Block) {
		marks[b.Worker] = grown(marks[b.Worker], higher.count())
		place := marks[b.Worker] // In u's list, from 1.
		for u := b.Lo; u < b.Hi && ctx.Err() == nil; u++ {
			first, above := higher.offsets[u], higher.at(u)
			for i, v := range above {
				place[v] = int32(i + 1)
			}
			for i, v := range above {
				for j, w := range higher.at(int(v)) {
					if place[w] != 0 {
						visit(b.Worker, first+i, first+int(place[w])-1, higher.offsets[v]+j)
					}
				}
			}
			for _, v := range above {
				place[v] = 0
			}
		}
	})
}
