package figure

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/graphlayout"
)

// Picture returns a [Drawing] of a graph that is small enough to read as one,
// with up to 300 nodes and 3,000 edges, and else its [Adjacency] matrix. A larger graph of
// several node sets gets its [Schema].
func Picture(g *graph.Graph) Figure {
	if g.NumNodes() <= 300 && g.NumEdges() <= 3000 {
		return Drawing(g)
	}
	if hasSets(g) {
		return Schema(g)
	}
	return Adjacency(g)
}

// Drawing draws each graph as nodes and edges, coloured by label, with the ids
// that have room, from the highest degree down. Among versions of one graph, as a [Scene] knows them, a node has the
// same place in every panel, and the nodes and edges that another panel lacks are highlighted.
//
// Above 1,000 nodes or 10,000 edges, these are a picture of 300 dots an inch inside the figure. Above 1,000 nodes,
// only highlighted ones are named. More than a million nodes or ten million edges are an error.
//
// A typed graph of up to 3,000 edges is drawn as its [Strands], with arrows and loops, and wider for more rows.
// Several node sets are coloured by set.
func Drawing(graphs ...*graph.Graph) Figure { return Highlight{}.Drawing(graphs...) }

// A Highlight says what stands out in a drawing.
type Highlight struct {
	Nodes []string    // By their ids.
	Edges [][2]string // By the ids of their ends.

	// ColorBy and SizeBy each name a column of the node table, or "degree". See [NewColoring] and [NewSizing].
	ColorBy, SizeBy string
}

// Drawing is the function [Drawing] with these highlights too. One that no graph has is an error.
func (h Highlight) Drawing(graphs ...*graph.Graph) Figure {
	s, err := NewScene(graphs...)
	if err != nil {
		return Figure{err: err}
	}
	return s.Drawing(h)
}

// Drawing is [Highlight.Drawing] of the scene's graphs.
func (s *Scene) Drawing(h Highlight) Figure {
	d, err := newDrawing(s, h)
	if err != nil {
		return Figure{err: err}
	}
	const gap = 8
	head, inches := vg.Length(titleHeight), min(Page, either[vg.Length](d.dense, Page, 2.3)*vg.Length(len(s.graphs)))
	if len(s.graphs) == 1 {
		head, inches = 0, either[vg.Length](d.most > 15 && !d.letters, 5, Column)
	}
	size := func(room, columns vg.Length) vg.Point {
		_, _ = s.Places(context.Background()) // Once the scene is checked, only a context can stop this.
		width := (room + gap) / columns
		var height vg.Length
		for i, size := range s.sizes {
			height = max(height, d.scale(i, width-gap)*vg.Length(imag(size)))
		}
		return vg.Point{X: width, Y: head + height + 2*d.margin()}
	}
	drawCell := func(c draw.Canvas, i int, firstInRow bool) {
		body := draw.Crop(c, 0, -gap, 0, -head)
		if head > 0 {
			labelAbove.fit(c, body.Center().X, body.Max.Y+1, s.graphs[i].Name(), body.Size().X)
		}
		if !firstInRow { // Or graphs in several pieces would run together.
			stroke(c, rule, c.Min.X-gap/2, c.Min.Y, c.Min.X-gap/2, c.Max.Y)
		}
		d.draw(body, i)
	}
	panels := grid{len(s.graphs), 1.5 * vg.Inch, d.legend(h), size, drawCell}
	f := panels.figure("Nodes and edges of "+s.graphs[0].Name(), inches)
	if len(d.colors.Ticks) > 0 {
		f.layout = d.colors.barBelow(f.layout, h.ColorBy)
	}
	f.prepare = func(ctx context.Context) error {
		_, err := s.Places(ctx)
		return err
	}
	return f
}

// A drawing is a scene, and how its nodes and edges look.
type drawing struct {
	*Scene
	marks   []marks
	colors  Coloring
	radii   Sizing
	most    int  // Nodes in one layout.
	letters bool // Whether ids are short and few enough to stand inside their nodes.
	dense   bool // Whether there is too much to draw as shapes.
	rasters []raster

	names    []func(v int) string // Of each graph's nodes.
	strands  [][]Strand
	mostRows int // Of a strand, or 0 if there are too many to draw.
	hasLoops bool
}

