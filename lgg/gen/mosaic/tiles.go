package mosaic

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// mostTiles keeps a model small enough to read, and a table over pairs of tiles small enough to hold.
const mostTiles = 1024

// A tiling puts each node in one tile.
type tiling []struct {
	nodes      []int32
	components int // If it is a pool of small ones.
}

func (t *tiling) add(nodes []int32, components int) {
	*t = append(*t, tiling{{nodes, components}}...)
}

func (t tiling) of(n int) []int32 {
	of := make([]int32, n)
	for i, tile := range t {
		for _, v := range tile.nodes {
			of[v] = int32(i)
		}
	}
	return of
}

// cut returns tiles of at least k nodes, or one tile if g has fewer. It divides
// the components that are large enough, and pools the others by size. If those have under k nodes
// in all, they join the last tile, and only their isolated nodes stay apart in a sample.
func cut(ctx context.Context, g *graph.Graph, kinds []int32, k int, src random.Source) (tiles tiling, err error) {
	size := max(k, (g.NumNodes()+mostTiles-1)/mostTiles)
	components := groupsOf(stats.Components(g).Of)
	slices.SortStableFunc(components, func(a, b []int32) int { return len(b) - len(a) })
	for i := 0; len(components) > 0 && len(components[0]) >= size; i, components = i+1, components[1:] {
		parts, err := divide(ctx, g, kinds, components[0], size, src.At(i))
		if err != nil {
			return nil, err
		}
		for _, part := range parts {
			tiles.add(part, 0)
		}
	}
	var nodes []int32
	count := 0
	for i, component := range components {
		nodes, count = append(nodes, component...), count+1
		if endsSize := i+1 == len(components) || len(components[i+1]) < len(component); endsSize && len(nodes) >= size {
			tiles.add(nodes, count)
			nodes, count = nil, 0
		}
	}
	if last := len(tiles) - 1; last < 0 || len(nodes) >= k {
		tiles.add(nodes, count)
	} else if tiles[last].nodes = slices.Concat(tiles[last].nodes, nodes); tiles[last].components > 0 {
		tiles[last].components += count
	}
	tiles.refine(ctx, g, kinds, size, src.For("moves").Rand())
	return tiles, ctx.Err()
}

// divide cuts some nodes, in ascending order, into communities, and those again, while the
// parts have size nodes or more. What has no communities is halved by degree.
func divide(ctx context.Context, g *graph.Graph, kinds, nodes []int32, size int, src random.Source) ([][]int32, error) {
	if len(nodes) < 2*size {
		return [][]int32{nodes}, nil
	}
	sub, err := subgraph(g, kinds, nodes)
	if err != nil {
		return nil, err
	}
	communities, err := stats.WeightedCommunities(ctx, sub, make([]int, len(nodes)), src)
	if err != nil {
		return nil, err
	}
	groups := enlarge(sub, communities, size)
	for _, group := range groups {
		for i, v := range group {
			group[i] = nodes[v]
		}
	}
	if len(groups) == 1 {
		all := groups[0]
		slices.SortStableFunc(all, func(u, v int32) int { return g.Degree(int(v)) - g.Degree(int(u)) })
		groups = [][]int32{all[:len(all)/2], all[len(all)/2:]}
	}
	parts, failures := make([][][]int32, len(groups)), make([]error, len(groups))
	err = parallel.For(ctx, len(groups), 1, func(b parallel.Block) {
		slices.Sort(groups[b.Index])
		parts[b.Index], failures[b.Index] = divide(ctx, g, kinds, groups[b.Index], size, src.At(b.Index))
	})
	return slices.Concat(parts...), cmp.Or(err, errors.Join(failures...))
}

// subgraph returns the edges among some ascending nodes. Those within a kind weigh more, so that tiles follow the classes where they can.
func subgraph(g *graph.Graph, kinds, nodes []int32) (*graph.Graph, error) {
	var edges []graph.Edge
	var weights []float64
	place := make(map[int32]int32, len(nodes))
	for i, u := range nodes {
		place[u] = int32(i)
		for _, v := range g.Neighbors(int(u)) {
			if v > u {
				break
			}
			if j, inside := place[v]; inside {
				weight := 1.0
				if kinds[u] == kinds[v] {
					weight = 2
				}
				edges, weights = append(edges, graph.Edge{U: j, V: int32(i)}), append(weights, weight)
			}
		}
	}
	return graph.NewWeighted(len(nodes), edges, weights)
}

