package graphio

import (
	"context"
	"errors"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// A tableReader reads the columns of an edge table or a node table, from delimited text or
// Parquet. Its caller finds the header and the columns that it wants, and then calls readColumns.
type tableReader struct {
	*draft
	scanner              // Of delimited text.
	stored   []rawColumn // Of a typed format, which is read whole.
	header   []string    // Nil if there is none.
	headless bool        // The header of a node table was made up.
	width    int
	rowLines []int // Where each row that has been read starts.

	styled *styleSample

	// The rest is for an edge table. Its ends are coded as they are read, so that they are never held as text.
	ofEdges   bool
	ends      [2]int
	coder     idCoder
	markedIDs bool // Some second ends start with # or %, so first ends may.
	commented int  // Lines such as "#a,b", which were taken as comments.

	quotedHeader bool
	doubtful     *record    // The first row, if only the rest of the file can show whether it is a header.
	likeAnEdge   bool       // Its words have the form of the ids.
	counts       *countsRow // The first row, if it may count the nodes and edges.

	weightKey   string // If the weights are among NetworkX's attributes in braces.
	dictWeights rawColumn
}

func (d *draft) openTable(ctx context.Context, in input) (r *tableReader, err error) {
	r = &tableReader{draft: d}
	if !in.binary {
		r.scanner = newScanner(ctx, in.text)
		r.scanner.verbatim = quotesNeedlessly(in.opening())
		if d.schema != nil {
			r.scanner.verbatim = d.schema.Version < apostrophesVersion
		}
		return r, nil
	}
	r.stored = in.stored
	if r.stored == nil {
		r.stored, err = d.readStoredEdges(ctx, in.file)
	}
	r.header = columnNames(r.stored)
	r.width = len(r.stored)
	return r, err
}

// readColumns returns the columns at the given positions, and adds an edge table's edges to the draft.
func (r *tableReader) readColumns(ctx context.Context, positions []int) ([]rawColumn, error) {
	if r.stored != nil {
		return num.Pick(r.stored, positions, rawColumn{}), r.addStoredEdges()
	}
	columns := make([]rawColumn, len(positions))
	if r.ofEdges && positions != nil {
		columns[0].cells, r.rowLines = make([]string, 0, cap(r.edges)), make([]int, 0, cap(r.edges))
	}
	for pollAt := 0; r.next(); r.readNumberedEdges(pollAt, columns) {
		if r.consumed > pollAt {
			if err := errors.Join(ctx.Err(), r.coder.checkRoom()); err != nil {
				return nil, err
			}
			pollAt = r.consumed + pollEvery
		}
		isRow, err := r.readRecord()
		if err != nil {
			return nil, err
		}
		if isRow && positions != nil {
			for i, at := range positions {
				columns[i].cells = append(columns[i].cells, r.field(at))
			}
			r.rowLines = append(r.rowLines, r.line)
		}
	}
	for i, at := range positions {
		if at < len(r.header) {
			columns[i].Name = r.header[at]
		}
		columns[i].lines = r.rowLines
		columns[i].separator, columns[i].styled = r.separator, r.styled
	}
	return columns, r.err
}

// readRecord skips comments and repeated headers.
func (r *tableReader) readRecord() (isRow bool, err error) {
	switch {
	case isComment(r.raw):
		return false, nil
	case r.ofEdges:
		return r.readEdge()
	case r.width > 1 && slices.Equal(r.fields, r.header) && r.schema == nil:
		r.note("Skipped line %d of the node table, which repeats the header.", r.line)
		return false, nil
	}
	return true, r.checkWidth(len(r.fields))
}

// checkWidth lets a row be short only if it has separators, which show that its last cells are the empty ones.
func (r *tableReader) checkWidth(width int) error {
	if width > r.width || width < r.width && r.separator == blanks {
		advice := "put a value that holds the separator in quotation marks"
		if r.ofEdges && r.header == nil {
			advice += ", or set the option format to adjlist if each row lists a node's neighbours"
		}
		return r.errorf("this row has %s where the others have %d: %s; %s",
			prose.Count(width, "field"), r.width, r.quoted(), advice)
	}
	return nil
}
