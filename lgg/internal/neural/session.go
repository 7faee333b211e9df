package neural

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/gomlx/gomlx/core/tensors"

	"github.com/lgg-go/lggbench/lgg/random"
)

// A Session holds named arrays on a device, and runs programs on them. It belongs to one goroutine.
type Session struct {
	Device   *Device
	Design   any      // See [InSession]. It may change between runs.
	Supplier Supplier // What recipes are given, if programs read any.

	Compiled  int           // How many programs the session has had to compile.
	Preparing time.Duration // The time spent on compiling and on recipes.

	ctx       context.Context
	name      string
	src       random.Source
	keys      *rand.Rand
	steps     map[string]int // Of each optimiser that counts them in Go.
	arrays    map[string]Array
	made      []string // The arrays that recipes have made.
	arguments []any    // Reused by each run.
}

// InSession does work on the context's device, and then frees the session's arrays.
// The programs' own random choices, such as dropout, follow from src.
//
// Sessions of one name and design share their compiled programs. So design, which
// must be comparable, has to hold all that the programs depend on besides the
// shapes of the arrays that they take: widths, depths and constants. If it is nil,
// nothing is shared.
//
// A panic becomes an error of one line that starts with name. InSession returns as soon
// as ctx ends: XLA cannot be interrupted, so work finishes its step in the background.
func InSession[T any](
	ctx context.Context, name string, design any, src random.Source, work func(*Session) (T, error),
) (none T, err error) {
	d, err := CurrentDevice(ctx)
	if err != nil {
		return none, err
	}
	if ctx.Err() != nil {
		return none, ctx.Err()
	}
	if design == nil {
		design = new(byte)
	}
	s := &Session{
		Device: d, Design: design, ctx: ctx, name: name, src: src, keys: src.Rand(),
		steps: map[string]int{}, arrays: map[string]Array{},
	}
	var value T
	done := make(chan error, 1)
	go func() {
		done <- s.guard(func() (err error) {
			value, err = work(s)
			return err
		})
	}()
	select {
	case <-ctx.Done():
		return none, ctx.Err()
	case err := <-done:
		if err != nil {
			return none, err
		}
		return value, nil
	}
}

// guard does work, frees the arrays, and turns a panic into an error.
func (s *Session) guard(work func() error) (err error) {
	defer func() {
		switch problem := recover(); {
		case problem != nil && s.ctx.Err() != nil:
			err = s.ctx.Err()
		case problem != nil:
			err = fmt.Errorf("%s: %s", s.name, oneLine(problem))
		}
	}()
	defer func() {
		for name := range s.arrays {
			s.free(name)
		}
	}()
	return work()
}

func oneLine(problem any) string { return strings.Join(strings.Fields(fmt.Sprint(problem)), " ") }

// SetFloats gives a name to an array that starts with data and goes on with zeros. Without dimensions it is a scalar.
func (s *Session) SetFloats(name string, data []float32, dimensions ...int) {
	s.set(name, upload(s.Device, data, dimensions...))
}

// FillFloats gives a name to an array of zeros that fill has changed, which spares a copy.
func (s *Session) FillFloats(name string, fill func([]float32), dimensions ...int) {
	s.set(name, NewArray(s.Device, fill, dimensions...))
}

// SetInts is [Session.SetFloats] for indices.
func (s *Session) SetInts(name string, data []int32, dimensions ...int) {
	s.set(name, upload(s.Device, data, dimensions...))
}

// Floats returns a copy of an array.
func (s *Session) Floats(name string) []float32 {
	return tensors.MustCopyFlatData[float32](s.array(name))
}

func (s *Session) set(name string, array Array) {
	s.free(name)
	s.arrays[name] = array
}

// free releases an array at once. Go's collector does not see a device's memory, and would leave it too long.
func (s *Session) free(name string) {
	if array := s.arrays[name]; array != nil {
		array.MustFinalizeAll()
		delete(s.arrays, name)
	}
}

func (s *Session) array(name string) Array {
	if s.arrays[name] == nil {
		panic(fmt.Errorf("there is no array named %q", name))
	}
	return s.arrays[name]
}