// enlarge joins each part of under size nodes, from the smallest up, to the part with
// which it has the most edges for that part's size, and returns the parts that are left.
func enlarge(g *graph.Graph, p stats.Partition, size int) [][]int32 {
	groups, loose := groupsOf(p.Of), -1
	for small := len(groups) - 1; small >= 0; small-- { // They are numbered from the largest down.
		if len(groups[small]) >= size {
			continue
		}
		links := map[int]int{}
		for _, u := range groups[small] {
			for _, v := range g.Neighbors(int(u)) {
				links[int(p.Of[v])]++
			}
		}
		delete(links, small)
		host, best := loose, 0.0
		for _, other := range slices.Sorted(maps.Keys(links)) {
			if density := float64(links[other]) / float64(len(groups[other])); density > best {
				host, best = other, density
			}
		}
		if host < 0 {
			loose = small
			continue
		}
		for _, v := range groups[small] {
			p.Of[v] = int32(host)
		}
		groups[host], groups[small] = append(groups[host], groups[small]...), nil
	}
	if loose >= 0 && len(groups[loose]) < size { // Parts without an edge to any other have gathered here.
		rest := groups[loose]
		groups[loose] = nil
		host := slices.IndexFunc(groups, func(group []int32) bool { return group != nil })
		groups[host] = append(groups[host], rest...)
	}
	return slices.DeleteFunc(groups, func(group []int32) bool { return group == nil })
}

// A census counts what each tile holds, while nodes move between tiles.
type census struct {
	g          *graph.Graph
	at         places
	band       []int32
	edges      [][]int32 // Between two tiles, and twice those inside one.
	kinds      [][]int32
	bands      [][]int32
	size, ends []int
}

// add counts v in its tile, or with −1 takes it out.
func (c *census) add(v int, sign int32) {
	t := c.at.tile[v]
	for _, u := range c.g.Neighbors(v) {
		c.edges[t][c.at.tile[u]] += sign
		c.edges[c.at.tile[u]][t] += sign
	}
	c.addNode(v, sign)
}

func (c *census) addNode(v int, sign int32) {
	t := c.at.tile[v]
	c.kinds[t][c.at.kind[v]] += sign
	c.bands[t][c.band[v]] += sign
	c.size[t] += int(sign)
	c.ends[t] += int(sign) * c.g.Degree(v)
}

// refine moves each node to the tile, of a few nearby, whose other nodes best predict its neighbours'
// tiles, its degree and its kind. Communities alone put a dense core and its fringe in one tile.
// No tile falls below size nodes, or grows beyond three times that. Time O(m) a sweep.
func (t tiling) refine(ctx context.Context, g *graph.Graph, kinds []int32, size int, rng *rand.Rand) {
	const prior, candidates = 0.1, 8
	n, starts := g.NumNodes(), bandStarts(g.NumNodes())
	c := census{
		g: g, at: places{t.of(n), kinds}, band: make([]int32, n), size: make([]int, len(t)), ends: make([]int, len(t)),
		edges: table[int32](len(t), len(t)), kinds: table[int32](len(t), int(slices.Max(kinds))+1), bands: table[int32](len(t), len(starts)/2+1),
	}
	for v := range n {
		above, _ := slices.BinarySearch(starts, g.Degree(v)+1)
		c.band[v] = int32(above / 2)
		c.addNode(v, 1)
		for _, u := range g.Neighbors(v) {
			c.edges[c.at.tile[v]][c.at.tile[u]]++
		}
	}
	logs := make([]float64, 1<<14)
	for count := range logs {
		logs[count] = math.Log(float64(count) + prior)
	}
	log := func(count int32) float64 {
		if int(count) < len(logs) {
			return logs[count]
		}
		return math.Log(float64(count))
	}
	var around []int32
	likelihood := func(v int, tile int32) float64 {
		sum, row := log(c.kinds[tile][kinds[v]])+log(c.bands[tile][c.band[v]])-2*log(int32(c.size[tile])), c.edges[tile]
		for _, other := range around {
			sum += log(row[other])
		}
		return sum - float64(len(around))*math.Log(float64(c.ends[tile])+prior*float64(len(t)))
	}
	for range min(max(2, 2_000_000/(1+g.NumEdges())), 6) {
		for v := 0; v < n && !stopped(ctx, v); v++ {
			own := c.at.tile[v]
			if c.size[own] <= size || g.Degree(v) == 0 {
				continue
			}
			around = around[:0]
			for _, u := range g.Neighbors(v) {
				around = append(around, c.at.tile[u])
			}
			c.add(v, -1)
			best, tried := likelihood(v, own), append(make([]int32, 0, candidates+1), own)
			for i := range candidates {
				u := pick(g.Neighbors(v), rng)
				if i%2 == 0 {
					u = pick(g.Neighbors(int(u)), rng)
				}
				if tile := c.at.tile[u]; c.size[tile] < 3*size && !slices.Contains(tried, tile) {
					tried = append(tried, tile)
					if l := likelihood(v, tile); l > best {
						best, own = l, tile
					}
				}
			}
			c.at.tile[v] = own
			c.add(v, 1)
		}
	}
	for i, nodes := range groupsOf(c.at.tile) {
		t[i].nodes = nodes
	}
}
