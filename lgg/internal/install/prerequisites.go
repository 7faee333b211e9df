package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"strings"
)

// leastGo is the version in go.mod. Cells are offline, and so cannot fetch a later toolchain than the one at hand.
const leastGo = "1.26.5"

// Go returns the version of the go command, or a sentence that says what to install.
func Go(ctx context.Context) (string, error) {
	found, err := run(ctx, os.TempDir(), nil, "go", "env", "GOVERSION")
	if err != nil || version.IsValid(found) && version.Compare(found, "go"+leastGo) < 0 {
		return "", errors.New("install Go " + leastGo +
			" or later from https://go.dev/dl and put it on the PATH, since notebook cells are compiled with it")
	}
	return found, nil
}

// CCompiler returns the C compiler that Go uses, or a sentence that says what to install.
func CCompiler(ctx context.Context) (string, error) {
	settings, err := run(ctx, os.TempDir(), nil, "go", "env", "CGO_ENABLED", "CC")
	if fields := strings.Fields(settings); err == nil && len(fields) > 1 && fields[0] == "1" {
		if path, err := exec.LookPath(fields[1]); err == nil {
			return path, nil
		}
	}
	return "", errors.New("install a C compiler (build-essential on Debian and Ubuntu) and leave CGO_ENABLED unset, " +
		"since XLA needs both")
}

func python() string { return cmp.Or(os.Getenv("LGG_PYTHON"), "python3") }

// Python returns the version of the Python that set-up uses, or a sentence that says what to install.
func Python(ctx context.Context) (string, error) {
	version, err := run(ctx, "", nil, python(), "-c", "import sys; print('%d.%d' % sys.version_info[:2])")
	var major, minor int
	_, unreadable := fmt.Sscanf(version, "%d.%d", &major, &minor)
	if err != nil || unreadable != nil || major == 3 && minor < 10 || major < 3 {
		return "", errors.New("install Python 3.10 or later as python3, or name one in LGG_PYTHON, " +
			"since Jupyter and XLA come as Python packages")
	}
	if _, err := run(ctx, "", nil, python(), "-c", "import venv, ensurepip"); err != nil {
		return "", errors.New("install Python's venv module (python3-venv on Debian and Ubuntu), " +
			"since Jupyter and XLA go in environments of their own")
	}
	return version, nil
}

func need(find func(context.Context) (string, error)) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := find(ctx)
		if ctx.Err() != nil { // The search was cut short, so its advice may be wrong.
			return ctx.Err()
		}
		return err
	}
}
