package figure

import (
	"image/color"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// Sizes of text, in points.
const (
	labelSize = 8
	tickSize  = 7
)

func textStyle(size vg.Length, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{
		Color: ink, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		XAlign: x, YAlign: y, Handler: plot.DefaultTextHandler,
	}
}

// shorten cuts text to fit on one line of a width.
func shorten(text string, size, width vg.Length) string {
	text = oneLine(text)
	style, runes := textStyle(size, 0, 0), []rune(text)
	for len(runes) > 1 && style.Width(text) > width {
		runes = runes[:min(len(runes)-1, 200)]
		text = string(runes) + "…"
	}
	return text
}

// newPlot returns empty axes in the house style.
func newPlot(xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.X.Label.Text, p.Y.Label.Text = xLabel, yLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = textStyle(labelSize, 0, 0).Font, textStyle(tickSize, 0, 0).Font
		axis.Label.Padding, axis.Padding, axis.Tick.Length = 2, 2, 3
		axis.Width, axis.Tick.Width = 0.5, 0.5
		axis.Tick.Marker = plot.TickerFunc(roundTicks)
	}
	p.Legend.TextStyle.Font = textStyle(tickSize, 0, 0).Font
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

// writeUpright writes a label up the left side of c.
func writeUpright(c draw.Canvas, label string, middle vg.Length) {
	style := textStyle(labelSize, draw.XCenter, draw.YTop)
	style.Rotation = math.Pi / 2
	c.FillText(style, vg.Point{X: c.Min.X, Y: middle}, label)
}

// roundTicks labels two to five multiples of 1, 2 or 5 times a power of ten.
func roundTicks(low, high float64) []plot.Tick { return ticksAtLeast(0, low, high) }

// ticksAtLeast is roundTicks with a least step.
func ticksAtLeast(leastStep, low, high float64) []plot.Tick {
	rough := max((high-low)/4.5, leastStep)
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{2, 2.5, 2} {
		if step < rough*(1-1e-9) {
			step *= factor
		}
	}
	var ticks []plot.Tick
	for i := math.Ceil(low/step - 1e-9); i*step <= high+step*1e-9 && len(ticks) < 10; i++ {
		ticks = append(ticks, plot.Tick{Value: i * step, Label: tickLabel(i*step, step)})
	}
	return ticks
}

// tickLabel writes a multiple of step briefly.
func tickLabel(x, step float64) string {
	switch {
	case x == 0:
		return "0"
	case step >= 1e5 && math.Abs(x) >= 1e6:
		return strconv.FormatFloat(x/1e6, 'g', 6, 64) + "M"
	case step >= 1e3:
		return strconv.FormatFloat(x/1e3, 'g', 6, 64) + "k"
	case step < 1e-4*(1-1e-9) && math.Abs(x) < 1e-4:
		return strings.Replace(strconv.FormatFloat(x, 'g', 3, 64), "e-0", "e-", 1)
	}
	return prose.Number(x, max(0, int(math.Ceil(-math.Log10(step)-1e-9))))
}

// useLogScale makes an axis logarithmic over [low, high], which must be positive.
func useLogScale(axis *plot.Axis, low, high float64) {
	axis.Scale, axis.Min, axis.Max = plot.LogScale{}, low, max(high, 2*low)
	axis.Tick.Marker = plot.TickerFunc(func(low, high float64) []plot.Tick {
		var ticks []plot.Tick
		for exponent := math.Floor(math.Log10(low)); math.Pow(10, exponent) <= high; exponent++ {
			for digit, power := 1.0, math.Pow(10, exponent); digit < 10; digit++ {
				tick := plot.Tick{Value: digit * power}
				if digit == 1 || high/low < 30 && (digit == 2 || digit == 5) {
					tick.Label = tickLabel(tick.Value, power)
				}
				if low <= tick.Value && tick.Value <= high {
					ticks = append(ticks, tick)
				}
			}
		}
		return ticks
	})
}

func rectangle(x0, y0, x1, y1 vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: x0, Y: y0}, Max: vg.Point{X: x1, Y: y1}}
}

func fill(c draw.Canvas, r vg.Rectangle, paint color.Color) {
	c.SetColor(paint)
	c.Fill(r.Path())
}

func stroke(c draw.Canvas, paint color.Color, x0, y0, x1, y1 vg.Length) {
	c.StrokeLine2(draw.LineStyle{Color: paint, Width: 0.5}, x0, y0, x1, y1)
}
