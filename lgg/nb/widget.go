package nb

import (
	"context"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/lgg-go/lggbench/lgg/internal/widget"
)

// An interactive value, such as a view of a graph, shows as a widget.
type interactive interface {
	Widget(context.Context) (widget.Widget, error)
}

// widgetBundle holds the picture by itself too, for viewers that show no HTML.
func widgetBundle(w widget.Widget) bundle {
	return bundle{
		protocol.MIMETextHTML:  Must(w.HTML()),
		protocol.MIMEImagePNG:  w.Picture,
		protocol.MIMETextPlain: w.Caption,
	}
}
