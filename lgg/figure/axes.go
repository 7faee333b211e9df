package figure

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// newPlot returns empty axes in the house style.
func newPlot(xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.X.Label.Text, p.Y.Label.Text = xLabel, yLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = labelBelow.Font, smallRight.Font
		axis.Label.Padding, axis.Padding, axis.Tick.Length = 2, 2, 3
		axis.Width, axis.Tick.Width = 0.5, 0.5
		axis.Tick.Marker = plot.TickerFunc(roundTicks)
	}
	p.Legend.TextStyle.Font = smallRight.Font
	p.Legend.ThumbnailWidth, p.Legend.Padding = 14, 1.5
	return p
}

// drawPlot draws p. It sets the label of the y axis itself, since package plot
// leaves room above the axes for half that label's length.
func drawPlot(c draw.Canvas, p plot.Plot) {
	if label := p.Y.Label.Text; label != "" {
		p.Y.Label.Text = ""
		inner := draw.Crop(c, labelSize+4, 0, 0, 0)
		data := p.DataCanvas(inner)
		writeUpright(c, label, data.Center().Y)
		c = inner
	}
	p.Draw(c)
}

func rectangle(x0, y0, x1, y1 vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: x0, Y: y0}, Max: vg.Point{X: x1, Y: y1}}
}

// within returns the part of c's page between two corners.
func within(c draw.Canvas, x0, y0, x1, y1 vg.Length) draw.Canvas {
	c.Rectangle = rectangle(x0, y0, x1, y1)
	return c
}

// coversAny reports whether a box overlaps any of the others.
func coversAny(box vg.Rectangle, others []vg.Rectangle) bool {
	return slices.ContainsFunc(others, func(r vg.Rectangle) bool {
		return r.Min.X < box.Max.X && box.Min.X < r.Max.X && r.Min.Y < box.Max.Y && box.Min.Y < r.Max.Y
	})
}

func fill(c draw.Canvas, r vg.Rectangle, paint color.Color) {
	c.SetColor(paint)
	c.Fill(r.Path())
}

func solid(paint color.Color, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: paint, Width: width}
}

func dashed(paint color.Color, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: paint, Width: width, Dashes: []vg.Length{2, 1.5}}
}

func stroke(c draw.Canvas, paint color.Color, x0, y0, x1, y1 vg.Length) {
	c.StrokeLine2(solid(paint, 0.5), x0, y0, x1, y1)
}

func drawDisc(c draw.Canvas, paint color.Color, radius vg.Length, at vg.Point) {
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: paint, Radius: radius, Shape: draw.CircleGlyph{}}, at)
}
