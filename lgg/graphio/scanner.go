package graphio

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/cell"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// blanks is the separator that stands for any run of spaces and tabs.
const blanks = ' '

// A scanner cuts text into records, and records into fields. It follows
// RFC 4180, and unlike encoding/csv also splits at runs of blanks and allocates
// nothing for a record, which is most of the time in reading a large edge list.
//
// Blanks around a field, empty fields at the end of a record, empty records and decoration
// are dropped. A copy of a scanner goes on from the same place.
type scanner struct {
	rest        string
	separator   byte
	tuples      bool            // A field in parentheses is one, as NetworkX writes the id (0, 1).
	verbatim    bool            // An apostrophe before a formula is part of the text.
	keepsQuotes bool            // A quoted field is given with a quotation mark at each end.
	lastLine    int             // If it is set, the scan goes no further.
	consumed    int             // Lines.
	ctx         context.Context // Its end ends the scan.

	line   int      // Where the record starts, counting from 1.
	raw    string   // The record's first line.
	fields []string // Overwritten by the next record.
	err    error    // The first, after which there are no more records.
}

// next moves to the next record, and reports whether there is one.
func (s *scanner) next() bool {
	for s.err == nil && s.rest != "" && (s.lastLine == 0 || s.consumed < s.lastLine) {
		start := s.rest
		s.raw, s.rest, _ = strings.Cut(s.rest, "\n")
		s.consumed++
		s.line = s.consumed
		s.fields = s.fields[:0]
		if s.line%pollEvery == 0 {
			s.err = s.ctx.Err()
		}
		if s.raw == "" || isDecoration(s.raw) {
			continue
		}
		if s.tuples && !hasCommentMark(s.raw) || !s.splitPlain() {
			s.fields = s.fields[:0]
			s.splitQuoted(start)
		}
		for len(s.fields) > 0 && s.fields[len(s.fields)-1] == "" {
			s.fields = s.fields[:len(s.fields)-1]
		}
		if len(s.fields) > 0 {
			return s.err == nil
		}
	}
	return false
}

func isBlank(c byte) bool { return c <= ' ' && (c == ' ' || c == '\t' || c == '\r') }

// splitPlain splits the line, unless it holds a quotation mark and is no comment.
func (s *scanner) splitPlain() bool {
	line, start := s.raw, 0
	for i := range len(line) {
		switch c := line[i]; {
		case c == '"' && !isComment(line):
			return false
		case s.separates(c):
			s.add(line[start:i])
			start = i + 1
		}
	}
	s.add(line[start:])
	return true
}

func (s *scanner) separates(c byte) bool {
	return c == s.separator || s.separator == blanks && c == '\t'
}

func (s *scanner) add(field string) {
	for field != "" && isBlank(field[0]) {
		field = field[1:]
	}
	for field != "" && isBlank(field[len(field)-1]) {
		field = field[:len(field)-1]
	}
	if field != "" || s.separator != blanks {
		s.addWhole(field)
	}
}

func (s *scanner) addWhole(field string) {
	if len(s.fields) < maxFields {
		s.fields = append(s.fields, field)
	} else if s.err == nil {
		s.fail("the row is %w of %s", ErrLimit, prose.Count(maxFields, "field"))
	}
}

// splitQuoted splits the record at the start of text, which may span lines.
// A quotation mark is special only at the start of a field.
func (s *scanner) splitQuoted(text string) {
	for {
		text = strings.TrimLeft(text, " ")
		inside, quoted := "", strings.HasPrefix(text, `"`)
		if quoted {
			inside, text = s.cutQuoted(text[1:])
			if s.err != nil {
				return
			}
		}
		end := s.fieldLength(text)
		switch {
		case !quoted:
			s.add(text[:end])
		case strings.TrimSpace(text[:end]) == "":
			if s.keepsQuotes {
				inside = `"` + inside + `"`
			} else if !s.verbatim {
				inside = cell.WithoutApostrophe(inside)
			}
			s.addWhole(inside)
		default:
			s.fail("text follows a closing quotation mark; inside a quoted field, write the mark twice")
			return
		}
		if end == len(text) || text[end] == '\n' {
			s.rest = text[min(end+1, len(text)):]
			return
		}
		text = text[end+1:]
	}
}

