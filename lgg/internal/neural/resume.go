package neural

import (
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/lgg-go/lggbench/lgg/internal/kept"
)

// Resume lets a loop of training go on, in a notebook, from shortly before it was interrupted, and end with the very
// numbers that it would have had. Call it just before the loop, and call pass between the loop's steps.
//
// It restores the session's arrays, optimisers and random stream. State must point to all else that one step
// leaves for the next, such as the counter and any [rand.Rand]. Name tells the loop from the session's others.
func (s *Session) Resume(name string, state ...any) (pass func()) {
	var arrays map[string]hostArray
	state = append([]any{&arrays, s.keys, &s.steps}, state...)
	checkpoint, resumed := kept.Resume(s.ctx, kept.Key{s.name, s.src, name}, state...)
	if resumed {
		s.Invalidate()
		for name := range s.arrays {
			s.free(name)
		}
		for name, a := range arrays {
			s.set(name, a.on(s.Device))
		}
	}
	return func() {
		arrays = nil
		checkpoint.Pass(func() {
			arrays = map[string]hostArray{}
			for name, a := range s.arrays {
				if name != keyArray && !slices.Contains(s.made, name) {
					arrays[name] = onHost(a)
				}
			}
		})
	}
}

// A hostArray is a copy of an [Array] in Go's memory.
type hostArray struct {
	dimensions []int
	floats     []float32
	ints       []int32
}

func onHost(a Array) hostArray {
	if a.DType() == dtypes.Int32 {
		return hostArray{dimensions: a.Shape().Dimensions, ints: tensors.MustCopyFlatData[int32](a)}
	}
	return hostArray{dimensions: a.Shape().Dimensions, floats: tensors.MustCopyFlatData[float32](a)}
}

func (a hostArray) on(d *Device) Array {
	if a.ints != nil {
		return upload(d, a.ints, a.dimensions...)
	}
	return upload(d, a.floats, a.dimensions...)
}
