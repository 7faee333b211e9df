package sys

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// WriteFile creates path, and its folder, from what fill writes. If anything fails,
// a file already at path is left as it was.
func WriteFile(path string, mode fs.FileMode, fill func(io.Writer) error) error {
	return WriteFiles(mode, File{path, fill})
}

// A File is a path, and what writes its contents.
type File struct {
	Path string
	Fill func(io.Writer) error
}

// WriteFiles is [WriteFile] for files that belong together: none takes its place until all are written.
func WriteFiles(mode fs.FileMode, files ...File) error {
	pending := make([]*renameio.PendingFile, len(files))
	for i, f := range files {
		var err error
		if pending[i], err = createPending(f.Path, mode); err == nil {
			defer func() { _ = pending[i].Cleanup() }() // It does nothing after a rename.
			err = f.writeTo(pending[i])
		}
		if err != nil {
			return fmt.Errorf("writing %s: %w", f.Path, err)
		}
	}
	for i, f := range files {
		if err := pending[i].CloseAtomicallyReplace(); err != nil {
			return fmt.Errorf("writing %s: %w", f.Path, err)
		}
	}
	return nil
}

// WriteBytes is [WriteFile] for contents that are at hand.
func WriteBytes(path string, mode fs.FileMode, data []byte) error {
	return WriteFile(path, mode, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// CopyFile is [WriteFile] for the contents and the mode of another file.
func CopyFile(path, from string) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return WriteFile(path, info.Mode().Perm(), func(w io.Writer) error {
		_, err := io.Copy(w, file)
		return err
	})
}

func createPending(path string, mode fs.FileMode) (*renameio.PendingFile, error) {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	return renameio.NewPendingFile(path, renameio.WithPermissions(mode), renameio.WithTempDir(dir))
}

func (f File) writeTo(pending io.Writer) error {
	buffer := bufio.NewWriterSize(pending, 1<<16)
	if err := f.Fill(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// WriteUnsynced is [WriteBytes] without waiting for the disk, so a power cut can damage the
// file. Only its owner may read it. Until it is whole, its name is path, a dot and a number.
func WriteUnsynced(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(file.Name()) // The first error says more.
		return err
	}
	return os.Rename(file.Name(), path)
}
