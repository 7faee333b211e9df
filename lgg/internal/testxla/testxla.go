// Package testxla gives tests the XLA plugin, by the same set-up that users run.
package testxla

import (
	"context"
	"os"
	"runtime"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/home"
	"github.com/lgg-go/lggbench/lgg/internal/setup"
)

// Main runs a package's tests, having installed the CPU plugin in lgg's folder if it is missing.
func Main(m *testing.M) {
	dir, err := home.Find()
	if err == nil && runtime.GOOS == "linux" {
		err = setup.Ensure(context.Background(), dir, setup.CPUPlugin)
	}
	if err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}
