package nb

import (
	"fmt"
	"html"
	"os"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/lgg-go/lggbench/lgg/internal/progress"
)

// A display shows a task as a bar that vanishes when the task ends.
type display struct {
	id string // Of the bar on show.
}

func (d *display) Update(s progress.State) {
	if !gonbui.IsNotebook {
		return
	}
	if d.id == "" {
		d.id = gonbui.UniqueId()
	}
	if s.Ended {
		send(d.id, bundle{protocol.MIMETextHTML: ""})
		d.id = ""
		return
	}
	bar := "<progress></progress>"
	if s.Total > 0 {
		bar = fmt.Sprintf(`<progress value="%d" max="%d"></progress> %d%%`, s.Done, s.Total, 100*s.Done/s.Total)
	}
	line := fmt.Sprintf(`<span class="tex2jax_ignore mathjax_ignore">%s %s <small>%s</small></span>`,
		html.EscapeString(s.Task), bar, html.EscapeString(s.Detail))
	send(d.id, bundle{protocol.MIMETextHTML: line})
}

func (*display) Notice(message string) { fmt.Fprintln(os.Stderr, message) }
