package figure

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// chartOf returns a chart that tells the graphs' nodes apart, two columns of those, and the ends of their edges.
func chartOf(graphs []*graph.Graph) (ch Chart, degrees, parities table.Column, ends [][]int) {
	ch = Chart{Color: table.Column{Name: "graph", Kind: table.Category}, Graphs: graphs}
	degrees, parities = wholes("degree"), wholes("parity")
	for i, g := range graphs {
		var own []int
		for e := range g.Edges() {
			own = append(own, degrees.Len()+int(e.U), degrees.Len()+int(e.V))
		}
		ends, ch.Color.Levels = append(ends, own), append(ch.Color.Levels, g.Name())
		for v := range g.NumNodes() {
			ch.Color.Integers = append(ch.Color.Integers, int64(i))
			degrees.Integers = append(degrees.Integers, int64(g.Degree(v)))
			parities.Integers = append(parities.Integers, int64(v%2))
		}
	}
	return ch, degrees, parities, ends
}

func barsOf(ch Chart) Figure {
	sizes := wholes("nodes")
	ch.Color.Integers = nil
	for i, g := range ch.Graphs {
		ch.Color.Integers, sizes.Integers = append(ch.Color.Integers, int64(i)),
			append(sizes.Integers, int64(g.NumNodes()))
	}
	return ch.Bars(sizes, wholes("all", make([]int64, sizes.Len())...))
}

func wholes(name string, values ...int64) table.Column {
	return table.Column{Name: name, Kind: table.Integer, Integers: values}
}

func TestBinsHoldWhatTheyShould(t *testing.T) {
	for name, c := range map[string]struct {
		chart          Chart
		values         []float64
		edges, heights []float64
	}{
		"as NumPy's":    {Chart{Bins: 3}, []float64{0, 1, 1.5, 2, 6}, []float64{0, 2, 4, 6}, []float64{3, 1, 1}},
		"whole numbers": {Chart{}, []float64{1, 1, 3}, []float64{0.5, 1.5, 2.5, 3.5}, []float64{2, 0, 1}},
		"on round edges": {Chart{}, []float64{0.1, 0.3, 0.55}, []float64{0.1, 0.2, 0.3, 0.4, 0.5, 0.6},
			[]float64{1, 0, 1, 0, 1}},
		"doubling":  {Chart{LogX: true}, []float64{1, 2, 3, 8}, []float64{1, 2, 4, 8, 16}, []float64{1, 2, 0, 1}},
		"one value": {Chart{}, []float64{7, 7}, []float64{6.5, 7.5}, []float64{2}},
		"shares of all": {Chart{LogX: true, Shares: true}, []float64{0, 0, 1, 2}, []float64{1, 2, 4},
			[]float64{0.25, 0.25}},
	} {
		x := newChartAxis(table.FromFloats(c.values), c.chart.LogX)
		rows, _ := c.chart.placeable(x)
		edges := c.chart.binEdges(x, rows)
		check.Equal(t, name, edges, c.edges)
		check.Equal(t, name, c.chart.binHeights(x, edges, [][]int{table.AllRows(len(c.values))})[0], c.heights)
	}
}

func TestWhiskersEndAtTheFarthestValuesWithinReach(t *testing.T) {
	check.Equal(t, "box", fiveNumbers([]float64{-9, 1, 2, 3, 4, 5, 6, 11, 30}), [5]float64{1, 2, 4, 6, 11})
	check.Equal(t, "one value", fiveNumbers([]float64{3}), [5]float64{3, 3, 3, 3, 3})
}

func TestAMixingMatrixGivesSharesOfEachRow(t *testing.T) {
	teams := table.Column{Name: "team", Kind: table.Text, Texts: []string{"b", "a", "a", "idle"}}
	ends := []int{0, 1, 1, 2}
	names, groupOf := mixingGroups(teams, ends)
	check.Equal(t, "groups", names, []string{"a", "b"})
	check.Near(t, "shares", mixingShares(ends, groupOf, 2, false), [][]float64{{2.0 / 3, 1.0 / 3}, {1, 0}}, 1e-12)
	check.Says(t, drawn(Mixing(teams, []string{"g"}, [][]int{ends})).text(), "67", "33", "100")
	check.Fails(t, Mixing(teams, []string{"g"}, [][]int{{0, 4}}).err, "two rows")
}

