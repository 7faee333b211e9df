package mosaic

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/columns"
	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// incomplete are the rows of an edge list that lack an end, as a withdrawal lacks a payee.
type incomplete struct {
	// Rows are counted under 0 if they have no end, and else under 1 + 2t + e if they have end e, in tile t.
	Rows  histogram      `json:"rows_by_end_and_tile"`
	Table *columns.Model `json:"table,omitempty"`
}

func (f *fitting) fitIncomplete(ctx context.Context, i int, o columns.Options) (err error) {
	r, own := &f.Relations[i], f.relations[i].incomplete
	if len(own.Edges) == 0 {
		return nil
	}
	ends, tiles := endsOf(own.Edges), f.endTiles(i)
	known := knownOfIncomplete(own.Edges)
	known.People = slices.Concat(f.peopleAt(r.Sets[0], ends[0], 1), f.peopleAt(r.Sets[1], ends[1], 1))
	if !known.People.Crowd().Reaches(o.MinGroup, upTo(known.Count)) {
		const few = "%s gets no rows that lack an end, since its %s about fewer than %d people."
		rows := prose.Count(known.Count, "such row") + []string{" are", " is"}[oneIf(known.Count == 1)]
		progress.Notice(ctx, fmt.Sprintf(few, prose.Quote(r.Name), rows, o.MinGroup))
		return nil
	}
	keys := make([]int32, known.Count)
	for end, nodes := range ends {
		for row, v := range nodes {
			if v != graph.NoNode {
				keys[row] = 1 + 2*tiles[end][v] + int32(end)
			}
		}
	}
	r.Incomplete = &incomplete{Rows: tally.Count(keys, make([]int32, len(keys)))[0][0]}
	r.Incomplete.Table, err = o.FitRows(ctx, own.Table, known)
	return err
}

func knownOfIncomplete(edges []graph.Edge) given.Rows {
	has := make([]int32, len(edges))
	for row, e := range edges {
		has[row] = oneIf(e.U != graph.NoNode) + 2*oneIf(e.V != graph.NoNode)
	}
	return given.Rows{Count: len(edges), Columns: table.Table{Columns: []table.Column{integers("@ends", has)}}}
}

func (w *world) drawIncomplete(ctx context.Context, i int, scale float64, src random.Source) (err error) {
	m, own, rng := w.Relations[i].Incomplete, &w.relations[i].incomplete, src.Rand()
	if m == nil {
		return nil
	}
	tiles := w.endTiles(i)
	members := [2][][]int32{groupsOf(tiles[0]), groupsOf(tiles[1])}
	for _, key := range m.Rows.Sample(int(math.Round(scale*float64(m.Rows.Total()))), rng) {
		ends := [2]int32{graph.NoNode, graph.NoNode}
		if key > 0 {
			tile, end := int(key-1)/2, (key+1)%2
			ends[end] = rng.Int32N(int32(len(tiles[end])))
			if tile < len(members[end]) && members[end][tile] != nil {
				ends[end] = pick(members[end][tile], rng)
			}
		}
		own.Edges = append(own.Edges, graph.Edge{U: ends[0], V: ends[1]})
	}
	shuffle(own.Edges, rng)
	own.Rows = src.For("places").Shuffled(len(w.relations[i].edges) + len(own.Edges))[:len(own.Edges)]
	slices.Sort(own.Rows)
	if m.Table != nil && own.Edges != nil {
		own.Table, err = m.Table.Draw(ctx, knownOfIncomplete(own.Edges), src.For("table"))
	}
	if r := &w.Relations[i]; !r.BySource {
		w.relations[i].interleave(r.Clock.Times(own.Table))
	}
	return err
}

// interleave puts the incomplete rows among the others by their times, if they have a column of those.
func (r *edgeRows) interleave(times []int64) {
	if times == nil {
		return
	}
	own := &r.incomplete
	sorted := edgeRows{edges: own.Edges, times: times, table: own.Table}.chronological()
	own.Edges, own.Table = sorted.edges, sorted.table
	before := 0
	for row, t := range sorted.times {
		for before < len(r.times) && (t == graph.NoTime || r.times[before] != graph.NoTime && r.times[before] <= t) {
			before++
		}
		own.Rows[row] = int32(before + row)
	}
}
