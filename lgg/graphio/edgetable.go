package graphio

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// readEdgeTable reads a table with a row for each edge: SNAP's and KONECT's
// lists, CSV, TSV and what spreadsheets make of them, and Parquet.
func readEdgeTable(ctx context.Context, in input, options Options) (*draft, error) {
	r, err := new(draft).openTable(ctx, in)
	if err != nil {
		return nil, err
	}
	if err := r.findEdgeColumns(options); err != nil {
		return nil, err
	}
	r.files.Edges = r.tableFile(in.file)
	r.files.Ends = r.ends
	for _, name := range r.header {
		r.files.Header = append(r.files.Header, strings.Clone(name)) // The clone lets go of the file.
	}
	var positions []int
	if r.files.Weight >= 0 {
		positions = []int{r.files.Weight}
	}
	r.edges = make([]graph.Edge, 0, min(strings.Count(in.text, "\n"), len(in.text)/4)+1)
	weights, err := r.readColumns(ctx, positions)
	if err != nil {
		return nil, err
	}
	if len(r.edges) == 0 && r.header == nil {
		return nil, errors.New("the file holds no edges")
	}
	if err := r.settleFirstRow(); err != nil {
		return nil, err
	}
	if positions != nil {
		if err := r.setWeights(weights[0], options.Decimal); err != nil {
			return nil, err
		}
	}
	r.noteCount("Skipped %s starting with # or %% as comments; if they are edges, give the file a header.",
		r.commented, "line")
	return r.draft, r.numberNodes(in.text)
}

// readEdge is readRecord for an edge table. Only below a header is "#tag" an id.
func (r *tableReader) readEdge() (isRow bool, err error) {
	if r.header == nil && hasCommentMark(r.raw) {
		r.commented++
		return false, nil
	}
	source, target := r.field(r.ends[0]), r.field(r.ends[1])
	if source == "" || target == "" {
		return false, r.errorf("an edge needs two nodes, and this row is %s", r.quoted())
	}
	if len(r.fields) != r.width {
		if err := r.checkWidth(len(withoutAnnotation(r.fields))); err != nil {
			return false, err
		}
	}
	if r.header != nil && source == r.header[r.ends[0]] && target == r.header[r.ends[1]] {
		r.note("Skipped line %d, which repeats the header.", r.line)
		return false, nil
	}
	r.addEdge(r.coder.code(source), r.coder.code(target))
	return true, nil
}

// readNumberedEdges does what readEdge would with the lines from here to the last one
// that are just two plain numbers, as nearly all of a large file are, but faster.
func (r *tableReader) readNumberedEdges(last int) {
	if r.ends != [2]int{0, 1} || r.width != 2 || r.files.Weight >= 0 || r.header != nil && isInteger(r.header[0]) {
		return
	}
	for r.consumed < last {
		u, rest := cutPlainNumber(r.rest)
		if u < 0 || rest == "" || !r.separates(rest[0]) {
			return
		}
		v, rest := cutPlainNumber(rest[1:])
		rest = strings.TrimPrefix(rest, "\r")
		if v < 0 || rest == "" || rest[0] != '\n' {
			return
		}
		r.addEdge(u, v)
		r.rest = rest[1:]
		r.consumed++
	}
}

func (r *tableReader) addStoredEdges() error {
	for row := 0; r.ofEdges && row < r.stored[0].len(); row++ {
		var codes [2]int32
		for end, at := range r.ends {
			c := &r.stored[at]
			if c.Kind == table.Integer && c.Has(row) && uint64(c.Integers[row]) <= math.MaxInt32 {
				codes[end] = int32(c.Integers[row])
			} else if id := c.text(row); id != "" {
				codes[end] = r.coder.code(id)
			} else {
				return fmt.Errorf("row %d: an edge needs two nodes", row+1)
			}
		}
		r.addEdge(codes[0], codes[1])
	}
	return nil
}

// settleFirstRow decides whether a first row of words was an edge: it was if one
// of them is also in another edge. If not, a CSV file could well have a header.
func (r *tableReader) settleFirstRow() error {
	if r.doubtful == nil || len(r.edges) < 2 {
		return nil
	}
	row, first := r.doubtful.after, r.edges[0]
	if slices.ContainsFunc(r.edges[1:], func(e graph.Edge) bool {
		return e.U == first.U || e.U == first.V || e.V == first.U || e.V == first.V
	}) {
		return nil
	}
	if r.separator == blanks {
		r.note("Took line %d, %s, as an edge; if it is a header, set the option header to yes.", row.line, row.quoted())
		return nil
	}
	return row.errorf("%s could be a header or an edge; set the option header to yes or no, "+
		"or name the columns source and target", row.quoted())
}

// setWeights takes each edge's weight from a column, and gives 1 to an edge that has none.
func (d *draft) setWeights(c rawColumn, decimal string) error {
	column, bad := c.Column, c.checkStored()
	if column.Kind != table.Integer && column.Kind != table.Real {
		column, _, bad = c.asText().reals(decimal)
	}
	if bad != nil {
		return fmt.Errorf("%s: the weight %w (the option weight set to none ignores weights)", c.where(bad.row), bad)
	}
	d.weights = make([]float64, len(d.edges))
	missing := 0
	for i := range d.weights {
		weight, ok := column.Number(i)
		if !ok {
			weight = 1
			missing++
		}
		d.weights[i] = weight
	}
	d.noteCount("Gave weight 1 to %s without one.", missing, "edge")
	return nil
}
