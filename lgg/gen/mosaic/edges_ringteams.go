package mosaic

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/random"
)

// teams returns the nodes in their order round the circle, in teams. A team is a node alone, or nodes of similar
// degrees that will be a clique, as in BTER.
func (p crowd) teams(r ring, src random.Source) [][]int32 {
	rng, mean := src.Rand(), p.meanDegree()
	teams, apart := p.strays(r, src.For("strays").Rand())
	var sorted []int32
	for v, degree := range p.degrees {
		if apart[v] {
			continue
		}
		if odds := r.Teams * math.Pow(float64(max(1, degree))/mean, r.Tilt); rng.Float64()*(1+odds) < odds {
			sorted = append(sorted, int32(v))
		} else {
			teams = append(teams, []int32{int32(v)})
		}
	}
	waiting, partners := given.SortedInto(len(p.edges), sorted, p.tile), make([]fenwick, len(p.edges))
	for t, row := range p.edges {
		partners[t] = newFenwick(row)
	}
	for _, v := range sorted {
		if own := p.tile[v]; len(waiting[own]) > 0 && waiting[own][0] == v {
			waiting[own] = waiting[own][1:]
			teams = append(teams, p.recruit(v, waiting, partners[own], rng))
		}
	}
	// A team takes its founder's place, so that a small change of the ring moves few nodes.
	places := src.For("places").Shuffled(len(p.degrees))
	slices.SortFunc(teams, func(a, b []int32) int { return int(places[a[0]] - places[b[0]]) })
	return teams
}

// strays returns the teams that will be components of their own, and marks their members. They are pairs, triangles
// and so on, in geometric shares, as far as there are nodes of those degrees in one tile.
func (p crowd) strays(r ring, rng *rand.Rand) (teams [][]int32, apart []bool) {
	const largest, mostApart = 8, 0.8
	apart = make([]bool, len(p.degrees))
	for end, degree := len(p.degrees), 0; degree < largest; degree++ {
		first := sort.Search(end, func(v int) bool { return p.degrees[v] <= degree })
		wanted := r.Strays * float64(len(p.degrees)*(degree+1)) * (1 - r.Growth) * math.Pow(r.Growth, float64(degree-1))
		forming := make([][]int32, len(p.edges))
		for v := first; v < end && degree > 0; v++ {
			team := &forming[p.tile[v]]
			if rng.Float64() < min(wanted/float64(end-first), mostApart) {
				*team = append(*team, int32(v))
			}
			if len(*team) > degree {
				for _, member := range *team {
					apart[member] = true
				}
				teams, *team = append(teams, *team), nil
			}
		}
		end = first
	}
	return teams, apart
}

// recruit returns the team of a founder, from the highest degrees that wait in the tiles that its own is joined to.
// Each member keeps some stubs for others. A hub that has too few peers stays alone.
func (p crowd) recruit(founder int32, waiting [][]int32, partners fenwick, rng *rand.Rand) []int32 {
	const patience = 8
	team, most := []int32{founder}, p.degrees[founder]
	for least, refused := most, 0; refused < patience && partners.total > 0; {
		queue := &waiting[partners.find(rng.IntN(partners.total))]
		if len(*queue) == 0 {
			refused++
			continue
		}
		degree := min(least, p.degrees[(*queue)[0]])
		if 2*degree < most || float64(len(team)) >= 0.85*float64(degree) {
			refused++
			continue
		}
		team, *queue, least = append(team, (*queue)[0]), (*queue)[1:], degree
	}
	if 8*len(team) >= most {
		return team
	}
	for _, v := range slices.Backward(team[1:]) {
		waiting[p.tile[v]] = slices.Insert(waiting[p.tile[v]], 0, v)
	}
	return team[:1]
}
