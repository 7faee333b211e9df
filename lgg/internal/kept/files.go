package kept

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// Reads says that the work of [Do] is about to read a file, or to list a folder. Its result is then
// reused only while the contents, or the names, are the same. If the file is a pipe or a device, it is never reused.
func Reads(ctx context.Context, path string) { watch(ctx, path, true) }

// LooksAt is [Reads] for work that asks only whether a file exists, and of what kind and size it is.
func LooksAt(ctx context.Context, path string) { watch(ctx, path, false) }

func watch(ctx context.Context, path string, opened bool) {
	s := scopeOf(ctx)
	if s.job == nil {
		return
	}
	path, err := filepath.Abs(path)
	now := stampOf(path, opened)
	now.unrepeatable = now.unrepeatable || err != nil
	if !s.job.knows(now) {
		now.contents = now.readContents()
		s.job.depend(now)
	}
}

func (j *job) knows(file stamp) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	recent := j.files[max(0, len(j.files)-16):] // A reader opens one file several times in a row.
	return slices.ContainsFunc(recent, func(old stamp) bool {
		return old.path == file.path && old.opened == file.opened && old.status == file.status
	})
}

// A stamp is what some work saw of a file.
type stamp struct {
	path   string
	opened bool
	status
	// settled means that the file had not changed for a while. Clocks
	// of file systems are coarse, so only then must a further change alter its times.
	settled      bool
	unrepeatable bool
	contents     string // A digest, if it was opened.
}

// A status is zero for a file that does not exist.
type status struct {
	mode              uint32
	size              int64 // Of a regular file.
	inode             uint64
	modified, changed int64
}

// stampOf leaves out the contents.
func stampOf(path string, opened bool) stamp {
	s := stamp{path: path, opened: opened}
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return s
	}
	kind := stat.Mode & unix.S_IFMT
	s.unrepeatable = opened && kind != unix.S_IFREG && kind != unix.S_IFDIR
	if opened && !s.unrepeatable { // A network file system asks its server afresh only when a file is opened.
		if file, err := os.Open(path); err == nil {
			_ = unix.Fstat(int(file.Fd()), &stat)
			_ = file.Close()
		}
	}
	s.mode, s.inode = uint32(stat.Mode), stat.Ino //nolint:unconvert // It differs on macOS.
	s.modified, s.changed = stat.Mtim.Nano(), stat.Ctim.Nano()
	if kind == unix.S_IFREG {
		s.size = stat.Size
	}
	s.settled = time.Since(time.Unix(0, max(s.modified, s.changed))) > 3*time.Second
	return s
}

func (s stamp) readContents() string {
	if !s.opened || s.unrepeatable {
		return ""
	}
	d := newDigest()
	if s.mode&unix.S_IFMT == unix.S_IFDIR {
		entries, err := os.ReadDir(s.path)
		fmt.Fprintf(d, "%q %v", entries, err)
		return string(d.Sum(nil))
	}
	file, err := os.Open(s.path)
	if err == nil {
		defer file.Close()
		_, err = io.CopyBuffer(d, struct{ io.Reader }{file}, make([]byte, 1<<16))
	}
	return fmt.Sprintf("%s %v", d.Sum(nil), err)
}

// unchanged reports whether the files are as they were. It reads one only if its times cannot tell.
func unchanged(files []stamp) bool {
	for _, old := range files {
		now := stampOf(old.path, old.opened)
		if old.settled && now.status == old.status {
			continue
		}
		if now.mode != old.mode || now.size != old.size || now.readContents() != old.contents {
			return false
		}
	}
	return true
}
