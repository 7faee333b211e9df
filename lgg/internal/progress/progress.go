// Package progress carries news of long work through a context to whoever
// displays it. The library reports; only the notebook and the command print.
package progress

import "context"

// A State is how far one task has come.
type State struct {
	Task        string
	Detail      string // What is being done now.
	Done, Total int
	Ended       bool
}

// A Display shows progress and notices.
type Display interface {
	Update(State)
	Notice(message string)
}

type (
	displayKey struct{}
	nestedKey  struct{}
)

// With returns a context whose tasks and notices go to display.
func With(ctx context.Context, display Display) context.Context {
	return context.WithValue(ctx, displayKey{}, display)
}

// Notice tells the user something that is not an error.
func Notice(ctx context.Context, message string) {
	if display, ok := ctx.Value(displayKey{}).(Display); ok {
		display.Notice(message)
	}
}

// Notices gives a [Notice] of each message, after the prefix.
func Notices(ctx context.Context, prefix string, messages []string) {
	for _, message := range messages {
		Notice(ctx, prefix+message)
	}
}

// OnNotice returns a context in which each notice that is shown also calls heard.
func OnNotice(ctx context.Context, heard func()) context.Context {
	if display, ok := ctx.Value(displayKey{}).(Display); ok {
		return With(ctx, overheard{display, heard})
	}
	return ctx
}

type overheard struct {
	Display
	heard func()
}

func (o overheard) Notice(message string) {
	o.heard()
	o.Display.Notice(message)
}

// A Task reports the steps of one piece of work, from one goroutine.
type Task struct {
	display Display // Nil when nobody watches.
	state   State
}

// Start begins a task of total steps. Tasks started from the returned context
// are silent, so that a user sees one bar: the outermost.
func Start(ctx context.Context, name string, total int) (context.Context, *Task) {
	task := &Task{state: State{Task: name, Total: total}}
	if ctx.Value(nestedKey{}) == nil {
		task.display, _ = ctx.Value(displayKey{}).(Display)
	}
	return context.WithValue(ctx, nestedKey{}, true), task
}

// Report says that done steps are finished, and what is being done now.
func (t *Task) Report(done int, detail string) {
	t.state.Done, t.state.Detail = done, detail
	t.update()
}

// End marks the task as over, finished or not.
func (t *Task) End() {
	t.state.Ended = true
	t.update()
}

func (t *Task) update() {
	if t.display != nil {
		t.display.Update(t.state)
	}
}
