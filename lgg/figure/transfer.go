package figure

import (
	"math"
	"strings"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/result"
)

// Transfer draws, in a panel for each method, each model's accuracy on the
// original against that on the synthetic graph it was trained on. Below the diagonal the
// synthetic graph promises more than the model delivers. The rows must be about one graph.
func Transfer(rows result.Rows) Figure {
	if err := checkOneSetting(rows); err != nil {
		return Figure{err: err}
	}
	metrics := rows.Prefixed(result.TransferPrefix).Metrics()
	var titles []string
	for _, metric := range metrics {
		titles = append(titles, strings.TrimSuffix(metric.Title, " accuracy"))
	}
	styles, methods := plainStyles(titles), rows.Methods()
	var panels []panel
	low, high := math.Inf(1), math.Inf(-1)
	for i, method := range rowStyles(rows, methods) {
		p := newPlot("Tested where it was trained (%)", "Tested on the original (%)")
		p.Add(&plotter.Function{F: func(x float64) float64 { return x }, Samples: 2, LineStyle: draw.LineStyle{Color: grey, Width: 0.5, Dashes: []vg.Length{2, 1.5}}})
		for j, metric := range metrics {
			x, hasNative := rows.Summary(methods[i], result.NativePrefix+strings.TrimPrefix(metric.Key, result.TransferPrefix)).Mean.Float()
			y, hasTransfer := rows.Summary(methods[i], metric.Key).Mean.Float()
			if hasNative && hasTransfer {
				p.Add(&plotter.Scatter{XYs: plotter.XYs{{X: 100 * x, Y: 100 * y}}, GlyphStyle: styles[j].glyph(2.5)})
				low, high = min(low, 100*x, 100*y), max(high, 100*x, 100*y)
			}
		}
		panels = append(panels, panel{method.title, p})
	}
	if low > high {
		return failed("the results have no model with both a transfer and a native accuracy")
	}
	for _, p := range panels {
		p.plot.X.Min, p.plot.X.Max, p.plot.Y.Min, p.plot.Y.Max = low-3, high+3, low-3, high+3
	}
	return panelFigure("Transfer against native accuracy for "+rows[0].Graph, curveKey{styles, "Means over seeds. Dashed: equal accuracy."}, panels, 1.02)
}
