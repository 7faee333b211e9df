package mosaic

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// A circle is a crowd that is being wired to a ring.
type circle struct {
	seats   []seat
	sectors []sector
	edges   []graph.Edge
	barred  []int32 // The nodes out of reach of the one that is choosing: its team, and then its choices.
	rng     *rand.Rand
}

type seat struct {
	tile, index int32 // The index is that in its sector.
	place       int32 // Round the circle.
	team        int32
	free        int32 // Its stubs that wait.
	appeal      int32 // The weight of each.
	barredBy    int32 // The last node from whose reach it was taken, plus 1.
}

// A sector is the nodes of one tile.
type sector struct {
	nodes, places []int32 // In their order round the circle.
	open          fenwick // Their free stubs, times their appeal.
	quota         fenwick // The edges that it is still due with each tile.
}

// wire returns the edges of a crowd that sits in those teams. It joins each team first. Then, from the highest
// degree down, each node chooses a partner for each of its free stubs: one that its team chose, one of the team of
// its last choice, or the one at a random distance. Stubs that find none are dropped. Time O(m log n).
func (p crowd) wire(ctx context.Context, r ring, teams [][]int32, rng *rand.Rand) []graph.Edge {
	c, mean := p.seat(r, teams, rng), p.meanDegree()
	for i := 0; i < len(teams) && !stopped(ctx, i); i++ {
		for j, u := range teams[i] {
			for _, v := range teams[i][:j] {
				if c.due(u, v) {
					c.join(u, v)
				}
			}
		}
	}
	for v := range int32(len(c.seats)) {
		c.offer(v, 1)
	}
	chosen := make([][]int32, len(teams)) // By each team's last member to choose.
	for u := int32(0); int(u) < len(c.seats) && ctx.Err() == nil; u++ {
		own, degree := &c.seats[u], float64(p.degrees[u])
		for _, v := range teams[own.team] {
			c.bar(u, v)
		}
		reach, heat := p.dilution*float64(own.free)/float64(len(c.seats)), r.Heat*math.Pow(degree/mean, -r.Cooling)
		leads, mates := chosen[own.team], len(c.barred)
		for range own.free {
			v := int32(-1)
			if rng.Float64() < r.Closure {
				v, leads = c.follow(u, leads)
			}
			if v < 0 {
				distance := reach * (math.Pow(1-rng.Float64(), -heat) - 1)
				if rng.Float64()*degree < 2*r.Shortcuts {
					distance = 1
				}
				if v = c.near(u, distance); v < 0 {
					break
				}
				if len(leads) == 0 { // The rest of v's team may follow.
					leads = teams[c.seats[v].team]
				}
			}
			c.bar(u, v)
			c.join(u, v)
		}
		own.free, chosen[own.team] = 0, slices.Clone(c.barred[mates:])
		for _, v := range c.barred {
			c.offer(v, 1)
		}
		c.barred = c.barred[:0]
	}
	return c.edges
}

// seat returns the circle without edges, and with no stub on offer.
func (p crowd) seat(r ring, teams [][]int32, rng *rand.Rand) *circle {
	c := &circle{seats: make([]seat, len(p.degrees)), sectors: make([]sector, len(p.edges)), rng: rng}
	c.edges = make([]graph.Edge, 0, p.size())
	mean, place := p.meanDegree(), int32(0)
	for i, team := range teams {
		for _, v := range team {
			own, degree := &c.sectors[p.tile[v]], p.degrees[v]
			c.seats[v] = seat{
				tile: p.tile[v], index: int32(len(own.nodes)), place: place, team: int32(i), free: int32(degree),
				appeal: int32(min(max(1, 0x1p10*math.Pow(float64(degree)/mean, r.Pull)), 0x1p24)),
			}
			own.nodes, own.places = append(own.nodes, v), append(own.places, place)
			place++
		}
	}
	for t, row := range p.edges {
		c.sectors[t].open, c.sectors[t].quota = newFenwick(make([]int, len(c.sectors[t].nodes))), newFenwick(row)
	}
	return c
}

// offer puts v's free stubs within reach, or with −1 takes them out.
func (c *circle) offer(v int32, sign int) {
	s := &c.seats[v]
	c.sectors[s.tile].open.add(int(s.index), sign*int(s.free)*int(s.appeal))
}

// bar takes v out of reach until u is done.
func (c *circle) bar(u, v int32) {
	c.offer(v, -1)
	c.seats[v].barredBy = u + 1
	c.barred = append(c.barred, v)
}

// due reports whether the tiles of u and v are still due an edge.
func (c *circle) due(u, v int32) bool {
	return c.sectors[c.seats[u].tile].quota.count(int(c.seats[v].tile)) > 0
}

// join adds an edge between two nodes whose stubs are not on offer.
func (c *circle) join(u, v int32) {
	from, to := &c.seats[u], &c.seats[v]
	if c.due(u, v) {
		c.sectors[from.tile].quota.add(int(to.tile), -1)
		c.sectors[to.tile].quota.add(int(from.tile), -1)
	}
	from.free--
	to.free--
	c.edges = append(c.edges, graph.Edge{U: u, V: v})
}

// near returns the node of the free stub at that share of the circle from u, or of any if that is over a half, or -1.
func (c *circle) near(u int32, distance float64) int32 {
	to := c.drawSector(int(c.seats[u].tile))
	if to == nil {
		return -1
	}
	if !(distance <= 0.5) {
		distance = c.rng.Float64() / 2
	}
	from, _ := slices.BinarySearch(to.places, c.seats[u].place)
	return to.nodes[to.open.near(from, distance, c.rng.IntN(2) == 0)]
}

// follow returns the first of some nodes that u may join, or -1, and those after it.
func (c *circle) follow(u int32, leads []int32) (int32, []int32) {
	for i, v := range leads {
		if s := &c.seats[v]; s.free > 0 && s.barredBy != u+1 && c.due(u, v) {
			return v, leads[i+1:]
		}
	}
	return -1, nil
}

// drawSector returns a sector with a free stub, or nil. It prefers one that is due an edge with own, and then own.
func (c *circle) drawSector(own int) *sector {
	quota := &c.sectors[own].quota
	for try := 0; try < 8 && quota.total > 0; try++ {
		if to := &c.sectors[quota.find(c.rng.IntN(quota.total))]; to.open.total > 0 {
			return to
		}
	}
	for i := range c.sectors {
		if to := &c.sectors[(own+i)%len(c.sectors)]; to.open.total > 0 {
			return to
		}
	}
	return nil
}
