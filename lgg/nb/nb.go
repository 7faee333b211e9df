// Package nb connects lgg to a gonb notebook: it shows values, reports errors
// and progress, and reads parameters. Outside a notebook it prints text.
//
// Most cells need only [Must], [Ctx] and [Show].
//
// Each cell is a program, which computes again each var that it uses. lgg keeps the results of its own slow
// work, such as loading, generating and training, so those cost later cells almost nothing.
package nb

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"reflect"
	"runtime"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// Ctx is the context for long work in a cell. It shows a progress bar, and ends
// when the kernel is interrupted.
var Ctx = newContext()

func newContext() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, sys.AfterEcho(stop)) // A second interrupt ends a cell that does not watch the context.
	return progress.With(ctx, progress.Throttle(&display{}, 400*time.Millisecond))
}

// Must returns value or, if err is not nil, ends the cell as [Check] does.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Check ends the cell with the error and the cell's line, unless err is nil.
func Check(err error) {
	if err == nil {
		return
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	// One write, or gonb may fail to turn the position into a cell and line.
	fmt.Fprintf(os.Stderr, "lgg: %v\n%s", err, callerInCell())
	os.Exit(1)
}

func callerInCell() string {
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers)])
	for {
		frame, more := frames.Next()
		if strings.HasPrefix(frame.Function, "main.") {
			return fmt.Sprintf("  at %s:%d\n", frame.File, frame.Line)
		}
		if !more {
			return ""
		}
	}
}

// Param returns the value that lgg run was given as --param name=value, or else
// fallback. A value that is not a string is read as JSON: 3, 0.5, true, [1,2].
// A list may also be written bare: 1,2 or cora,citeseer.
// Write the name in the call itself, where lgg run looks for it.
func Param[T any](name string, fallback T) T {
	text, given := os.LookupEnv("LGG_PARAM_" + name)
	if !given {
		return fallback
	}
	var value T
	if json.Unmarshal(asJSON(text, reflect.TypeFor[T]()), &value) != nil {
		Check(fmt.Errorf("the parameter %s is %q, and should be like %v", name, text, fallback))
	}
	return value
}

// asJSON adds the quotes and brackets that a person may leave out of a value of that type.
func asJSON(text string, t reflect.Type) []byte {
	if t.Kind() == reflect.String {
		quoted, _ := json.Marshal(text) // Any string has a JSON form.
		return quoted
	}
	if t.Kind() != reflect.Slice || strings.HasPrefix(text, "[") {
		return []byte(text)
	}
	var items [][]byte
	for item := range strings.SplitSeq(text, ",") {
		items = append(items, asJSON(strings.TrimSpace(item), t.Elem()))
	}
	return fmt.Appendf(nil, "[%s]", bytes.Join(items, []byte(",")))
}

// ByProfile returns quick or paper, whichever the profile names. Any other name ends the cell.
// By convention a notebook's profile is Param("profile", "quick").
func ByProfile[T any](profile string, quick, paper T) T {
	if profile == "paper" {
		return paper
	}
	if profile != "quick" {
		Check(prose.Unknown("profile", profile, []string{"quick", "paper"}))
	}
	return quick
}
