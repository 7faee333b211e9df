package nb

import (
	"errors"
	"fmt"
	"os"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
	"github.com/janpfeifer/gonb/gonbui/widgets"

	"github.com/lgg-go/lggbench/lgg/figure"
)

// Slider shows the figure for the middle one of the values, and draws it again as
// a slider moves among them. The cell runs until the kernel is interrupted, so put
// it last. Where there is no browser, as under lgg run, it shows the one figure.
func Slider(name string, values []float64, draw func(value float64) figure.Figure) {
	if len(values) == 0 {
		Check(errors.New("a slider needs at least one value"))
	}
	start := len(values) / 2
	if !gonbui.IsNotebook || os.Getenv(protocol.GONB_JUPYTER_KERNEL_ID_ENV) == "" {
		Show(fmt.Sprintf("%s = %v (in JupyterLab, a slider changes it)", name, values[start]), draw(values[start]))
		return
	}
	moves := widgets.Slider(0, len(values)-1, start).Done().Listen().LatestOnly()
	labelID, figureID := gonbui.UniqueId(), gonbui.UniqueId()
	show := func(i int) {
		value := values[min(max(i, 0), len(values)-1)]
		label := fmt.Sprintf("%s = %v (interrupt the kernel, ■, to go on)", name, value)
		send(labelID, bundle{protocol.MIMETextPlain: label})
		send(figureID, figureBundle(draw(value)))
	}
	show(start)
	for {
		select {
		case i := <-moves.C:
			show(i)
		case <-Ctx.Done():
			return
		}
	}
}
