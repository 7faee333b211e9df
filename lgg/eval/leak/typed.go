package leak

import (
	"context"
	"slices"

	"github.com/lgg-go/lggbench/lgg/eval/internal/records"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// The keys of the findings that only a typed original has.
const (
	SameEdgeRows = "same_edge_rows"
	NearEdgeRows = "near_edge_rows"
	Pairs        = "pairs"
	Sequences    = "sequences"
)

// A typedPair is two graphs, of which at least one is typed, as their tables. The original's come first.
// Only the original says what is public, since the synthetic graph's maker cannot.
type typedPair struct{ records.Pair }

// original returns the real table for which a synthetic one stands, if there is one.
func (p typedPair) original(j int) (t records.Table, found bool) {
	if i := slices.Index(p.Partners, j); i >= 0 {
		return p.Tables[0][i], true
	}
	return t, false
}

// isStray reports whether a synthetic table could hold rows of any real one: it stands for none, or it has columns
// that its original lacks, or it has more rows than a public original.
func (p typedPair) isStray(j int) bool {
	own, found := p.original(j)
	if !found {
		return true
	}
	other := p.Tables[1][j]
	isNew := func(name string) bool {
		return name != other.Rows.Table().ID && !slices.Contains(own.Rows.Table().Names(), name)
	}
	return slices.ContainsFunc(other.Rows.Table().Names(), isNew) || own.Public && other.Len() > own.Len()
}

// suspects returns the synthetic tables that could be copies of a real one. None is empty.
func (p typedPair) suspects(i int) (indexes []int) {
	for j, t := range p.Tables[1] {
		if t.Len() > 0 && (j == p.Partners[i] || p.isStray(j)) {
			indexes = append(indexes, j)
		}
	}
	return indexes
}

// isPublic reports whether the original has a public node set of that name.
func (p typedPair) isPublic(set string) bool {
	i := records.Find(p.Tables[0], set, false)
	return i >= 0 && p.Tables[0][i].Public
}

// stages returns what prepares the tests of tables, and then those of links. There may be more than [mostTests].
func (p typedPair) stages(ctx context.Context, further []table.Column, seeds map[int]int) []func() ([]test, error) {
	const ofLinks = 4
	count := 0
	return []func() ([]test, error){
		func() ([]test, error) {
			tests, err := p.tableTests(ctx, further, seeds)
			count = len(runnable(tests)) + ofLinks
			return among(tests, count), err
		},
		func() ([]test, error) {
			tests, err := p.linkTests(ctx, seeds)
			return among(tests, count), err
		},
	}
}

// tableTests returns the tests of every private table's values, rows and histories, one for each kind of leak.
// It adds to the seeds, as [nodeTests] does.
func (p typedPair) tableTests(ctx context.Context, further []table.Column, seeds map[int]int) ([]test, error) {
	var parts []test
	hidden, held := p.hidingPlaces(), [2]holdings{p.holdings(0), p.holdings(1)}
	for i, own := range p.Tables[0] {
		if own.Public || own.Len() == 0 {
			continue
		}
		found := p.valueTests(i, hidden, held, further)
		for _, j := range p.suspects(i) {
			more, err := p.compare(ctx, own, p.Tables[1][j], seeds)
			if err != nil {
				return nil, err
			}
			found = append(found, more...)
		}
		if own.OfEdges || isOfEvents(own) {
			found = append(found, untestedHistories()...)
		}
		for _, t := range found {
			parts = append(parts, t.within(own.Name, len(p.Tables[0]) > 1))
		}
	}
	return merged(parts), ctx.Err()
}

// isOfEvents reports whether a node set's rows are things that happened to the nodes that they link to.
func isOfEvents(t records.Table) bool { return t.Clock.Column != "" && len(t.Ends) > 0 }

// compare returns the tests of one real table against one synthetic table, but for that of single values.
func (p typedPair) compare(ctx context.Context, own, other records.Table, seeds map[int]int) ([]test, error) {
	pair, rowSeeds := withoutPublicColumns(tablesOf(own.Rows, other.Rows)), map[int]int{}
	graphs, distinct := withoutEchoes([2]records.Table{own, other}, pair), pair
	if graphs[0] != own.Rows {
		distinct = withoutPublicColumns(tablesOf(graphs[0], graphs[1]))
	}
	tests, err := rowTests(ctx, graphs[0], graphs[1], distinct, rowSeeds)
	if err != nil {
		return nil, err
	}
	if own.OfEdges {
		for i := range tests {
			tests[i].nameForEdges()
		}
	} else if !other.OfEdges {
		for v, w := range rowSeeds {
			seeds[int(own.Nodes[v])] = int(other.Nodes[w])
		}
	}
	if len(other.Ends) == 0 || !own.OfEdges && !isOfEvents(own) {
		return tests, nil
	}
	logs := p.logsOf([2]records.Table{own, other}, pair)
	histories, err := logs.historyTests(ctx)
	return slices.Concat(tests, histories, logs.knownRowsTest(), logs.wholeCopyTest()), err
}

func (t *test) nameForEdges() {
	switch t.key {
	case SameTable:
		t.key, t.subject, t.title = SameEdgeRows, sameEdgeRowsSubject, sameEdgeRowsTitle
	case NearTable:
		t.key, t.subject = NearEdgeRows, "Nearly copied rows of links"
		t.title = "Real rows of links that a synthetic row comes much nearer to than to any other"
	}
}

const (
	sameEdgeRowsSubject = "Whole rows of links"
	sameEdgeRowsTitle   = "Real rows of links whose time and values are theirs alone, and are all in the copy"
)

// withoutPublicColumns leaves out the original's columns that its schema declares public.
func withoutPublicColumns(pair tables) tables {
	for i, c := range slices.Backward(pair.original.Columns) {
		if c.Known != nil && c.Known.Public {
			pair.original, pair.partners = pair.original.Without(c.Name), slices.Delete(pair.partners, i, i+1)
		}
	}
	return pair
}

// columnOfEnd returns the ids that an end points at, as a category.
func columnOfEnd(g *graph.Graph, end records.End) table.Column {
	set, _ := g.NodeSet(end.Set) // An end's set exists.
	c := table.Column{Name: end.Name, Kind: table.Category, Levels: g.LocalIDs(set)}
	for _, v := range end.Nodes {
		row, found := slices.BinarySearch(set.Nodes, v)
		c.Integers, c.Missing = append(c.Integers, int64(row)), append(c.Missing, !found)
	}
	return c
}

// linkTests returns the tests of who is linked to whom: in all private relations together, and in each edge list by
// itself, so that one which is copied shows among others that are not.
func (p typedPair) linkTests(ctx context.Context, seeds map[int]int) ([]test, error) {
	original, synthetic := p.skeleton(0), p.skeleton(1)
	if original.NumEdges() == 0 {
		return nil, nil
	}
	parts, err := edgeTests(ctx, original, synthetic, seeds)
	if err != nil || len(p.Graphs[0].Relations()) < 2 {
		return parts, err
	}
	for i, own := range p.Tables[0] {
		for _, j := range p.suspects(i) {
			other := p.Tables[1][j]
			if own.Public || !own.OfEdges || !other.OfEdges {
				continue
			}
			tests, err := edgeTests(ctx, withRows(original, own), withRows(synthetic, other), seeds)
			if err != nil {
				return nil, err
			}
			for _, t := range tests {
				parts = append(parts, t.within(own.Name, true))
			}
		}
	}
	return merged(parts), nil
}

// skeleton returns the plain graph of one side's private relations. Nodes of different sets get different classes,
// so that no control expects a link within a side of a two-mode relation.
func (p typedPair) skeleton(side int) *graph.Graph {
	g := p.Graphs[side]
	if !g.Typed() {
		return g
	}
	var edges []graph.Edge
	for j, t := range p.Tables[side] {
		isPublic := t.Public
		if side == 1 {
			own, _ := p.original(j)
			isPublic = own.Public && !p.isStray(j)
		}
		if !isPublic {
			edges = append(edges, edgesOf(t)...)
		}
	}
	h, _ := g.WithEdges(edges, nil) // They are g's own.
	if len(g.NodeSets()) == 1 {
		return h
	}
	classes := graph.Labels{Classes: slices.Clone(g.Labels().Classes)}
	classes.Of, _ = g.Places()
	for v := range classes.Of {
		classes.Of[v] += int32(len(classes.Classes))
		if class := g.Label(v); class != graph.Unlabeled {
			classes.Of[v] = int32(class)
		}
	}
	for _, s := range g.NodeSets() {
		classes.Classes = append(classes.Classes, s.Name)
	}
	h, _ = h.WithLabels(classes)
	return h
}

// edgesOf returns the edges that a table's rows or links make.
func edgesOf(t records.Table) (edges []graph.Edge) {
	from, ends := t.Nodes, t.Ends
	if t.OfEdges {
		from, ends = ends[0].Nodes, ends[1:]
	}
	for _, end := range ends {
		for row, v := range end.Nodes {
			if min(from[row], v) != graph.NoNode {
				edges = append(edges, graph.Edge{U: from[row], V: v})
			}
		}
	}
	return edges
}

// withRows returns g's nodes with the edges of one of its tables.
func withRows(g *graph.Graph, t records.Table) *graph.Graph {
	h, _ := g.WithEdges(edgesOf(t), nil) // They are g's own.
	return h
}

// inTable opens a sentence about one table.
func inTable(name, sentence string) string {
	if sentence == "" {
		return ""
	}
	return "In " + prose.Quote(name) + ": " + sentence
}
