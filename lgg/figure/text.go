package figure

import (
	"image/color"
	"math"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Sizes of text, in points.
const (
	labelSize   = 8
	tickSize    = 7
	titleHeight = 12
)

// A textStyle is a font, a colour and an alignment.
type textStyle struct{ text.Style }

// The usual styles are named for where their text lies from its anchor.
var (
	labelAbove = newText(labelSize, draw.XCenter, draw.YBottom)
	labelBelow = newText(labelSize, draw.XCenter, draw.YTop)
	smallRight = newText(tickSize, draw.XLeft, draw.YCenter)
	smallLeft  = newText(tickSize, draw.XRight, draw.YCenter)
)

func newText(size vg.Length, x text.XAlignment, y text.YAlignment) textStyle {
	return textStyle{text.Style{
		Color: ink, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		XAlign: x, YAlign: y, Handler: plot.DefaultTextHandler,
	}}
}

func (s textStyle) in(paint color.Color) textStyle {
	s.Color = paint
	return s
}

func (s textStyle) write(c draw.Canvas, x, y vg.Length, text string) {
	c.FillText(s.Style, vg.Point{X: x, Y: y}, text)
}

// fit writes as much of a text as has room in a width.
func (s textStyle) fit(c draw.Canvas, x, y vg.Length, text string, width vg.Length) {
	s.write(c, x, y, s.shorten(text, width))
}

// shorten cuts text to fit on one line of a width.
func (s textStyle) shorten(text string, width vg.Length) string {
	text = oneLine(text)
	for runes := []rune(text); len(runes) > 1 && s.Width(text) > width; {
		runes = runes[:min(len(runes)-1, 200)]
		text = string(runes) + "…"
	}
	return text
}

// writeUpright writes a label up the left side of c.
func writeUpright(c draw.Canvas, label string, middle vg.Length) {
	style := labelBelow
	style.Rotation = math.Pi / 2
	style.write(c, c.Min.X, middle, label)
}

// writeNote writes in the lower right corner of c.
func writeNote(c draw.Canvas, note string) {
	newText(tickSize, draw.XRight, draw.YBottom).in(grey).fit(c, c.Max.X, c.Min.Y, note, c.Size().X)
}

// oneLine replaces control characters, which would break a row or drive a terminal.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune { return either(unicode.IsControl(r), ' ', r) }, text)
}
