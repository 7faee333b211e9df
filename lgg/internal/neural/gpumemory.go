package neural

import (
	"context"
	"os"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/result"
)

// GPUMegabytes returns how much of the GPU's memory this process holds, by
// nvidia-smi. XLA takes memory as it needs it and keeps it, so this is the peak so far.
func (d *Device) GPUMegabytes(ctx context.Context) result.Value {
	if !strings.Contains(d.name, "cuda") {
		return result.Undefined("the device is not a GPU")
	}
	bytes, err := sys.GPUMemory(ctx, []int{os.Getpid()})
	if err != nil {
		return result.Undefined(err.Error())
	}
	return result.Number(float64(bytes) / 1e6)
}
