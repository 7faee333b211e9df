package graphio

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/table"
)

// readEdgeTable reads a table with a row for each edge: SNAP's and KONECT's
// lists, CSV, TSV and what spreadsheets make of them, and Parquet.
func readEdgeTable(ctx context.Context, in input, options Options) (*draft, error) {
	r, err := (&draft{schema: options.schema, keepsIndex: options.keepsRows()}).openTable(ctx, in)
	if err != nil {
		return nil, err
	}
	if err := r.findEdgeColumns(ctx, in, options); err != nil {
		return nil, err
	}
	r.files.Edges = r.tableFile(in.file)
	r.files.Ends = r.ends
	for _, name := range r.header {
		r.files.Header = append(r.files.Header, strings.Clone(name)) // The clone lets go of the file.
	}
	r.styled = r.sampleStyle(in, r.header != nil)
	names := mapped(countTo[int](r.width), func(i int) string { return edgeColumnName(r.files.Header, i) })
	r.files.Edges.Style = r.styled.style(names, make([]valueStyle, r.width))
	if options.keepsRows() && r.weightKey == "" && r.width > 0 {
		return r.readRows(ctx, in, options)
	}
	if err := r.readEdges(ctx, options); err != nil {
		return nil, err
	}
	return r.finishEdges(in, options)
}

// finishEdges turns the codes of the edges that have been read into the nodes of one set.
func (r *tableReader) finishEdges(in input, options Options) (*draft, error) {
	if len(r.edges) == 0 && r.header == nil {
		return nil, r.emptyError()
	}
	if err := r.settleDoubtfulRow(); err != nil {
		return nil, err
	}
	r.noteComments()
	if r.stored == nil && options.schema == nil {
		if err := r.coder.mergeSpellings(r.draft, in.text); err != nil {
			return nil, err
		}
	}
	if err := r.checkOneSet(in.opening(), options); err != nil {
		return nil, err
	}
	rows := len(r.edges)
	if err := r.numberNodes(in.text); err != nil {
		return nil, err
	}
	if r.rows != nil && len(r.edges) < rows { // The first row was one of counts.
		r.rows.Table = r.rows.Table.Rows(table.AllRows(rows)[1:])
		for end, empty := range r.rows.empty {
			r.rows.empty[end] = mapped(empty, func(row int) int { return row - 1 })
		}
	}
	return r.draft, nil
}

func (r *tableReader) noteComments() {
	r.noteCount("Skipped %s starting with # or %% as comments; if they are edges, give the file a header.",
		r.commented, "line")
}

// readEdges reads the rest of the table into the draft's edges and weights.
func (r *tableReader) readEdges(ctx context.Context, options Options) error {
	var positions []int
	bytesPerEdge := 24.0
	if r.files.Weight >= 0 {
		positions = []int{r.files.Weight}
	}
	if positions != nil || r.weightKey != "" {
		bytesPerEdge = bytesPerWeightedEdge
	}
	lines := min(strings.Count(r.rest, "\n"), len(r.rest)/4) + 1
	if err := sys.CheckMemory("a list of "+prose.Count(lines, "edge"), bytesPerEdge*float64(lines)); err != nil {
		return err
	}
	r.edges = make([]graph.Edge, 0, lines)
	weights, err := r.readColumns(ctx, positions)
	switch {
	case err != nil:
		return err
	case positions != nil:
		return r.setWeights(weights[0], options.Decimal)
	case !all(r.dictWeights.cells, isEmpty):
		r.files.Weight = 2 // A copy in this layout has them as a third column.
		return r.setWeights(r.dictWeights, ".")
	case r.weightKey != "" && options.Weight != "":
		return fmt.Errorf("no edge has the attribute %s", prose.Quote(options.Weight))
	}
	return nil
}

// readEdge is readRecord for an edge table. Only below a header, or if others are like it, is "#tag" an id.
func (r *tableReader) readEdge() (isRow bool, err error) {
	if r.header == nil && hasCommentMark(r.raw) && (!r.markedIDs || len(r.fields) != r.width) {
		r.commented++
		return false, nil
	}
	source, target := r.field(r.ends[0]), r.field(r.ends[1])
	if len(r.rest) < 64 && r.isTotal(source, target) {
		r.note("Skipped line %d, which gives totals.", r.line)
		return false, nil
	}
	if source == "" || target == "" {
		return false, r.errorf("an edge needs two nodes, and this row is %s", r.quoted())
	}
	if len(r.fields) != r.width {
		if err := r.checkWidth(len(withoutAnnotation(r.fields))); err != nil {
			return false, err
		}
	}
	if r.header != nil && target == r.header[r.ends[1]] && r.repeatsHeader() {
		r.note("Skipped line %d, which repeats the header.", r.line)
		return false, nil
	}
	r.addEdge(r.coder.code(source), r.coder.code(target))
	if r.weightKey != "" {
		r.dictWeights.cells = append(r.dictWeights.cells, dictValue(r.raw, r.weightKey))
		r.dictWeights.lines = append(r.dictWeights.lines, r.line)
	}
	return true, nil
}

var totalLabel = regexp.MustCompile(`(?i)^((grand )?totals?|sum|summe|gesamt):?$`)

// isTotal reports whether the row is the last, and a spreadsheet's sums. Its label may also be a node's id,
// so that must stand outside the ends, or beside an empty one.
func (r *tableReader) isTotal(source, target string) bool {
	isNoEdge := min(r.ends[0], r.ends[1]) > 0 || source == "" || target == ""
	return r.header != nil && isNoEdge && totalLabel.MatchString(r.fields[0]) && r.count() == 0
}

// repeatsHeader reports whether the row is a second header, as in files that were joined end to end. Names
// such as 0 and 1 are ids too, and so are names in quotation marks below a header without them.
func (r *tableReader) repeatsHeader() bool {
	name := r.header[r.ends[0]]
	if strings.Trim(r.field(r.ends[0]), "\ufeff\"") != name || strings.Contains(r.raw, `"`) && !r.quotedHeader {
		return false
	}
	return !isInteger(name) || r.header[0] == "" && r.fields[0] == ""
}

// readNumberedEdges does what readColumns would with the lines from here to the last one that are just two plain
// numbers and any decimals, as nearly all of a large file are, but faster.
func (r *tableReader) readNumberedEdges(last int, weights []rawColumn) {
	weighted := r.files.Weight >= 0
	if r.ends != [2]int{0, 1} || r.weightKey != "" || weighted && r.files.Weight < 2 {
		return
	}
	for r.consumed < last {
		u, rest := cutPlainNumber(r.rest)
		if u < 0 || rest == "" || !r.separates(rest[0]) {
			return
		}
		v, rest := cutPlainNumber(rest[1:])
		var number, weight string
		for column := 2; column < r.width; column++ {
			if rest == "" || !r.separates(rest[0]) {
				return
			}
			if number, rest = cutDecimal(rest[1:]); number == "" {
				return
			}
			if column == r.files.Weight {
				weight = number
			}
		}
		rest = strings.TrimPrefix(rest, "\r")
		if v < 0 || rest == "" || rest[0] != '\n' {
			return
		}
		r.addEdge(u, v)
		r.rest = rest[1:]
		r.consumed++
		if weighted {
			weights[0].cells = append(weights[0].cells, weight)
			r.rowLines = append(r.rowLines, r.consumed)
		}
	}
}

// cutDecimal cuts the digits and points from the start of a text.
func cutDecimal(text string) (decimal, rest string) {
	end := 0
	for end < len(text) && (text[end]-'0' <= 9 || text[end] == '.') {
		end++
	}
	return text[:end], text[end:]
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
