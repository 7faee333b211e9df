package testgraph

import (
	"math"
	"slices"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Edited returns a typed graph with each of its node sets and relations changed. Either function may be nil.
func Edited(g *graph.Graph, set func(*graph.NodeSet), relation func(*graph.Relation)) *graph.Graph {
	sets, relations := slices.Clone(g.NodeSets()), slices.Clone(g.Relations())
	for i := 0; i < len(sets) && set != nil; i++ {
		sets[i].Table.Columns = slices.Clone(sets[i].Table.Columns)
		set(&sets[i])
	}
	for i := 0; i < len(relations) && relation != nil; i++ {
		relations[i].Edges = slices.Clone(relations[i].Edges)
		relations[i].Table.Columns = slices.Clone(relations[i].Table.Columns)
		relation(&relations[i])
	}
	return check.Must(g.WithRelations(sets, relations...))
}

// Renamed returns a typed graph with its nodes and rows in random order, and with serial ids in its private sets.
func Renamed(g *graph.Graph, src random.Source) *graph.Graph {
	g = g.Shuffled(src.For("nodes"))
	ids, sets := slices.Clone(g.IDs()), slices.Clone(g.NodeSets())
	for i, s := range sets {
		if s.Public {
			continue
		}
		serial := table.Column{Name: s.Table.ID, Kind: table.Integer}
		for row, v := range s.Nodes {
			serial.Integers, ids[v] = append(serial.Integers, int64(row+1)), strconv.Itoa(row+1)
			if len(sets) > 1 {
				ids[v] = graph.QualifiedID(s.Name, ids[v])
			}
		}
		if at := slices.Index(s.Table.Names(), s.Table.ID); at >= 0 {
			sets[i].Table.Columns = slices.Clone(s.Table.Columns)
			sets[i].Table.Columns[at] = serial
		}
	}
	g = check.Must(check.Must(g.WithIDs(ids)).WithRelations(sets, g.Relations()...))
	return Edited(g, nil, func(r *graph.Relation) { *r = r.Rows(src.For(r.Name).Rand().Perm(len(r.Edges))) })
}

// Retimed returns a typed graph with each time moved by so many seconds, and then by up to jitter seconds either way.
func Retimed(g *graph.Graph, shift, jitter float64, src random.Source) *graph.Graph {
	rng := src.Rand()
	move := func(t table.Table, clock graph.Clock) {
		at := slices.Index(t.Names(), clock.Column)
		if at < 0 {
			return
		}
		c := t.Columns[at].Rows(table.AllRows(t.Columns[at].Len()))
		for row := range c.Len() {
			switch seconds := shift + jitter*(2*rng.Float64()-1); c.Kind {
			case table.Real:
				c.Reals[row] += seconds
			case table.Date:
				c.Integers[row] += 1e6 * int64(math.Round(seconds))
			default:
				c.Integers[row] += int64(math.Round(seconds))
			}
		}
		t.Columns[at] = c
	}
	ofSet := func(s *graph.NodeSet) { move(s.Table, s.Clock) }
	return Edited(g, ofSet, func(r *graph.Relation) { move(r.Table, r.Clock) })
}

// Halves returns two typed graphs that share no node of one set, nor a node that links to one. The sets of which both
// have every node are declared public.
func Halves(g *graph.Graph, set string, src random.Source) (halves [2]*graph.Graph) {
	people := check.Must(g.NodeSet(set))
	sides := slices.Repeat([]int{-1}, g.NumNodes())
	for i, row := range src.Shuffled(len(people.Nodes)) {
		sides[people.Nodes[row]] = i % 2
	}
	divided := map[string]bool{people.Name: true}
	for _, r := range g.Relations() {
		if r.Link && r.To == people.Name && r.From != r.To {
			divided[r.From] = true
			for _, v := range check.Must(g.NodeSet(r.From)).Nodes {
				sides[v] = 2
			}
			for _, e := range r.Edges {
				sides[e.U] = sides[e.V]
			}
		}
	}
	g = Edited(g, func(s *graph.NodeSet) { s.Public = !divided[s.Name] }, nil)
	for side := range halves {
		isElsewhere := func(v int) bool { return sides[v] >= 0 && sides[v] != side }
		nodes := slices.DeleteFunc(table.AllRows(g.NumNodes()), isElsewhere)
		halves[side] = check.Must(g.Induced(nodes))
	}
	return halves
}

// Reshuffled returns a [Renamed] copy that keeps each node's degrees and each column's distribution, and nothing that
// ties them together. Numbers that seldom repeat are moved towards the next, and words that seldom do are left out.
func Reshuffled(g *graph.Graph, src random.Source) *graph.Graph {
	return Renamed(Edited(g, func(s *graph.NodeSet) {
		if !s.Public {
			s.Table, s.Features = reshuffled(s.Table, src.For(s.Name)), graph.Matrix{}
		}
	}, func(r *graph.Relation) {
		rng := src.For(r.Name).For("ends").Rand()
		rng.Shuffle(len(r.Edges), func(i, j int) { r.Edges[i].V, r.Edges[j].V = r.Edges[j].V, r.Edges[i].V })
		r.Table = reshuffled(r.Table, src.For(r.Name))
	}), src)
}

func reshuffled(t table.Table, src random.Source) table.Table {
	all := t
	t.Columns = nil
	for _, c := range all.Columns {
		rng := src.For(c.Name).Rand()
		values, _ := c.Distinct()
		switch use := all.Use(c); {
		case use == table.AsID:
		case use == table.AsIdentifier || use == table.AsFreeText:
			continue
		case use == table.AsNumber && len(values) > min(50, c.Len()/2):
			c = smoothed(c, src.For(c.Name)).Rows(rng.Perm(c.Len()))
		default:
			c = withoutRare(c).Rows(rng.Perm(c.Len()))
		}
		t.Columns = append(t.Columns, c)
	}
	return t
}

func withoutRare(c table.Column) table.Column {
	const fewest = 5
	values, of := c.Distinct()
	counts, rows := make([]int, len(values)+1), table.AllRows(c.Len())
	for _, value := range of {
		counts[value+1]++
	}
	for row, value := range of {
		if c.HoldsWords() && counts[value+1] < fewest {
			rows[row] = -1
		}
	}
	return c.Rows(rows)
}

// smoothed draws each value between the real ones that lie five places below and above it.
func smoothed(c table.Column, src random.Source) table.Column {
	const reach = 5
	rng := src.For("smoothing").Rand()
	order := slices.DeleteFunc(c.Sorted(table.AllRows(c.Len()), false), func(row int) bool { return !c.Has(row) })
	moved := c.Rows(table.AllRows(c.Len()))
	step := int64(1)
	if c.Kind == table.Date {
		step = 24 * 3600 * 1e6
		for _, unit := range []int64{60e6, 1e6} {
			if slices.ContainsFunc(c.Integers, func(x int64) bool { return x%step != 0 }) {
				step = unit
			}
		}
	}
	for i, row := range order {
		low, high := order[max(0, i-reach)], order[min(len(order)-1, i+reach)]
		if c.Kind == table.Real {
			moved.Reals[row] = c.Reals[low] + rng.Float64()*(c.Reals[high]-c.Reals[low])
		} else {
			moved.Integers[row] = c.Integers[low] + step*rng.Int64N((c.Integers[high]-c.Integers[low])/step+1)
		}
	}
	return moved
}
