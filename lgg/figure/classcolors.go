package figure

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// classColors colours the largest classes of a drawing.
type classColors struct {
	legend
	classes []string // Those with a colour of their own.
	pale    bool     // Whether the nodes must bear text.
}

var (
	// classPalette leaves out the colour of highlights.
	classPalette = slices.DeleteFunc(slices.Clone(palette), func(c color.RGBA) bool { return c == highlight })
	otherClass   = rgb(0xbbbbbb)
	noClass      = rgb(0xffffff)
)

func newClassColors(g *graph.Graph, pale bool) classColors {
	labels := g.Labels()
	k := classColors{legend{nodes: true}, labels.Classes, pale}
	add := func(title string, paint color.RGBA) {
		k.styles = append(k.styles, style{title: smallRight.shorten(title, 1.3*vg.Inch), color: k.tint(paint)})
	}
	present := classesBySize(g)
	for _, size := range labels.Sizes() {
		if size == 0 { // Empty classes are last.
			present = present[:len(present)-1]
		}
	}
	// With few classes, colours follow their order, so that a subgraph keeps them.
	if len(k.classes) > len(classPalette) {
		k.classes = present[:min(len(present), len(classPalette))]
	}
	for i, name := range k.classes {
		if slices.Contains(present, name) {
			add(name, classPalette[i])
		}
	}
	if len(present) > len(k.classes) {
		add("other classes", otherClass)
	}
	if slices.Contains(labels.Of, graph.Unlabeled) {
		add("unlabelled", noClass)
	}
	return k
}

// color returns a node's colour.
func (k classColors) color(g *graph.Graph, v int) color.RGBA {
	if g.Label(v) == graph.Unlabeled {
		return noClass
	}
	paint := otherClass
	if i := slices.Index(k.classes, className(g, v)); i >= 0 {
		paint = classPalette[i]
	}
	return k.tint(paint)
}

func (k classColors) tint(paint color.RGBA) color.RGBA {
	lighten := func(c uint8) uint8 { return c + either(k.pale, (0xff-c)/3, 0) }
	return color.RGBA{lighten(paint.R), lighten(paint.G), lighten(paint.B), 0xff}
}
