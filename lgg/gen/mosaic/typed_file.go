package mosaic

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/modelfile"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// typedVersion is the first version of the file that can hold a typed model.
const typedVersion = 4

type typedFile struct {
	Typed *typedParameters `json:"typed,omitempty"`
}

// Save writes the model as JSON, with a line for each list of numbers.
func (m *TypedModel) Save(path string) error {
	if err := m.params.check(); err != nil {
		return err
	}
	return modelfile.Kind{Generator: plainOrigin.Method, Version: typedVersion}.Write(path, typedFile{&m.params})
}

// check refuses a model from which sampling could not make a graph, or fail with an error.
func (c *typedParameters) check() error {
	if len(c.Sets) == 0 || len(c.Relations) == 0 {
		return errors.New("the model needs a node set and a relation")
	}
	for _, r := range c.Relations {
		if slices.Min(r.Sets[:]) < 0 || slices.Max(r.Sets[:]) >= len(c.Sets) || r.Rows < 0 {
			return fmt.Errorf("the relation %s needs rows, and two of the model's sets", prose.Quote(r.Name))
		}
	}
	for s := range c.Sets {
		if err := c.checkSet(s); err != nil {
			return fmt.Errorf("the node set %s: %w", prose.Quote(c.Sets[s].Name), err)
		}
	}
	for i := range c.Relations {
		if err := c.checkRelation(i); err != nil {
			return fmt.Errorf("the relation %s: %w", prose.Quote(c.Relations[i].Name), err)
		}
	}
	return nil
}

func (s *sheet) check(sides int) error {
	if t := s.Timing; t != nil {
		isTime := slices.Contains([]table.Kind{table.Date, table.Integer, table.Real}, t.Column.Kind)
		if !isTime || t.Column.Len() > 0 || t.Place < 0 || t.Model == nil || s.Clock.Unit < 0 {
			return errors.New("its timing needs a timeline, and an empty column of dates or numbers")
		}
		if err := t.Model.Check(sides); err != nil {
			return err
		}
	}
	return s.Table.Check()
}

func (c *typedParameters) checkSet(s int) error {
	m := &c.Sets[s]
	if err := errors.Join(m.check(len(c.linksFrom(s))), m.IDs.Check()); err != nil {
		return err
	}
	switch d := m.Dyads; {
	case (m.Nodes == nil) == (m.Public == nil):
		return errors.New("it needs either a model of its nodes or its public rows")
	case m.Timing != nil && !c.isOfEvents(s), m.IDs != nil && len(m.IDs.Columns) != 1:
		return errors.New("only events have a timing, and ids are one column")
	case m.Unlisted != nil && !m.Unlisted.Keyed(2, 2),
		d != nil && (d.States == nil || !d.Edges.Keyed(5, len(d.States))):
		return errors.New("its counts of unlisted nodes or of dyads do not fit")
	case m.Nodes != nil:
		return m.Nodes.check(plainOrigin.Method)
	}
	p := m.Public
	if p.Unlisted != nil && len(p.Unlisted) != len(p.IDs) || len(p.Features.Data) != len(p.IDs)*p.Features.Cols {
		return errors.New("its ids, marks and features are not of as many nodes")
	}
	return p.Table.Check(len(p.IDs))
}

func (c *typedParameters) checkRelation(i int) error {
	r := &c.Relations[i]
	if err := r.check(1 + int(oneIf(r.Directed))); err != nil {
		return err
	}
	if r.Copied != nil {
		return c.checkCopied(r)
	}
	isShortcut := func(path []int) bool { return slices.Equal(path, r.Shortcut) }
	switch {
	case (r.Wiring == nil) != slices.Contains(c.dyadRelations(r.Sets[0]), i):
		return errors.New("it needs a wiring, unless it is an edge list within a private set")
	case r.Link && r.Timing != nil, !r.Directed && (r.Link || !r.oneMode()):
		return errors.New("a link has no times, and only an edge list within one set can be undirected")
	case r.Loops != nil && (!c.hasLoopsApart(i) || !r.Loops.Keyed(1, 2)),
		r.Kin != nil && (c.Sets[r.Sets[0]].Nodes == nil || !r.Kin.Keyed(5, 2)),
		r.Hierarchy != nil && (!c.hasLoopsApart(i) || !within(r.Hierarchy.Mutual, 0, 1)):
		return errors.New("its loops, kin or hierarchy do not fit its sets")
	case r.Shortcut != nil && !slices.ContainsFunc(c.pathsBeside(i), isShortcut):
		return errors.New("its shortcut is no path of other links between its sets")
	case r.Repeats != nil && !r.Repeats.valid(r):
		return errors.New("its repeats need bands, and counts within those")
	case r.Wiring != nil && !c.isWiringValid(r):
		return errors.New("its wiring does not fit its sets' tiles")
	case r.Incomplete != nil:
		return r.Incomplete.Table.Check()
	}
	return nil
}

func (c *typedParameters) checkCopied(r *relation) error {
	for end, nodes := range r.Copied.Ends {
		s := &c.Sets[r.Sets[end]]
		strays := func(v int32) bool { return s.Public == nil || uint(v) >= uint(s.size()) }
		if len(nodes) != r.Rows || slices.ContainsFunc(nodes, strays) || r.Timing != nil {
			return errors.New("each of its copied rows must join two public nodes")
		}
	}
	return r.Copied.Table.Check(r.Rows)
}

func validBands(bands []band, most int) bool {
	strays := func(b band) bool {
		return !within(b.Mean, 0, 1.01*float64(most)) || !within(b.Deviation, 0, float64(most))
	}
	return !slices.ContainsFunc(bands, strays)
}

func (m *repeats) valid(r *relation) bool {
	for end, s := range m.Strengths {
		if !validBands(s.Bands, 2*r.Rows) || !s.Nodes.Keyed(0, len(s.Bands)) ||
			!s.Common.Keyed(0, len(r.commonAt(end))) {
			return false
		}
	}
	bands := len(m.Bands)
	return bands > 0 && validBands(m.Bands, r.Rows) && m.Forward.Keyed(3, bands) && m.Backward.Keyed(3, bands)
}

func (c *typedParameters) isWiringValid(r *relation) bool {
	m, edges := r.Wiring, 0
	for end, e := range m.Ends {
		s, tiles := &c.Sets[r.Sets[end]], len(e.Common)+1
		if s.Nodes != nil {
			tiles = len(s.Nodes.Tiles)
		}
		strays := func(v int32) bool { return s.Public == nil || uint(v) >= uint(s.size()) }
		if slices.ContainsFunc(e.Common, strays) || len(e.Tiles) != tiles || !e.Loyalty.has(tiles) ||
			e.Least < 0 || max(e.Least, e.Most) > r.Rows || e.Most != 0 && e.Most < e.Least ||
			!validBands(e.Bands, r.Rows) || !(mix{e.Tiles}).Keyed(1, len(e.Bands)) {
			return false
		}
	}
	for _, block := range m.Blocks {
		edges += block.Total()
	}
	return len(m.Blocks) == len(m.Ends[0].Tiles) && (mix{m.Blocks, {m.Arrivals}}).Keyed(2, len(m.Ends[1].Tiles)) &&
		edges <= 2*r.Rows+1 && (m.Butterflies == nil || within(*m.Butterflies, 0, graph.MaxNodes*1e20))
}
