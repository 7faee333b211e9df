package figure

import (
	"context"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/graphlayout"
)

// A Shelf is a row of a [Gallery].
type Shelf struct {
	Title  string
	Graphs []*graph.Graph
}

// Gallery draws the first few graphs of each shelf in a row. Unlike [Drawing] it
// takes them for unrelated: each has its own layout and scale, and no ids or labels.
func Gallery(columns int, shelves ...Shelf) Figure {
	if columns < 1 || len(shelves) == 0 {
		return noGraph
	}
	layouts := make([][][]complex128, len(shelves))
	for i, shelf := range shelves {
		for _, g := range shelf.Graphs[:min(columns, len(shelf.Graphs))] {
			if g.NumNodes() < 1 || g.NumNodes() > graphlayout.SmallNodes {
				return failed("a gallery takes graphs of 1 to %d nodes, not %d", graphlayout.SmallNodes, g.NumNodes())
			}
			xy, err := graphlayout.Of(context.Background(), g)
			if err != nil {
				return Figure{err: err}
			}
			layouts[i] = append(layouts[i], graphlayout.Points(xy))
		}
	}
	return newFigure("Small graphs", Page, func(width vg.Length) (vg.Length, painter) {
		room := width - margins
		size := vg.Point{X: room / vg.Length(columns), Y: 0.75 * room / vg.Length(max(columns, 3))}
		return vg.Length(len(shelves))*(titleHeight+size.Y) + margins, func(c draw.Canvas) {
			for i, shelf := range shelves {
				top := c.Max.Y - vg.Length(i)*(titleHeight+size.Y)
				newText(labelSize, draw.XLeft, draw.YTop).fit(c, c.Min.X, top, shelf.Title, room)
				for j, places := range layouts[i] {
					x, y := c.Min.X+vg.Length(j)*size.X, top-titleHeight
					drawUnlabeled(within(c, x+6, y-size.Y+5, x+size.X-6, y-3), shelf.Graphs[j], places)
				}
			}
		}
	})
}

// drawUnlabeled fits a layout into c.
func drawUnlabeled(c draw.Canvas, g *graph.Graph, places []complex128) {
	corner, size := graphlayout.Extent(places)
	scale := min(c.Size().X/vg.Length(max(real(size), 2)), c.Size().Y/vg.Length(max(imag(size), 2)))
	at := func(v int32) vg.Point { return toPage(c, places[v]-corner-size/2, scale) }
	for e := range g.Edges() {
		c.StrokeLines(solid(grey, 0.5), []vg.Point{at(e.U), at(e.V)})
	}
	for v := range int32(g.NumNodes()) {
		drawDisc(c, palette[0], either[vg.Length](g.NumNodes() > 40, 0.9, 1.6), at(v))
	}
}
