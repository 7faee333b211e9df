package gnn

import (
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
)

// A field is the receptive field of some nodes of a network's labelled set: all that a model of so many layers
// reads to classify them. Each set's nodes are in order of their distance, so those within a number of hops come
// first. A layer computes only the rows that the next one reads, which changes no result.
type field struct {
	*network
	members [][]int32        // For each set, the rows in it of the field's nodes.
	counts  [][]int          // For each number of hops and each set, how many of those are so near.
	arcs    []*neural.Sparse // For each channel, its means among the members, for all but the furthest.
}

// emptyField has the schema's shape and no node.
func emptyField(s *schema, hops int) *field {
	n := &network{schema: s, sets: make([]graph.NodeSet, len(s.Sets)), features: make([]graph.Matrix, len(s.Sets))}
	return n.around(nil, hops, 0, nil)
}

// around returns the field of some distinct rows of the labelled set. With a fanout of 0 it follows every arc.
// Otherwise it samples as a [sampler] does, with that many neighbours in each channel. Time O(n + arcs followed).
func (n *network) around(rows []int32, hops, fanout int, rng *rand.Rand) *field {
	f := &field{network: n, members: make([][]int32, len(n.sets))}
	places := make([][]int32, len(n.sets))
	for set := range places {
		places[set] = slices.Repeat([]int32{-1}, len(n.sets[set].Nodes))
	}
	place := func(set int, row int32) int32 {
		if places[set][row] < 0 {
			places[set][row] = int32(len(f.members[set]))
			f.members[set] = append(f.members[set], row)
		}
		return places[set][row]
	}
	for _, row := range rows {
		place(n.Labeled, row)
	}
	for range n.Channels {
		f.arcs = append(f.arcs, neural.NewSparse(0, 0))
	}
	var chosen []int
	for hop := range hops {
		f.count()
		for i, c := range n.Channels {
			arcs := f.arcs[i]
			for _, row := range f.members[c.To][arcs.Rows():f.counts[hop][c.To]] {
				senders, shares := n.means[i].Row(int(row))
				wanted := fanout
				if fanout == 0 {
					wanted = len(senders)
				}
				chosen = choose(chosen[:0], wanted, len(senders), rng)
				for _, k := range chosen {
					arcs.Add(place(c.From, senders[k]), shares[k]*(float32(len(senders))/float32(len(chosen))))
				}
				arcs.EndRow()
			}
		}
	}
	f.count()
	return f
}

func (f *field) count() {
	counts := make([]int, len(f.members))
	for set, members := range f.members {
		counts[set] = len(members)
	}
	f.counts = append(f.counts, counts)
}

// size returns the number of nodes and of arcs.
func (f *field) size() (nodes, arcs int) {
	for _, members := range f.members {
		nodes += len(members)
	}
	for _, m := range f.arcs {
		arcs += len(m.Columns)
	}
	return nodes, arcs
}

// means returns a channel's matrix for the receivers within so many hops.
func (f *field) means(channel, hop int) *neural.Sparse {
	m := f.arcs[channel]
	offsets := m.Offsets[:f.counts[hop][f.Channels[channel].To]+1]
	entries := offsets[len(offsets)-1]
	return &neural.Sparse{Offsets: offsets, Columns: m.Columns[:entries], Values: m.Values[:entries]}
}
