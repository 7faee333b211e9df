package sys

import (
	"errors"
	"fmt"

	"github.com/shirou/gopsutil/v4/mem"
)

// ErrNoMemory means that work was refused for want of memory.
var ErrNoMemory = errors.New("not enough memory")

// CheckMemory returns [ErrNoMemory], with the estimate, if what needs more bytes than the
// machine has available.
func CheckMemory(what string, bytes float64) error {
	if bytes < 1<<26 {
		return nil // Not worth asking the system.
	}
	machine, err := mem.VirtualMemory()
	if err != nil {
		return fmt.Errorf("finding how much memory is available: %w", err)
	}
	if available := float64(machine.Available); bytes > available {
		return fmt.Errorf("%w: %s needs about %.1f GB, and %.1f GB are available", ErrNoMemory, what, bytes/1e9,
			available/1e9)
	}
	return nil
}
