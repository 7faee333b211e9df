package figure

// This file draws the counts of small patterns in a relation.

import (
	"cmp"
	"context"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// triadArcs has an example of each connected class, in which "ab" is an arc from a to b.
var triadArcs = map[string]string{
	"021D": "ba bc", "021U": "ab cb", "021C": "ab bc", "111D": "ab ba cb", "111U": "ab ba bc",
	"030T": "ab cb ac", "030C": "ab bc ca", "201": "ab ba bc cb", "120D": "ba bc ac ca", "120U": "ab cb ac ca",
	"120C": "ab bc ac ca", "210": "ab bc cb ac ca", "300": "ab ba bc cb ac ca",
}

// TriadCensus draws how many triples of nodes are in each of the 13 connected classes of [stats.Relation.Triads],
// beside a picture of the class, on a logarithmic axis. The graphs need one directed relation within a node set.
func TriadCensus(ctx context.Context, graphs ...*graph.Graph) Figure {
	const unconnected = 3
	m, err := matchOnly(graphs, "with a direction within one node set", func(r graph.Relation) bool {
		return r.Directed && !r.TwoMode()
	})
	if err != nil {
		return Failed(err)
	}
	var counts [][]float64
	for _, r := range m.each {
		census, err := r.Triads(ctx)
		if err != nil {
			return Failed(err)
		}
		counts = append(counts, census.Floats()[unconnected:])
	}
	names := stats.TriadNames[unconnected:]
	drawClass := func(c draw.Canvas, at vg.Point, i int) { drawTriad(c, at, triadArcs[names[i]]) }
	return censusFigure("Triples of nodes in "+m.Name, names, counts, graphs, drawClass)
}

// censusFigure has a row for each class, with a mark for each graph's count, and a picture if there is a way to one.
func censusFigure(label string, names []string, counts [][]float64, graphs []*graph.Graph,
	drawClass func(c draw.Canvas, at vg.Point, i int)) Figure {
	const pitch = 19
	key, styles := keyTo(graphs)
	key.marks = true
	least, most := rangeOfCounts(counts)
	p := newPlot(label, "")
	useDecades(&p.X, least, 1.3*most)
	zero := least / math.Pow(most/least+10, 0.15) // Where a count of 0 stands.
	p.X.Tick.Marker, p.X.Min = plot.ConstantTicks(ticksOf(p.X)), least/1.2
	if slices.Contains(slices.Concat(counts...), 0) {
		p.X.Tick.Marker, p.X.Min = append(plot.ConstantTicks{{Value: zero, Label: "0"}}, ticksOf(p.X)...), zero/1.2
	}
	var rows plot.ConstantTicks
	for i, name := range names {
		rows = append(rows, plot.Tick{Value: float64(-i), Label: name})
	}
	p.Add(plotterFunc(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		for row := range names {
			y := at(least, float64(-row)).Y
			stroke(c, rule, c.Min.X, y, c.Max.X, y)
			for i, own := range slices.Backward(counts) {
				glyph := styles[i].glyph(markerRadius)
				glyph.Shape = either[draw.GlyphDrawer](len(counts) == 1, draw.CircleGlyph{}, glyph.Shape)
				c.DrawGlyphNoClip(glyph, at(cmp.Or(own[row], zero), float64(-row)))
			}
		}
	}))
	p.Y.Min, p.Y.Max, p.Y.Tick.Length, p.Y.Tick.Marker = 0.5-float64(len(names)), 0.5, 0, rows
	size := func(room, _ vg.Length) vg.Point { return vg.Point{X: room, Y: 30 + pitch*vg.Length(len(names))} }
	drawCell := func(c draw.Canvas, _ int, _ bool) {
		data := drawPlot(draw.Crop(c, either[vg.Length](drawClass == nil, 0, 22), -4, 3, 0), *p)
		for i := 0; i < len(names) && drawClass != nil; i++ {
			drawClass(c, vg.Point{X: c.Min.X + 10, Y: data.Y(p.Y.Norm(float64(-i)))}, i)
		}
	}
	return grid{1, vg.Inch, key, size, drawCell}.figure(label, Column)
}

func drawTriad(c draw.Canvas, center vg.Point, arcs string) {
	at := mapped([]vg.Point{{X: -8, Y: -6}, {Y: 6.5}, {X: 8, Y: -6}}, center.Add)
	for arc := range strings.FieldsSeq(arcs) {
		drawCurve(c, solid(rgb(0x333333), 0.5), curveBetween(at[arc[0]-'a'], at[arc[1]-'a'], 3, 1.2, false), 3.2)
	}
	for _, node := range at {
		drawDisc(c, grey, 1.4, node)
	}
}

