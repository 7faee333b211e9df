package mosaic

import (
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

// findTiles returns each node's tile, and each tile's number of components, which is 0 unless it is a pool. A tile has
// at least k nodes, if g has. Large components are split, and small ones are pooled by size. If the small ones have
// under k nodes in all they join the last tile, and only their isolated nodes stay apart in a sample.
func findTiles(
	ctx context.Context, g *graph.Graph, kinds []int32, k int, src random.Source,
) (tileOf []int32, pooled []int, err error) {
	size := max(k, (g.NumNodes()+mostTiles-1)/mostTiles)
	tileOf = make([]int32, g.NumNodes())
	addToLast := func(nodes []int32) {
		for _, v := range nodes {
			tileOf[v] = int32(len(pooled) - 1)
		}
	}
	components := groupsOf(stats.Components(g).Of)
	slices.SortStableFunc(components, longestFirst)
	var pool []int32
	count := 0
	for i, component := range components {
		if len(component) >= size {
			parts, err := split(ctx, g, kinds, component, size, src.At(i))
			if err != nil {
				return nil, nil, err
			}
			for _, part := range parts {
				pooled = append(pooled, 0)
				addToLast(part)
			}
			continue
		}
		pool = append(pool, component...)
		count++
		lastOfItsSize := i+1 == len(components) || len(components[i+1]) < len(component)
		if lastOfItsSize && len(pool) >= size {
			pooled = append(pooled, count)
			addToLast(pool)
			pool, count = nil, 0
		}
	}
	if last := len(pooled) - 1; last < 0 || len(pool) >= k {
		pooled = append(pooled, count)
	} else if pooled[last] > 0 {
		pooled[last] += count
	}
	addToLast(pool)
	refineTiles(ctx, g, membership{tileOf, kinds}, size, src.For("moves").Rand())
	return tileOf, pooled, ctx.Err()
}

// split applies the Louvain method to some ascending nodes, and again to each community, while the parts have at
// least size nodes. A part without communities is halved by degree.
func split(ctx context.Context, g *graph.Graph, kinds, nodes []int32, size int, src random.Source) ([][]int32, error) {
	if len(nodes) < 2*size {
		return [][]int32{nodes}, nil
	}
	sub, err := subgraph(g, kinds, nodes)
	if err != nil {
		return nil, err
	}
	communities, err := stats.WeightedCommunities(ctx, sub, nil, src)
	if err != nil {
		return nil, err
	}
	groups := mergeSmall(sub, communities, size)
	for _, group := range groups {
		for i, v := range group {
			group[i] = nodes[v]
		}
	}
	if len(groups) == 1 {
		all := groups[0]
		sortByDegree(g, all)
		groups = [][]int32{all[:len(all)/2], all[len(all)/2:]}
	}
	parts, failures := make([][][]int32, len(groups)), make([]error, len(groups))
	err = parallel.For(ctx, len(groups), 1, func(b parallel.Block) {
		slices.Sort(groups[b.Index])
		parts[b.Index], failures[b.Index] = split(ctx, g, kinds, groups[b.Index], size, src.At(b.Index))
	})
	if err != nil {
		return nil, err
	}
	return slices.Concat(parts...), errors.Join(failures...)
}

// subgraph returns the graph that some ascending nodes induce. Edges within a kind count double, so that
// tiles follow the classes where they can.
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
				edges = append(edges, graph.Edge{U: j, V: int32(i)})
				weights = append(weights, weight)
			}
		}
	}
	return graph.NewWeighted(len(nodes), edges, weights)
}

// mergeSmall merges each part of under size nodes, from the smallest up, into the part to which it has the
// most edges for that part's size. It returns the parts that are left.
func mergeSmall(g *graph.Graph, p stats.Partition, size int) [][]int32 {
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
		groups[host] = append(groups[host], groups[small]...)
		groups[small] = nil
	}
	if loose >= 0 && len(groups[loose]) < size { // Parts without an edge to any other have gathered here.
		rest := groups[loose]
		groups[loose] = nil
		host := slices.IndexFunc(groups, func(group []int32) bool { return group != nil })
		groups[host] = append(groups[host], rest...)
	}
	return slices.DeleteFunc(groups, func(group []int32) bool { return group == nil })
}

// tileCounts are the sufficient statistics of a block model, kept up while nodes move between tiles.
type tileCounts struct {
	g            *graph.Graph
	at           membership
	band         []int32
	edges        [][]int32 // Between two tiles, and twice those inside one.
	kinds, bands [][]int32
	size, stubs  []int
}

// add counts v in its tile, or with −1 takes it out.
func (c *tileCounts) add(v int, sign int32) {
	t := c.at.tile[v]
	for _, u := range c.g.Neighbors(v) {
		c.edges[t][c.at.tile[u]] += sign
		c.edges[c.at.tile[u]][t] += sign
	}
	c.addNode(v, sign)
}

func (c *tileCounts) addNode(v int, sign int32) {
	t := c.at.tile[v]
	c.kinds[t][c.at.kind[v]] += sign
	c.bands[t][c.band[v]] += sign
	c.size[t] += int(sign)
	c.stubs[t] += int(sign) * c.g.Degree(v)
}

// refineTiles moves each node to the nearby tile in which its kind, its degree and its neighbours' tiles are likeliest,
// since modularity alone puts a dense core and its periphery together. No tile falls below size nodes, or grows
// beyond three times that. Time O(m) a sweep.
func refineTiles(ctx context.Context, g *graph.Graph, at membership, size int, rng *rand.Rand) {
	const prior, candidates = 0.1, 8
	n, tiles := g.NumNodes(), numGroups(at.tile)
	starts := bandStarts(n)
	c := tileCounts{
		g: g, at: at, band: make([]int32, n), size: make([]int, tiles), stubs: make([]int, tiles),
		edges: grid[int32](tiles, tiles),
		kinds: grid[int32](tiles, numGroups(at.kind)),
		bands: grid[int32](tiles, len(starts)/2+1),
	}
	for v := range n {
		above, _ := slices.BinarySearch(starts, g.Degree(v)+1)
		c.band[v] = int32(above / 2)
		c.addNode(v, 1)
		for _, u := range g.Neighbors(v) {
			c.edges[at.tile[v]][at.tile[u]]++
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
		sum := log(c.kinds[tile][at.kind[v]]) + log(c.bands[tile][c.band[v]]) - 2*log(int32(c.size[tile]))
		row := c.edges[tile]
		for _, other := range around {
			sum += log(row[other])
		}
		return sum - float64(len(around))*math.Log(float64(c.stubs[tile])+prior*float64(tiles))
	}
	for range min(max(2, 2_000_000/(1+g.NumEdges())), 6) {
		for v := 0; v < n && !stopped(ctx, v); v++ {
			own := at.tile[v]
			if c.size[own] <= size || g.Degree(v) == 0 {
				continue
			}
			around = around[:0]
			for _, u := range g.Neighbors(v) {
				around = append(around, at.tile[u])
			}
			c.add(v, -1)
			best := likelihood(v, own)
			tried := append(make([]int32, 0, candidates+1), own)
			for i := range candidates {
				u := pick(g.Neighbors(v), rng)
				if i%2 == 0 {
					u = pick(g.Neighbors(int(u)), rng)
				}
				if tile := at.tile[u]; c.size[tile] < 3*size && !slices.Contains(tried, tile) {
					tried = append(tried, tile)
					if l := likelihood(v, tile); l > best {
						best, own = l, tile
					}
				}
			}
			at.tile[v] = own
			c.add(v, 1)
		}
	}
}
