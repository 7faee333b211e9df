package mosaic

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A ring stands in for the communities of a model that could not measure them. It is a latent geometry, after the S¹
// model: nodes have places on a circle, and join mostly those that are near. Each tile is spread round the whole
// circle.
//
// Reference: Serrano, Krioukov and Boguñá, Physical Review Letters 100, 2008.
type ring struct {
	Degrees   histogram `json:"nodes_by_degree"`
	Heat      float64   `json:"heat"`      // At 0 a node joins the nearest with room. Above, more edges are long.
	Cooling   float64   `json:"cooling"`   // The power of its degree by which a node's heat falls.
	Teams     float64   `json:"teams"`     // The odds that a node of the mean degree is in a clique of its peers.
	Tilt      float64   `json:"tilt"`      // The power of its degree by which those odds rise.
	Pull      float64   `json:"pull"`      // The power of its degree by which a node's stubs are preferred.
	Closure   float64   `json:"closure"`   // The share of the stubs that first try to join a whole team.
	Shortcuts float64   `json:"shortcuts"` // The edges for each node that ignore the circle, as in a small world.
	Strays    float64   `json:"strays"`    // The small components for each node.
	Growth    float64   `json:"growth"`    // The chance that one of those has a further node.
}

func (r *ring) check(nodes, edges int) error {
	const steepest = 10
	if r == nil {
		return nil
	}
	stubs := 0.0
	for _, e := range r.Degrees {
		stubs += float64(e.Key) * float64(e.Count)
	}
	switch {
	case r.Degrees.Total() != nodes || !r.Degrees.Keyed(0, nodes) || math.Abs(stubs/2-float64(edges)) > 1:
		return errors.New("the ring's degrees must add up to the nodes and the edges of the tiles")
	case min(r.Heat, r.Teams, r.Closure, r.Shortcuts, r.Strays, r.Growth) < 0 || max(r.Closure, r.Strays, r.Growth) > 1:
		return errors.New("the ring has a negative number, or a share above 1")
	case max(math.Abs(r.Cooling), math.Abs(r.Tilt), math.Abs(r.Pull)) > steepest:
		return errors.New("the ring's cooling, tilt and pull must be from -10 to 10")
	}
	return nil
}

// A crowd is the nodes of one sample from a ring, from the highest degree down.
type crowd struct {
	degrees  []int
	tile     []int32
	edges    [][]int // Between two tiles, and twice those inside one.
	dilution float64 // How many times farther a node must look for neighbours than if the tiles mixed freely.
}

// crowd scales a model that has a ring to n nodes.
func (c *parameters) crowd(n int, rng *rand.Rand) crowd {
	p := crowd{edges: grid[int](len(c.Tiles), len(c.Tiles))}
	for _, degree := range slices.Backward(c.Ring.Degrees.Sample(n, rng)) {
		p.degrees = append(p.degrees, min(int(degree), n-1))
	}
	scale, stubs := float64(num.Sum(p.degrees))/2/float64(max(1, c.edges())), c.stubs()
	var whole rounder
	for r, t := range c.Tiles {
		for _, e := range t.Edges {
			count := whole.Next(scale * float64(e.Count))
			p.edges[r][e.Key] += count
			p.edges[e.Key][r] += count
			square := float64(2+2*oneIf(r == e.Key)) * float64(e.Count) * float64(e.Count)
			p.dilution += square / stubs[r] / stubs[e.Key]
		}
	}
	p.dilution = max(1, p.dilution)
	p.deal(c.tileSizes(n, rng), rng)
	return p
}

// deal gives each node a tile, so that the tiles get their sizes and about their stubs: one that still needs
// many stubs for each node is preferred. It uses up the sizes. Time O(n·tiles).
func (p *crowd) deal(sizes []int, rng *rand.Rand) {
	stubs, weights := make([]int, len(sizes)), make([]float64, len(sizes))
	weigh := func(r int) {
		weights[r] = float64(sizes[r]) * math.Pow(max(1e-3, float64(stubs[r]))/float64(max(1, sizes[r])), 3)
	}
	for r, row := range p.edges {
		stubs[r] = num.Sum(row)
		weigh(r)
	}
	for _, degree := range p.degrees {
		sums := num.Cumulative(weights)
		r, _ := slices.BinarySearch(sums, (1-rng.Float64())*sums[len(sums)-1])
		p.tile = append(p.tile, int32(r))
		sizes[r]--
		stubs[r] -= degree
		weigh(r)
	}
}

// size returns the number of edges.
func (p crowd) size() int { return num.Sum(p.degrees) / 2 }

func (p crowd) meanDegree() float64 {
	return max(1, float64(num.Sum(p.degrees))/float64(len(p.degrees)))
}

// draftRing wires a model that has a ring. The blocks of its plan are arcs of the tiles, so that polishing
// keeps edges near.
func (c *parameters) draftRing(ctx context.Context, n int, closing bool, src random.Source) *mutableGraph {
	const leastArc = 32
	people, r := c.crowd(n, src.For("plan").Rand()), *c.Ring
	if !closing {
		r.Teams, r.Shortcuts = 0, math.Inf(1)
	}
	teams := people.teams(r, src.For("seats"))
	edges := people.wire(ctx, r, teams, src.For("wires").Rand())
	p := &plan{nodes: make([]node, n), scattered: true, strays: int(r.Strays * float64(n))}
	p.edges = (num.Sum(people.degrees) + 1) / 2 // An odd stub needs room too.
	size := max(leastArc, 2*p.edges/n, n/mostTiles)
	for t, members := range given.SortedInto(len(c.Tiles), slices.Concat(teams...), people.tile) {
		kinds := c.Tiles[t].Kinds.Sample(len(members), src.For("kinds").Rand())
		first, arcs := len(p.blocks), max(1, len(members)/size)
		p.blocks = append(p.blocks, make([][]int32, arcs)...)
		for i, v := range members {
			block := first + i*arcs/len(members)
			p.nodes[v] = node{degree: int32(people.degrees[v]), block: int32(block), tile: int32(t), kind: kinds[i]}
			if people.degrees[v] > 0 {
				p.blocks[block] = append(p.blocks[block], v)
				p.linked++
			}
		}
	}
	for _, team := range teams {
		for _, v := range team {
			p.nodes[v].stray = len(team) > people.degrees[v]
		}
	}
	p.component = make([]int32, len(p.blocks))
	draft := newMutableGraph(p, src.For("edges").Rand())
	between := grid[int](len(p.blocks), len(p.blocks))
	for _, e := range edges {
		draft.link(e.U, e.V)
		between[min(draft.block[e.U], draft.block[e.V])][max(draft.block[e.U], draft.block[e.V])]++
	}
	for r, row := range between {
		for _, e := range tally.New(row) {
			draft.blockPairs = append(draft.blockPairs, blockPair{r, e.Key, e.Count})
		}
	}
	draft.edges = people.size()
	draft.repair(ctx, draft.pairLoose())
	return draft
}

// pairLoose pairs at random the stubs that have no edge yet.
func (g *mutableGraph) pairLoose() (left []graph.Edge) {
	var loose []int32
	for v, node := range g.nodes {
		loose = append(loose, slices.Repeat([]int32{int32(v)}, int(node.degree)-len(g.adj[v]))...)
	}
	shuffle(loose, g.rng)
	for i := 1; i < len(loose); i += 2 {
		left = append(left, graph.Edge{U: loose[i-1], V: loose[i]})
	}
	return left
}
