// Package kernel runs gonb, unchanged, as a notebook's kernel. It stands between gonb and Jupyter on two of their five
// channels, and has package gocell stand between gonb and Go's tools.
package kernel

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/lgg-go/lggbench/lgg/internal/gocell"
	"github.com/lgg-go/lggbench/lgg/internal/install"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Mark is in the environment of gonb and of all that it starts.
const Mark = "LGG_KERNEL=1"

// Run serves the Jupyter that wrote a connection file, until gonb ends. Cells import the installed library, offline
// and at its pinned versions. If refusal is not nil, every cell fails with it. What gonb itself prints goes to log.
func Run(dir sys.Home, connectionFile string, refusal error, log io.Writer) error {
	ctx, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	folder, remove, err := sys.TempDir(os.TempDir())
	if err != nil {
		return err
	}
	defer remove()
	session, env, err := newSession(ctx, dir, folder)
	if err != nil {
		return err
	}
	if refusal != nil {
		env = append(env, "LGG_REFUSAL=lgg: "+refusal.Error())
	}
	outer, err := readConnection(connectionFile)
	if err != nil {
		return err
	}
	innerFile := filepath.Join(folder, filepath.Base(connectionFile)) // gonb takes its id from the name.
	inner, err := outer.behindRelay(innerFile)
	if err != nil {
		return err
	}
	gonb := exec.CommandContext(ctx, dir.Program("gonb"), "--kernel", innerFile, "-raw_error", "-go_work="+dir.Source(),
		"-logtostderr=false", "-log_file="+os.DevNull, "-stderrthreshold=FATAL")
	gonb.Env, gonb.Stdout, gonb.Stderr = append(os.Environ(), env...), log, log
	gonb.Cancel = func() error { return gonb.Process.Signal(syscall.SIGTERM) }
	// Jupyter signals the whole process group, so gonb hears of an interrupt by itself.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	ending, stopListening := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGHUP)
	defer stopListening()
	context.AfterFunc(ending, func() { stop(nil) })
	if err := gonb.Start(); err != nil {
		return err
	}
	go func() { stop(serve(ctx, session, outer, inner)) }()
	err = gonb.Wait()
	if !gonb.ProcessState.Success() {
		return errors.Join(err, context.Cause(ctx))
	}
	return nil
}

func serve(ctx context.Context, session gocell.Session, outer, inner connection) (err error) {
	r := relay{session: session, key: outer.Key}
	if r.stdin, err = openChannel(ctx, outer.address(outer.StdinPort), inner.address(inner.StdinPort)); err != nil {
		return err
	}
	if r.shell, err = openChannel(ctx, outer.address(outer.ShellPort), inner.address(inner.ShellPort)); err != nil {
		return err
	}
	return r.run(ctx)
}

// newSession also returns the variables that gonb needs. It sets those that the go command needs in this process too.
func newSession(ctx context.Context, dir sys.Home, folder string) (session gocell.Session, env []string, err error) {
	goCommand, err := exec.LookPath("go")
	if err != nil {
		return session, nil, fmt.Errorf("the kernel needs the go command on its PATH: %w", err)
	}
	tools, err := sys.Output(ctx, exec.CommandContext(ctx, goCommand, "env", "GOTOOLDIR"))
	if err != nil {
		return session, nil, err
	}
	forGo, err := install.GoEnvironment(ctx, dir)
	if err != nil {
		return session, nil, err
	}
	// The go command would upgrade modules if it could reach them.
	for _, variable := range append(forGo, "GOPROXY=off", "GOSUMDB=off", "GOWORK=") {
		name, value, _ := strings.Cut(variable, "=")
		if err := os.Setenv(name, value); err != nil {
			return session, nil, err
		}
	}
	install.BuildCache(dir).Trim()
	session = gocell.Session{Folder: folder, Library: dir.Source(), Go: goCommand, Tools: tools}
	path := []string{install.StandIns(dir), filepath.Dir(dir.Command()), os.Getenv("PATH")}
	keptFolder := filepath.Join(folder, "kept")
	env = append(session.Environment(), Mark, random.SessionVariable+"="+rand.Text(), kept.Variable+"="+keptFolder,
		"PATH="+strings.Join(path, string(os.PathListSeparator)))
	return session, env, os.Mkdir(keptFolder, 0o700)
}
