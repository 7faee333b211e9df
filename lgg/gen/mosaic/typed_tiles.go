package mosaic

import (
	"context"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/cohorts"
	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// fitSets divides each private set into tiles, and fits a plain model to it.
func (f *fitting) fitSets(ctx context.Context, src random.Source) error {
	classes, err := f.fitClasses(ctx, src.For("guesses"))
	if err != nil {
		return err
	}
	affinities, err := f.affinities(ctx, classes, src.For("affinities"))
	if err != nil {
		return err
	}
	for s := range f.Sets {
		if f.Sets[s].Public != nil {
			continue
		}
		p, k, own := &f.sets[s], f.options.MinGroup, src.At(s)
		c := f.Sets[s].Nodes
		division := cohorts.Division{
			Points: f.place(s, affinities[s], own.For("places").Rand()), Leading: affinities[s].Cols,
			Size: max(k, (p.size()+mostTiles-1)/mostTiles), MinGroup: k, People: f.people[s].Crowd(),
		}
		division.Coarse = 16 * division.Size
		components, err := p.divide(ctx, division, own.For("tiles"))
		if err != nil {
			return err
		}
		if err := c.fitTotals(ctx, p.own, p.at, components, own.For("sources")); err != nil {
			return err
		}
		if c.Features, err = fitFeatures(ctx, p.own, p.at, k, own.For("features")); err != nil {
			return err
		}
		f.fitDyads(s)
		if p.unlisted != nil {
			f.Sets[s].Unlisted = tally.Count(flags(p.unlisted), p.at.tile, p.at.kind)
		}
	}
	return nil
}

// fitClasses starts each private set's model with its kinds. It returns the known or likely class of each of the
// original's nodes, among those that are kept.
func (f *fitting) fitClasses(ctx context.Context, src random.Source) ([]int32, error) {
	classes := slices.Repeat([]int32{graph.Unlabeled}, f.original.NumNodes())
	for s, nodes := range f.original.NodeSets() {
		if f.Sets[s].Public != nil {
			continue
		}
		p, c := &f.sets[s], &parameters{Origin: plainOrigin, MinGroup: f.options.MinGroup}
		f.Sets[s].Nodes, p.at.kind = c, c.fitKinds(ctx, p.own)
		around := p.own
		if len(c.Classes) > 1 && len(c.Kinds) > len(c.Classes) {
			var err error
			if around, err = f.surroundings(s, nodes.Nodes); err != nil {
				return nil, err
			}
		}
		for row, class := range c.guessKinds(ctx, around, p.at.kind, src.At(s)) {
			if int(class) < len(c.Classes) {
				classes[nodes.Nodes[row]] = class
			}
		}
	}
	return classes, ctx.Err()
}

// surroundings returns the whole skeleton, with a set's nodes first and their features. The others have the mean of
// those. If that would be large, it returns the set alone.
func (f *fitting) surroundings(s int, nodes []int32) (*graph.Graph, error) {
	const mostValues = 100_000_000
	own, n := f.sets[s].own.Features(), f.original.NumNodes()
	if own.Cols == 0 || n == len(nodes) || n*own.Cols > mostValues {
		return f.sets[s].own, nil
	}
	to, next := slices.Repeat([]int32{-1}, n), int32(len(nodes))
	for row, v := range nodes {
		to[v] = int32(row)
	}
	for v := range to {
		if to[v] < 0 {
			to[v], next = next, next+1
		}
	}
	var edges []graph.Edge
	for e := range f.original.Edges() {
		edges = append(edges, graph.Edge{U: to[e.U], V: to[e.V]})
	}
	g, err := graph.New(n, edges)
	if err != nil {
		return nil, err
	}
	mean, _ := own.AllMoments()
	values := slices.Concat(own.Data, slices.Repeat(mean, n-own.Rows))
	return g.WithFeatures(graph.Matrix{Rows: n, Cols: own.Cols, Data: values})
}

func flags(marks []bool) []int32 {
	of := make([]int32, len(marks))
	for i, mark := range marks {
		of[i] = oneIf(mark)
	}
	return of
}

// drawSet draws a set's nodes, and the pairs of the edge lists within it.
func (w *world) drawSet(ctx context.Context, s int, scale float64, src random.Source) (err error) {
	m, p := &w.Sets[s], &w.sets[s]
	if m.Public != nil {
		*p, err = m.drawPublic(ctx, src)
		return err
	}
	n := max(1, int(math.Round(scale*float64(m.size()))))
	if p.own, p.at, err = (&Model{params: *m.Nodes}).sampleNodes(ctx, n, src); err != nil {
		return err
	}
	if m.Unlisted != nil {
		for _, flag := range m.Unlisted.Draw(src.For("unlisted").Rand(), p.at.tile, p.at.kind) {
			p.unlisted = append(p.unlisted, flag == 1)
		}
	}
	w.drawDyads(s, src.For("dyads").Rand())
	return ctx.Err()
}

// divide sets each node's tile, and returns each tile's number of components, as [findTiles] does. Isolated nodes and
// those of large components are divided apart, and small components are pooled, wherever there are people enough.
func (p *population) divide(ctx context.Context, d cohorts.Division, src random.Source) (components []int, _ error) {
	var linked, small, isolated []int32
	for _, component := range groupsOf(stats.Components(p.own).Of) {
		switch {
		case len(component) == 1:
			isolated = append(isolated, component...)
		case len(component) < d.Size:
			small = append(small, component...)
		default:
			linked = append(linked, component...)
		}
	}
	isFew := func(nodes []int32) bool { return len(nodes) > 0 && !d.People.Reaches(d.MinGroup, nodes) }
	slices.Sort(small)
	tiles, components, err := p.pool(ctx, small, d.MinGroup, src)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(tiles, isFew) || isFew(slices.Concat(linked, isolated)) {
		linked, tiles, components = append(linked, small...), nil, nil
	}
	if isFew(linked) || isFew(isolated) {
		linked, isolated = append(linked, isolated...), nil
	}
	for _, nodes := range slices.Concat(d.Divide(linked, src.At(0).Rand()), d.Divide(isolated, src.At(1).Rand())) {
		if slices.ContainsFunc(nodes, func(v int32) bool { return p.own.Degree(int(v)) > 0 }) {
			tiles, components = append(tiles, nodes), append(components, 0)
		} else if len(nodes) > 0 {
			tiles, components = append(tiles, nodes), append(components, len(nodes))
		}
	}
	p.at.tile = make([]int32, p.size())
	for tile, nodes := range tiles {
		for _, v := range nodes {
			p.at.tile[v] = int32(tile)
		}
	}
	return components, ctx.Err()
}

// pool applies [findTiles] to the ascending nodes of some small components.
func (p *population) pool(ctx context.Context, nodes []int32, k int, src random.Source) ([][]int32, []int, error) {
	if len(nodes) == 0 {
		return nil, nil, nil
	}
	sub, err := subgraph(p.own, p.at.kind, nodes)
	if err != nil {
		return nil, nil, err
	}
	size := max(k, (p.size()+mostTiles-1)/mostTiles)
	tileOf, components, err := findTiles(ctx, sub, gathered(p.at.kind, nodes), size, src)
	if err != nil {
		return nil, nil, err
	}
	tiles := groupsOf(tileOf)
	for i, tile := range tiles {
		tiles[i] = gathered(nodes, tile)
	}
	return tiles, components, nil
}
