// Package testxla gives tests the XLA plugin, by the same set-up that users run.
package testxla

import (
	"context"
	"os"
	"runtime"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/install"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// Main runs a package's tests, having installed the CPU plugin in lgg's folder if it is missing.
func Main(m *testing.M) {
	dir, err := sys.FindHome()
	if err == nil && runtime.GOOS == "linux" {
		err = install.Ensure(context.Background(), dir, install.CPUPlugin)
	}
	if err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}
