package graphio

import (
	"bufio"
	"compress/gzip"
	"context"
	"io"

	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/table"
)

// output is a file to be written until ctx ends. If its path ends in .gz, it is packed.
func output(ctx context.Context, path string, fill func(*bufio.Writer) error) sys.File {
	return sys.File{Path: path, Fill: func(w io.Writer) error {
		w = stoppingWriter{ctx, w}
		var packed *gzip.Writer
		if (file{name: path}).gzipped() {
			packed = gzip.NewWriter(w)
			w = packed
		}
		buffer := bufio.NewWriter(w)
		if err := fill(buffer); err != nil {
			return err
		}
		if err := buffer.Flush(); err != nil || packed == nil {
			return err
		}
		return packed.Close()
	}}
}

// tableOutput is a table with a header as delimited text, or as Parquet if there is no separator.
func tableOutput(ctx context.Context, path, separator string, columns []table.Column) sys.File {
	return tableForm{separator: separator}.output(ctx, path, columns)
}

func lineOutput(ctx context.Context, path, line string) sys.File {
	return output(ctx, path, func(w *bufio.Writer) error {
		_, err := w.WriteString(line + "\n")
		return err
	})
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
