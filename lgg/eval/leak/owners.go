package leak

// Whose rows a table has: an account is its holder's, and so are its payments.

import (
	"cmp"
	"slices"

	"github.com/lgg-go/lggbench/lgg/eval/internal/records"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// A holding gives the nodes of one set their holders in another.
type holding struct {
	held, by string
	holders  map[int32]int32
}

type holdings []holding

// holdings returns those that one graph's links, edge lists and joining tables give. A holder is in a private set of 40
// nodes or more, since a smaller one is seldom of people. Time O(rows) for each two ends of a table.
func (p typedPair) holdings(side int) (all holdings) {
	const fewestPeople = 40
	for _, t := range p.Tables[side] {
		for _, by := range t.Ends {
			set := records.Find(p.Tables[side], by.Set, false)
			if set < 0 || p.isPublic(by.Set) || p.Tables[side][set].Len() < fewestPeople {
				continue
			}
			for _, held := range anchorsOf(t) {
				if held.Set != by.Set && !p.isPublic(held.Set) {
					all = append(all, holding{held.Set, by.Set, holdersOf(held.Nodes, by.Nodes)})
				}
			}
		}
	}
	return slices.DeleteFunc(all, func(h holding) bool { return h.holders == nil })
}

// anchorsOf returns a table's ends, and its own nodes if it has any.
func anchorsOf(t records.Table) []records.End {
	if t.OfEdges {
		return t.Ends
	}
	return append(slices.Clip(t.Ends), records.End{Set: t.Name, Nodes: t.Nodes})
}

// holdersOf takes each row's node and partner, and gives each node the partner who has the most. It returns nil if the
// nodes have over three on average, as films have viewers.
func holdersOf(nodes, partners []int32) map[int32]int32 {
	const few = 3
	pairs, sizes, holders := map[graph.Edge]bool{}, map[int32]int{}, map[int32]int32{}
	for row, v := range nodes {
		if pair := (graph.Edge{U: v, V: partners[row]}); min(pair.U, pair.V) != graph.NoNode && !pairs[pair] {
			pairs[pair] = true
			sizes[pair.V]++
		}
	}
	for pair := range pairs {
		if holder, found := holders[pair.U]; !found || cmp.Or(sizes[pair.V]-sizes[holder], int(pair.V-holder)) > 0 {
			holders[pair.U] = pair.V
		}
	}
	if len(pairs) > few*len(holders) {
		return nil
	}
	return holders
}

// owners returns lists of a node for each of a table's rows: its ends, and then the holders of those or of the row
// itself, and theirs. From each end it reaches a set once, by a shortest way. A node that nobody holds is its own.
func (all holdings) owners(t records.Table) (lists [][]int32) {
	for _, end := range t.Ends {
		lists = append(lists, end.Nodes)
	}
	for _, anchor := range anchorsOf(t) {
		reached := []records.End{anchor}
		for i := 0; i < len(reached); i++ {
			for _, h := range all {
				isReached := func(end records.End) bool { return end.Set == h.by }
				if h.held == reached[i].Set && !slices.ContainsFunc(reached, isReached) {
					reached = append(reached, records.End{Set: h.by, Nodes: h.of(reached[i].Nodes)})
					lists = append(lists, reached[len(reached)-1].Nodes)
				}
			}
		}
	}
	return lists
}

func (h holding) of(nodes []int32) []int32 {
	holders := slices.Clone(nodes)
	for row, v := range nodes {
		if holder, found := h.holders[v]; found {
			holders[row] = holder
		}
	}
	return holders
}
