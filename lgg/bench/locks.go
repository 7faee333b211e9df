package bench

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

// locks keep processes that share a store from doing the same work. Each is on one
// byte of an empty file, which the system lifts when its holder dies. Where the file system
// has no locks every attempt succeeds, which costs time and nothing else.
type locks struct{ *os.File }

func (s Store) openLocks() (locks, error) {
	if err := os.MkdirAll(s.Dir, 0o777); err != nil {
		return locks{}, err
	}
	file, err := os.OpenFile(filepath.Join(s.Dir, "claims"), os.O_RDWR|os.O_CREATE, 0o666)
	return locks{file}, err
}

// lock takes the work with a hash, and returns what gives it up. If another
// process has it, lock waits if it should, and otherwise returns nil.
func (l locks) lock(ctx context.Context, hash string, wait bool) (unlock func(), err error) {
	offset, _ := strconv.ParseInt(hash[:15], 16, 64)
	set := func(kind int16) error {
		return syscall.FcntlFlock(l.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: kind, Start: offset, Len: 1})
	}
	for ctx.Err() == nil {
		err := set(syscall.F_WRLCK)
		if !errors.Is(err, syscall.EAGAIN) && !errors.Is(err, syscall.EACCES) {
			return func() { _ = set(syscall.F_UNLCK) }, nil
		}
		if !wait {
			return nil, nil
		}
		time.Sleep(20 * time.Millisecond)
	}
	return nil, ctx.Err()
}
