package attack

import (
	"context"
	"slices"
	"sort"

	"github.com/lgg-go/lggbench/lgg/internal/align"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
	"github.com/lgg-go/lggbench/lgg/result"
)

var degreeRankMetrics = []result.Metric{
	share("member_hub_labels", "Member hubs' labels guessed"),
	share("held_out_hub_labels", "Held-out hubs' labels guessed"),
}

// degreeRank knows only degrees. It guesses that the node with the i-th highest degree
// has the label of the synthetic node of that rank, and scores a node by the share of the ranks tied
// with its own that hold its label. LGGBench's generators copy labels in just this order.
//
// For members and held-out nodes alike, a degree counts the fitted edges to members.
func degreeRank(_ context.Context, s *game) (outcome, error) {
	g := s.original
	if g.Labels().Classes == nil || s.synthetic.Labels().Classes == nil {
		return outcome{}, errNoLabels
	}
	degree := func(v int) (d int) {
		for _, u := range g.Neighbors(v) {
			d += indicator(s.groups[u] == member && s.fitted(pairs.Of(int(u), v)))
		}
		return d
	}
	var degrees []int
	for _, v := range s.nodesOf(member) {
		degrees = append(degrees, degree(v))
	}
	slices.Sort(degrees)
	ranked := align.ByDegree(s.synthetic)
	places := map[string][]int{}
	for place, w := range ranked {
		if name, known := className(s.synthetic, w); known {
			places[name] = append(places[name], place)
		}
	}
	var scores []float64
	var guessed [2]tally // Of member hubs, and of held-out ones.
	for i, v := range s.nodes {
		d := degree(v)
		first, end := len(degrees)-sort.SearchInts(degrees, d+1), len(degrees)-sort.SearchInts(degrees, d)
		side := indicator(!s.nodeRecords[i].member)
		first = min(len(ranked)-1, first*len(ranked)/len(degrees))
		end = min(len(ranked), max(first+1, end*len(ranked)/len(degrees)))
		name, known := className(g, v)
		hits := 0
		if known {
			hits = sort.SearchInts(places[name], end) - sort.SearchInts(places[name], first)
		}
		scores = append(scores, float64(hits)/float64(end-first))
		if known && s.nodeRecords[i].hub {
			guessed[side].add(sameClass(g, v, s.synthetic, ranked[first]))
		}
	}
	return outcome{scores, []result.Value{guessed[0].share(), guessed[1].share()}}, nil
}