// TemporalMotifs draws the counts of [stats.Relation.Motifs] within a window, or within the first graph's usual one
// for 0. A directed relation gets the paper's grid for each graph, shaded on one logarithmic scale, and an undirected
// one a row for each of its five motifs. The graphs need one timed relation.
func TemporalMotifs(ctx context.Context, window time.Duration, graphs ...*graph.Graph) Figure {
	m, err := matchOnly(graphs, "with times", graph.Relation.Timed)
	if err != nil {
		return Failed(err)
	}
	if window == 0 {
		window = m.each[0].Window()
	}
	var names []string
	var counts [][]float64
	for _, r := range m.each {
		motifs, err := r.Motifs(ctx, window)
		if err != nil {
			return Failed(err)
		}
		names, counts = motifs.Names(), append(counts, motifs.Floats())
	}
	label := "Motifs within " + spellWindow(window, m.Clock)
	if slices.Max(slices.Concat(counts...)) == 0 {
		return failed("%s has no motif within %s", m.Name, spellWindow(window, m.Clock))
	}
	if !m.Directed {
		return censusFigure(label, names, counts, graphs, nil)
	}
	return motifGrids(label, names, counts, graphs)
}

func spellWindow(window time.Duration, clock graph.Clock) string {
	if !clock.Dated && clock.Unit == 0 {
		return strconv.FormatFloat(window.Seconds(), 'f', -1, 64) + either(window == time.Second, " step", " steps")
	}
	for _, length := range slices.Backward(lengthsOfTime[:4]) {
		if window%length.is == 0 {
			return prose.Count(int(window/length.is), length.name)
		}
	}
	return window.String()
}

// motifGrids takes the names of a motif's three rows, which its first, its row of the grid and its column decide.
func motifGrids(label string, names []string, counts [][]float64, graphs []*graph.Graph) Figure {
	const order, side, foot = 6, 30, 24
	least, most := rangeOfCounts(counts)
	head := either[vg.Length](len(graphs) > 1, titleHeight, 2)
	size := func(room, columns vg.Length) vg.Point {
		width := min(room/columns, Column*vg.Inch)
		return vg.Point{X: width, Y: 0.75*(width-side) + head + foot}
	}
	drawCell := func(c draw.Canvas, which int, _ bool) {
		cells := draw.Crop(c, side, -5, foot, -head)
		labelAbove.fit(c, cells.Center().X, cells.Max.Y+2, panelTitle("", 1, graphs, which), cells.Size().X)
		pitch, centred := cells.Size().Scale(1.0/order), newText(tickSize, draw.XCenter, draw.YCenter)
		for i, count := range counts[which] {
			x, y := cells.Min.X+vg.Length(i%order)*pitch.X, cells.Max.Y-vg.Length(i/order+1)*pitch.Y
			share := math.Log(max(least, count)/least) / math.Log(most/least)
			if count > 0 {
				fill(c, rectangle(x, y, x+pitch.X, y+pitch.Y), pointShade(share))
			}
			text := centred.in(either[color.Color](share > 0.35, color.White, ink))
			text.write(c, x+pitch.X/2, y+pitch.Y/2, brief(count))
			if i%order == 0 {
				smallLeft.write(c, x-2, y+pitch.Y/2, strings.Fields(names[i])[1])
			}
			if i/order == order-1 {
				centred.write(c, x+pitch.X/2, y-5, strings.Fields(names[i])[2])
			}
		}
		writeUpright(c, "Second row, after a→b", cells.Center().Y)
		labelBelow.write(c, cells.Center().X, cells.Min.Y-11, "Third row")
		c.SetLineStyle(solid(ink, 0.5))
		c.Stroke(cells.Path())
	}
	inches := either[vg.Length](len(graphs) == 1, Column, Page)
	f := grid{len(graphs), 2.2 * vg.Inch, legend{}, size, drawCell}.figure(label, inches)
	return f.aboveScale(shadeScale(label, chartAxis{isLog: true}, least, most))
}

// rangeOfCounts returns the ends of a logarithmic scale, of at least a decade, that has all the counts above 0.
func rangeOfCounts(counts [][]float64) (least, most float64) {
	positive := slices.DeleteFunc(slices.Concat(counts...), func(count float64) bool { return count == 0 })
	if len(positive) == 0 {
		return 1, 10
	}
	least = math.Pow10(int(math.Log10(slices.Min(positive))))
	return least, max(10*least, slices.Max(positive))
}

// brief writes a count in at most four figures and a letter.
func brief(count float64) string {
	if count < 1e4 {
		return prose.Number(count, 0)
	}
	for _, letter := range "kMGT" {
		if count /= 1000; count < 999.5 {
			return fmt.Sprintf("%.3g%c", count, letter)
		}
	}
	return fmt.Sprintf("%.0e", count*1e12)
}
