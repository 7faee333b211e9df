//go:build cgo

package gnn

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gomlx/compute"
	"github.com/gomlx/go-xla/compute/xla"

	"github.com/lgg-go/lggbench/lgg/internal/home"
)

// openXLA loads a plugin by its absolute path, which keeps go-xla from downloading one.
func openXLA(dir home.Dir, kind string) (compute.Backend, error) {
	if flags := os.Getenv("XLA_FLAGS"); kind == "cuda" && !strings.Contains(flags, "xla_gpu_cuda_data_dir") {
		// go-xla does not know pip's layout: it would warn, and not tell XLA where ptxas and libdevice are.
		toolkit := filepath.Join(dir.Packages(kind), "nvidia", "cu13")
		_ = os.Setenv("XLA_FLAGS", fmt.Sprintf("%s --xla_gpu_cuda_data_dir=%q", flags, toolkit)) // It fails only on a malformed name.
		_ = os.Setenv("GOPJRT_CUDA_CHECKS", "0")
	}
	backend, err := xla.NewWithOptions(dir.Plugin(kind), nil)
	if err != nil {
		return nil, fmt.Errorf("XLA's plugin did not start (%s)", strings.Join(strings.Fields(err.Error()), " "))
	}
	return backend, nil
}
