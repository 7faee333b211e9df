package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/lgg-go/lggbench/lgg/internal/progress"
)

// newDisplay shows progress as a bar on a terminal, and as occasional lines elsewhere.
func newDisplay(w io.Writer) progress.Display {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return progress.Throttle(&pulse{display: &barDisplay{w: w}, interval: time.Second}, 150*time.Millisecond)
	}
	return progress.Throttle(&pulse{display: lineDisplay{w}, interval: 10 * time.Second}, 2*time.Second)
}

// A pulse repeats a step that has no news, with the time that it has taken, so that long work is never silent.
// It does so once in an interval at first, and less often after sixty, so that a log of hours stays short.
type pulse struct {
	display  progress.Display
	interval time.Duration

	mu    sync.Mutex
	timer *time.Timer // Of the latest step, or nil if its task has ended.
}

func (p *pulse) Update(s progress.State) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
	p.display.Update(s)
	if s.Ended {
		return
	}
	var timer *time.Timer
	start := time.Now()
	timer = time.AfterFunc(p.interval, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.timer != timer { // There was news while it waited for the lock.
			return
		}
		repeated, taken := s, time.Since(start)
		repeated.Detail = strings.TrimSpace(fmt.Sprintf("%s (%v so far)", s.Detail, taken.Round(time.Second)))
		p.display.Update(repeated)
		timer.Reset(max(p.interval, taken/60))
	})
	p.timer = timer
}

func (p *pulse) Notice(message string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.display.Notice(message)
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
