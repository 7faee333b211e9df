package columns

import (
	"crypto/sha256"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Taken holds the real ids, names and addresses of a whole graph, which no made-up value may equal in any spelling.
//
// It also remembers what has been made up for each column, so that two columns get the same values only if the real
// ones shared theirs. So what a table gets depends on the tables that were fitted before it.
type Taken struct {
	mutex sync.Mutex

	shared    bool // Whether further tables may be fitted with it.
	spellings [][]string
	phones    []string // Their digits.
	seen      map[[sha256.Size]byte]*source

	keys    graph.Keys
	sources []*source // Of the keys.

	prefixes map[string]bool
	reserved map[string][]run // By the family of their forms.
}

// A source is a real column, and what stands for its values once that is settled.
type source struct {
	table.Column
	isID      bool
	different func() int // The number of its values.
	whole     *source    // Of the ids that a table lists, all those of its set.
	place     int        // Among the keys, or -1.
	made      *pseudonyms
}

// NewTaken returns the values of some columns. Where those are ids, names or addresses, any other column that holds
// them is replaced too. A column of ids should be called after its table. Time O(cells).
func NewTaken(columns ...table.Column) *Taken {
	t := &Taken{
		shared: true, seen: map[[sha256.Size]byte]*source{}, prefixes: map[string]bool{}, reserved: map[string][]run{},
	}
	for _, c := range columns {
		t.add(c, isKey(table.Table{}, c) || c.Kind != table.Category && countDifferent(c) == c.Len())
	}
	return t
}

// addTable adds the columns that are no quantities, with the ids first.
func (t *Taken) addTable(from table.Table) {
	if ids, absent := from.Column(from.ID); absent == nil {
		before := len(t.sources)
		s := t.add(ids, true)
		s.isID = true
		if len(t.sources) > before {
			s.whole = t.startingWith(s)
		}
	}
	for _, c := range from.Columns {
		isPublic := c.Known != nil && c.Known.Public
		isCode := c.Identifier || c.Kind == table.Integer && from.Use(c) != table.AsNumber
		if c.HoldsWords() || isCode || graph.NamesPeople(c) {
			t.add(c, !isPublic && isKey(from, c))
		}
	}
	if len(from.Columns) == 1 && t.shared { // The ids of a set that has no table are fitted alone.
		s := t.seen[digestOf(from.Columns[0].Cells())]
		if s != nil && s.Name == from.Columns[0].Name && s.unique() && s.place >= 0 && s.Kind == table.Integer {
			s.isID = true
		}
	}
}

// startingWith returns the shortest key that has a source's values and then more, or nil.
func (t *Taken) startingWith(s *source) (shortest *source) {
	cells := s.Cells()
	for _, other := range t.sources {
		if other.Len() > s.Len() && (shortest == nil || other.Len() < shortest.Len()) && other.unique() &&
			slices.Equal(other.Rows(table.AllRows(s.Len())).Cells(), cells) {
			shortest = other
		}
	}
	return shortest
}

func (s *source) unique() bool { return s.different() == s.Len() }

func countDifferent(c table.Column) int {
	values, _ := c.Distinct()
	return len(values)
}

var namingName = regexp.MustCompile(`(?i)name|login|handle|address`)

// isKey reports whether a column's values point to rows or people, as a town or a remark does not.
func isKey(t table.Table, c table.Column) bool {
	switch use := t.Use(c); {
	case use == table.AsID, use == table.AsIdentifier, c.Identifier, graph.NamesPeople(c):
		return true
	case use != table.AsFreeText:
		return false
	}
	lead := 0
	for _, row := range spread(c) {
		if table.Digits(c.Texts[row]) != "" {
			lead += 2
		}
		lead--
	}
	return lead > 0 || namingName.MatchString(c.Name)
}

// spread returns up to about two thousand of the rows that have a value, evenly spread.
func spread(c table.Column) (rows []int32) {
	present := slices.DeleteFunc(table.AllRows(c.Len()), func(row int) bool { return !c.Has(row) })
	for i := 0; i < len(present); i += 1 + len(present)/2000 {
		rows = append(rows, int32(present[i]))
	}
	return rows
}

// add returns the source of a column's values, which is that of any earlier column with the same cells.
func (t *Taken) add(c table.Column, isKey bool) *source {
	c = withoutPlaceholders(c).AsIntegers()
	cells := c.Cells()
	digest := digestOf(cells)
	s := t.seen[digest]
	if s == nil {
		s = &source{Column: c, place: -1, different: sync.OnceValue(func() int { return countDifferent(c) })}
		t.seen[digest] = s
		t.addSpellings(c, cells)
	}
	if isKey && s.place < 0 {
		s.place, t.sources, t.keys = len(t.sources), append(t.sources, s), t.keys.With(c)
	}
	return s
}

func digestOf(cells []string) [sha256.Size]byte {
	return sha256.Sum256([]byte(strings.Join(cells, "\x00")))
}

func (t *Taken) addSpellings(c table.Column, cells []string) {
	if c.Kind == table.Category {
		cells = c.Levels
	}
	spellings, arePhones := make([]string, 0, len(cells)), c.HoldsPhones()
	for _, cell := range cells {
		spellings = append(spellings, unspelled(cell))
		if mailbox, _, found := strings.Cut(cell, "@"); found {
			spellings = append(spellings, unspelled(mailbox))
		}
		if arePhones {
			t.phones = append(t.phones, table.Digits(cell))
		}
	}
	t.spellings = append(t.spellings, spellings)
}

// unspelled returns a text's letters and digits, without case, accents or leading zeros.
// The tests for leaks take two values as the same if these are.
func unspelled(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return strings.TrimLeft(strings.Join(table.Words(text), ""), "0")
	}
	kept := make([]byte, 0, longestForm)
	for _, b := range []byte(text) {
		if letter := b | ' '; letter >= 'a' && letter <= 'z' || b >= '0' && b <= '9' {
			kept = append(kept, letter) // A digit has that bit already.
		}
	}
	return strings.TrimLeft(string(kept), "0")
}

func isNumeral(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// each yields every real value, unspelled.
func (t *Taken) each(yield func(string) bool) {
	for _, spellings := range t.spellings {
		for _, spelling := range spellings {
			if spelling != "" && !yield(spelling) {
				return
			}
		}
	}
}

// withoutPlaceholders returns a column of text in which a word such as NA, if it repeats, is a missing value.
func withoutPlaceholders(c table.Column) table.Column {
	rows, found := table.AllRows(len(c.Texts)), 0
	for row, text := range c.Texts {
		if len(text) < len("unknown ") && (graph.MeansNobody(text) || text == `\N`) {
			rows[row] = -1
			found++
		}
	}
	if found < 2 {
		return c
	}
	return c.Rows(rows)
}