func TestBarsKeepTheirOrderAndNeedARowEach(t *testing.T) {
	s := drawn(Chart{}.Bars(wholes("n", 3, 1), wholes("year", 2024, 2023)))
	height := func(text string) vg.Length {
		return s.words[slices.IndexFunc(s.words, func(w word) bool { return w.text == text })].box.Min.Y
	}
	check.Equal(t, "the first is on top", height("2024") > height("2023"), true)
	check.Fails(t, Chart{}.Bars(wholes("n", 3, 1), wholes("year", 1, 1)).err, "share the bar", "mean(n)")
	check.Fails(t, Chart{}.Bars(wholes("n", 3), wholes("year", 1, 1)).err, "each of the 1 rows")
}

func TestAValueKeepsItsColourWhenOthersAreLeftOut(t *testing.T) {
	c := table.Column{Name: "plan", Kind: table.Category, Levels: []string{"x", "y", "z"}, Integers: []int64{0, 1, 2}}
	k := Chart{Color: c}.colors([]int{2}, 3)
	check.Equal(t, "z", k.color(int(k.of[2])), color.Color(classPalette[2]))
}

func TestAPointOfTheImageLiesWhereItsRowDoes(t *testing.T) {
	place := func(int) vg.Point { return vg.Point{X: 10, Y: 90} }
	picture := pointImage(rectangle(0, 0, 100, 100), []int{0}, place, func(int) color.Color { return palette[1] }, 0.5)
	check.Equal(t, "top left", color.RGBAModel.Convert(picture.At(30, 30)), color.Color(palette[1]))
	check.Equal(t, "bottom left", color.RGBAModel.Convert(picture.At(30, 270)), color.Color(color.RGBA{}))
}

func TestDatesAreLabelledByTheCalendar(t *testing.T) {
	const newYear = 19723 // 2024.
	for days, want := range map[float64]string{
		0.5: "1 Jan 00:00|1 Jan 06:00|1 Jan 12:00", 3: "2024-01-01|2024-01-02|2024-01-03|2024-01-04",
		200: "2024-01|2024-03|2024-05|2024-07", 1200: "2024|2025|2026|2027",
	} {
		var labels []string
		for _, tick := range dateTicks(newYear-0.01, newYear+days, nil) {
			labels = append(labels, tick.Label)
		}
		check.Equal(t, fmt.Sprint(days, " days"), strings.Join(labels, "|"), want)
	}
}

func TestChartsOfManyRowsAndCategoriesStaySmallAndSayWhatIsLeftOut(t *testing.T) {
	const n = 100_000
	rng := random.Seed(1).Rand()
	x, y, groups := make([]float64, n), make([]float64, n), wholes("group", make([]int64, n)...)
	for i := range n {
		x[i], y[i], groups.Integers[i] = rng.NormFloat64(), rng.ExpFloat64(), int64(i%5000)
	}
	x[0] = math.NaN()
	across, up := table.FromFloats(x), table.FromFloats(y)
	ch := Chart{Color: table.Column{Name: "name", Kind: table.Text, Texts: groups.Cells()}}
	for phrase, f := range map[string]Figure{
		"4,991 others":          ch.Scatter(across, up),
		"1 row without a value": ch.Histogram(across),
		"4,970 smaller groups":  Chart{}.Boxes(up, groups),
		"4,988 others":          Mixing(groups, []string{"g"}, [][]int{table.AllRows(n)}),
	} {
		check.Says(t, drawn(f).text(), phrase)
		for _, format := range []string{"svg", "pdf"} {
			check.Equal(t, phrase+" is under 600 kB as "+format, len(check.Must(f.Render(format))) < 600_000, true)
		}
	}
}

func TestChartsOfExtremeValuesAreDrawnOrRefused(t *testing.T) {
	for _, values := range [][]float64{
		{0}, {5, 5}, {-1e149, 1e149}, {1e-149, 1e149}, {1e-320, 2e-320}, {1e18, 1e18 + 128}, {1.7e308, 1},
		{0.1, 0.1 + 1e-16},
	} {
		c, names := table.FromFloats(values), wholes("name", []int64{0, 1}[:len(values)]...)
		for _, ch := range []Chart{{}, {LogX: true, LogY: true}, {Bins: 7, Color: c}} {
			for _, f := range []Figure{ch.Histogram(c), ch.Scatter(c, c), ch.Boxes(c, names), ch.Bars(c, names)} {
				svg, err := f.Render("svg")
				if err != nil {
					check.Fails(t, err, "no row to draw", "at or below 0")
				} else if strings.Contains(string(svg), "NaN") {
					t.Errorf("%s of %v, with %+v, has NaN", f.Caption, values, ch)
				}
			}
		}
	}
}
