package graphio

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/transform"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/cell"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A tableForm is how to write a table.
type tableForm struct {
	graph.FileStyle
	separator string // It is empty for Parquet.
	imitates  bool   // Its readers know its separator, so no other needs quotation marks.
	rounds    bool   // Its values are synthetic, so they may lose digits that their Parquet type lacks.

	links map[string]bool // The columns of ids in which a reader is told what marks a missing one.
}

// formLike returns the form of a file, as far as some columns allow it.
func formLike(f graph.TableFile, header bool, columns []table.Column) tableForm {
	form := tableForm{FileStyle: styleIn(f), separator: f.Separator, imitates: true}
	form.Headless = !header
	leavesBlank := func(c table.Column) bool {
		style := form.Cells[c.Name]
		return c.Missing != nil && !style.QuotedMissing && (style.Missing == "" || !marksMissing(c, style.Missing))
	}
	if form.Spaces && !slices.ContainsFunc(columns, leavesBlank) {
		form.separator = " "
	}
	if form.Encoding != "" && !all(columns, form.canEncode) {
		form.Encoding = ""
	}
	form.RowNames = form.RowNames && form.Cells[columns[0].Name].Quoted && form.heading(columns[0]) == ""
	return form
}

func (f tableForm) canEncode(c table.Column) bool {
	encoding, err := findEncoding(f.Encoding)
	if err == nil {
		_, err = encoding.NewEncoder().String(strings.Join(slices.Concat([]string{c.Name}, c.Texts, c.Levels), ""))
	}
	return err == nil
}

func (f tableForm) heading(c table.Column) string { return *cmp.Or(f.Cells[c.Name].Heading, &c.Name) }

// output is a table as delimited text, or as Parquet if there is no separator.
func (f tableForm) output(ctx context.Context, path string, columns []table.Column) sys.File {
	return output(ctx, path, func(w *bufio.Writer) error {
		if f.separator == "" {
			return f.writeParquet(ctx, w, columns)
		}
		if f.Encoding == "" {
			return f.writeDelimited(w, columns)
		}
		encoding, err := findEncoding(f.Encoding)
		if err != nil {
			return err
		}
		encoded := transform.NewWriter(w, encoding.NewEncoder())
		if err := f.writeDelimited(encoded, columns); err != nil {
			return err
		}
		return encoded.Close()
	})
}

func (f tableForm) writeDelimited(w io.Writer, columns []table.Column) error {
	var line []byte
	if f.ByteOrderMark {
		line = []byte("\ufeff")
	}
	if !f.Headless {
		line = f.appendHeader(line, columns)
	}
	_, err := w.Write(line)
	appenders := mapped(columns, func(c table.Column) func([]byte, int) []byte { return f.appender(c, columns) })
	for row := 0; row < columns[0].Len() && err == nil; row++ {
		line = line[:0]
		for _, appendCell := range appenders {
			line = append(appendCell(line, row), f.separator[0])
		}
		line = f.ended(line)
		_, err = w.Write(line)
	}
	return err
}

func (f tableForm) appendHeader(line []byte, columns []table.Column) []byte {
	if f.RowNames {
		columns = columns[1:]
	}
	for _, c := range columns {
		name := f.heading(c)
		quote := f.QuotedHeader || f.separator == " " && (name == "" || strings.Contains(name, " "))
		line = append(cell.AppendText(line, name, quote), f.separator[0])
	}
	return f.ended(line)
}

// ended puts the end of a line in place of its last separator.
func (f tableForm) ended(line []byte) []byte {
	if f.CRLF {
		return append(line[:len(line)-1], "\r\n"...)
	}
	return append(line[:len(line)-1], '\n')
}

// barePhone matches a phone number that starts like a formula, and can call nothing.
var barePhone = regexp.MustCompile(`^\+\d[\d ()./-]+$`)

func needsApostrophe(text string, style graph.CellStyle) bool {
	return cell.NeedsApostrophe(text) && (!style.BarePhones || !barePhone.MatchString(text))
}

// appender returns the function that adds a column's cell to a line. It quotes words that a reader might take for
// a number, no value, a tuple or a second header.
func (f tableForm) appender(c table.Column, all []table.Column) func(line []byte, row int) []byte {
	style := f.Cells[c.Name]
	spell, blank := speller(c, style), style.Missing
	if !f.links[c.Name] && !marksMissing(c, blank) {
		blank = ""
	}
	return func(line []byte, row int) []byte {
		if !c.Has(row) {
			return f.appendCell(line, blank, style.QuotedMissing && blank == style.Missing)
		}
		text := spell(row)
		switch {
		case !holdsWords(c):
			return f.appendCell(line, text, style.Quoted)
		case text == style.Missing && text != "":
			return f.appendCell(line, text, style.QuotedMissing)
		case needsApostrophe(text, style):
			return cell.AppendText(line, text, true)
		}
		isMistakable := text == c.Name && isLikeHeader(all, row) || strings.HasPrefix(text, "(") ||
			c.Kind == table.Text && passesForNumber(text)
		return f.appendCell(line, text, style.Quoted || isMistakable)
	}
}

// isLikeHeader reports whether two cells of a row are their columns' names. A reader needs that many to skip it.
func isLikeHeader(columns []table.Column, row int) bool {
	return len(filter(columns, func(c table.Column) bool { return c.Cell(row) == c.Name })) >= min(2, len(columns))
}

// marksMissing reports whether a column's missing values get its file's mark. Among words the mark is read as a value,
// so a category or an original's text has it already. Text that was made up has none.
func marksMissing(c table.Column, mark string) bool {
	return c.Kind != table.Category && !slices.Contains(c.Texts, mark)
}

func (f tableForm) appendCell(line []byte, text string, quote bool) []byte {
	if f.imitates && !quote && !needsQuotes(text, f.separator[0]) && (len(line) > 0 || !hasCommentMark(text)) {
		return append(line, text...)
	}
	return cell.Append(line, text, quote || f.imitates)
}

// needsQuotes is [cell.NeedsQuotes] within a line, for a reader that knows the separator. A spreadsheet may split
// a cell at another one all the same, so no formula may follow that.
func needsQuotes(text string, separator byte) bool {
	if strings.IndexByte(text, separator) >= 0 {
		return true
	}
	if !cell.NeedsQuotes(text) {
		return false
	}
	pieces := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",;|", r) })
	return strings.ContainsAny(text, "\t\"\r\n") || strings.TrimSpace(text) != text ||
		slices.ContainsFunc(pieces, cell.NeedsApostrophe)
}

// speller returns the function that spells the value in a row.
func speller(c table.Column, style graph.CellStyle) func(row int) string {
	if zone, err := time.LoadLocation(style.Zone); c.Kind == table.Date && style.Zone != "" && err == nil {
		spell := inZone(c, zone)
		return func(row int) string { return spell(c.Integers[row]) }
	}
	if (c.Kind == table.Integer || c.Kind == table.Real) && style.Numbers.Check() == nil { // A model may be damaged.
		c.Notation = cmp.Or(c.Notation, style.Numbers)
	}
	return c.Marked
}
