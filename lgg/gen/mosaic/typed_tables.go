package mosaic

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/gen/internal/columns"
	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
	"github.com/lgg-go/lggbench/lgg/table/rule"
)

// mostShown bounds the columns of a set on which those of another table depend.
const mostShown = 16

func (f *fitting) fitTables(ctx context.Context) (err error) {
	f.options.Taken = f.takenValues()
	orders, err := f.ordersByTable()
	if err != nil {
		return err
	}
	optionsFor := func(s *sheet) columns.Options {
		o := f.options
		o.Rules, o.Order = slices.Concat(s.Rules, orders[s]), ""
		return o
	}
	spans := f.spans()
	for _, s := range f.parentsFirst() {
		if err := f.fitSetTable(ctx, s, spans[s], optionsFor(&f.Sets[s].sheet)); err != nil {
			return fmt.Errorf("%s: %w", f.Sets[s].Name, err)
		}
	}
	for i := range f.Relations {
		r, own := &f.Relations[i], f.relations[i]
		if r.Copied != nil || r.Link {
			continue
		}
		if t := r.withoutTimes(own.table); len(t.Columns) > 0 {
			known := f.knownOfEdges(i)
			known.People = f.peopleOn(r, own.edges)
			r.Table, err = optionsFor(&r.sheet).FitRows(ctx, t, known)
		}
		if err == nil {
			err = f.fitIncomplete(ctx, i, optionsFor(&r.sheet))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", r.Name, err)
		}
	}
	f.fitEchoes()
	return nil
}

// ordersByTable gives each rule of the option Order to the tables that have all its columns.
func (f *fitting) ordersByTable() (map[*sheet][]string, error) {
	orders := map[*sheet][]string{}
	for text := range strings.SplitSeq(f.options.Order, ";") {
		isUsed := strings.TrimSpace(text) == ""
		offer := func(s *sheet, t table.Table) {
			if _, err := rule.Parse(text, t); err == nil {
				orders[s], isUsed = append(orders[s], text), true
			}
		}
		for s := range f.Sets {
			offer(&f.Sets[s].sheet, f.sets[s].table)
		}
		for i := range f.Relations {
			offer(&f.Relations[i].sheet, f.relations[i].table)
		}
		if !isUsed {
			return nil, fmt.Errorf("order: %s is no rule about the columns of one table", prose.Quote(text))
		}
	}
	return orders, nil
}

// takenValues returns every id of a private set, and every name and text of a private table.
func (f *fitting) takenValues() *columns.Taken {
	var taken []table.Column
	addNames := func(t table.Table) {
		for _, c := range t.Columns {
			if use := t.Use(c); use != table.AsID && (use != table.AsNumber || graph.NamesPeople(c)) {
				taken = append(taken, c)
			}
		}
	}
	for s, p := range f.sets {
		if f.Sets[s].Public == nil {
			if f.hasIDs(s) {
				taken = append(taken, p.idColumn(f.Sets[s].Name))
			}
			addNames(p.table)
		}
	}
	for i, r := range f.relations {
		if f.Relations[i].Copied == nil {
			addNames(r.table)
			addNames(r.incomplete.Table)
		}
	}
	return columns.NewTaken(taken...)
}

// hasIDs reports whether a set's ids are written anywhere. Those of a table of events are only its rows' numbers.
func (f *fitting) hasIDs(s int) bool {
	isEnd := func(r relation) bool { return r.Sets[1] == s || r.Sets[0] == s && !r.Link }
	return f.sets[s].table.ID != "" || slices.ContainsFunc(f.Relations, isEnd)
}

// idColumn returns the ids as integers if they all are, and otherwise as text.
func (p *population) idColumn(name string) table.Column {
	c := table.Column{Name: name, Kind: table.Integer}
	for _, id := range p.ids {
		number, err := strconv.ParseInt(id, 10, 64)
		if err != nil || strconv.FormatInt(number, 10) != id {
			return table.Column{Name: name, Kind: table.Text, Texts: p.ids}
		}
		c.Integers = append(c.Integers, number)
	}
	return c
}

