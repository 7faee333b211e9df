package mosaic

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// A plan is a model scaled to the size of one sample. Its blocks are tiles or, in a small sample, unions of tiles.
type plan struct {
	nodes      []node    // From the highest degree down. Those of pools have degree 0 here.
	linked     int       // How many nodes have a positive degree.
	blocks     [][]int32 // Those nodes, by block.
	blockOf    []int32   // For each tile.
	blockPairs []blockPair
	component  []int32     // For each block.
	bandEdges  []histogram // As in the model.
	pools      []pool
	edges      int
	scattered  bool // Whether stray pieces are joined to any block. Joined to their own, many would form chains.
	strays     int  // How many of the smallest pieces are left apart.

	blockTriangles, bandTriangles []float64
}

type node struct {
	degree, block, band, tile, kind int32

	stray bool // It is in a small component of a ring, which polishing leaves alone.
}

// A blockPair counts the edges between the blocks r ≤ s.
type blockPair struct{ r, s, edges int }

// plan scales the model to n nodes, and draws their degrees.
func (c *parameters) plan(ctx context.Context, n int, rng *rand.Rand) *plan {
	scale := float64(n) / float64(c.nodes())
	size := c.tileSizes(n, rng)
	blockOf, blocks := c.mergeTiles(scale)
	p := &plan{nodes: make([]node, 0, n), blockOf: blockOf, blockTriangles: make([]float64, blocks)}
	for i, t := range c.Tiles {
		kinds, bands := t.Kinds.Sample(size[i], rng), t.Bands.Sample(size[i], rng)
		shuffle(bands, rng)
		for j, kind := range kinds {
			v := node{block: blockOf[i], band: -1, tile: int32(i), kind: kind}
			if t.Components == 0 {
				v.band = bands[j]
			}
			p.nodes = append(p.nodes, v)
		}
		if t.Components == 0 {
			p.blockTriangles[blockOf[i]] += scale * float64(t.Triangles)
		}
	}
	for _, b := range c.Bands {
		p.bandTriangles = append(p.bandTriangles, scale*float64(b.Triangles))
		p.bandEdges = append(p.bandEdges, b.Edges)
	}
	drawDegrees(ctx, p.nodes, c.Bands, p.scaleEdges(c, scale), max(1, n-1), rng)
	p.sort(rng)
	p.findPools(c.Tiles)
	p.findComponents()
	return p
}

// tileSizes divides n nodes among the tiles.
func (c *parameters) tileSizes(n int, rng *rand.Rand) []int {
	sizes := make(histogram, len(c.Tiles))
	for i, t := range c.Tiles {
		sizes[i] = tally.Entry{Key: i, Count: t.Kinds.Total()}
	}
	size := make([]int, len(c.Tiles))
	for _, i := range sizes.Sample(n, rng) {
		size[i]++
	}
	return size
}

// scaleEdges sets the edges between the blocks that have a node to bear them, and returns each block's stubs.
func (p *plan) scaleEdges(c *parameters, scale float64) (stubs []int) {
	blocks := len(p.blockTriangles)
	bears, wanted := make([]bool, blocks), grid[float64](blocks, blocks)
	for _, v := range p.nodes {
		bears[v.block] = bears[v.block] || v.band >= 0 && c.Bands[v.band].Mean > 0
	}
	for i, t := range c.Tiles {
		for _, e := range t.Edges {
			r, s := p.blockOf[i], p.blockOf[e.Key]
			if t.Components == 0 && bears[r] && bears[s] {
				wanted[min(r, s)][max(r, s)] += scale * float64(e.Count)
			}
		}
	}
	stubs = make([]int, blocks)
	var whole rounder
	for r, row := range wanted {
		for s, x := range row {
			if x == 0 {
				continue
			}
			if edges := whole.Next(x); edges > 0 {
				p.blockPairs = append(p.blockPairs, blockPair{r, s, edges})
				p.edges += edges
				stubs[r] += edges
				stubs[s] += edges
			}
		}
	}
	return stubs
}

// sort numbers the nodes from the highest degree down. Ties fall at random, but a pool's nodes stay in order.
func (p *plan) sort(rng *rand.Rand) {
	linked := slices.DeleteFunc(slices.Clone(p.nodes), func(v node) bool { return v.degree == 0 })
	shuffle(linked, rng)
	slices.SortFunc(linked, func(u, v node) int { return int(v.degree - u.degree) })
	p.linked = len(linked)
	p.blocks = make([][]int32, len(p.blockTriangles))
	for i, v := range linked {
		p.blocks[v.block] = append(p.blocks[v.block], int32(i))
	}
	p.nodes = slices.Concat(linked, slices.DeleteFunc(p.nodes, func(v node) bool { return v.degree > 0 }))
}

func (p *plan) findPools(tiles []tile) {
	for first, end := 0, 1; first < len(p.nodes); first, end = end, end+1 {
		if p.nodes[first].band >= 0 {
			continue
		}
		for end < len(p.nodes) && p.nodes[end].tile == p.nodes[first].tile {
			end++
		}
		pool := newPool(tiles[p.nodes[first].tile], first, end-first)
		p.pools = append(p.pools, pool)
		p.edges += pool.edges
	}
}

func (p *plan) findComponents() {
	links := make([]graph.Edge, len(p.blockPairs))
	for i, b := range p.blockPairs {
		links[i] = graph.Edge{U: int32(b.r), V: int32(b.s)}
	}
	blocks, _ := graph.New(len(p.blocks), links) // The links are in range.
	p.component = stats.Components(blocks).Of
}

// mergeTiles returns the block of each tile, and the number of blocks. From about the model's size up, each tile is a
// block. In a smaller sample a tile has no room for its edges, so it merges into the block to which it
// is most densely linked, until all have room or are as large as tiles were.
func (c *parameters) mergeTiles(scale float64) (blockOf []int32, blocks int) {
	tiles, stubs := len(c.Tiles), c.stubs()
	edges, sizes := grid[float64](tiles, tiles), make([]float64, tiles)
	for r, t := range c.Tiles {
		blockOf = append(blockOf, int32(r))
		sizes[r] = scale * float64(t.Kinds.Total())
		for _, e := range t.Edges {
			edges[r][e.Key], edges[e.Key][r] = float64(e.Count), float64(e.Count)
		}
	}
	for merged := true; merged; {
		merged = false
		for r, t := range c.Tiles {
			degree := scale * stubs[r] / sizes[r]
			if int(blockOf[r]) != r || sizes[r] >= min(0.75*float64(t.Kinds.Total()), 5+2*degree) {
				continue
			}
			host, best := -1, 0.0
			for s, count := range edges[r] {
				if s != r && int(blockOf[s]) == s && count > best*stubs[s] {
					host, best = s, count/stubs[s]
				}
			}
			if host < 0 {
				continue
			}
			for s, count := range edges[r] {
				edges[host][s] += count
				edges[s][host] = edges[host][s]
				if int(blockOf[s]) == r {
					blockOf[s] = int32(host)
				}
			}
			sizes[host] += sizes[r]
			stubs[host] += stubs[r]
			merged = true
		}
	}
	hosts := slices.Compact(slices.Sorted(slices.Values(blockOf)))
	for r, host := range blockOf {
		block, _ := slices.BinarySearch(hosts, host)
		blockOf[r] = int32(block)
	}
	return blockOf, len(hosts)
}
