package figure

import (
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/lgg-go/lggbench/lgg/internal/check"
)

func TestAGonumPlotIsDrawnAsAnyFigureIs(t *testing.T) {
	p := plot.New()
	p.Title.Text, p.X.Label.Text = "Error <b>", "ε"
	p.Add(check.Must(plotter.NewLine(plotter.XYs{{X: 1, Y: 2}, {X: 3, Y: 4}})))
	f := Plot(p).WithWidth(Column)
	check.Says(t, string(check.Must(f.Render("svg"))), `<svg width="237.6pt"`, "Error &lt;b&gt;", "ε",
		"font-family:Liberation Serif,Times New Roman")
	check.Says(t, string(check.Must(f.Render("pdf"))), "%PDF")

	p.Y.Scale, p.Y.Min = plot.LogScale{}, 0
	check.Fails(t, check.Err(Plot(p).Render("png")), "the plot cannot be drawn", "greater than 0")
}
