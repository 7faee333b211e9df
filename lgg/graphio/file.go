package graphio

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// A file is a file in a folder or an archive. If its name ends in .gz, it is read unpacked.
type file struct {
	folder fs.FS
	name   string
}

func (f file) gzipped() bool { return strings.EqualFold(path.Ext(f.name), ".gz") }

// base returns the name without folders or .gz.
func (f file) base() string {
	name := path.Base(f.name)
	if f.gzipped() {
		return name[:len(name)-len(".gz")]
	}
	return name
}

func (f file) extension() string { return strings.ToLower(path.Ext(f.base())) }

func (f file) stem() string { return strings.TrimSuffix(f.base(), path.Ext(f.base())) }

func (f file) exists() bool {
	_, err := fs.Stat(f.folder, f.name)
	return err == nil
}

// fileIn returns the file of that name, or with .gz added if only that exists.
func fileIn(folder fs.FS, name string) file {
	f, packed := file{folder, name}, file{folder, name + ".gz"}
	if !f.exists() && packed.exists() {
		return packed
	}
	return f
}

// bytes returns the contents. Memory grows with what is really there, not with
// what an archive's directory promises.
func (f file) bytes(ctx context.Context) ([]byte, error) {
	opened, err := f.folder.Open(f.name)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	var contents bytes.Buffer
	if _, onDisk := opened.(io.Seeker); onDisk {
		info, err := opened.Stat()
		if err != nil {
			return nil, err
		}
		if err := checkRoomToParse(info.Size()); err != nil {
			return nil, err
		}
		contents.Grow(int(info.Size()) + bytes.MinRead)
	}
	var r io.Reader = opened
	if f.gzipped() {
		if r, err = gzip.NewReader(opened); err != nil {
			return nil, damaged(err)
		}
	}
	for ctx.Err() == nil {
		if _, err := io.CopyN(&contents, r, 1<<26); errors.Is(err, io.EOF) {
			return contents.Bytes(), nil
		} else if err != nil {
			return nil, damaged(err)
		}
		if err := checkRoomToParse(int64(contents.Len())); err != nil {
			return nil, err
		}
	}
	return nil, ctx.Err()
}

func checkRoomToParse(size int64) error { return sys.CheckMemory("reading it", 3*float64(size)) }

// ErrDamaged is in the error for a file that breaks off or contradicts itself, as after a failed download.
var ErrDamaged = errors.New("cut short or damaged")

func damaged(err error) error { return fmt.Errorf("the file is %w: %w", ErrDamaged, err) }

// readText returns the contents as UTF-8, with every line ended by \n or \r\n.
func (f file) readText(ctx context.Context) (string, error) {
	if slices.Contains([]string{".xlsx", ".xls", ".ods"}, f.extension()) {
		return "", errors.New("lgg does not read workbooks; save the sheet as CSV")
	}
	data, err := f.bytes(ctx)
	if err != nil {
		return "", err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data)
	if nul := bytes.IndexByte(data, 0); nul >= 0 {
		data, err = data[:nul], encoding.ErrInvalidUTF8
	}
	if err != nil {
		return "", fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", 1+bytes.Count(data, []byte{'\n'}))
	}
	if bytes.IndexByte(data, '\n') < 0 { // Spreadsheets on the Macintosh end lines with \r alone.
		data = bytes.ReplaceAll(data, []byte{'\r'}, []byte{'\n'})
	}
	return string(data), nil
}

// archive opens a zip or tar file as a folder in memory.
func (f file) archive(ctx context.Context) (*zip.Reader, error) {
	data, err := f.bytes(ctx)
	if err != nil {
		return nil, err
	}
	if f.extension() == ".tar" {
		if data, err = tarToZip(data); err != nil {
			return nil, damaged(err)
		}
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, damaged(err)
	}
	return archive, nil
}

// tarToZip repacks a tar file, for which Go has no file system.
func tarToZip(data []byte) ([]byte, error) {
	var out bytes.Buffer
	from, to := tar.NewReader(bytes.NewReader(data)), zip.NewWriter(&out)
	for {
		header, err := from.Next()
		if errors.Is(err, io.EOF) {
			err = to.Close()
			return out.Bytes(), err
		} else if err != nil {
			return nil, err
		}
		if header.Typeflag != tar.TypeReg {
			continue
		}
		member, err := to.CreateHeader(&zip.FileHeader{Name: path.Clean(header.Name)})
		if err == nil {
			_, err = io.CopyN(member, from, min(header.Size, int64(len(data))))
		}
		if err != nil {
			return nil, err
		}
	}
}
