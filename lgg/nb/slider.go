package nb

import (
	"fmt"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/widget"
)

// mostSliderValues is small because the notebook holds a figure for each.
const mostSliderValues = 200

// Slider draws the figure for each of 1 to 200 values, and shows them under a slider that starts in the middle.
// The slider needs no kernel, so it also works in the page that lgg run writes. A viewer that runs no script shows
// the middle figure. Whoever gets the notebook gets all the figures.
func Slider(name string, values []float64, draw func(value float64) figure.Figure) {
	if len(values) == 0 || len(values) > mostSliderValues {
		Check(fmt.Errorf("a slider takes 1 to %d values, not %d", mostSliderValues, len(values)))
	}
	type frame struct {
		Label   string `json:"label"`
		Caption string `json:"caption"`
		SVG     string `json:"svg"`
	}
	frames := make([]frame, len(values))
	w := widget.Widget{Kind: widget.Slider, Data: frames}
	_, task := progress.Start(Ctx, "Drawing the slider's figures", len(values))
	for i, value := range values {
		Check(Ctx.Err())
		task.Report(i, "")
		f := draw(value)
		forms := figureBundle(f)
		frames[i] = frame{fmt.Sprintf("%s = %v", name, value), f.Caption, forms[protocol.MIMEImageSVG].(string)}
		if i == len(values)/2 {
			w.Picture = forms[protocol.MIMEImagePNG].([]byte)
			w.Caption = fmt.Sprintf("%s, at %s. In a browser that runs lgg's script, a slider changes it.",
				f.Caption, frames[i].Label)
		}
	}
	task.End()
	send("", widgetBundle(w))
}
