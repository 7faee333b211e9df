package progress

import (
	"sync"
	"time"
)

// Throttle returns a Display that passes on the latest state at most once in an
// interval. A task that ends within the first is never shown. Calls to display
// do not overlap.
func Throttle(display Display, interval time.Duration) Display {
	return &throttle{display: display, interval: interval}
}

type throttle struct {
	display  Display
	interval time.Duration

	mu      sync.Mutex
	latest  State
	waiting *time.Timer
	shown   bool
}

func (t *throttle) Update(state State) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.latest = state
	switch {
	case state.Ended:
		if t.waiting != nil {
			t.waiting.Stop()
		}
		if t.shown {
			t.display.Update(state)
		}
		t.waiting, t.shown = nil, false
	case t.waiting == nil:
		t.waiting = time.AfterFunc(t.interval, t.flush)
	}
}

func (t *throttle) flush() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.latest.Ended {
		t.display.Update(t.latest)
		t.waiting, t.shown = nil, true
	}
}

func (t *throttle) Notice(message string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.display.Notice(message)
}
