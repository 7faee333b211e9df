package attack

import (
	"context"
	"slices"
	"sort"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/result"
)

var degreeRankMetrics = []result.Metric{
	share("member_hub_labels", "Member hubs' labels guessed"), share("held_out_hub_labels", "Held-out hubs' labels guessed"),
}

// degreeRank knows only degrees. It guesses that the node with the i-th highest degree
// has the label of the synthetic graph's, and scores a node by the share of the places tied
// with its own that hold its label. LGGBench's generators copy labels in just this order.
//
// For members and held-out nodes alike, a degree counts the fitted edges to members.
func degreeRank(_ context.Context, s *game, r readings) (scores []float64, err error) {
	g := s.original
	if g.Labels().Classes == nil || s.synthetic.Labels().Classes == nil {
		return nil, inapplicable("the graph has no labels")
	}
	degree := func(v int) (d int) {
		for _, u := range g.Neighbors(v) {
			if s.groups[u] == member && s.fitted(graph.Edge{U: u, V: int32(v)}) {
				d++
			}
		}
		return d
	}
	var degrees []int
	for _, v := range s.nodesOf(member) {
		degrees = append(degrees, degree(v))
	}
	slices.Sort(degrees)
	ranked, places := byDegree(s.synthetic), map[string][]int{}
	for place, w := range ranked {
		if name, known := className(s.synthetic, w); known {
			places[name] = append(places[name], place)
		}
	}
	var right, hubs [2]int
	for i, v := range s.nodes {
		d := degree(v)
		first, end := len(degrees)-sort.SearchInts(degrees, d+1), len(degrees)-sort.SearchInts(degrees, d)
		side := 0
		if !s.nodeRecords[i].member {
			side, end = 1, end+1 // A member has a place of its own already.
		}
		first = min(len(ranked)-1, first*len(ranked)/len(degrees))
		end = min(len(ranked), max(first+1, end*len(ranked)/len(degrees)))
		name, known := className(g, v)
		hits := 0
		if known {
			hits = sort.SearchInts(places[name], end) - sort.SearchInts(places[name], first)
		}
		if scores = append(scores, float64(hits)/float64(end-first)); known && s.nodeRecords[i].hub {
			if hubs[side]++; sameClass(g, v, s.synthetic, ranked[first]) {
				right[side]++
			}
		}
	}
	r["member_hub_labels"], r["held_out_hub_labels"] = proportion(right[0], hubs[0]), proportion(right[1], hubs[1])
	return scores, nil
}
