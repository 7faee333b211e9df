package sys

import (
	"os"
	"slices"
	"syscall"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}

// Adopt makes this process the parent of any descendant whose own parent dies,
// and returns a function that kills its remaining descendants that have mark, as
// "NAME=value", in their environment. Jupyter's kernels leave
// its process group and would otherwise stay; a browser that it opened should.
func Adopt(mark string) (killAll func()) {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // Where it is refused, orphans are merely not found.
	return func() {
		self := &process.Process{Pid: int32(os.Getpid())}
		for killed := true; killed; { // Each death hands us that process's children.
			killed = false
			children, _ := self.Children()
			for _, c := range children {
				env, _ := c.Environ()
				if slices.Contains(env, mark) && syscall.Kill(int(c.Pid), syscall.SIGKILL) == nil {
					_, err := syscall.Wait4(int(c.Pid), nil, 0, nil)
					killed = killed || err == nil
				}
			}
		}
	}
}
