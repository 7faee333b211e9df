package sys

import "syscall"

// PeakMemory returns the most memory, in bytes, that this process has had resident.
func PeakMemory() (int64, error) {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return usage.Maxrss, err
}

// maxrssUnit is the bytes that getrusage counts as one.
const maxrssUnit = 1
