package figure

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A Coloring colours the nodes of several graphs on one scale.
type Coloring struct {
	Colors []color.RGBA
	Of     [][]int32 // Each graph's nodes, as indices into Colors.

	// Names are those of the colours in the legend, with "" for one that is not there.
	Names []string
	// Bar is how many of the colours, from the first, make a colour bar. The values of its Ticks run from 0 to 1.
	Bar   int
	Ticks []plot.Tick
}

var (
	// classPalette leaves out the colour of highlights.
	classPalette = slices.DeleteFunc(slices.Clone(palette), func(c color.RGBA) bool { return c == highlight })
	otherClass   = rgb(0xbbbbbb)
	noValue      = rgb(0x808080)
)

// NewColoring colours nodes by a column of their tables or by "degree", and by label if the name is empty.
// Numbers and dates get a colour bar, the nine commonest of other values a colour each, and missing values grey.
//
// For several node sets the default is [SetColumn], and the names are those of [NodeColumns].
func NewColoring(name string, graphs ...*graph.Graph) (Coloring, error) {
	if !slices.ContainsFunc(graphs, hasSets) {
		return byColumn(name, graphs)
	}
	k, err := byColumn(cmp.Or(name, SetColumn), graphs)
	if last := len(k.Colors) - 1; err == nil && k.Names[last] != "" { // Most nodes may be of other sets.
		k.Colors[last], k.Names[last] = rule, "another set, or missing"
	}
	return k, err
}

func byColumn(name string, graphs []*graph.Graph) (Coloring, error) {
	if name == "" || name == graphs[0].Table().Label {
		return byLabel(graphs), nil
	}
	columns, err := nodeColumns(name, graphs)
	if err != nil {
		return Coloring{}, err
	}
	if areNumbers(columns) {
		return byNumber(columns), nil
	}
	var classes []graph.Labels
	for _, c := range columns {
		classes = append(classes, classesOf(c))
	}
	return byClass(classes, "other values", "missing"), nil
}

func byLabel(graphs []*graph.Graph) Coloring {
	var classes []graph.Labels
	isLabeled := false
	for _, g := range graphs {
		labels := g.Labels()
		if labels.Of == nil {
			labels.Of = slices.Repeat([]int32{graph.Unlabeled}, g.NumNodes())
		}
		classes, isLabeled = append(classes, labels), isLabeled || len(labels.Classes) > 0
	}
	k := byClass(classes, "other classes", either(isLabeled, "unlabelled", ""))
	if !isLabeled {
		k.Colors[len(k.Colors)-1] = classPalette[0]
	}
	return k
}

// classesOf returns a column's values as classes, in the order of its levels or else of their text.
func classesOf(c table.Column) graph.Labels {
	labels := graph.Labels{Of: make([]int32, c.Len()), Classes: c.Levels}
	if c.Kind != table.Category {
		values, _ := c.Distinct()
		labels.Classes = slices.Sorted(slices.Values(values))
	}
	if c.Kind == table.Boolean {
		labels.Classes = table.Column{Kind: c.Kind, Levels: c.Levels, Integers: []int64{0, 1}}.Cells()
	}
	classOf := map[string]int32{}
	for class, name := range labels.Classes {
		classOf[name] = int32(class)
	}
	values, of := c.Distinct()
	for v, i := range of {
		labels.Of[v] = graph.Unlabeled
		if i >= 0 {
			labels.Of[v] = classOf[values[i]]
		}
	}
	return labels
}

// byClass matches the graphs' classes by name. Its last two colours are for other classes and for none.
func byClass(classes []graph.Labels, other, none string) Coloring {
	var names []string
	sizes := map[string]int{}
	for i, labels := range classes {
		for class, size := range labels.Sizes() {
			name := labels.Classes[class]
			if _, seen := sizes[name]; !seen {
				names, sizes[name] = append(names, name), either(i == 0, size, 0) // The first graph chooses.
			}
		}
	}
	// With few classes, colours follow their order, so that a subgraph keeps them.
	if len(names) > len(classPalette) {
		slices.SortStableFunc(names, func(a, b string) int { return sizes[b] - sizes[a] })
		names = names[:len(classPalette)]
	}
	count := len(names)
	k := Coloring{Colors: append(slices.Clone(classPalette[:count]), otherClass, noValue)}
	k.Names = make([]string, len(k.Colors))
	titles := append(slices.Clone(names), other, none)
	for _, labels := range classes {
		of := make([]int32, len(labels.Of))
		for v, class := range labels.Of {
			i := count + 1
			if class != graph.Unlabeled {
				i = slices.Index(names, labels.Classes[class])
				i = either(i < 0, count, i)
			}
			of[v], k.Names[i] = int32(i), titles[i]
		}
		k.Of = append(k.Of, of)
	}
	return k
}

// barColors is the number of steps in a colour bar.
const barColors = 32

func byNumber(columns []table.Column) Coloring {
	k := Coloring{Names: make([]string, barColors+1), Bar: barColors}
	for i := range barColors {
		const palest = 0.15 // The ramp's start is lost on white.
		at := palest + (1-palest)*float64(i)/(barColors-1)
		k.Colors = append(k.Colors, color.RGBA(densityScale{1, math.E}.color(math.Exp(at))))
	}
	k.Colors = append(k.Colors, noValue)
	scale := newNumberScale(columns)
	for _, c := range columns {
		of := make([]int32, c.Len())
		for v := range of {
			if x, ok := numberAt(c, v); ok {
				of[v] = int32(min(scale.at(x)*barColors, barColors-1))
			} else {
				of[v], k.Names[barColors] = barColors, "missing"
			}
		}
		k.Of = append(k.Of, of)
	}
	k.Ticks = scale.ticks()
	return k
}
