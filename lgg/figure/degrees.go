package figure

import (
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// Degrees draws, for each graph, the share of nodes with at least each degree,
// on logarithmic axes, where a power law is a straight line.
func Degrees(graphs ...*graph.Graph) Figure {
	if len(graphs) == 0 {
		return failed("there is no graph to draw")
	}
	p := newPlot("Degree d", "Share of nodes with degree ≥ d")
	largestDegree, mostNodes := 1, 1
	var front *plotter.Line // The original, drawn last.
	for i, s := range graphStyles(graphs) {
		counts, n := stats.DegreeCounts(graphs[i]), graphs[i].NumNodes()
		largestDegree, mostNodes = max(largestDegree, len(counts)), max(mostNodes, n)
		line := &plotter.Line{StepStyle: plotter.PreStep, LineStyle: draw.LineStyle{Color: s.color, Width: 1}}
		marks := &plotter.Scatter{GlyphStyle: s.glyph(1.8)}
		for d, atLeast := 0, n; d < len(counts); d, atLeast = d+1, atLeast-counts[d] {
			if d == 0 || d > 1 && counts[d] == 0 {
				continue
			}
			point := plotter.XY{X: float64(d), Y: float64(atLeast) / float64(n)}
			line.XYs = append(line.XYs, point)
			if last := len(marks.XYs) - 1; last < 0 || point.X/marks.XYs[last].X*marks.XYs[last].Y/point.Y > 5 {
				marks.XYs = append(marks.XYs, point) // Enough to tell the lines apart in grey.
			}
		}
		p.Legend.Add(shorten(s.title, tickSize, 1.2*vg.Inch), line, marks)
		if line.XYs == nil {
			continue
		}
		p.Add(marks)
		if s.color == ink {
			front = line
		} else {
			p.Add(line)
		}
	}
	if front != nil {
		p.Add(front)
	}
	useLogScale(&p.X, 1, 1.2*float64(largestDegree))
	useLogScale(&p.Y, min(0.3, 0.7/float64(mostNodes)), 1)
	p.Legend.Left, p.Legend.XOffs, p.Legend.YOffs = true, 6, 3
	return Figure{
		Caption: "Degree distributions", width: Column * vg.Inch,
		height: func(width vg.Length) vg.Length { return max(0.72*width, vg.Length(50+11*len(graphs))) },
		draw:   func(c draw.Canvas) { drawPlot(c, *p) },
	}
}
