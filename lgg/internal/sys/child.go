package sys

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// terminationGrace is how long a process has to end after it is asked to.
const terminationGrace = 10 * time.Second

// Command is [exec.CommandContext] for a process in a group of its own. The
// group gets SIGTERM when ctx ends; on Linux the process also gets it when this
// one dies, however that happens.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.SysProcAttr = childAttributes()
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = terminationGrace
	return cmd
}

// A CommandError is a process that failed, with all that it printed.
type CommandError struct {
	Program, Output string
	Err             error
}

// Error gives the last line of output, which is where programs put the cause.
func (f *CommandError) Error() string {
	output := strings.TrimSpace(f.Output)
	if output == "" {
		return fmt.Sprintf("%s: %v", f.Program, f.Err)
	}
	return fmt.Sprintf("%s: %s", f.Program, strings.TrimSpace(output[strings.LastIndexByte(output, '\n')+1:]))
}

func (f *CommandError) Unwrap() error { return f.Err }

// Output runs cmd and returns what it wrote to standard output, trimmed. If it
// fails the error is a [CommandError], or ctx's own if that has ended.
func Output(ctx context.Context, cmd *exec.Cmd) (string, error) {
	output, err := cmd.Output()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", &CommandError{filepath.Base(cmd.Path), string(output) + string(exit.Stderr), err}
	}
	return strings.TrimSpace(string(output)), err
}
