package sys

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"github.com/shirou/gopsutil/v4/process"
)

// Descendants returns the ids of a process's children, of theirs, and so on.
func Descendants(id int) (ids []int) {
	children, _ := (&process.Process{Pid: int32(id)}).Children() // One that has ended has none.
	for _, c := range children {
		ids = append(append(ids, int(c.Pid)), Descendants(int(c.Pid))...)
	}
	return ids
}

// ResidentMemory returns the bytes that some processes have resident now. A page that they share counts for each.
func ResidentMemory(ids []int) (total int64) {
	for _, id := range ids {
		if info, err := (&process.Process{Pid: int32(id)}).MemoryInfo(); err == nil {
			total += int64(info.RSS)
		}
	}
	return total
}

// PeakMemoryOfChild returns the most bytes that a child, or one of its own, had resident.
// A child starts with its parent's figure, so one that is no higher is not known.
func PeakMemoryOfChild(state *os.ProcessState) (bytes int64, known bool) {
	usage, _ := state.SysUsage().(*syscall.Rusage)
	own, err := PeakMemory()
	return usage.Maxrss * maxrssUnit, err == nil && usage.Maxrss*maxrssUnit > own
}

// GPUMemory returns the bytes of GPU memory that some processes hold now, by nvidia-smi.
func GPUMemory(ctx context.Context, ids []int) (total int64, err error) {
	listing, err := Output(ctx,
		Command(ctx, "nvidia-smi", "--query-compute-apps=pid,used_memory", "--format=csv,noheader,nounits"))
	if errors.Is(err, exec.ErrNotFound) {
		return 0, errors.New("this machine has no NVIDIA GPU")
	} else if err != nil {
		return 0, err
	}
	foreign := false
	for line := range strings.Lines(listing) {
		var id int
		var mebibytes int64
		if _, err := fmt.Sscanf(line, "%d, %d", &id, &mebibytes); err != nil {
			continue
		}
		if slices.Contains(ids, id) {
			total += mebibytes << 20
		} else if exists, _ := process.PidExists(int32(id)); !exists {
			foreign = true
		}
	}
	if total == 0 && foreign {
		return 0, errors.New("nvidia-smi lists processes by ids that are not ours, as happens in a container")
	}
	return total, nil
}
