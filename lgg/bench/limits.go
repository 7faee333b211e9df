package bench

import (
	"fmt"
	"math"
	"time"

	"github.com/lgg-go/lggbench/lgg/result"
)

// Limits bound each run of a generator. A field that is 0 sets no limit.
// LGGBench allows 32 GB of GPU memory and 12 hours, and shrinks.
//
// Memory is limited only in a child process, and so not for a generator of your own.
type Limits struct {
	Seconds      float64 `json:"seconds,omitempty" toml:"seconds,omitzero"`
	Gigabytes    float64 `json:"gigabytes,omitempty" toml:"gigabytes,omitzero"` // Resident.
	GPUGigabytes float64 `json:"gpu_gigabytes,omitempty" toml:"gpu_gigabytes,omitzero"`
	// Shrink says to measure a method that is out of memory or time at the largest size that fits.
	Shrink bool `json:"shrink,omitempty" toml:"shrink,omitempty"`
}

func (l Limits) check() error {
	for _, limit := range []float64{l.Seconds, l.Gigabytes, l.GPUGigabytes} {
		if !(0 <= limit && limit <= 1e9) {
			return fmt.Errorf("a limit must be from 0 to 1e9, not %v", limit)
		}
	}
	return nil
}

func (l Limits) onMemory() bool { return l.Gigabytes > 0 || l.GPUGigabytes > 0 }

func (l Limits) duration() time.Duration {
	if l.Seconds == 0 {
		return math.MaxInt64
	}
	return time.Duration(l.Seconds * float64(time.Second))
}

func (l Limits) outOfTime() *failure {
	return &failure{Status: result.OutOfTime, Cause: fmt.Sprintf("the limit is %v s", l.Seconds)}
}

// exceededBy returns nil if so many bytes are within the limits.
func (l Limits) exceededBy(resident, onGPU float64) *failure {
	switch {
	case l.Gigabytes > 0 && resident > 1e9*l.Gigabytes:
		return &failure{Status: result.OutOfMemory, Cause: fmt.Sprintf("the limit is %v GB", l.Gigabytes)}
	case l.GPUGigabytes > 0 && onGPU > 1e9*l.GPUGigabytes:
		return &failure{Status: result.OutOfMemory, Cause: fmt.Sprintf("the limit is %v GB on the GPU", l.GPUGigabytes)}
	}
	return nil
}

// largestThatFits returns a size that fits and is within a tenth of one that does not, or 0.
// It halves n, which does not fit, and then bisects. It gives up under a thousandth of n, since
// a method that fails there is held back by its input, and each try can cost the whole limit.
func largestThatFits(n int, fits func(n int) (bool, error)) (int, error) {
	low, high := 0, n
	for high-low > max(1, low/10) && high > n/1000 {
		middle := (low + high) / 2
		ok, err := fits(middle)
		if err != nil {
			return 0, err
		}
		if ok {
			low = middle
		} else {
			high = middle
		}
	}
	return low, nil
}
