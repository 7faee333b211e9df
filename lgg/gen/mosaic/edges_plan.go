package mosaic

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// A plan is a model at the size of one sample.
type plan struct {
	nodes     []node    // From the highest degree down. Those of pools have degree 0 here.
	blocks    [][]int32 // The nodes of each block that have a degree. A block is a tile or, in a small sample, several.
	blockOf   []int32   // For each tile.
	bundles   []bundle
	component []int32 // Of each block.
	bandEdges []tally // As in the model.
	pools     []pool
	edges     int

	byBlock, byBand []float64 // The triangles.
}

type node struct{ degree, block, band, tile, kind int32 }

// A bundle is the edges between two blocks.
type bundle struct{ r, s, edges int }

// plan scales the model to n nodes, and draws their degrees.
func (c *contents) plan(ctx context.Context, n int, rng *rand.Rand) *plan {
	scale := float64(n) / float64(c.nodes())
	p, sizes := &plan{nodes: make([]node, 0, n)}, make(tally, len(c.Tiles))
	for i, t := range c.Tiles {
		sizes[i] = entry{i, t.Kinds.total()}
	}
	size := make([]int, len(c.Tiles))
	for _, i := range sizes.deal(n, rng) {
		size[i]++
	}
	blockOf, blocks := c.joinTiles(scale)
	p.blockOf, p.byBlock = blockOf, make([]float64, blocks)
	for i, t := range c.Tiles {
		kinds, bands := t.Kinds.deal(size[i], rng), t.Bands.deal(size[i], rng)
		shuffle(bands, rng)
		for j, kind := range kinds {
			v := node{block: blockOf[i], band: -1, tile: int32(i), kind: kind}
			if t.Components == 0 {
				v.band = bands[j]
			}
			p.nodes = append(p.nodes, v)
		}
		if t.Components == 0 {
			p.byBlock[blockOf[i]] += scale * float64(t.Triangles)
		}
	}
	for _, b := range c.Bands {
		p.byBand, p.bandEdges = append(p.byBand, scale*float64(b.Triangles)), append(p.bandEdges, b.Edges)
	}
	p.drawDegrees(ctx, c.Bands, p.scaleBundles(c, scale), rng)
	p.sort(rng)
	p.findPools(c.Tiles)
	p.findComponents()
	return p
}

// scaleBundles sets the edges between the blocks that have a node to bear them, and returns how many end in each.
func (p *plan) scaleBundles(c *contents, scale float64) (ends []int) {
	blocks := len(p.byBlock)
	bears, wanted := make([]bool, blocks), table[float64](blocks, blocks)
	for _, v := range p.nodes {
		bears[v.block] = bears[v.block] || v.band >= 0 && c.Bands[v.band].Mean > 0
	}
	for i, t := range c.Tiles {
		for _, e := range t.Edges {
			if r, s := min(p.blockOf[i], p.blockOf[e.key]), max(p.blockOf[i], p.blockOf[e.key]); t.Components == 0 && bears[r] && bears[s] {
				wanted[r][s] += scale * float64(e.count)
			}
		}
	}
	ends = make([]int, blocks)
	var whole rounder
	for r, row := range wanted {
		for s, x := range row {
			if x > 0 {
				b := bundle{r, s, whole.next(x)}
				p.bundles, p.edges = append(p.bundles, b), p.edges+b.edges
				ends[r] += b.edges
				ends[s] += b.edges
			}
		}
	}
	p.bundles = slices.DeleteFunc(p.bundles, func(b bundle) bool { return b.edges == 0 })
	return ends
}

// sort numbers the nodes from the highest degree down. Ties fall at random, but a pool's nodes stay in order.
func (p *plan) sort(rng *rand.Rand) {
	linked := slices.DeleteFunc(slices.Clone(p.nodes), func(v node) bool { return v.degree == 0 })
	shuffle(linked, rng)
	slices.SortFunc(linked, func(u, v node) int { return int(v.degree - u.degree) })
	p.blocks = make([][]int32, len(p.byBlock))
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
		p.pools, p.edges = append(p.pools, pool), p.edges+pool.edges
	}
}

func (p *plan) findComponents() {
	links := make([]graph.Edge, len(p.bundles))
	for i, b := range p.bundles {
		links[i] = graph.Edge{U: int32(b.r), V: int32(b.s)}
	}
	blocks, _ := graph.New(len(p.blocks), links) // The ends are its own nodes.
	p.component = stats.Components(blocks).Of
}

// joinTiles returns the block of each tile, and how many blocks there are. At about the model's size or
// more, each tile is a block. In a smaller sample a tile would have no room for its edges, so it
// joins the block to which it is most densely tied, until all have room or are as large as tiles were.
func (c *contents) joinTiles(scale float64) (blockOf []int32, blocks int) {
	tiles := len(c.Tiles)
	edges, ends, sizes := table[float64](tiles, tiles), make([]float64, tiles), make([]float64, tiles)
	for r, t := range c.Tiles {
		blockOf, sizes[r] = append(blockOf, int32(r)), scale*float64(t.Kinds.total())
		for _, e := range t.Edges {
			edges[r][e.key], edges[e.key][r] = float64(e.count), float64(e.count)
			ends[r] += float64(e.count)
			ends[e.key] += float64(e.count)
		}
	}
	for joined := true; joined; {
		joined = false
		for r, t := range c.Tiles {
			if degree := scale * ends[r] / sizes[r]; int(blockOf[r]) != r || sizes[r] >= min(0.75*float64(t.Kinds.total()), 5+2*degree) {
				continue
			}
			host, best := -1, 0.0
			for s, count := range edges[r] {
				if s != r && int(blockOf[s]) == s && count > best*ends[s] {
					host, best = s, count/ends[s]
				}
			}
			if host < 0 {
				continue
			}
			for s, count := range edges[r] {
				edges[host][s] += count
				if edges[s][host] = edges[host][s]; int(blockOf[s]) == r {
					blockOf[s] = int32(host)
				}
			}
			sizes[host], ends[host], joined = sizes[host]+sizes[r], ends[host]+ends[r], true
		}
	}
	hosts := slices.Compact(slices.Sorted(slices.Values(blockOf)))
	for r, host := range blockOf {
		block, _ := slices.BinarySearch(hosts, host)
		blockOf[r] = int32(block)
	}
	return blockOf, len(hosts)
}
