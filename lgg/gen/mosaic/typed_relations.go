package mosaic

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// fitRelation fits all of a relation but its table, and puts its rows in the order in which that is drawn.
func (f *fitting) fitRelation(ctx context.Context, i int, src random.Source) error {
	r, own := &f.Relations[i], &f.relations[i]
	if r.Copied != nil {
		return nil
	}
	edges := own.edges
	if f.hasLoopsApart(i) {
		loops := make([]int32, f.sets[r.Sets[0]].size())
		for _, e := range edges {
			loops[e.U] |= oneIf(e.U == e.V)
		}
		edges = slices.DeleteFunc(slices.Clone(edges), func(e graph.Edge) bool { return e.U == e.V })
		if len(edges) < len(own.edges) {
			r.Loops = tally.Count(loops, f.loopTiles(i, edges))
		}
	}
	if !slices.Contains(f.dyadRelations(r.Sets[0]), i) {
		if err := f.fitWiring(ctx, i, edges, src.Rand()); err != nil {
			return err
		}
	}
	if r.Link {
		f.fitFamilies(i)
		return ctx.Err()
	}
	strands, order := r.strandsOf(own.edges)
	*own = own.picked(order)
	if !f.joinsPublicSets(i) {
		f.fitRepeats(i, strands)
	}
	if own.times != nil {
		r.Timing = f.fitTiming(&r.sheet, own.table, f.strandRows(i, strands), own.times, f.peopleOn(r, own.edges))
		*own = own.chronological()
	} else {
		f.fitTwins(i, strands, src.For("twins").Rand())
	}
	return ctx.Err()
}

// drawRelation draws all of a relation but its table. The pairs of a set's dyads are there already.
func (w *world) drawRelation(ctx context.Context, i int, scale float64, src random.Source) (err error) {
	r, own := &w.Relations[i], &w.relations[i]
	if r.Copied != nil {
		*own = r.Copied.rows(r.Clock)
		return nil
	}
	if r.Wiring != nil {
		if own.edges, err = w.drawWiring(ctx, i, scale, src.For("wiring").Rand()); err != nil {
			return err
		}
	}
	if r.Link {
		w.drawFamilies(i, src.For("families").Rand())
	}
	w.drawLoops(i, src.For("loops").Rand())
	if r.Link {
		return ctx.Err()
	}
	strands, _ := r.strandsOf(own.edges)
	if r.Repeats != nil {
		r.Repeats.draw(r, strands, w.endTiles(i), src.For("repeats").Rand())
	}
	own.edges = edgesOf(strands)
	if r.Timing != nil {
		if own.times, err = r.Timing.Model.Draw(ctx, w.strandRows(i, strands), src.For("times")); err != nil {
			return err
		}
		*own = own.picked(src.For("ties").Shuffled(len(own.edges))).chronological()
	}
	return ctx.Err()
}

// joinsPublicSets reports whether no end of a relation is private. Its rows are then wired, and not its pairs.
func (c *typedParameters) joinsPublicSets(i int) bool {
	sets := c.Relations[i].Sets
	return c.Sets[sets[0]].Public != nil && c.Sets[sets[1]].Public != nil
}

func (c *typedParameters) hasLoopsApart(i int) bool {
	return c.Relations[i].oneMode() && !c.joinsPublicSets(i)
}

// loopTiles returns the tiles of the nodes that could have an edge to themselves, given the relation's other edges.
func (w *world) loopTiles(i int, others []graph.Edge) []int32 {
	r := &w.Relations[i]
	tiles := slices.Clone(w.privateTiles(r, 0))
	for j := 0; j < len(others) && r.Link; j++ {
		tiles[others[j].U] = given.None
	}
	return tiles
}

func (w *world) drawLoops(i int, rng *rand.Rand) {
	r, own := &w.Relations[i], &w.relations[i]
	if r.Loops == nil {
		return
	}
	tiles := w.loopTiles(i, own.edges)
	for v, flag := range r.Loops.Draw(rng, tiles) {
		if flag == 1 && tiles[v] != given.None {
			own.edges = append(own.edges, graph.Edge{U: int32(v), V: int32(v)})
		}
	}
}

// privateTiles returns the tile of each node at a private end of a relation. A node without a row has no link,
// and so has no tile there.
func (w *world) privateTiles(r *relation, end int) []int32 {
	p := &w.sets[r.Sets[end]]
	if !r.Link || end == 1 || p.unlisted == nil || len(p.listed()) == 0 {
		return p.at.tile
	}
	tiles := slices.Clone(p.at.tile)
	for v := range tiles {
		if !p.isListed(v) {
			tiles[v] = given.None
		}
	}
	return tiles
}

// endTiles returns the tile of each node at either end of a relation that is not copied.
func (w *world) endTiles(i int) (tiles [2][]int32) {
	r := &w.Relations[i]
	for end, s := range r.Sets {
		if w.Sets[s].Public == nil {
			tiles[end] = w.privateTiles(r, end)
			continue
		}
		common := r.Wiring.Ends[end].Common
		tiles[end] = slices.Repeat([]int32{int32(len(common))}, w.sets[s].size())
		for tile, v := range common {
			tiles[end][v] = int32(tile)
		}
	}
	return tiles
}
