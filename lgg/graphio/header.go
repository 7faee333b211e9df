package graphio

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// maxPreamble is how many rows of titles may stand above a header.
const maxPreamble = 20

// findEdgeColumns decides which columns hold each edge's ends and its weight, and moves past any titles and header.
func (r *tableReader) findEdgeColumns(ctx context.Context, in input, options Options) error {
	r.ofEdges = true
	r.ends = [2]int{0, 1}
	r.files.Weight = -1
	var rows []record
	if r.stored == nil {
		rows = r.skipToEdges(ctx, options)
	} else if r.width < 2 {
		return fmt.Errorf("an edge table needs a column for each end, and this has %s", prose.List(r.header))
	}
	if r.stored == nil && r.header == nil && len(rows) == 0 {
		return nil
	}
	columns := r.profiles(rows)
	usual, hasUsual := findUsualEnds(r.header)
	switch {
	case options.Source != "":
		if err := r.takeGivenEnds(rows, options); err != nil {
			return err
		}
	case hasUsual && (options.schema != nil || areCredibleEnds(columns, usual)):
		r.ends = usual
	default:
		if r.width > 2 && !konectHeader.MatchString(in.opening()) {
			isOpen := func(p *profile) bool { return !hasUsual || p.position != usual[0] }
			if err := r.chooseEnds(ctx, filter(columns, isOpen), options); err != nil {
				return err
			}
		}
		if options.keepsRows() && r.header != nil && r.width == len(r.header) &&
			areReversed(r.header[r.ends[0]], r.header[r.ends[1]]) {
			slices.Reverse(r.ends[:])
		}
		if r.header != nil || r.ends != [2]int{0, 1} {
			r.note("Took the columns %s and %s as the ends of each edge.", columns[r.ends[0]], columns[r.ends[1]])
		}
	}
	return r.findWeight(rows, columns, options)
}

// areCredibleEnds doubts the usual names only where they often mean something else, and other columns could be the
// ends: "from" and "to" may be dates, and a "source" that comes after "target" may be where the record is from.
func areCredibleEnds(columns []*profile, ends [2]int) bool {
	source, target := columns[ends[0]], columns[ends[1]]
	others := filter(withoutAttributes(columns), func(p *profile) bool { return p != source && p != target })
	if normalName(source.name) == "from" && len(source.sample) > 0 && source.content() != likeIDs {
		return len(others) < 2 || source.content() != target.content() ||
			source.content() == likeUnixTimes && ends == [2]int{0, 1} && all(others[0].sample, isNumber)
	}
	isEarlier := func(p *profile) bool { return p.position < source.position }
	return ends[0] < ends[1] || !slices.ContainsFunc(others, isEarlier) ||
		shareIn(source.sample, setOf(target.sample)) > 0
}

func (r *tableReader) takeGivenEnds(rows []record, options Options) error {
	for end, option := range []string{options.Source, options.Target} {
		r.ends[end] = findNameOrNumber(r.header, r.width, option)
	}
	switch {
	case min(r.ends[0], r.ends[1]) < 0 && r.header != nil:
		return fmt.Errorf("no header has both the columns %q and %q; the table has %s",
			options.Source, options.Target, prose.List(r.header))
	case min(r.ends[0], r.ends[1]) < 0:
		return fmt.Errorf("no header has both the columns %q and %q; the first row is %s",
			options.Source, options.Target, rows[0].after.quoted())
	case r.ends[0] == r.ends[1]:
		return fmt.Errorf("the options source and target both name the column %s", prose.Quote(options.Source))
	}
	return nil
}

// skipToEdges moves past any titles and header of delimited text, and returns a sample of the edges' rows.
func (r *tableReader) skipToEdges(ctx context.Context, options Options) []record {
	rows := r.sample()
	if len(rows) == 0 {
		return nil
	}
	nameRowNames(rows)
	first := r.findNamedHeader(rows, options)
	if first == 0 && options.Header != "no" {
		first = r.findFirstEdge(ctx, rows, options)
	}
	if first > 0 {
		r.scanner = rows[first-1].after
	}
	edges, titles := rows[first:], first
	if r.header == nil {
		edges = filter(edges, func(row record) bool { return !hasCommentMark(row.after.raw) })
		r.width = max(2, commonWidth(edges))
		r.markedIDs = slices.ContainsFunc(cellsAt(edges, 1), func(id string) bool {
			return hasCommentMark(id) && !isComment(id)
		})
	} else {
		edges = filter(edges, func(row record) bool { return !slices.Equal(row.fields, r.header) })
		r.width = max(2, len(r.header))
		r.quotedHeader = strings.Contains(r.raw, `"`)
		titles--
	}
	if titles > 0 && r.counts == nil {
		r.note("Skipped %s before the edges, from line %d: %s.",
			prose.Count(titles, "row"), rows[0].after.line, rows[0].after.quoted())
	}
	return edges
}

