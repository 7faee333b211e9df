package figure

import (
	"image/color"
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/result"
)

// palette is Okabe and Ito's, less black, which is the original's, and yellow,
// which is faint on white; then four of Paul Tol's that stay as far apart
// as those in each kind of colour blindness.
var palette = []color.RGBA{
	rgb(0x0072b2), rgb(0xe69f00), rgb(0x009e73), rgb(0xcc79a7), rgb(0xd55e00), rgb(0x56b4e9),
	rgb(0x332288), rgb(0x666633), rgb(0x882255), rgb(0xddcc77),
}

var (
	ink  = rgb(0x000000)
	grey = rgb(0x777777)
	rule = rgb(0xe4e4e4)
)

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

// markers has a length with no factor in common with the palette's, so pairs repeat as late as can be.
var markers = []draw.GlyphDrawer{
	draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, diamondGlyph{}, draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{},
}

type diamondGlyph struct{}

func (diamondGlyph) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	r := 1.2 * style.Radius
	c.FillPolygon(style.Color, []vg.Point{{X: at.X - r, Y: at.Y}, {X: at.X, Y: at.Y + r}, {X: at.X + r, Y: at.Y}, {X: at.X, Y: at.Y - r}})
}

var registry struct {
	sync.Mutex
	names, titles []string
}

// Register gives a method its title in figures and tables, and reserves the next
// colour and marker for it. Package lgg registers its catalogue. Registering a
// name again changes only the title. Methods that are not registered take, in
// their order, the colours that each figure leaves free.
func Register(name, title string) {
	registry.Lock()
	defer registry.Unlock()
	if i := slices.Index(registry.names, name); i >= 0 {
		registry.titles[i] = title
		return
	}
	registry.names, registry.titles = append(registry.names, name), append(registry.titles, title)
}

// A style is how one method appears.
type style struct {
	title  string
	color  color.Color
	marker draw.GlyphDrawer
}

func (s style) glyph(radius vg.Length) draw.GlyphStyle {
	return draw.GlyphStyle{Color: s.color, Radius: radius, Shape: s.marker}
}

// stylesOf returns the styles of methods as results name them, such as "sw" and "sw(rewire=0.1)".
func stylesOf(methods []string) []style {
	registry.Lock()
	defer registry.Unlock()
	styles := make([]style, len(methods))
	spare := spareSlots(methods)
	for i, method := range methods {
		if method == result.Original {
			styles[i] = style{"Original", ink, draw.CrossGlyph{}}
			continue
		}
		if method == result.OtherData {
			styles[i] = style{"Other data", grey, draw.PlusGlyph{}}
			continue
		}
		title, slot := method, slices.Index(registry.names, method)
		name, options, _ := strings.Cut(method, "(")
		if slot >= 0 {
			title = registry.titles[slot]
		} else {
			if base := slices.Index(registry.names, name); base >= 0 {
				title = registry.titles[base] + " (" + options
			}
			slot, spare = spare[0], append(spare[1:], spare[0]+len(palette))
		}
		styles[i] = style{title, palette[slot%len(palette)], markers[slot%len(markers)]}
	}
	return styles
}

// spareSlots returns a slot of each colour, from the first that no method has
// reserved, and with the colours of the given methods last. The registry must be locked.
func spareSlots(methods []string) []int {
	taken := make([]bool, len(palette))
	for slot, name := range registry.names {
		taken[slot%len(palette)] = taken[slot%len(palette)] || slices.Contains(methods, name)
	}
	var free, last []int
	for slot := len(registry.names); slot < len(registry.names)+len(palette); slot++ {
		if taken[slot%len(palette)] {
			last = append(last, slot)
		} else {
			free = append(free, slot)
		}
	}
	return append(free, last...)
}

// graphStyles styles stand-ins by their methods, and the first real graph as the original.
func graphStyles(graphs []*graph.Graph) []style {
	var methods []string
	for _, g := range graphs {
		if g.Origin().Method == "" && !slices.Contains(methods, result.Original) {
			methods = append(methods, result.Original)
		} else {
			methods = append(methods, g.Name())
		}
	}
	styles := stylesOf(methods)
	if i := slices.Index(methods, result.Original); i >= 0 {
		styles[i].title = graphs[i].Name()
	}
	return styles
}
