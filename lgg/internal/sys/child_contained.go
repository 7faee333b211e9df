package sys

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// NamelessFile returns a temporary file that is gone once it is closed, even if the process is killed.
func NamelessFile() (*os.File, error) {
	file, err := os.CreateTemp("", "lgg-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

// RunContained runs someone else's program in a folder. Its whole group is killed when ctx ends
// or the program does, since it may ignore a request to stop, or leave helpers behind. If it
// fails the error is a [CommandError] with the end of its output, or ctx's own if that has ended.
func RunContained(ctx context.Context, dir string, args []string) (*os.ProcessState, error) {
	output, err := NamelessFile() // Not a pipe, which a helper could hold open.
	if err != nil {
		return nil, err
	}
	defer output.Close()
	cmd := Command(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, output, output
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	err = cmd.Run()
	if cmd.Process != nil {
		_ = cmd.Cancel() // Usually nothing is left.
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if _, failed := errors.AsType[*exec.ExitError](err); !failed {
		return cmd.ProcessState, err
	}
	end, _ := output.Seek(0, io.SeekEnd)
	tail, _ := io.ReadAll(io.NewSectionReader(output, max(0, end-1000), 1000))
	return nil, &CommandError{filepath.Base(args[0]), string(tail), err}
}
