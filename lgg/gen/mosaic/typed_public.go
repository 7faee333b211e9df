package mosaic

import (
	"context"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A publicSet is a node set as it is.
type publicSet struct {
	// IDs are empty for the nodes that the table lacks and that few people's rows name.
	IDs      []string     `json:"ids"`
	Unlisted []bool       `json:"unlisted,omitempty"`
	Table    table.Table  `json:"rows"`
	Features graph.Matrix `json:"features,omitzero"`
	Labels   graph.Labels `json:"labels,omitzero"`
}

// publicRows are a relation as it is.
type publicRows struct {
	Ends  [2][]int32  `json:"ends"`
	Table table.Table `json:"rows"`
}

func (c *publicRows) rows(clock graph.Clock) edgeRows {
	own := edgeRows{table: c.Table, times: clock.Times(c.Table)}
	for row, u := range c.Ends[0] {
		own.edges = append(own.edges, graph.Edge{U: u, V: c.Ends[1][row]})
	}
	return own
}

// copyPublic keeps a public set. An id that its table lacks comes from private rows, so it is kept only if it is
// common among them, or a public relation has it.
func (f *fitting) copyPublic(s int) {
	p := &f.sets[s]
	known := make([]bool, p.size())
	for _, v := range p.listed() {
		known[v] = true
	}
	if p.table.Columns == nil { // Its ids are all that was declared public.
		known = slices.Repeat([]bool{true}, p.size())
	}
	for _, r := range f.Relations {
		for end, at := range r.Sets {
			var named []int32
			if at == s && r.Copied != nil {
				named = r.Copied.Ends[end]
			} else if at == s {
				named = r.Wiring.Ends[end].Common
			}
			for _, v := range named {
				known[v] = true
			}
		}
	}
	ids, rows := slices.Clone(p.ids), table.AllRows(p.size())
	for v := range ids {
		if !known[v] {
			ids[v], rows[v] = "", -1
		}
	}
	*f.Sets[s].Public = publicSet{ids, p.unlisted, p.table.Rows(rows), p.own.Features(), p.own.Labels()}
}

func (s *set) drawPublic(ctx context.Context, src random.Source) (p population, err error) {
	c := s.Public
	p = population{ids: slices.Clone(c.IDs), unlisted: c.Unlisted, table: c.Table}
	if p.own, err = described(len(c.IDs), nil, nil, c.Labels, nil); err != nil {
		return p, err
	}
	if p.own, err = p.own.WithFeatures(c.Features); err != nil {
		return p, err
	}
	return p, s.nameTheRest(ctx, &p, src)
}

// nameTheRest gives an id to each node that has none. Those of a table that never had ids are the rows' numbers.
func (s *set) nameTheRest(ctx context.Context, p *population, src random.Source) error {
	if !slices.Contains(p.ids, "") {
		return nil
	}
	spare := table.Column{Kind: table.Integer}
	for v := range int64(p.size()) {
		spare.Integers = append(spare.Integers, v+1)
	}
	if s.IDs != nil {
		t, err := s.IDs.Draw(ctx, given.Rows{Count: p.size()}, src.For("ids"))
		if err != nil {
			return err
		}
		spare = t.Columns[0]
	}
	used := map[string]bool{}
	for _, id := range p.ids {
		used[id] = true
	}
	free := slices.DeleteFunc(spare.Cells(), func(id string) bool { return used[id] })
	for v, id := range p.ids {
		if id == "" && len(free) > 0 {
			p.ids[v], free = free[0], free[1:]
		}
	}
	return nil
}
