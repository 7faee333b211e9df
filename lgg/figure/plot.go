package figure

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Plot makes a figure of a finished gonum plot, in the plot's own style, so that it is shown and saved as any
// other. It is 5 inches wide, and two thirds as high as wide.
func Plot(p *plot.Plot) (f Figure) {
	if p == nil {
		return failed("there is no plot to draw")
	}
	defer func() { // Package plot has no other way to refuse, as it does a 0 on a logarithmic axis.
		if fault := recover(); fault != nil {
			f = failed("the plot cannot be drawn: %v", fault)
		}
	}()
	finished := *p
	caption := either(p.Title.Text == "", "A plot", oneLine(p.Title.Text))
	f = newFigure(caption, 5, func(width vg.Length) (vg.Length, painter) {
		return 2 * width / 3, func(c draw.Canvas) {
			drawn := finished // Drawing changes the axes.
			drawn.Draw(c)
		}
	})
	_, f.err = f.Render("svg")
	return f
}
