package kept

import (
	"context"
	"reflect"
	"time"
)

// A Checkpoint holds the state of a long loop within the work of [Do], until that work is done.
// Outside a kernel, and in work that cannot be kept, it holds nothing.
type Checkpoint struct {
	ctx   context.Context
	entry entry
	state []any
	due   time.Time
}

// Between two checkpoints there is at least so much time, and so many times what the last one took.
const (
	leastInterval = 250 * time.Millisecond
	intervalRatio = 50
)

// Resume gives variables the values that they had at the last checkpoint of the same work, and reports whether
// there was one. State points to all that the loop changes. Name must tell it from the work's other loops.
func Resume(ctx context.Context, name Key, state ...any) (_ *Checkpoint, resumed bool) {
	s, c := scopeOf(ctx), &Checkpoint{ctx: ctx, state: state, due: time.Now().Add(leastInterval)}
	if s.off || s.job == nil || s.job.entry.path == "" {
		return c, false
	}
	c.entry = newEntry(Key{s.job.entry.path, s.given, name})
	c.entry.pointers = nil // What they point to may be part of the state.
	s.job.mu.Lock()
	s.job.checkpoints = append(s.job.checkpoints, c.entry)
	s.job.mu.Unlock()

	var saved []any
	if !c.entry.read(&saved) {
		return c, false
	}
	for i, variable := range state {
		reflect.ValueOf(variable).Elem().Set(reflect.ValueOf(saved[i]).Elem())
	}
	return c, true
}

// Pass is called between the loop's steps. Now and then it calls prepare, which brings the state up to date, and
// saves that. It does not wait for an interrupt, since a step may outlast the time that a cell has to clear up.
func (c *Checkpoint) Pass(prepare func()) {
	start := time.Now()
	if c.entry.path == "" || start.Before(c.due) || c.ctx.Err() != nil { // The last step may have been cut short.
		return
	}
	prepare()
	c.entry.write(&c.state, time.Hour)
	c.due = time.Now().Add(max(leastInterval, intervalRatio*time.Since(start)))
}
