package figure

import (
	"image"
	"image/color"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/table"
)

// mostVectorPoints is the most points that a scatter draws one by one.
const mostVectorPoints = 2000

// Scatter draws a point for each row. Numbers or dates of more than [MostColors] values colour them on a scale.
// Beyond 2,000 the points are an image, darker where they crowd, so that the file stays small. Text stays text.
func (ch Chart) Scatter(across, up table.Column) Figure {
	if err := ch.check(across, up); err != nil {
		return Failed(err)
	}
	x, y := newChartAxis(across, ch.LogX), newChartAxis(up, ch.LogY)
	rows, note := ch.placeable(x, y)
	if len(rows) == 0 {
		return ch.nothingToDraw(note)
	}
	key, paint, scale := ch.pointColors(rows, across.Len())
	key.note = note
	faintest := either(ch.Color.Kind == "", 0.35, either(scale == nil, 0.8, 1)) // Colours must match their key.
	p := newPlot(across.Name, up.Name)
	p.Add(plotterFunc(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		place := func(row int) vg.Point { return at(x.values[row], y.values[row]) }
		if len(rows) > mostVectorPoints {
			c.DrawImage(c.Rectangle, pointImage(c.Rectangle, rows, place, paint, faintest))
			return
		}
		radius := vg.Length(max(1.1, 2.4-0.4*math.Log10(float64(len(rows)))))
		for _, i := range sortedIndices(len(rows), func(a, b int) int { return depthOf(rows[a]) - depthOf(rows[b]) }) {
			drawDisc(c, translucent(paint(rows[i]), max(0.7, faintest)), radius, place(rows[i]))
		}
	}))
	low, high := x.extent(rows)
	x.fit(&p.X, low, high, 0.03)
	low, high = y.extent(rows)
	y.fit(&p.Y, low, high, 0.04)
	f := plotFigure("Scatter of "+up.Name+" against "+across.Name, key, p, Column, 0.75)
	if scale != nil {
		return f.aboveScale(scale)
	}
	return f
}

// depthOf shuffles the rows, so that those at the end of a table do not hide the others. It is positive.
func depthOf(row int) int { return 1 + int(uint32(row+1)*2654435761>>2) }

// pointColors returns each row's colour, and the scale if they are on one.
func (ch Chart) pointColors(rows []int, size int) (key legend, paint func(row int) color.Color, scale *plot.Plot) {
	shades := newChartAxis(ch.Color, false)
	var shaded []int
	if ch.Color.Kind != "" {
		shaded = slices.DeleteFunc(slices.Clone(rows), func(row int) bool {
			return shades.isOffScale(shades.values[row])
		})
	}
	different := map[float64]bool{}
	for i := 0; i < len(shaded) && len(different) <= MostColors; i++ {
		different[shades.values[shaded[i]]] = true
	}
	if len(different) <= MostColors {
		k := ch.colors(rows, size)
		return k.legend, func(row int) color.Color { return k.color(int(k.of[row])) }, nil
	}
	if len(shaded) < len(rows) {
		key = legend{nodes: true, styles: []style{{title: "missing", color: grey}}}
	}
	low, high := shades.extent(shaded)
	mean := floats.Sum(num.Pick(shades.values, shaded, 0)) / float64(len(shaded))
	shades.isLog = ch.Color.Kind != table.Date && low > 1e-150 && high > 8*mean // Or nearly all would be pale.
	scale = shadeScale(ch.Color.Name, shades, low, high)
	return key, func(row int) color.Color {
		if shades.isOffScale(shades.values[row]) {
			return key.styles[0].color
		}
		return pointShade(scale.X.Norm(shades.values[row]))
	}, scale
}

// pointShade leaves out the palest of the ramp, which is faint on white. It has few steps, so that images pack well.
func pointShade(share float64) color.Color { return rampAt(0.15 + 0.85*math.Round(31*share)/31) }

// rampAt returns the colour at a share of the way from pale to dark.
func rampAt(share float64) color.NRGBA { return densityScale{1, math.E}.color(math.Exp(share)) }

// shadeScale is a colour bar.
func shadeScale(label string, axis chartAxis, low, high float64) *plot.Plot {
	p := newPlot(label, "")
	p.HideY()
	p.Add(plotterFunc(func(c draw.Canvas, _ func(x, y float64) vg.Point) {
		const steps = 256
		bar := image.NewNRGBA(image.Rect(0, 0, steps, 16))
		for dot := range steps * 16 {
			bar.Set(dot%steps, dot/steps, pointShade(float64(dot%steps)/(steps-1)))
		}
		c.DrawImage(c.Rectangle, bar)
	}))
	axis.fit(&p.X, low, high, 0)
	p.X.Padding, p.Y.Min, p.Y.Max = 0, 0, 1
	return p
}

func (f Figure) aboveScale(scale *plot.Plot) Figure {
	const foot, halfWidth = 32, 62
	above := f.layout
	f.layout = func(width vg.Length) (vg.Length, painter) {
		height, drawAbove := above(width)
		return height + foot, func(c draw.Canvas) {
			drawAbove(draw.Crop(c, 0, 0, foot, 0))
			drawPlot(within(c, c.Center().X-halfWidth, c.Min.Y, c.Center().X+halfWidth, c.Min.Y+foot-3), *scale)
		}
	}
	return f
}

// pointImage draws each row as a disc. A dot has the colour of one of the discs that cover it, chosen at random, and
// is more opaque the more they are. Time O(n + dots).
func pointImage(
	frame vg.Rectangle, rows []int, place func(int) vg.Point, paint func(int) color.Color, faintest float64,
) image.Image {
	const radius = 2
	type pile struct{ count, depth, row int }
	size := frame.Size()
	dotsPerPoint := min(3, 1500/size.X)
	width, height := int(size.X*dotsPerPoint)+1, int(size.Y*dotsPerPoint)+1
	heap := func(onto *pile, p pile) {
		onto.count += p.count
		if p.depth > onto.depth {
			onto.depth, onto.row = p.depth, p.row
		}
	}
	centres, covers := make([]pile, width*height), make([]pile, width*height)
	for _, row := range rows {
		at := place(row)
		x, y := int((at.X-frame.Min.X)/size.X*vg.Length(width)), int((frame.Max.Y-at.Y)/size.Y*vg.Length(height))
		heap(&centres[max(0, min(y, height-1))*width+max(0, min(x, width-1))], pile{1, depthOf(row), row})
	}
	for i, p := range centres {
		for dy := -radius; dy <= radius && p.count > 0; dy++ {
			for dx := -radius; dx <= radius; dx++ {
				x, y := i%width+dx, i/width+dy
				if dx*dx+dy*dy <= radius*radius+1 && 0 <= x && x < width && 0 <= y && y < height {
					heap(&covers[y*width+x], p)
				}
			}
		}
	}
	doublings := func(p pile) float64 { return float64(bits.Len(uint(p.count))) }
	most := doublings(slices.MaxFunc(covers, func(a, b pile) int { return a.count - b.count }))
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i, p := range covers {
		if p.count > 0 {
			picture.SetNRGBA(i%width, i/width, translucent(paint(p.row), 1-(1-faintest)*(1-doublings(p)/most)))
		}
	}
	return picture
}
