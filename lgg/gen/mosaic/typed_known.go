package mosaic

import (
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

func integers(name string, values []int32) table.Column {
	c := table.Column{Name: name, Kind: table.Integer, Integers: make([]int64, len(values))}
	for row, x := range values {
		c.Integers[row] = int64(x)
	}
	return c
}

func counts(name string, values []int32) table.Column { return integers(given.CountMark+name, values) }

func category(name string, levels []string, values []int32) table.Column {
	c := integers(name, upTo(len(levels)))
	c.Kind, c.Levels = table.Category, levels
	return c.Rows(places(values))
}

func places(values []int32) []int {
	at := make([]int, len(values))
	for i, x := range values {
		at[i] = int(x)
	}
	return at
}

// shownAt returns what some rows know of the node of a set that each points at, under names with a prefix.
func (w *world) shownAt(prefix string, s int, nodes []int32) (shown []table.Column) {
	p, at := &w.sets[s], places(nodes)
	if w.Sets[s].Public != nil {
		shown = append(shown, category("@id", p.ids, nodes))
	} else {
		shown = append(shown, integers("@tile", p.at.tile).Rows(at))
	}
	labels := p.own.Labels()
	if c := w.Sets[s].Nodes; c != nil {
		labels = labelsOf(p.at.kind, c.Classes) // Without the classes that are too small.
	}
	if labels.Classes != nil {
		shown = append(shown, category("@label", labels.Classes, gathered(labels.Of, nodes)))
	}
	for _, c := range p.table.Columns {
		if slices.Contains(w.Sets[s].Shown, c.Name) {
			shown = append(shown, c.Rows(at))
		}
	}
	for i := range shown {
		shown[i].Name = prefix + "." + shown[i].Name
	}
	return shown
}

// knownOfNodes returns what is known of a private set's nodes before its table is drawn.
func (w *world) knownOfNodes(s int, span []table.Column) given.Rows {
	m, p := &w.Sets[s], &w.sets[s]
	known := given.Rows{Count: p.size()}
	shown := append([]table.Column{integers("@tile", p.at.tile)}, span...)
	if m.Timing != nil {
		shown = append(shown, m.timeColumn("@time", p.times))
	}
	order := w.parentsFirst()
	for i, r := range w.Relations {
		if r.Sets[0] != s && r.Sets[1] != s {
			continue
		}
		edges := w.relations[i].edges
		if !r.Directed {
			edges = slices.Concat(edges, reversed(edges))
		}
		rows, pairs := w.degrees(i, edges), w.degrees(i, distinct(edges, true))
		for end, way := range []string{"out", "in"} {
			if r.Sets[end] == s && (r.Directed || end == 0) {
				shown = append(shown, counts(r.Name+"."+way, pairs[end]))
				if r.Repeats != nil {
					shown = append(shown, counts(r.Name+".rows_"+way, rows[end]))
				}
			}
		}
		if r.Link && r.Sets[0] == s {
			parent := r.Sets[1]
			name, parents := strings.TrimPrefix(r.Name, m.Name+"."), w.parents(i)
			known.Groups = append(known.Groups, given.Group{Name: name, Of: parents, Count: w.sets[parent].size()})
			if slices.Index(order, parent) < slices.Index(order, s) {
				shown = append(shown, w.shownAt(name, parent, parents)...)
			}
		}
	}
	known.Columns.Columns = shown
	return known
}

func reversed(edges []graph.Edge) []graph.Edge {
	back := make([]graph.Edge, len(edges))
	for i, e := range edges {
		back[i] = graph.Edge{U: e.V, V: e.U}
	}
	return back
}

// knownOfEdges returns what is known of an edge list's rows before its table is drawn.
func (w *world) knownOfEdges(i int) given.Rows {
	r, own := &w.Relations[i], w.relations[i]
	n, ends := len(own.edges), endsOf(own.edges)
	known := given.Rows{Count: n, OneMode: r.oneMode(), Twins: r.Twins}
	pairs, repeats, mutual := given.Group{Name: "pair", Of: make([]int32, n)}, make([]int32, n), make([]int32, n)
	answers := slices.Repeat([]int32{given.None}, n)
	strands, order := r.strandsOf(own.edges)
	for _, s := range strands {
		ways := [2][]int32{order[:s.Forward], order[s.Forward : s.Forward+s.Backward]}
		order = order[s.Forward+s.Backward:]
		for way, rows := range ways {
			for place, row := range rows {
				pairs.Of[row], repeats[row], mutual[row] = int32(pairs.Count), int32(len(rows)), oneIf(s.Backward > 0)
				before, _ := slices.BinarySearch(ways[1-way], row)
				if r.Twins {
					mutual[row] += oneIf(place < len(ways[1-way]))
					before = (place + 1) * int(oneIf(place < before))
				}
				if before > 0 {
					answers[row] = ways[1-way][before-1]
				}
			}
			pairs.Count += min(1, len(rows))
		}
	}
	shown := []table.Column{counts("rows", repeats)}
	if r.Directed && r.oneMode() {
		known.Answers, shown = answers, append(shown, integers("@mutual", mutual))
	}
	if r.Timing != nil {
		shown = append(shown, r.timeColumn("@time", own.times))
	}
	degrees := w.degrees(i, own.edges)
	for end, name := range []string{"from", "to"} {
		s := r.Sets[end]
		known.Groups = append(known.Groups, given.Group{Name: name, Of: ends[end], Count: w.sets[s].size()})
		rows := gathered(degrees[end], ends[end])
		for row := 0; row < n && !r.Directed; row++ {
			rows[row] += degrees[1-end][ends[end][row]]
		}
		shown = append(append(shown, counts(name+".degree", rows)), w.shownAt("@"+name, s, ends[end])...)
	}
	known.Groups, known.Columns.Columns = append(known.Groups, pairs), shown
	return known
}

// spans returns for each set the times of the first and the last event at each of its nodes or their descendants, or
// nil if there is no such event. Clocks that are not like the set's first are left out.
func (w *world) spans() [][]table.Column {
	type span struct {
		clock       *sheet
		first, last []int64
	}
	spans := make([]span, len(w.sets))
	note := func(s int, clock *sheet, nodes []int32, times []int64) {
		own := &spans[s]
		if own.clock == nil {
			none := slices.Repeat([]int64{graph.NoTime}, w.sets[s].size())
			*own = span{clock, none, slices.Clone(none)}
		}
		if own.clock.Clock.Dated != clock.Clock.Dated {
			return
		}
		for row, v := range nodes {
			if t := times[row]; v != given.None && t != graph.NoTime {
				if own.first[v] == graph.NoTime || t < own.first[v] {
					own.first[v] = t
				}
				own.last[v] = max(own.last[v], t)
			}
		}
	}
	for i, r := range w.Relations {
		if r.Timing != nil {
			for end, nodes := range endsOf(w.relations[i].edges) {
				note(r.Sets[end], &w.Relations[i].sheet, nodes, w.relations[i].times)
			}
		}
	}
	for _, s := range slices.Backward(w.parentsFirst()) {
		for _, link := range w.linksFrom(s) {
			parent, parents := w.Relations[link].Sets[1], w.parents(link)
			if parent != s && w.Sets[s].Timing != nil {
				note(parent, &w.Sets[s].sheet, parents, w.sets[s].times)
			}
			if own := spans[s]; parent != s && own.clock != nil {
				note(parent, own.clock, parents, own.first)
				note(parent, own.clock, parents, own.last)
			}
		}
	}
	all := make([][]table.Column, len(spans))
	for s, own := range spans {
		if own.clock != nil {
			all[s] = []table.Column{own.clock.timeColumn("@first", own.first), own.clock.timeColumn("@last", own.last)}
		}
	}
	return all
}
