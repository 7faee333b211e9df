package figure

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// Adjacency draws each graph's adjacency matrix as a map of density, on one
// logarithmic scale. Nodes are in order of class, from the largest, and then of
// falling degree; graphs with the same classes follow the first one's order. So
// homophily shows as blocks on the diagonal, and hubs as dark edges of the blocks.
//
// Reference: LGGBench, figures 4 to 6.
func Adjacency(graphs ...*graph.Graph) Figure {
	if len(graphs) == 0 {
		return noGraph
	}
	classes := classesBySize(graphs[0])
	alike := true
	for _, g := range graphs {
		alike = alike && slices.Equal(g.Labels().Classes, graphs[0].Labels().Classes)
	}
	maps := make([]densityMap, len(graphs))
	scale := densityScale{low: 0.1}
	for i, g := range graphs {
		maps[i] = mapDensity(g, either(alike, classes, classesBySize(g)))
		for _, density := range maps[i].density {
			if density > 0 {
				scale.low, scale.high = min(scale.low, density), max(scale.high, density)
			}
		}
	}
	scale.high = max(scale.high, 10*scale.low)
	order := either(classes == nil && alike, "Nodes by falling degree", "Nodes by class, then by falling degree")
	const footHeight, gap = 46, 5
	sideWidth := vg.Length(12)
	for _, b := range either(alike, maps[0].blocks, nil) {
		sideWidth = max(sideWidth, 15+min(classNameWidth, smallLeft.Width(b.class)))
	}
	styles := graphStyles(graphs)
	inches := min(Page, Column*vg.Length(len(graphs)))
	return newFigure("Adjacency matrices. "+order, inches, func(width vg.Length) (vg.Length, painter) {
		columns, rows := arrange(len(graphs), int((width-sideWidth)/(1.1*vg.Inch)))
		side := (width-sideWidth-margins+gap)/vg.Length(columns) - gap
		head := vg.Length(titleHeight)
		for _, s := range styles {
			head = max(head, titleHeight+labelAbove.extraHeight(labelAbove.wrap(s.title, side)))
		}
		pitch := side + head + gap
		return vg.Length(rows)*pitch + footHeight, func(c draw.Canvas) {
			for i, m := range maps {
				x := c.Min.X + sideWidth + vg.Length(i%columns)*(side+gap)
				y := c.Max.Y - head - vg.Length(i/columns)*pitch
				labelAbove.write(c, x+side/2, y+2, labelAbove.wrap(styles[i].title, side))
				frame := within(c, x, y-side, x+side, y)
				m.draw(frame, scale)
				if i%columns == 0 && alike {
					m.nameClasses(frame)
				}
			}
			bottom := c.Max.Y - vg.Length(rows)*pitch + gap
			middle := min(c.Center().X+sideWidth/2, c.Max.X-max(62, labelBelow.Width(order)/2))
			labelBelow.write(c, middle, bottom-2, order)
			writeUpright(c, "Nodes, in that order", (bottom+c.Max.Y-head)/2)
			scale.draw(within(c, middle-62, c.Min.Y, middle+62, c.Min.Y+30))
		}
	}).OfSkeleton(graphs...)
}

func classesBySize(g *graph.Graph) []string {
	labels := g.Labels()
	sizes := map[string]int{}
	for class, size := range labels.Sizes() {
		sizes[labels.Classes[class]] = size
	}
	return slices.SortedStableFunc(slices.Values(labels.Classes), func(a, b string) int { return sizes[b] - sizes[a] })
}

// A densityMap is an adjacency matrix averaged over a square grid.
type densityMap struct {
	bins    int
	density []float64
	blocks  []block // Nil if there are too many classes to mark.
}

// A block is the rows of one class, as shares of the side.
type block struct {
	class      string
	start, end vg.Length
}

const classNameWidth = 0.8 * vg.Inch

func mapDensity(g *graph.Graph, classes []string) densityMap {
	place := map[string]int{} // Negative, so that other classes, at 0, follow.
	for i, name := range classes {
		place[name] = i - len(classes)
	}
	n := g.NumNodes()
	group := slices.Repeat([]int{1}, n)
	for v := range n {
		if g.Label(v) != graph.Unlabeled {
			group[v] = place[className(g, v)]
		}
	}
	order := sortedIndices(n, func(u, v int) int { return cmp.Or(group[u]-group[v], g.Degree(v)-g.Degree(u)) })
	m := densityMap{bins: max(1, min(n, 100))}
	m.density = make([]float64, m.bins*m.bins)
	bin, sizes := make([]int, n), make([]float64, m.bins)
	for rank, v := range order {
		bin[v] = rank * m.bins / n
		sizes[bin[v]]++
		if group[v] >= 0 || len(classes) > 12 {
			continue
		}
		if rank == 0 || group[v] != group[order[rank-1]] {
			m.blocks = append(m.blocks, block{class: className(g, v), start: vg.Length(rank) / vg.Length(n)})
		}
		m.blocks[len(m.blocks)-1].end = vg.Length(rank+1) / vg.Length(n)
	}
	for u := range n {
		for _, v := range g.Neighbors(u) {
			m.density[bin[u]*m.bins+bin[v]] += 1 / (sizes[bin[u]] * sizes[bin[v]])
		}
	}
	return m
}

func (m densityMap) draw(c draw.Canvas, scale densityScale) {
	zoom := 600 / m.bins // Viewers blur a small image.
	picture := image.NewNRGBA(image.Rect(0, 0, zoom*m.bins, zoom*m.bins))
	for i, density := range m.density {
		paint := scale.color(density)
		for dot := range zoom * zoom {
			picture.SetNRGBA(i%m.bins*zoom+dot%zoom, i/m.bins*zoom+dot/zoom, paint)
		}
	}
	c.DrawImage(c.Rectangle, picture)
	side := c.Size().X
	for _, b := range m.blocks {
		x, y := c.Min.X+b.end*side, c.Max.Y-b.end*side
		c.StrokeLine2(solid(grey, 0.2), x, c.Min.Y, x, c.Max.Y)
		c.StrokeLine2(solid(grey, 0.2), c.Min.X, y, c.Max.X, y)
	}
	c.SetLineStyle(solid(ink, 0.5))
	c.Stroke(c.Path())
}

// nameClasses writes the names that have room to the left of c.
func (m densityMap) nameClasses(c draw.Canvas) {
	last := c.Max.Y + tickSize
	for _, b := range m.blocks {
		if y := c.Max.Y - (b.start+b.end)/2*c.Size().Y; last-y >= tickSize {
			smallLeft.fit(c, c.Min.X-2, y, b.class, classNameWidth)
			last = y
		}
	}
}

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
	p := newPlot("Share of pairs joined (white: none)", "")
	p.HideY()
	p.Add(s)
	useDecades(&p.X, s.low, s.high)
	p.X.Padding = 0
	drawPlot(c, *p)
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
