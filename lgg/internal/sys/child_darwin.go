package sys

import "syscall"

func childAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// Adopt does nothing on macOS, which cannot hand orphans to an ancestor.
func Adopt(string) (killAll func()) { return func() {} }