func newDrawing(s *Scene, h Highlight) (*drawing, error) {
	d := &drawing{Scene: s, letters: h.SizeBy == "", rasters: make([]raster, len(s.graphs))}
	var err error
	if d.marks, err = h.marksOf(s); err != nil {
		return nil, err
	}
	if d.colors, err = NewColoring(h.ColorBy, s.graphs...); err != nil {
		return nil, err
	}
	if d.radii, err = NewSizing(h.SizeBy, s.graphs...); err != nil {
		return nil, err
	}
	for i, g := range s.graphs {
		d.names = append(d.names, g.ID)
		if hasSets(g) && (h.ColorBy == "" || h.ColorBy == SetColumn) { // The colour says the rest.
			ids := shortIDs(g)
			d.names[i] = func(v int) string { return ids[v] }
		}
		d.most = max(d.most, s.laidOut(i).NumNodes())
		d.dense = d.dense || d.most > graphlayout.SmallNodes || g.NumEdges() > 10_000
		d.letters = d.letters && d.most <= 40 && d.colors.Bar == 0 // The bar's dark end would hide them.
		for v := 0; v < g.NumNodes() && d.letters; v++ {
			d.letters = len([]rune(d.names[i](v))) <= 2
		}
	}
	d.findStrands()
	for i, paint := range either(d.letters, d.colors.Colors, nil) {
		lighten := func(c uint8) uint8 { return c + (0xff-c)/3 }
		d.colors.Colors[i] = color.RGBA{lighten(paint.R), lighten(paint.G), lighten(paint.B), 0xff}
	}
	if h.ColorBy == "" && !d.dense {
		d.colors.Colors[len(d.colors.Colors)-1] = rgb(0xffffff) // An outline shows a node without a label.
	}
	return d, nil
}

func (d *drawing) legend(h Highlight) legend {
	l := legend{nodes: true, note: strings.TrimSpace(d.radii.Note + " " + d.strandNote())}
	if h.ColorBy != "" && len(d.colors.Ticks) == 0 {
		l.note = strings.TrimSpace(fmt.Sprintf("Colour: %s. %s", h.ColorBy, l.note))
	}
	for i, name := range d.colors.Names {
		if name != "" {
			l.styles = append(l.styles, style{title: smallRight.shorten(name, 1.3*vg.Inch), color: d.colors.Colors[i]})
		}
	}
	return l
}

// barBelow adds the colour bar to a figure.
func (k Coloring) barBelow(above layout, title string) layout {
	const foot, zoom = 30, 8
	bar := image.NewRGBA(image.Rect(0, 0, zoom*k.Bar, zoom))
	for dot := range zoom * zoom * k.Bar {
		bar.SetRGBA(dot/zoom, dot%zoom, k.Colors[dot/zoom/zoom])
	}
	return func(width vg.Length) (vg.Length, painter) {
		height, paint := above(width)
		return height + foot, func(c draw.Canvas) {
			paint(draw.Crop(c, 0, 0, foot, 0))
			length := min(2*vg.Inch, c.Size().X-60)
			left, y := c.Center().X-length/2, c.Min.Y+foot-9
			c.DrawImage(rectangle(left, y, left+length, y+6), bar)
			at := func(tick plot.Tick) vg.Length { return left + vg.Length(tick.Value)*length }
			for _, tick := range spacedOut(k.Ticks, at, smallRight.Width) {
				stroke(c, ink, at(tick), y, at(tick), y-2)
				newText(tickSize, draw.XCenter, draw.YTop).write(c, at(tick), y-2.5, tick.Label)
			}
			labelAbove.fit(c, c.Center().X, c.Min.Y, title, c.Size().X)
		}
	}
}

// margin is the room around a layout, for its outermost nodes and their names or loops.
func (d *drawing) margin() vg.Length {
	return either(d.hasLoops, 22, either[vg.Length](d.mostRows > 0, 18, 12))
}

// scale returns the length of a unit of graph i's layout, in a panel of that width, which is at most as high.
func (d *drawing) scale(i int, width vg.Length) vg.Length {
	longestEdge := either[vg.Length](d.letters || d.most <= 15, 0.7, 1.2) * vg.Inch // Many names need room.
	side := max(real(d.sizes[i]), imag(d.sizes[i]), 1)
	return min(longestEdge, (width-2*d.margin())/vg.Length(side))
}

var highlight = rgb(0xd55e00)

// toPage returns where a place lies, if the origin is at the centre of c.
func toPage(c draw.Canvas, place complex128, scale vg.Length) vg.Point {
	return c.Center().Add(vg.Point{X: vg.Length(real(place)), Y: vg.Length(imag(place))}.Scale(scale))
}

