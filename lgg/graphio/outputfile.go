package graphio

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"io"

	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/table"
)

// An outputFile is a file to be written. If its path ends in .gz, it is packed.
type outputFile struct {
	path string
	fill func(*bufio.Writer) error
}

func (write tableWriter) file(ctx context.Context, path string, columns []table.Column) outputFile {
	return outputFile{path, func(w *bufio.Writer) error { return write(ctx, w, columns) }}
}

// textFile is a file of one line.
func textFile(path, line string) outputFile {
	return outputFile{path, func(w *bufio.Writer) error {
		_, err := w.WriteString(line + "\n")
		return err
	}}
}

// writeFiles writes all the files or, if one fails or ctx ends, none.
func writeFiles(ctx context.Context, files ...outputFile) error {
	all := make([]sys.File, len(files))
	for i, f := range files {
		all[i] = sys.File{Path: f.path, Fill: func(w io.Writer) error { return f.writeTo(stoppingWriter{ctx, w}) }}
	}
	return sys.WriteFiles(0o666, all...)
}

func (f outputFile) writeTo(w io.Writer) error {
	finish := func() error { return nil }
	if (file{name: f.path}).gzipped() {
		packed := gzip.NewWriter(w)
		w, finish = packed, packed.Close
	}
	buffer := bufio.NewWriter(w)
	return cmp.Or(f.fill(buffer), buffer.Flush(), finish())
}

// A stoppingWriter fails once its context has ended.
type stoppingWriter struct {
	ctx context.Context
	to  io.Writer
}

func (w stoppingWriter) Write(data []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.to.Write(data)
}
