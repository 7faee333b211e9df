package sys

import (
	"fmt"
	"os"
	"strings"
)

// PeakMemory returns the most memory, in bytes, that this process has had resident,
// XLA's included. It reads VmHWM, since getrusage can report the parent's peak.
func PeakMemory() (int64, error) {
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	if _, err := fmt.Sscan(rest, &kibibytes); err != nil {
		return 0, fmt.Errorf("reading VmHWM: %w", err)
	}
	return kibibytes << 10, nil
}

// maxrssUnit is the bytes that getrusage counts as one.
const maxrssUnit = 1024
