package figure

import (
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/titles"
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

// darker returns a shade of a colour that is dark enough for small text.
func darker(paint color.Color) color.Color {
	r, g, b, _ := paint.RGBA()
	shade := func(level uint32) uint8 { return uint8(level >> 8 * 3 / 4) }
	return color.RGBA{shade(r), shade(g), shade(b), 0xff}
}

// markers has a length with no factor in common with the palette's, so pairs repeat as late as can be.
var markers = []draw.GlyphDrawer{
	draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, diamondGlyph{},
	draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{},
}

type diamondGlyph struct{}

func (diamondGlyph) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	r := 1.2 * style.Radius
	x, y := at.X, at.Y
	c.FillPolygon(style.Color, []vg.Point{{X: x - r, Y: y}, {X: x, Y: y + r}, {X: x + r, Y: y}, {X: x, Y: y - r}})
}

// A style is how one method appears.
type style struct {
	title  string
	color  color.Color
	marker draw.GlyphDrawer
}

var controlStyles = map[string]style{
	result.Original:  {"Original", ink, draw.CrossGlyph{}},
	result.OtherData: {"Other data", grey, draw.PlusGlyph{}},
}

// slotStyle returns the n-th pair of a colour and a marker.
func slotStyle(title string, n int) style {
	return style{title, palette[n%len(palette)], markers[n%len(markers)]}
}

func (s style) glyph(radius vg.Length) draw.GlyphStyle {
	return draw.GlyphStyle{Color: s.color, Radius: radius, Shape: s.marker}
}

func (s style) line(width vg.Length, points ...plotter.XY) *plotter.Line {
	return &plotter.Line{XYs: points, LineStyle: solid(s.color, width)}
}

func (s style) scatter(radius vg.Length, points ...plotter.XY) *plotter.Scatter {
	return &plotter.Scatter{XYs: points, GlyphStyle: s.glyph(radius)}
}

// stylesOf returns the styles of methods as results name them, such as "sw" and "sw(rewire=0.1)".
func stylesOf(methods []string) []style { return stylesAmong(titles.Registered(), methods) }

// stylesAmong gives each known method the colour and marker of its place among them.
// The others take, in their order, the colours that those on show leave free.
func stylesAmong(known []titles.Method, methods []string) []style {
	slotOf := func(name string) int {
		return slices.IndexFunc(known, func(m titles.Method) bool { return m.Name == name })
	}
	styles := make([]style, len(methods))
	spare := spareSlots(known, methods)
	for i, method := range methods {
		if result.IsControl(method) {
			styles[i] = controlStyles[method]
			continue
		}
		title, slot := method, slotOf(method)
		name, options, _ := strings.Cut(method, "(")
		if slot >= 0 {
			title = known[slot].Title
		} else {
			if base := slotOf(name); base >= 0 {
				title = known[base].Title + " (" + options
			}
			slot = spare[0]
			spare = append(spare[1:], slot+len(palette))
		}
		styles[i] = slotStyle(title, slot)
	}
	return styles
}

// spareSlots returns a slot of each colour, from the first that no method has
// reserved, and with the colours of the given methods last.
func spareSlots(known []titles.Method, methods []string) []int {
	taken := make([]bool, len(palette))
	for slot, method := range known {
		taken[slot%len(palette)] = taken[slot%len(palette)] || slices.Contains(methods, method.Name)
	}
	var free, last []int
	for slot := len(known); slot < len(known)+len(palette); slot++ {
		if taken[slot%len(palette)] {
			last = append(last, slot)
		} else {
			free = append(free, slot)
		}
	}
	return append(free, last...)
}

// graphStyles styles synthetic graphs by their methods, and the first real graph as the original.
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

// controlLine is dashed for the original, and dotted for other data.
func controlLine(control string) draw.LineStyle {
	if control == result.Original {
		return dashed(ink, 0.7)
	}
	return draw.LineStyle{Color: grey, Width: 0.7, Dashes: []vg.Length{0.7, 1.2}}
}
