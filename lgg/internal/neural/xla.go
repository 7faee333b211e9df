//go:build cgo

package neural

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/gomlx/compute"
	"github.com/gomlx/go-xla/compute/xla"
	"github.com/gomlx/go-xla/pjrt"
)

// openXLA loads the plugin at an absolute path, which keeps go-xla from downloading one.
func openXLA(kind, plugin string) (compute.Backend, error) {
	var options pjrt.NamedValuesMap
	if kind == "cuda" {
		findToolkit(plugin)
	} else {
		// The last bits of a sum follow XLA's number of threads, which these two settings together fix.
		setDefault("PJRT_NPROC", strconv.Itoa(runtime.GOMAXPROCS(0)))
		options = pjrt.NamedValuesMap{"cpu_device_count": int64(1)}
	}
	// Without TF32 a GPU multiplies as precisely as a CPU.
	backend, err := xla.NewWithOptions(plugin+",tf32=false,shared_buffers="+strconv.FormatBool(kind == "cpu"), options)
	if err != nil {
		return nil, fmt.Errorf("XLA's plugin did not start (%s)", oneLine(err))
	}
	return backend, nil
}

// findToolkit tells XLA where pip put ptxas and libdevice. go-xla does not know that layout, and would warn.
func findToolkit(plugin string) {
	setDefault("GOPJRT_CUDA_CHECKS", "0")
	if strings.Contains(os.Getenv("XLA_FLAGS"), "xla_gpu_cuda_data_dir") {
		return
	}
	for _, folder := range []string{"cu13", "cuda_nvcc"} { // Of CUDA 13 and 12.
		toolkit := filepath.Join(filepath.Dir(plugin), "..", "..", "nvidia", folder)
		if _, err := os.Stat(toolkit); err == nil {
			addXLAFlag(fmt.Sprintf("--xla_gpu_cuda_data_dir=%q", toolkit))
			return
		}
	}
}

func setDefault(variable, value string) {
	if os.Getenv(variable) == "" {
		_ = os.Setenv(variable, value) // It fails only on a malformed name.
	}
}
