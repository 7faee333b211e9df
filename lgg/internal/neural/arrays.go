package neural

import (
	"math/bits"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/tensors"
)

// An Array is numbers in a device's memory.
type Array = *tensors.Tensor

// An element is a number in an [Array].
type element interface{ float32 | int32 | uint32 }

// NewArray returns zeros that fill has changed. On a CPU it writes straight to the device's memory.
func NewArray[T element](d *Device, fill func([]T), dimensions ...int) Array {
	t := Must(tensors.FromShapeForBackend(d.backend, 0, shapes.Make(dtypes.FromGenericsType[T](), dimensions...)))
	tensors.MustMutableFlatData(t, fill)
	return t
}

// upload returns an array that starts with data, and goes on with zeros.
func upload[T element](d *Device, data []T, dimensions ...int) Array {
	return NewArray(d, func(to []T) { copy(to, data) }, dimensions...)
}

// download copies t to Go's memory and frees it.
func download(t Array) []float32 {
	defer t.MustFinalizeAll()
	return tensors.MustCopyFlatData[float32](t)
}

// Padded rounds n up to a number with so many significant bits, so that few shapes need compiling.
func Padded(n, significant int) int { return RoundUp(n, PaddingStep(n, significant)) }

// PaddingStep returns the power of two to a multiple of which [Padded] rounds n.
func PaddingStep(n, significant int) int { return 1 << max(0, bits.Len(uint(n))-significant) }

// RoundUp returns the least multiple of step that is at least n.
func RoundUp(n, step int) int { return (n + step - 1) / step * step }
