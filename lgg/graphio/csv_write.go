package graphio

import (
	"bufio"
	"context"
	"strings"

	"github.com/lgg-go/lggbench/lgg/table"
)

// delimited writes columns as text, with or without a header. Unlike encoding/csv, it also
// quotes what a reader might trim, split at another separator or take for a comment.
func delimited(separator byte, header bool) tableWriter {
	return func(_ context.Context, w *bufio.Writer, columns []table.Column) (err error) {
		var line []byte
		row := 0
		if header {
			row = -1
		}
		for ; row < columns[0].Len() && err == nil; row++ {
			line = line[:0]
			for _, c := range columns {
				cell := c.Name
				if row >= 0 {
					cell = c.Cell(row)
				}
				if strings.ContainsAny(cell, ",;|\t\"\r\n") || strings.TrimSpace(cell) != cell || hasCommentMark(cell) {
					cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
				}
				line = append(append(line, cell...), separator)
			}
			line[len(line)-1] = '\n'
			_, err = w.Write(line)
		}
		return err
	}
}
