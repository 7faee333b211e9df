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
	if kind == "cuda" && !strings.Contains(os.Getenv("XLA_FLAGS"), "xla_gpu_cuda_data_dir") {
		// go-xla does not know pip's layout: it would warn, and not tell XLA where ptxas and libdevice are.
		toolkit := filepath.Join(dir.Packages(kind), "nvidia", "cu13")
		addXLAFlag(fmt.Sprintf("--xla_gpu_cuda_data_dir=%q", toolkit))
		_ = os.Setenv("GOPJRT_CUDA_CHECKS", "0") // It fails only on a malformed name.
	}
	backend, err := xla.NewWithOptions(dir.Plugin(kind), nil)
	if err != nil {
		return nil, fmt.Errorf("XLA's plugin did not start (%s)", strings.Join(strings.Fields(err.Error()), " "))
	}
	return backend, nil
}
