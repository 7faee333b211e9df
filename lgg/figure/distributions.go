package figure

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// Distributions draws, for each graph, the share of nodes with at least each degree,
// clustering, closeness and betweenness. The first and last are on logarithmic axes.
func Distributions(all ...stats.Distributions) Figure {
	var key legend
	var graphs []*graph.Graph
	var values [4][][]float64
	for _, d := range all {
		graphs = append(graphs, d.Graph)
		for i, part := range []stats.Distribution{d.Degree, d.Clustering, d.Closeness, d.Betweenness} {
			values[i] = append(values[i], part.Values)
			if part.Half != nil {
				key.note = "Some curves are estimates, from a sample of nodes."
			}
		}
	}
	if graphs == nil || slices.Contains(graphs, nil) {
		return noGraph
	}
	key.styles = graphStyles(graphs)
	var panels []panel
	for i, title := range []string{"Degree", "Clustering", "Closeness", "Betweenness"} {
		panels = append(panels, panel{plot: survivalPlot(title, values[i], key.styles, i == 0 || i == 3)})
	}
	key.note += " On logarithmic axes, a curve starts below 1 by the nodes that lie further left, or at 0."
	for i, s := range key.styles {
		key.styles[i].title = s.title + allZeroMark(values[0][i], "degree") + allZeroMark(values[3][i], "betweenness")
	}
	const caption = "Distributions of degree, clustering, closeness and betweenness"
	return panelFigure(caption, key, panels, 0.8).OfSkeleton(graphs...).WithWidth(5.6) // Two by two.
}

// allZeroMark follows the title of a graph whose ascending values give no curve on logarithmic axes.
func allZeroMark(values []float64, what string) string {
	return either(len(values) > 0 && slices.Max(values) == 0, " ("+what+" is 0 throughout)", "")
}

// survivalPlot draws the share of each ascending list that is at least x.
func survivalPlot(title string, lists [][]float64, styles []style, logarithmic bool) *plot.Plot {
	low, high := math.Inf(1), 0.0
	longest := 2
	for _, values := range lists {
		if first := sort.SearchFloat64s(values, math.SmallestNonzeroFloat64); first < len(values) {
			low, high = min(low, values[first+(len(values)-first)/10]), max(high, values[len(values)-1])
		}
		longest = max(longest, len(values))
	}
	if high == 0 {
		low, high = 1, 1
	}
	low = either(logarithmic, min(low, 1), 0)
	p := newPlot(title, "Share of nodes at or above")
	for i, values := range slices.Backward(lists) { // The first, which is usually the original, goes on top.
		corners := survival(values, low, high, logarithmic)
		if n := len(corners); n > 0 {
			line := styles[i].line(1, corners...)
			line.StepStyle = plotter.PreStep
			// Three markers tell the lines apart in grey.
			p.Add(line, styles[i].scatter(markerRadius, corners[n/4], corners[n/2], corners[3*n/4]))
		}
	}
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, 1.02*high, 0, 1
	if logarithmic {
		useDecades(&p.X, low, 1.2*high)
		useDecades(&p.Y, 0.7/float64(longest), 1)
	}
	return p
}

// survival returns the corners of the curve from low to high, less those too close together to see.
func survival(values []float64, low, high float64, logarithmic bool) (corners plotter.XYs) {
	for x, i := low, sort.SearchFloat64s(values, low); i < len(values); {
		corners = append(corners, plotter.XY{X: x, Y: float64(len(values)-i) / float64(len(values))})
		if x < values[i] {
			x = values[i]
			continue
		}
		next := either(logarithmic, 1.02*x, x+high/500)
		if i = sort.SearchFloat64s(values, next); i < len(values) {
			x = values[i]
		}
	}
	if len(corners) > 0 && !logarithmic {
		corners = append(corners, plotter.XY{X: corners[len(corners)-1].X})
	}
	return corners
}

// Degrees draws, for each graph, the share of nodes with at least each degree,
// on logarithmic axes, where a power law is a straight line. The legend counts the nodes of degree 0.
func Degrees(graphs ...*graph.Graph) Figure {
	if len(graphs) == 0 {
		return noGraph
	}
	p := newPlot("Degree d", "Share of nodes with degree ≥ d")
	largestDegree, mostNodes := 1, 1
	var front *plotter.Line // The original, drawn last.
	key := legend{styles: graphStyles(graphs)}
	for i, s := range key.styles {
		counts := stats.DegreeCounts(graphs[i])
		n := graphs[i].NumNodes()
		largestDegree, mostNodes = max(largestDegree, len(counts)), max(mostNodes, n)
		line, marks := s.line(1), s.scatter(markerRadius)
		line.StepStyle = plotter.PreStep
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
		if len(counts) > 0 && counts[0] > 0 {
			key.styles[i].title += " (" + prose.Count(counts[0], "node") + " of degree 0)"
		}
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
	return plotFigure("Degree distributions", key, p, Column, 0.72).OfSkeleton(graphs...)
}
