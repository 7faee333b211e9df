package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/lgg-go/lggbench/lgg/internal/progress"
)

// newDisplay shows progress as a bar on a terminal, and as occasional lines elsewhere.
func newDisplay(w io.Writer) progress.Display {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return progress.Throttle(&barDisplay{w: w}, 150*time.Millisecond)
	}
	return progress.Throttle(lineDisplay{w}, 2*time.Second)
}

type lineDisplay struct{ w io.Writer }

func (d lineDisplay) Update(s progress.State) {
	if !s.Ended {
		fmt.Fprintf(d.w, "%s: %s\n", s.Task, s.Detail)
	}
}

func (d lineDisplay) Notice(message string) { fmt.Fprintln(d.w, message) }

// A barDisplay ignores errors in drawing, which would leave it nowhere to report them.
type barDisplay struct {
	w   io.Writer
	bar *progressbar.ProgressBar
}

func (d *barDisplay) Update(s progress.State) {
	if s.Ended {
		d.clear()
		return
	}
	if d.bar == nil {
		total := s.Total
		if total == 0 {
			total = -1 // A spinner.
		}
		d.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(d.w), progressbar.OptionSetWidth(20),
			progressbar.OptionSetPredictTime(false), progressbar.OptionShowDescriptionAtLineEnd())
	}
	d.bar.Describe(s.Task + ": " + s.Detail)
	_ = d.bar.Set(s.Done)
}

func (d *barDisplay) Notice(message string) {
	d.clear()
	fmt.Fprintln(d.w, message)
}

func (d *barDisplay) clear() {
	if d.bar != nil {
		_ = d.bar.Clear()
		_ = d.bar.Exit()
		d.bar = nil
	}
}
