package mosaic

import (
	"cmp"
	"context"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/timeline"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
)

// isOfEvents reports whether a set's times are drawn as those of events. That takes a link, and that nothing happens
// at its nodes in turn. The time at which a customer joined, who then makes payments, is a column like any other.
func (c *typedParameters) isOfEvents(s int) bool {
	for _, r := range c.Relations {
		isTimedChild := r.Link && r.Sets[1] == s && r.Sets[0] != s && c.Sets[r.Sets[0]].Clock.Column != ""
		if isTimedChild || r.Clock.Column != "" && slices.Contains(r.Sets[:], s) {
			return false
		}
	}
	return c.Sets[s].Clock.Column != "" && c.Sets[s].Public == nil && c.linksFrom(s) != nil
}

// eventRows describes a set of events, and returns its nodes in the order of their strands. A strand is the events of
// one parent, by the link whose set is largest, or largest among the private ones. Each link is a side.
func (w *world) eventRows(s int) (own timeline.Rows, order []int32) {
	links := w.linksFrom(s)
	main := slices.MaxFunc(links, func(a, b int) int {
		first, second := w.Relations[a].Sets[1], w.Relations[b].Sets[1]
		privacy := oneIf(w.Sets[first].Public == nil) - oneIf(w.Sets[second].Public == nil)
		return cmp.Or(int(privacy), w.sets[first].size()-w.sets[second].size())
	})
	parents, p := w.parents(main), &w.sets[s]
	own.Tiles = make([]int32, w.sets[w.Relations[main].Sets[1]].size())
	if w.Relations[main].Copied == nil {
		own.Tiles = w.endTiles(main)[1]
	}
	offset := int32(len(own.Tiles))
	own.Tiles = slices.Concat(own.Tiles, p.at.tile)
	for parent, children := range given.SortedInto(int(offset), upTo(p.size()), parents) {
		if len(children) > 0 {
			ends := [2]int32{int32(parent), given.None}
			own.Strands = append(own.Strands, timeline.Strand{Ends: ends, Forward: int32(len(children))})
			order = append(order, children...)
		}
	}
	for v, parent := range parents {
		if parent == given.None {
			ends := [2]int32{given.None, offset + int32(v)}
			own.Strands = append(own.Strands, timeline.Strand{Ends: ends, Forward: 1})
			order = append(order, int32(v))
		}
	}
	for _, link := range links {
		own.Sides = append(own.Sides, timeline.Side{gathered(w.parents(link), order)})
	}
	return own, order
}

func (f *fitting) fitEventTimes() {
	for s := range f.Sets {
		if !f.isOfEvents(s) {
			continue
		}
		own, order := f.eventRows(s)
		times := make([]int64, len(order))
		for row, v := range order {
			times[row] = f.sets[s].times[v]
		}
		f.Sets[s].Timing = f.fitTiming(&f.Sets[s].sheet, f.sets[s].table, own, times, peopleIn(f.people[s], order))
		f.Sets[s].Timing.InOrder = slices.IsSorted(f.sets[s].times)
	}
}

// peopleIn returns whom some of the rows are about.
func peopleIn(people given.People, rows []int32) (picked given.People) {
	for _, list := range people {
		picked = append(picked, gathered(list, rows))
	}
	return picked
}

func (w *world) drawEventTimes(ctx context.Context, src random.Source) error {
	for s, m := range w.Sets {
		if m.Timing == nil {
			continue
		}
		own, order := w.eventRows(s)
		times, err := m.Timing.Model.Draw(ctx, own, src.At(s))
		if err != nil {
			return err
		}
		w.sets[s].times = make([]int64, len(order))
		for row, v := range order {
			w.sets[s].times[v] = times[row]
		}
		if m.Timing.InOrder {
			if err := w.renumber(s, timeOrder(w.sets[s].times)); err != nil {
				return err
			}
		}
	}
	return nil
}

// renumber puts the nodes of a timed set in another order, before its table is drawn.
func (w *world) renumber(s int, order []int32) (err error) {
	p, at := &w.sets[s], places(order)
	to := make([]int32, len(order))
	for place, v := range order {
		to[v] = int32(place)
	}
	var within []graph.Edge
	for i, r := range w.Relations {
		edges := w.relations[i].edges
		for row := range edges {
			for end, v := range [2]*int32{&edges[row].U, &edges[row].V} {
				if r.Sets[end] == s {
					*v = to[*v]
				}
			}
		}
		if slices.Contains(w.dyadRelations(s), i) {
			within = append(within, edges...)
		}
	}
	p.at, p.times = membership{gathered(p.at.tile, order), gathered(p.at.kind, order)}, num.Pick(p.times, at, 0)
	if p.unlisted != nil {
		p.unlisted = num.Pick(p.unlisted, at, false)
	}
	x := rowsAt(p.own.Features(), order)
	if p.own, err = described(len(order), within, nil, labelsOf(p.at.kind, p.own.Labels().Classes), nil); err == nil {
		p.own, err = p.own.WithFeatures(x)
	}
	return err
}
