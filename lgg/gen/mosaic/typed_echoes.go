package mosaic

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/gen/internal/columns"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// An echo is a column that repeats the id or a name of the row that it points at, as a payee's name does.
// It is drawn as any other, and then takes that row's made-up value.
type echo struct {
	Column string `json:"column"`
	Via    int    `json:"via"`            // Which of its table's links or ends.
	Of     string `json:"of,omitempty"`   // The column there, or "" for the ids.
	Gaps   bool   `json:"gaps,omitempty"` // Some rows lack a value that they could have.
}

// A pointer is a link or an end. It has a node of a set for each row of a table, or a negative number.
type pointer struct {
	name  string
	set   int
	nodes []int32
}

func (w *world) pointersOfSet(s int) (all []pointer) {
	for _, link := range w.linksFrom(s) {
		all = append(all, pointer{w.Relations[link].Ends[1], w.Relations[link].Sets[1], w.parents(link)})
	}
	return all
}

func (r *relation) pointers(edges []graph.Edge) []pointer {
	ends := endsOf(edges)
	return []pointer{{r.Ends[0], r.Sets[0], ends[0]}, {r.Ends[1], r.Sets[1], ends[1]}}
}

// values returns a column of the nodes, or their ids for "".
func (p *population) values(name string) (table.Column, error) {
	if name == "" {
		return table.Column{Kind: table.Text, Texts: p.ids}, nil
	}
	return p.table.Column(name)
}

// fitEchoes needs the tables' models, which say what is replaced.
func (f *fitting) fitEchoes() {
	for s := range f.Sets {
		if m := &f.Sets[s]; m.Public == nil {
			m.Echoes = f.echoesIn(&m.sheet, f.sets[s].table, f.pointersOfSet(s))
		}
	}
	for i, own := range f.relations {
		if r := &f.Relations[i]; r.Copied == nil && !r.Link {
			r.Echoes = f.echoesIn(&r.sheet, own.table, r.pointers(own.edges))
		}
	}
}

func (f *fitting) echoesIn(m *sheet, t table.Table, pointers []pointer) (echoes []echo) {
	for _, c := range t.Columns {
		switch c.Name {
		case t.Label, t.Split, m.Clock.Column:
		case t.ID:
			if via := slices.IndexFunc(pointers, func(to pointer) bool { return to.name == t.ID }); via >= 0 {
				echoes = append(echoes, echo{Column: t.ID, Via: via})
			}
		default:
			if e, found := f.echoOf(c, m.Table.Replaces(c.Name), pointers); found {
				echoes = append(echoes, e)
			}
		}
	}
	return echoes
}

// echoOf returns the first column that another repeats, of those that are replaced. One that is
// itself replaced may also repeat a public column.
func (f *fitting) echoOf(c table.Column, isReplaced bool, pointers []pointer) (echo, bool) {
	for via, to := range pointers {
		m, p := &f.Sets[to.set], &f.sets[to.set]
		for _, name := range append([]string{""}, p.table.Names()...) {
			isMadeUp := m.Public == nil && (name == "" && f.hasIDs(to.set) || m.Table.Replaces(name))
			if !isMadeUp && (m.Public == nil || !isReplaced) {
				continue
			}
			source, _ := p.values(name) // It is among the table's.
			if holds, gaps := echoes(c, source, to.nodes); holds {
				return echo{c.Name, via, name, gaps}, true
			}
		}
	}
	return echo{}, false
}

// echoes reports whether several rows have their node's value, whatever its case, and none has another.
func echoes(c, source table.Column, nodes []int32) (holds, gaps bool) {
	equal := 0
	for row, v := range nodes {
		switch {
		case v < 0 || !source.Has(int(v)):
		case !c.Has(row):
			gaps = true
		case strings.EqualFold(c.Cell(row), source.Cell(int(v))):
			equal++
		default:
			return false, false
		}
	}
	return equal > 1, gaps
}

// drawEchoes needs all tables to be drawn.
func (w *world) drawEchoes() error {
	for _, s := range w.parentsFirst() {
		if w.Sets[s].Echoes == nil {
			continue
		}
		if err := w.echo(w.Sets[s].Echoes, &w.sets[s].table, w.sets[s].ids, w.pointersOfSet(s)); err != nil {
			return err
		}
	}
	for i, r := range w.Relations {
		if r.Echoes == nil {
			continue
		}
		own := &w.relations[i]
		if err := w.echo(r.Echoes, &own.table, nil, r.pointers(own.edges)); err != nil {
			return err
		}
		if err := w.echo(r.Echoes, &own.incomplete.Table, nil, r.pointers(own.incomplete.Edges)); err != nil {
			return err
		}
	}
	return nil
}

// echo changes a table, and the ids of its rows if it has any.
func (w *world) echo(all []echo, t *table.Table, ids []string, pointers []pointer) error {
	t.Columns = slices.Clone(t.Columns)
	for _, e := range all {
		at := slices.Index(t.Names(), e.Column)
		if at < 0 {
			continue
		}
		if uint(e.Via) >= uint(len(pointers)) || len(pointers[e.Via].nodes) != t.Columns[at].Len() {
			return fmt.Errorf("the model's column %s repeats a link that its table lacks", prose.Quote(e.Column))
		}
		to, cells := pointers[e.Via], t.Columns[at].Cells()
		source, err := w.sets[to.set].values(e.Of)
		if err != nil {
			return err
		}
		if e.Column == t.ID && ids != nil {
			shareIDs(ids, source, to.nodes)
			source, to.nodes, e.Gaps = table.Column{Kind: table.Text, Texts: ids}, upTo(len(ids)), true
		}
		for row, v := range to.nodes {
			if v >= 0 && (cells[row] != "" || !e.Gaps) {
				cells[row] = source.Cell(int(v))
			}
		}
		t.Columns[at] = columns.WithCells(t.Columns[at], cells)
	}
	return nil
}

// shareIDs gives each parent's id to its first child. Any other row gets one of the old ids that is still free.
func shareIDs(ids []string, ofParents table.Column, parents []int32) {
	old, used := slices.Clone(ids), map[string]bool{}
	for row, v := range parents {
		ids[row] = ""
		if v >= 0 && !used[ofParents.Cell(int(v))] {
			ids[row] = ofParents.Cell(int(v))
			used[ids[row]] = true
		}
	}
	free := slices.DeleteFunc(old, func(id string) bool { return used[id] })
	for row, id := range ids {
		if id == "" && len(free) > 0 {
			ids[row], free = free[0], free[1:]
		}
	}
}