func (d *drawing) draw(c draw.Canvas, i int) {
	g, scale := d.graphs[i], d.scale(i, c.Size().X)
	n := g.NumNodes()
	at := func(v int) vg.Point { return toPage(c, d.places[i][v], scale) }
	usual := c.Size().X / vg.Length(9*math.Sqrt(float64(d.laidOut(i).NumNodes()))) * 0.8
	switch {
	case d.letters:
		usual = min(6, max(4.6, scale/4))
	case d.dense:
		usual = min(2, 2.2*usual)
	default:
		usual = min(4.5, max(1.3, usual))
	}
	radius := func(v int) vg.Length { return usual * vg.Length(d.radii.Of[i][v]) }
	if d.dense {
		c.DrawImage(c.Rectangle, d.rasterOf(i, c.Rectangle, at, radius))
	} else {
		d.drawShapes(c, i, at, radius)
	}
	if d.letters {
		return
	}
	prominence := func(v int) int { return g.Degree(v) + either(d.marks[i].nodes[v], n, 0) }
	nodes := sortedIndices(n, func(u, v int) int { return prominence(v) - prominence(u) })
	var taken []vg.Rectangle
	for _, v := range nodes[:either(n > 40, 12, n)] {
		if d.most <= graphlayout.SmallNodes || d.marks[i].nodes[v] { // Names would hide many nodes of a large graph.
			name := smallRight.shorten(d.names[i](v), vg.Inch)
			left := at(v).X - smallRight.Width(name)/2
			above, below := at(v).Y+radius(v)+1, at(v).Y-radius(v)-1-tickSize
			corners := []vg.Point{{X: left, Y: above}, {X: left, Y: below}}
			if d.strands[i] != nil {
				corner := d.cornerBeside(i, v, at, radius(v), smallRight.Width(name))
				if c.Contains(corner) && c.Contains(corner.Add(vg.Point{X: smallRight.Width(name), Y: tickSize})) {
					corners = slices.Insert(corners, 0, corner)
				}
			}
			taken = writeName(c, name, corners, taken)
		}
	}
}

func (d *drawing) drawShapes(c draw.Canvas, i int, at func(int) vg.Point, radius func(int) vg.Length) {
	g := d.graphs[i]
	if d.strands[i] != nil {
		d.drawStrands(c, i, at, radius)
	} else {
		d.drawEdges(c, i, at)
	}
	for _, v := range sortedIndices(g.NumNodes(), func(u, v int) int { return cmp.Compare(radius(v), radius(u)) }) {
		drawNode(c, at(v), radius(v), d.colors.Colors[d.colors.Of[i][v]], d.marks[i].nodes[v])
		if d.letters {
			newText(tickSize, draw.XCenter, draw.YCenter).write(c, at(v).X, at(v).Y+0.6, oneLine(d.names[i](v)))
		}
	}
}

func (d *drawing) drawEdges(c draw.Canvas, i int, at func(int) vg.Point) {
	g := d.graphs[i]
	faint := solid(either(g.NumEdges() > 150, rgb(0xcccccc), grey), either[vg.Length](g.NumEdges() > 60, 0.4, 0.8))
	for _, marked := range []bool{false, true} {
		for e := range g.Edges() {
			if d.marks[i].edges[e] == marked {
				c.StrokeLines(either(marked, solid(highlight, 1.8), faint), []vg.Point{at(int(e.U)), at(int(e.V))})
			}
		}
	}
}

func drawNode(c draw.Canvas, at vg.Point, radius vg.Length, paint color.Color, marked bool) {
	drawDisc(c, either(marked, highlight, rgb(0x333333)), radius+either[vg.Length](marked, 1.8, 0.4), at)
	drawDisc(c, paint, radius, at)
}

// writeName writes from the first of some lower left corners that is not taken. It returns the places that then are.
func writeName(c draw.Canvas, name string, corners []vg.Point, taken []vg.Rectangle) []vg.Rectangle {
	style := newText(tickSize, draw.XLeft, draw.YBottom)
	width := style.Width(name)
	for _, corner := range corners {
		x, y := max(c.Min.X, min(corner.X, c.Max.X-width)), corner.Y
		if box := rectangle(x-1, y, x+width+1, y+tickSize); !coversAny(box, taken) {
			fill(c, box, veil)
			style.write(c, x, y, name)
			return append(taken, box)
		}
	}
	return taken
}
