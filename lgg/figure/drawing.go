package figure

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// mostDrawnNodes is small because a layout takes cubic time.
const mostDrawnNodes = 1000

// Picture returns a [Drawing] of a graph that is small enough to read as one,
// with up to 300 nodes and 3,000 edges, and else its [Adjacency] matrix.
func Picture(g *graph.Graph) Figure {
	if g.NumNodes() <= 300 && g.NumEdges() <= 3000 {
		return Drawing(g)
	}
	return Adjacency(g)
}

// Drawing draws each graph as nodes and edges, coloured by label, with the ids
// that have room, from the highest degree down. A node has the same place in
// every panel, and the nodes and edges that another panel lacks are highlighted.
// More than 1,000 nodes in all are an error.
func Drawing(graphs ...*graph.Graph) Figure { return Highlight{}.Drawing(graphs...) }

// A Highlight picks out nodes and edges by their ids.
type Highlight struct {
	Nodes []string
	Edges [][2]string
}

// Drawing is the function [Drawing] with these highlights too. One that no graph has is an error.
func (h Highlight) Drawing(graphs ...*graph.Graph) Figure {
	if len(graphs) == 0 {
		return failed("there is no graph to draw")
	}
	s, err := newSharedLayout(graphs, h)
	if err != nil {
		return Figure{err: err}
	}
	key := newClassKey(graphs[0], s.letters)
	const gap = 8
	titleHeight, width := vg.Length(12), min(Page, 2.3*vg.Length(len(graphs)))
	if len(graphs) == 1 {
		titleHeight, width = 0, either[vg.Length](len(s.places) > 15 && !s.letters, 5, Column)
	}
	grid := func(width vg.Length) (columns, rows int, panel vg.Point) {
		columns, rows = arrange(len(graphs), int(width/(1.5*vg.Inch)))
		panel.X = (width-4+gap)/vg.Length(columns) - gap
		panel.Y = s.heightFor(panel.X)
		return columns, rows, panel
	}
	return Figure{
		Caption: "Nodes and edges of " + graphs[0].Name(), width: width * vg.Inch,
		height: func(width vg.Length) vg.Length {
			_, rows, panel := grid(width)
			return vg.Length(rows)*(titleHeight+panel.Y) + key.height(width-4) + 4
		},
		draw: func(c draw.Canvas) {
			columns, _, panel := grid(c.Size().X + 4)
			for i, g := range graphs {
				x := c.Min.X + vg.Length(i%columns)*(panel.X+gap)
				y := c.Max.Y - titleHeight - vg.Length(i/columns)*(panel.Y+titleHeight)
				if titleHeight > 0 {
					c.FillText(textStyle(labelSize, draw.XCenter, draw.YBottom), vg.Point{X: x + panel.X/2, Y: y + 1}, shorten(g.Name(), labelSize, panel.X))
				}
				if i%columns > 0 { // Or graphs in several pieces would run together.
					stroke(c, rule, x-gap/2, y-panel.Y, x-gap/2, y+titleHeight)
				}
				s.draw(draw.Canvas{Canvas: c.Canvas, Rectangle: rectangle(x, y-panel.Y, x+panel.X, y)}, g, key)
			}
			key.draw(c)
		},
	}
}

const drawingMargin = 12 // In points.

// scale returns the length of an edge in a panel of that width, which is at most as high.
func (s *sharedLayout) scale(width vg.Length) vg.Length {
	longestEdge := either[vg.Length](s.letters || len(s.places) <= 15, 0.7, 1.2) * vg.Inch // Many names need room.
	return min(longestEdge, (width-2*drawingMargin)/vg.Length(max(real(s.size), imag(s.size), 1)))
}

func (s *sharedLayout) heightFor(width vg.Length) vg.Length {
	return s.scale(width)*vg.Length(imag(s.size)) + 2*drawingMargin
}

var highlight = rgb(0xd55e00)

func (s *sharedLayout) draw(c draw.Canvas, g *graph.Graph, key classKey) {
	at := func(v int) vg.Point {
		p := s.places[s.numbers[g.ID(v)]] - s.corner - s.size/2
		return c.Center().Add(vg.Point{X: vg.Length(real(p)), Y: vg.Length(imag(p))}.Scale(s.scale(c.Size().X)))
	}
	faint := draw.LineStyle{Color: either(g.NumEdges() > 150, rgb(0xcccccc), grey), Width: either[vg.Length](g.NumEdges() > 60, 0.4, 0.8)}
	for _, marked := range []bool{false, true} {
		for e := range g.Edges() {
			if u, v := int(e.U), int(e.V); s.markedEdges[s.edge(g.ID(u), g.ID(v))] == marked {
				c.StrokeLines(either(marked, draw.LineStyle{Color: highlight, Width: 1.8}, faint), []vg.Point{at(u), at(v)})
			}
		}
	}
	radius := min(4.5, max(1.3, c.Size().X/vg.Length(9*math.Sqrt(float64(len(s.places))))*0.8))
	if s.letters {
		radius = min(6, max(4.6, s.scale(c.Size().X)/4))
	}
	nodes := make([]int, g.NumNodes())
	for v := range nodes {
		nodes[v] = v
		drawNode(c, at(v), radius, key.color(g, v), s.markedNodes[s.numbers[g.ID(v)]])
		if s.letters {
			c.FillText(textStyle(tickSize-1, draw.XCenter, draw.YCenter), at(v).Add(vg.Point{Y: 0.6}), oneLine(g.ID(v)))
		}
	}
	if s.letters {
		return
	}
	prominence := func(v int) int { return g.Degree(v) + either(s.markedNodes[s.numbers[g.ID(v)]], g.NumNodes(), 0) }
	slices.SortStableFunc(nodes, func(u, v int) int { return cmp.Compare(prominence(v), prominence(u)) })
	names := namer{c: c}
	for _, v := range nodes[:either(len(nodes) > 40, 12, len(nodes))] {
		names.write(g.ID(v), at(v), radius)
	}
}

func drawNode(c draw.Canvas, at vg.Point, radius vg.Length, paint color.Color, marked bool) {
	rim, rimWidth := either(marked, highlight, rgb(0x333333)), either[vg.Length](marked, 1.8, 0.4)
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: rim, Radius: radius + rimWidth, Shape: draw.CircleGlyph{}}, at)
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: paint, Radius: radius, Shape: draw.CircleGlyph{}}, at)
}

// A namer writes names beside nodes, and leaves out any that would cover another.
type namer struct {
	c     draw.Canvas
	taken []vg.Rectangle
}

func (n *namer) write(name string, node vg.Point, radius vg.Length) {
	name = shorten(name, tickSize, vg.Inch)
	style := textStyle(tickSize, draw.XLeft, draw.YBottom)
	width := style.Width(name)
	x := max(n.c.Min.X, min(node.X-width/2, n.c.Max.X-width))
	for _, y := range []vg.Length{node.Y + radius + 1, node.Y - radius - 1 - tickSize} {
		box := rectangle(x-1, y, x+width+1, y+tickSize)
		if !coversAny(box, n.taken) {
			n.taken = append(n.taken, box)
			fill(n.c, box, color.NRGBA{0xff, 0xff, 0xff, 0xc0})
			n.c.FillText(style, vg.Point{X: x, Y: y}, name)
			return
		}
	}
}
