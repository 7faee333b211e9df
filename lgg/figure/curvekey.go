package figure

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A curveKey names the styles in rows along the foot of a figure, above a note.
type curveKey struct {
	styles []style
	note   string
}

const keyRow, keySample = 10, 16 // In points.

// flow returns where each entry starts, measured right and down.
func (k curveKey) flow(width vg.Length) (places []vg.Point) {
	var at vg.Point
	for _, s := range k.styles {
		size := keySample + textStyle(tickSize, 0, 0).Width(shorten(s.title, tickSize, width-keySample)) + 10
		if at.X > 0 && at.X+size > width {
			at = vg.Point{Y: at.Y + keyRow}
		}
		places, at.X = append(places, at), at.X+size
	}
	return places
}

func (k curveKey) height(width vg.Length) vg.Length {
	return k.flow(width)[len(k.styles)-1].Y + either[vg.Length](k.note == "", 1, 2)*keyRow
}

func (k curveKey) draw(c draw.Canvas) {
	width := c.Size().X
	for i, place := range k.flow(width) {
		s, x, y := k.styles[i], c.Min.X+place.X, c.Min.Y+k.height(width)-place.Y-keyRow/2
		c.StrokeLine2(draw.LineStyle{Color: s.color, Width: 1}, x, y, x+keySample-3, y)
		c.DrawGlyphNoClip(s.glyph(2), vg.Point{X: x + (keySample-3)/2, Y: y})
		c.FillText(textStyle(tickSize, draw.XLeft, draw.YCenter), vg.Point{X: x + keySample, Y: y + 0.5}, shorten(s.title, tickSize, width-keySample))
	}
	note := textStyle(tickSize, draw.XRight, draw.YBottom)
	note.Color = grey
	c.FillText(note, vg.Point{X: c.Max.X, Y: c.Min.Y}, shorten(k.note, tickSize, width))
}
