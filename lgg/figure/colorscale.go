package figure

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"
)

// A densityScale colours densities from pale to dark, logarithmically, and 0 white.
type densityScale struct{ low, high float64 }

// ramp is ColorBrewer's yellow-green-blue, by Cynthia Brewer, which darkens steadily.
var ramp = []color.RGBA{rgb(0xedf8b1), rgb(0x7fcdbb), rgb(0x1d91c0), rgb(0x253494), rgb(0x081d58)}

func (s densityScale) color(density float64) color.NRGBA {
	if density == 0 {
		return color.NRGBA{0xff, 0xff, 0xff, 0xff}
	}
	at := max(0, min(0.9999, math.Log(density/s.low)/math.Log(s.high/s.low))) * float64(len(ramp)-1)
	from, to := ramp[int(at)], ramp[int(at)+1]
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (at-math.Floor(at))*(float64(b)-float64(a))) }
	return color.NRGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 0xff}
}

// draw draws the colour bar.
func (s densityScale) draw(c draw.Canvas) {
	p := newPlot("Share of pairs that are joined", "")
	p.HideY()
	p.Add(s)
	useLogScale(&p.X, s.low, s.high)
	if ticks := p.X.Tick.Marker.Ticks(p.X.Min, p.X.Max); s.high/s.low > 1e4 { // There is room for every other power of ten.
		ticks = slices.DeleteFunc(ticks, plot.Tick.IsMinor)
		for i := len(ticks) - 2; i >= 0; i -= 2 {
			ticks[i].Label = ""
		}
		p.X.Tick.Marker = plot.ConstantTicks(ticks)
	}
	p.X.Padding, p.X.Label.TextStyle.Font.Size, p.X.Label.Padding = 0, tickSize, 1
	p.Draw(c)
}

// Plot implements plot.Plotter.
func (s densityScale) Plot(c draw.Canvas, _ *plot.Plot) {
	const steps = 256
	bar := image.NewNRGBA(image.Rect(0, 0, steps, 16))
	for dot := range steps * 16 {
		bar.SetNRGBA(dot%steps, dot/steps, s.color(s.low*math.Pow(s.high/s.low, float64(dot%steps)/(steps-1))))
	}
	c.DrawImage(c.Rectangle, bar)
}
