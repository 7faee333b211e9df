package figure

import (
	"bytes"
	"context"
	"image/color"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// holding returns isolated nodes with a column, which it names "x".
func holding(c table.Column) *graph.Graph {
	c.Name = "x"
	return check.Must(check.Must(graph.New(c.Len(), nil)).WithTable(table.Table{Columns: []table.Column{c}}))
}

func wordsOfDrawing(f Figure) string {
	var words []string
	for _, w := range drawn(f).words {
		words = append(words, w.text)
	}
	return strings.Join(words, "|")
}

func TestAValueHasOneColourInEveryGraph(t *testing.T) {
	original := holding(table.Column{Kind: table.Category, Levels: []string{"Oslo", "Bern", "Lima"},
		Integers: []int64{2, 0, 0}, Missing: []bool{false, false, true}})
	synthetic := holding(table.Column{Kind: table.Text, Texts: []string{"Accra", "Lima"}})
	k := check.Must(NewColoring("x", original, synthetic, testgraph.Parse("a")))
	check.Equal(t, "colours", k.Of, [][]int32{{2, 0, 5}, {3, 2}, {5}})
	check.Equal(t, "legend", k.Names, []string{"Oslo", "", "Lima", "Accra", "", "missing"})
	check.Equal(t, "a missing value", k.Colors[5], rgb(0x808080))

	yes := holding(table.Column{Kind: table.Boolean, Levels: []string{"no", "yes"}, Integers: []int64{1}})
	check.Equal(t, "legend", check.Must(NewColoring("x", yes)).Names, []string{"", "yes", "", ""})

	many := holding(table.Column{Kind: table.Text, Texts: strings.Split("abcdefghijkk", "")})
	check.Equal(t, "legend", strings.Join(check.Must(NewColoring("x", many)).Names, ""), "kabcdefghother values")
}

func TestNumbersAndDatesHaveAColourBar(t *testing.T) {
	const day = 24 * 60 * 60 * 1e6
	for name, c := range map[string]struct {
		column table.Column
		steps  []int32
		ticks  []plot.Tick
	}{
		"linear": {
			table.Column{Kind: table.Real, Reals: []float64{-1, 0, 1, 0}, Missing: []bool{false, false, false, true}},
			[]int32{0, 16, 31, 32}, []plot.Tick{
				{Value: 0, Label: "-1.0"}, {Value: 0.25, Label: "-0.5"}, {Value: 0.5, Label: "0"},
				{Value: 0.75, Label: "0.5"}, {Value: 1, Label: "1.0"},
			},
		},
		"skewed": {
			table.Column{Kind: table.Integer, Integers: []int64{1, 1, 1, 10, 1000}}, []int32{0, 0, 0, 10, 31},
			[]plot.Tick{
				{Label: "1"}, {Value: 1. / 3, Label: "10"}, {Value: 2. / 3, Label: "100"}, {Value: 1, Label: "1k"},
			},
		},
		"constant": {
			table.Column{Kind: table.Integer, Integers: []int64{7, 7}}, []int32{16, 16},
			[]plot.Tick{{Value: 0.5, Label: "7"}},
		},
		"dates": {
			table.Column{Kind: table.Date, Integers: []int64{0, 10 * day, 40 * day}}, []int32{0, 8, 31},
			[]plot.Tick{{Value: 0, Label: "1970-01-01"}, {Value: 1, Label: "1970-02-10"}},
		},
		"empty": {table.Column{Kind: table.Real, Reals: []float64{0}, Missing: []bool{true}}, []int32{32}, nil},
	} {
		g := holding(c.column)
		k := check.Must(NewColoring("x", g))
		check.Equal(t, name, k.Of[0], c.steps)
		check.Near(t, name, k.Ticks, c.ticks, 1e-9)
		words := wordsOfDrawing(Highlight{ColorBy: "x"}.Drawing(g))
		for _, tick := range c.ticks {
			check.Says(t, words, "|"+tick.Label+"|")
		}
		check.Equal(t, name+" names missing values", strings.Contains(words, "missing"), c.column.Missing != nil)
	}
}

func TestANodesAreaGrowsEvenlyWithItsValue(t *testing.T) {
	z := check.Must(NewSizing("degree", testgraph.Parse("a-b-c d")))
	check.Near(t, "radii", z.Of[0], []float64{math.Sqrt((0.36 + 4) / 2), 2, math.Sqrt((0.36 + 4) / 2), 0.6}, 1e-9)
	check.Equal(t, "note", z.Note, "Size: degree, from 0 to 2.")
	own := holding(table.Column{Kind: table.Text, Texts: []string{"a"}})
	check.Fails(t, Highlight{SizeBy: "x"}.Drawing(own).err, `"x" does not hold numbers`)
	check.Fails(t, Highlight{ColorBy: "degre"}.Drawing(own).err, `did you mean "degree"`)
}

func TestOnlyVersionsOfAGraphShareALayout(t *testing.T) {
	ring := func(n, step int) *graph.Graph {
		return testgraph.Joined(n, func(u, v int) bool { return (u+step)%n == v || (v+step)%n == u })
	}
	synthetic := func(g *graph.Graph) *graph.Graph { return g.WithOrigin(graph.Origin{Method: "sbm"}) }
	var shared []bool
	for _, pair := range [][]*graph.Graph{
		{ring(9, 1), ring(9, 2)}, {ring(9, 1), synthetic(ring(9, 2))}, {ring(9, 1), synthetic(ring(8, 1))},
		{ring(1001, 1), ring(1001, 2)}, {ring(1001, 1), ring(900, 1)},
	} {
		s := check.Must(NewScene(pair...))
		places := check.Must(s.Places(t.Context()))
		check.Equal(t, "places are shared", slices.Equal(places[0][:8], places[1][:8]), s.Shared())
		shared = append(shared, s.Shared())
	}
	check.Equal(t, "shared", shared, []bool{true, false, true, false, true})
}

func TestALargeDrawingIsASmallFileWithEveryColour(t *testing.T) {
	g := testgraph.Joined(3000, func(u, v int) bool { return u/1000 == v/1000 && (u*v+u+v)%61 == 0 })
	labels := graph.Labels{Classes: []string{"a", "b", "c"}}
	for v := range int32(3000) {
		labels.Of = append(labels.Of, v/1000)
	}
	s := check.Must(NewScene(check.Must(g.WithLabels(labels))))
	stopped, cancel := context.WithCancel(t.Context())
	cancel()
	check.Is(t, s.Drawing(Highlight{}).Prepare(stopped), context.Canceled)
	for _, nodes := range [][]string{nil, {"1234"}} {
		f := s.Drawing(Highlight{Nodes: nodes})
		for _, format := range []string{"svg", "pdf"} {
			check.Near(t, "megabytes of "+format, float64(len(check.Must(f.Render(format))))/1e6, 0, 0.4)
		}
		picture := check.Must(png.Decode(bytes.NewReader(check.Must(f.Render("png")))))
		dots := map[color.Color]int{}
		for y := range picture.Bounds().Dy() - 60 { // The legend is below.
			for x := range picture.Bounds().Dx() {
				dots[picture.At(x, y)]++
			}
		}
		for _, paint := range classPalette[:3] {
			check.Equal(t, "a class has 5 dots for each node", dots[paint] > 5000, true)
		}
		check.Equal(t, "highlighted", dots[highlight] > 0, nodes != nil)
		check.Equal(t, "words", wordsOfDrawing(f), strings.Join(append(nodes, "a", "b", "c"), "|"))
	}
}
