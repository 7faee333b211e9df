package figure

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// A classKey colours the largest classes of a drawing, and is its legend.
type classKey struct {
	classes []string // Those with a colour of their own.
	entries []keyEntry
	pale    bool // Whether the nodes must bear text.
}

type keyEntry struct {
	text  string
	paint color.RGBA
}

var (
	// classPalette leaves out the colour of highlights.
	classPalette = slices.DeleteFunc(slices.Clone(palette), func(c color.RGBA) bool { return c == highlight })
	otherClass   = rgb(0xbbbbbb)
	noClass      = rgb(0xffffff)
)

func newClassKey(g *graph.Graph, pale bool) classKey {
	k := classKey{pale: pale}
	labels := g.Labels()
	sizes := labels.Sizes()
	present := slices.DeleteFunc(classesBySize(g), func(name string) bool { return sizes[slices.Index(labels.Classes, name)] == 0 })
	// With few classes, colours follow their order, so that a subgraph keeps them.
	if k.classes = labels.Classes; len(k.classes) > len(classPalette) {
		k.classes = present[:min(len(present), len(classPalette))]
	}
	for i, name := range k.classes {
		if slices.Contains(present, name) {
			k.entries = append(k.entries, keyEntry{shorten(name, tickSize, 1.3*vg.Inch), classPalette[i]})
		}
	}
	if len(present) > len(k.classes) {
		k.entries = append(k.entries, keyEntry{"other classes", otherClass})
	}
	if slices.Contains(labels.Of, graph.Unlabeled) {
		k.entries = append(k.entries, keyEntry{"unlabelled", noClass})
	}
	return k
}

// color returns a node's colour.
func (k classKey) color(g *graph.Graph, v int) color.RGBA {
	if g.Label(v) == graph.Unlabeled {
		return noClass
	}
	paint := otherClass
	if i := slices.Index(k.classes, g.Labels().Classes[g.Label(v)]); i >= 0 {
		paint = classPalette[i]
	}
	return k.tint(paint)
}

func (k classKey) tint(paint color.RGBA) color.RGBA {
	lighten := func(c uint8) uint8 { return c + either(k.pale, (0xff-c)/3, 0) }
	return color.RGBA{lighten(paint.R), lighten(paint.G), lighten(paint.B), 0xff}
}

const keyLine = 10 // In points.

// flow returns where each entry starts, down from the top left, in lines of that width.
func (k classKey) flow(width vg.Length) []vg.Point {
	var starts []vg.Point
	var pen vg.Point
	for _, entry := range k.entries {
		length := 9 + textStyle(tickSize, 0, 0).Width(entry.text)
		if pen.X > 0 && pen.X+length > width {
			pen = vg.Point{Y: pen.Y + keyLine}
		}
		starts = append(starts, pen)
		pen.X += length + 8
	}
	return starts
}

func (k classKey) height(width vg.Length) vg.Length {
	if k.entries == nil {
		return 0
	}
	return k.flow(width)[len(k.entries)-1].Y + keyLine
}

// draw sets the legend along the bottom of c.
func (k classKey) draw(c draw.Canvas) {
	top := c.Min.Y + k.height(c.Size().X) - keyLine/2
	for i, start := range k.flow(c.Size().X) {
		x, y := c.Min.X+start.X, top-start.Y
		drawNode(c, vg.Point{X: x + 3.5, Y: y}, 2.6, k.tint(k.entries[i].paint), false)
		c.FillText(textStyle(tickSize, draw.XLeft, draw.YCenter), vg.Point{X: x + 9, Y: y + 0.5}, k.entries[i].text)
	}
}