func (f *fitting) fitSetTable(ctx context.Context, s int, span []table.Column, o columns.Options) (err error) {
	m, p := &f.Sets[s], &f.sets[s]
	for _, c := range p.table.Columns {
		use := p.table.Use(c)
		if (use == table.AsNumber || use == table.AsOneHot) && len(m.Shown) < mostShown {
			m.Shown = append(m.Shown, c.Name)
		}
	}
	lacksIDs := p.table.ID == "" || p.unlisted != nil
	if m.Public != nil {
		f.copyPublic(s)
		lacksIDs = slices.Contains(m.Public.IDs, "")
	}
	if lacksIDs && f.hasIDs(s) {
		ids := table.Table{Columns: []table.Column{p.idColumn(m.Name)}, ID: m.Name}
		naming := columns.Options{MinGroup: o.MinGroup, Taken: o.Taken}
		if m.IDs, err = naming.FitRows(ctx, ids, given.Rows{Count: p.size()}); err != nil {
			return err
		}
	}
	if m.Public != nil || p.table.Columns == nil {
		return nil
	}
	g, err := p.own.WithTable(m.withoutTimes(p.table))
	if err != nil {
		return err
	}
	known := f.knownOfNodes(s, span)
	known.People = f.people[s]
	if g, known, err = p.listedPart(g, known); err != nil {
		return err
	}
	if m.Table, err = o.Fit(ctx, g, known); m.Table != nil {
		m.Shown = slices.DeleteFunc(m.Shown, m.Table.Replaces) // Or another table's model could hold their values.
	}
	return err
}

// listedPart leaves out the nodes that have no row.
func (p *population) listedPart(g *graph.Graph, known given.Rows) (*graph.Graph, given.Rows, error) {
	if p.unlisted == nil {
		return g, known, nil
	}
	listed := p.listed()
	part := given.Rows{Count: len(listed), Columns: known.Columns.Rows(listed)}
	for _, group := range known.Groups {
		group.Of = num.Pick(group.Of, listed, 0)
		part.Groups = append(part.Groups, group)
	}
	for _, list := range known.People {
		part.People = append(part.People, num.Pick(list, listed, 0))
	}
	g, err := g.Induced(listed)
	return g, part, err
}

func (w *world) drawTables(ctx context.Context, scale float64, src random.Source) (err error) {
	spans := w.spans()
	for _, s := range w.parentsFirst() {
		if w.Sets[s].Public == nil {
			if err := w.drawSetTable(ctx, s, spans[s], src.For("sets").At(s)); err != nil {
				return err
			}
		}
	}
	for i := range w.Relations {
		r, own := &w.Relations[i], &w.relations[i]
		if r.Copied != nil || r.Link {
			continue
		}
		if r.Table != nil {
			if own.table, err = r.Table.Draw(ctx, w.knownOfEdges(i), src.For("rows").At(i)); err != nil {
				return err
			}
		}
		own.table = r.withTimes(own.table, own.times)
		if r.BySource || r.Timing == nil {
			bySource := given.SortedInto(w.sets[r.Sets[0]].size(), upTo(len(own.edges)), endsOf(own.edges)[0])
			*own = own.picked(slices.Concat(bySource...))
		}
		if err := w.drawIncomplete(ctx, i, scale, src.For("incomplete").At(i)); err != nil {
			return err
		}
	}
	if err := w.drawEchoes(); err != nil {
		return err
	}
	return ctx.Err()
}

func (w *world) drawSetTable(ctx context.Context, s int, span []table.Column, src random.Source) error {
	m, p := &w.Sets[s], &w.sets[s]
	p.ids = make([]string, p.size())
	if m.Table != nil {
		g, known, err := p.listedPart(p.own, w.knownOfNodes(s, span))
		if err == nil {
			g, err = m.Table.Assign(ctx, g, known, src)
		}
		if err == nil {
			err = p.take(g)
		}
		if err != nil {
			return err
		}
	}
	p.table = m.withTimes(p.table, p.times)
	return m.nameTheRest(ctx, p, src)
}

// take gives the listed nodes the table, ids, labels and split of a graph of them alone.
func (p *population) take(g *graph.Graph) (err error) {
	rows := slices.Repeat([]int{-1}, p.size())
	for row, v := range p.listed() {
		rows[v] = row
		if g.Table().ID != "" {
			p.ids[v] = g.ID(row)
		}
	}
	p.table = g.Table().Rows(rows)
	if labels := g.Labels(); labels.Classes != nil {
		labels.Of = num.Pick(labels.Of, rows, graph.Unlabeled)
		if p.own, err = p.own.WithLabels(labels); err != nil {
			return err
		}
	}
	if g.Split() != nil {
		p.own, err = p.own.WithSplit(num.Pick(g.Split(), rows, 0))
	}
	return err
}
