package frame

import (
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/table"
)

// ends returns for each graph the rows at the ends of the edges between a frame's nodes, two after two.
func (f Frame) ends() [][]int {
	ends, places := make([][]int, len(f.graphs)), f.places()
	f.eachEdge(func(which, u, v int, _ float64) { ends[which] = append(ends[which], places[u], places[v]) })
	return ends
}

// perGraph returns a summary, which starts with the name of each row's graph if there are several.
func (f Frame) perGraph(graphOf []int, columns ...table.Column) Frame {
	if len(f.graphs) > 1 {
		names := named(f.source, categories(texts(graphNames(f.graphs))))
		columns = slices.Insert(columns, 0, names.Rows(graphOf))
	}
	return f.summary(columns...)
}

// Assortativity returns for each of some columns how alike the two ends of an edge are, from -1 to 1. For numbers and
// dates that is their correlation. For the rest it is (Σ eᵢᵢ − Σ aᵢ²)/(1 − Σ aᵢ²), where eᵢᵢ is the share of edges
// within a value and aᵢ its share of their ends. It counts the edges between the frame's rows that have both values,
// ignores weights, and is missing if those are all alike. Time O(n + m) a column.
//
// Reference: Newman, Physical Review E 67, 2003.
func (f Frame) Assortativity(columns ...string) Frame {
	if err := f.checkNodes("Assortativity"); err != nil || len(columns) == 0 {
		return f.failed(either(err != nil, err, errNoColumn("Assortativity")))
	}
	all, err := f.askAll(columns)
	if err != nil {
		return f.failed(err)
	}
	var graphOf []int
	var names []string
	var coefficients []float64
	for which, ends := range f.ends() {
		for _, c := range all {
			graphOf, names = append(graphOf, which), append(names, c.Name)
			coefficients = append(coefficients, assortativity(c, ends))
		}
	}
	f = f.seeingSkeleton("Assortativity")
	return f.perGraph(graphOf, named("column", texts(names)), named("assortativity", table.FromFloats(coefficients)))
}

func assortativity(c table.Column, ends []int) float64 {
	if !c.HoldsWords() {
		values := num.Pick(c.Floats(), ends, 0)
		return pearson(values, mapped(table.AllRows(len(ends)), func(i int) float64 { return values[i^1] }))
	}
	words, of := c.Distinct()
	counts := make([]float64, len(words))
	var total, alike, byChance float64
	for i, end := range ends {
		if a, b := of[end], of[ends[i^1]]; a >= 0 && b >= 0 {
			counts[a]++
			total++
			alike += float64(truth(a == b))
		}
	}
	for _, count := range counts {
		byChance += count * count / (total * total)
	}
	return (alike/total - byChance) / (1 - byChance)
}

// EdgeCounts returns how many edges join each two values of a column, from the most down. Each pair is listed once,
// with its values in the order of [Frame.Sort]. It counts the edges between the frame's rows.
func (f Frame) EdgeCounts(column string) Frame {
	if err := f.checkNodes("EdgeCounts"); err != nil {
		return f.failed(err)
	}
	v, err := f.ask(column)
	if err != nil {
		return f.failed(err)
	}
	order := mapped(places(v.Column), func(place int) uint { return uint(place) }) // A missing value is last.
	var graphOf, lows, highs []int
	for which, ends := range f.ends() {
		for pair := range slices.Chunk(ends, 2) {
			low := truth(order[pair[1]] < order[pair[0]])
			graphOf, lows, highs = append(graphOf, which), append(lows, pair[low]), append(highs, pair[1-low])
		}
	}
	pairs := f.seeingSkeleton("EdgeCounts").perGraph(graphOf, v.Rows(lows), named("other_"+v.Name, v.Rows(highs)))
	return pairs.GroupBy(pairs.names()...).Summarize("edges = count").descendingBy(len(pairs.columns))
}

// Mixing draws where the edges of each group of nodes lead, as shares of its row, with a matrix for each graph.
// It counts the edges between the frame's rows, and takes numbers of more than 12 values by quartile.
// The frame of a relation within one set counts its own rows, in their direction, by a column of that set.
func (f Frame) Mixing(column string) figure.Figure {
	if f.typed.relation != "" {
		return f.mixingOfRows(column)
	}
	if err := f.checkNodes("Mixing"); err != nil {
		return figure.Failed(err)
	}
	v, err := f.ask(column)
	if err != nil {
		return figure.Failed(err)
	}
	return figure.Mixing(classes(v.Column, 12), graphNames(f.graphs), f.ends()).OfSkeleton(f.graphs...)
}

func (f Frame) mixingOfRows(column string) figure.Figure {
	from, to := f.typed.links[atSource], f.typed.links[atTarget]
	nodes := from.to()
	if nodes.typed.set != to.to().typed.set {
		return figure.Failed(fmt.Errorf("%s joins two node sets; Crosstab counts its rows by a column of each",
			f.typed.relation))
	}
	v, err := nodes.ask(column)
	if err != nil {
		return figure.Failed(err)
	}
	places := nodes.places()
	var ends [][]int
	for g, first := range f.eachGraph {
		var own []int
		for _, row := range f.rows {
			if u := from.nodes[row]; first <= u && u < first+g.NumNodes() {
				own = append(own, places[u], places[to.nodes[row]])
			}
		}
		ends = append(ends, own)
	}
	draw := either(f.unit == ofEdges, figure.Mixing, figure.DirectedMixing)
	return draw(classes(v.Column, 12), graphNames(f.graphs), ends)
}
