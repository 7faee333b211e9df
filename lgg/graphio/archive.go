package graphio

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"path"
)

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