// fieldLength returns the length of the text up to the next separator or the line's end.
func (s *scanner) fieldLength(text string) (end int) {
	isTuple := s.tuples && strings.HasPrefix(text, "(")
	for depth := 0; end < len(text) && text[end] != '\n' && (depth > 0 || !s.separates(text[end])); end++ {
		if isTuple && text[end] == '(' {
			depth++
		} else if isTuple && text[end] == ')' {
			depth--
		}
	}
	return end
}

// cutQuoted returns the text up to the closing quotation mark, and what follows that.
func (s *scanner) cutQuoted(text string) (inside, rest string) {
	for end := 0; ; end += 2 {
		mark := strings.IndexByte(text[end:], '"')
		if mark < 0 {
			s.fail("a quotation mark is never closed")
			return "", ""
		}
		end += mark
		if !strings.HasPrefix(text[end+1:], `"`) {
			s.consumed += strings.Count(text[:end], "\n")
			return strings.ReplaceAll(strings.ReplaceAll(text[:end], `""`, `"`), "\r\n", "\n"), text[end+1:]
		}
	}
}

// field returns the record's i-th field, or "" if it is shorter.
func (s *scanner) field(i int) string {
	if i < len(s.fields) {
		return s.fields[i]
	}
	return ""
}

func (s *scanner) quoted() string { return prose.Quote(strings.TrimSpace(s.raw)) }

func (s *scanner) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %w", s.line, fmt.Errorf(format, args...))
}

func (s *scanner) fail(format string, args ...any) {
	if s.err == nil {
		s.err = s.errorf(format, args...)
	}
}

// emptyError says why a scan gave no edges: its first error, or that the file has none.
func (s scanner) emptyError() error {
	s.next()
	if s.err != nil {
		return s.err
	}
	return errors.New("the file holds no edges")
}

// pollEvery is how many lines are read between looks at a context. It is prime, so no rhythm of blank lines hides it.
const pollEvery = 8191

// decoration matches the rules, fences and counts of rows that SQL's shells and Markdown put around a table.
var decoration = regexp.MustCompile("^([-+|:, \t]*---[-+|:, \t]*|```\\w*|\\(\\d+ rows?( affected)?\\))\r?$")

func isDecoration(line string) bool {
	if len(line) < 3 || line[0] != '-' && line[0] != '+' && line[0] != '|' && line[0] != '(' && line[0] != '`' {
		return false
	}
	return !isDigit(rune(line[len(line)-2])) && decoration.MatchString(line)
}

// isComment reports whether a line is plainly a comment: # or % and then a
// blank, another such mark, or nothing. A line that starts "#tag" may be data.
func isComment(line string) bool {
	return hasCommentMark(line) && (len(line) == 1 || isBlank(line[1]) || hasCommentMark(line[1:]))
}

func hasCommentMark(line string) bool { return line != "" && (line[0] == '#' || line[0] == '%') }

// Reading the fields of formats that number their nodes from 1 and mark comments with %.

// nextData moves to the next record that is no comment.
func (s *scanner) nextData() bool {
	for s.next() {
		if !strings.HasPrefix(s.fields[0], "%") {
			return true
		}
	}
	return false
}

// nextCounts reads a header of so many whole numbers. Those that it leaves out are 0.
func (s *scanner) nextCounts(least, most int, what string) ([]int64, error) {
	if !s.nextData() && s.err == nil {
		return nil, fmt.Errorf("the file ends before %s", what)
	}
	counts := make([]int64, max(most, len(s.fields)))
	for i, field := range s.fields {
		count, err := strconv.ParseUint(field, 10, 62)
		if err != nil || len(s.fields) < least || len(s.fields) > most {
			s.fail("this should give %s, and is %s", what, s.quoted())
		}
		counts[i] = int64(count)
	}
	return counts, s.err
}

// nodeNumber returns the i-th field. The scan fails unless it is from 1 to n.
func (s *scanner) nodeNumber(i int, n int64) int32 {
	number, ok := plainNumber(s.field(i))
	if !ok || number < 1 || int64(number) > n {
		s.fail("field %d should be a node from 1 to %d, and is %s", i+1, n, prose.Quote(s.field(i)))
	}
	return number
}

// countError is for a file that holds more or less than it declares.
func countError(declared int64, found int, noun string) error {
	return fmt.Errorf("the header promises %s and the file holds %s, so it is %w",
		prose.Count(int(declared), noun), prose.Number(float64(found), 0), ErrDamaged)
}