// nameRowNames adds the blank that R's write.table leaves out of a header, above the names of the rows.
func nameRowNames(rows []record) {
	top, below := &rows[0], rows[1:]
	if len(below) == 0 || !all(below, func(row record) bool { return len(row.fields) == len(top.fields)+1 }) {
		return
	}
	isQuoted := func(row record) bool { return strings.HasPrefix(row.after.raw, `"`) }
	names := cellsAt(below, 0)
	byR := all(rows, isQuoted) || len(below) >= fewRows && names[0] == "1" && areCounting(names)
	if byR && top.isSplit() && top.fields[0] != "" && !slices.ContainsFunc(top.fields, isNumber) && areDistinct(names) {
		top.fields = append([]string{""}, top.fields...)
	}
}

// findNamedHeader looks for a header with the names that the options give or else the usual ones.
// It returns the row after it, or 0.
func (r *tableReader) findNamedHeader(rows []record, options Options) int {
	for i := 0; i < min(len(rows), maxPreamble) && options.Header != "no"; i++ {
		names := rows[i].fields
		named := namesUsualEnds(names) && (options.Header == "yes" || !resemblesEdge(names, rows[i+1:]))
		if options.Source != "" && !isInteger(options.Source+options.Target) {
			named = min(findColumn(names, options.Source), findColumn(names, options.Target)) >= 0
		}
		if named {
			r.header = names
			return i + 1
		}
		if hasNumberedEnds(rows[i]) {
			break // The edges have begun.
		}
	}
	return 0
}

// findFirstEdge returns the first row that is an edge, in a file whose header, if it has one, uses names of its own.
func (r *tableReader) findFirstEdge(ctx context.Context, rows []record, options Options) int {
	width := commonWidth(rows)
	first := slices.IndexFunc(rows, hasNumberedEnds)
	wordsThenNumbers := first > 0 && first <= maxPreamble &&
		all(rows[first:], hasNumberedEnds) && all(rows[:first], hasNamedEnds) &&
		all(rows[:first-1], func(title record) bool { return len(title.fields) != width })
	if !wordsThenNumbers {
		first = 0
		for first < min(len(rows)-1, maxPreamble) && r.isTitle(rows[first], width) {
			first++
		}
		if len(rows) > first+3 && hasNamedEnds(rows[first]) && isLowerHeader(rows[first+1:]) {
			first++
		}
		if len(rows) > first+2 && all(rows[first:first+2], isLoneNumber) { // The counts have a line each.
			first++
			rows[first].fields = slices.Concat(rows[first-1].fields, rows[first].fields)
			width = 0
		}
		if r.holdCounts(rows[first], width, options) {
			return first + 1
		}
		if options.Header != "yes" && !r.isHeader(ctx, rows[first:], options) {
			return first
		}
		first++
		r.counts = nil
	}
	if header := rows[first-1].fields; len(header) >= 2 && (len(header) == width || options.Header == "yes") {
		r.header = header
	}
	return first
}

func (r *tableReader) isTitle(row record, width int) bool {
	if isInteger(row.fields[0]) {
		return false
	}
	return !row.isSplit() && r.separator != blanks || hasCommentMark(row.after.raw) && len(row.fields) != width
}

func isInteger(text string) bool {
	text = strings.TrimPrefix(text, "-")
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

func isLoneNumber(r record) bool { return !r.isSplit() && isInteger(r.fields[0]) }

func hasNumberedEnds(r record) bool {
	return r.isSplit() && isInteger(r.fields[0]) && isInteger(r.fields[1])
}

func hasNamedEnds(r record) bool {
	return !slices.ContainsFunc(r.fields[:min(2, len(r.fields))], isNumber)
}

// commonWidth returns the commonest number of fields; in a tie, the later row's.
func commonWidth(rows []record) int {
	counts, width := map[int]int{}, 0
	for _, row := range rows {
		w := len(withoutAnnotation(row.fields))
		counts[w]++
		if counts[w] >= counts[width] {
			width = w
		}
	}
	return width
}

// withoutAnnotation drops a comment, or NetworkX's attributes, from after an edge.
func withoutAnnotation(fields []string) []string {
	for i := 2; i < len(fields); i++ {
		if isComment(fields[i]) || strings.HasPrefix(fields[i], "{") {
			return fields[:i]
		}
	}
	return fields
}
