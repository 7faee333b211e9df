package figure

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Schema draws a typed graph's tables, with their sizes and up to ten of their columns, and an arrow from each column
// that holds another table's ids. A node set has the colour that a [Drawing] gives it, and an edge list is grey.
// Tables stand in a grid and arrows run between them, so that neither covers a table. It shows no cell's value.
func Schema(g *graph.Graph) Figure {
	if g == nil {
		return noGraph
	}
	if !g.Typed() {
		return failed("%s is a plain graph, and has no schema; figure.Columns describes its node table", g.Name())
	}
	boxes := boxesOf(g)
	inches := max(2, (arrangeBoxes(boxes, Page*vg.Inch-margins).size.X+margins)/vg.Inch)
	caption := "The tables of " + g.Name() + ", and their links"
	return newFigure(caption, inches, func(width vg.Length) (vg.Length, painter) {
		plan := arrangeBoxes(boxes, width-margins)
		return plan.size.Y + margins, func(c draw.Canvas) {
			onPage := func(p vg.Point) vg.Point {
				return vg.Point{X: c.Center().X - plan.size.X/2 + p.X, Y: c.Max.Y - p.Y}
			}
			for _, routes := range plan.routes {
				for _, route := range routes { // Links to one table merge, and pass over the others.
					c.StrokeLines(solid(color.White, 3), mapped(route, onPage))
				}
				for _, route := range routes {
					drawRoute(c, mapped(route, onPage))
				}
			}
			for i, b := range boxes {
				b.draw(c, onPage(plan.corners[i]), plan.boxWidth)
			}
		}
	})
}

// A box is a table as it is drawn.
type box struct {
	name, size string
	paint      color.Color
	fields     []field
}

// A field is a line of a box.
type field struct {
	name, kind string
	target     int // The box whose ids it holds, or -1.
}

// The heights of a box's parts, in points.
const boxHead, boxLine = 22, 9

func (b box) height() vg.Length {
	return boxHead + vg.Length(boxLine*len(b.fields)+either(b.fields == nil, 0, 3))
}

// middleOf returns how far a field is below the top of its box.
func middleOf(field int) vg.Length { return boxHead + 1.5 + boxLine*(vg.Length(field)+0.5) }

func boxesOf(g *graph.Graph) (boxes []box) {
	sets := g.NodeSets()
	place := func(name string) int {
		return slices.IndexFunc(sets, func(s graph.NodeSet) bool { return s.Name == name })
	}
	for i, s := range sets {
		b := box{name: s.Name, size: sizeOf(len(s.Nodes), "node", s.Public)}
		b.paint = translucent(either(len(sets) <= len(classPalette), classPalette[i%MostColors], palette[0]), 0.3)
		if s.Table.ID != "" {
			b.fields = []field{{s.Table.ID, "id", -1}}
		}
		for _, r := range g.Relations() {
			if r.Link && r.From == s.Name {
				b.fields = append(b.fields, field{cmp.Or(r.Ends[1], r.Name), "link", place(r.To)})
			}
		}
		roles := map[string]string{s.Table.Label: "label", s.Table.Split: "split", s.Clock.Column: "time"}
		b.addColumns(s.Table.Without(s.Table.ID), roles)
		if s.Features.Cols > 0 && (len(sets) > 1 || !g.HasTableFeatures()) {
			b.fields = append(b.fields, field{"", prose.Count(s.Features.Cols, "feature"), -1})
		}
		boxes = append(boxes, b)
	}
	for _, r := range g.Relations() {
		if r.Link {
			continue
		}
		b := box{name: r.Name, size: sizeOf(len(r.Edges), "row", r.Public), paint: rule}
		b.fields = []field{
			{cmp.Or(r.Ends[0], "source"), either(r.Directed, "from", "end"), place(r.From)},
			{cmp.Or(r.Ends[1], "target"), either(r.Directed, "to", "end"), place(r.To)},
		}
		b.addColumns(r.Table, map[string]string{r.Weight: "weight", r.Clock.Column: "time"})
		boxes = append(boxes, b)
	}
	return boxes
}

func sizeOf(count int, noun string, public bool) string {
	return prose.Count(count, noun) + either(public, ", public", "")
}

// addColumns lists those that have a role, and as many of the first others as have room.
func (b *box) addColumns(t table.Table, roles map[string]string) {
	const most = 10
	room, omitted := most-len(b.fields), 0
	for _, c := range t.Columns {
		room--
		if room < 0 && roles[c.Name] == "" {
			omitted++
			continue
		}
		b.fields = append(b.fields, field{c.Name, cmp.Or(roles[c.Name], string(c.Kind)), -1})
	}
	if omitted > 0 {
		b.fields = append(b.fields, field{"", fmt.Sprint("and ", omitted, " more"), -1})
	}
}

func (b box) draw(c draw.Canvas, corner vg.Point, width vg.Length) {
	const padding = 4
	left, right, top := corner.X, corner.X+width, corner.Y
	fill(c, rectangle(left, top-boxHead, right, top), b.paint)
	newText(labelSize, draw.XLeft, draw.YCenter).fit(c, left+padding, top-6.5, b.name, width-2*padding)
	smallRight.in(rgb(0x333333)).fit(c, left+padding, top-15.5, b.size, width-2*padding)
	for i, f := range b.fields {
		y := top - middleOf(i) + 0.5
		smallRight.fit(c, left+padding, y, f.name, width-2*padding-smallLeft.Width(f.kind)-3)
		smallLeft.in(rgb(0x666666)).write(c, right-padding, y, f.kind)
	}
	c.SetLineStyle(solid(rgb(0x333333), 0.5))
	c.Stroke(rectangle(left, top-b.height(), right, top).Path())
}

// drawRoute draws an arrow from a dot, along straight pieces.
func drawRoute(c draw.Canvas, points []vg.Point) {
	pen, last := solid(rgb(0x333333), 0.6), len(points)-1
	drawDisc(c, pen.Color, 1.4, points[0])
	points[last] = drawArrowhead(c, pen.Color, points[last-1], points[last], 5)
	c.StrokeLines(pen, points)
}

func mapped[T, U any](values []T, f func(T) U) []U {
	results := make([]U, len(values))
	for i, x := range values {
		results[i] = f(x)
	}
	return results
}
