package graphio

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A schemaSet is a node set that is being read.
type schemaSet struct {
	*schemaTable
	coder   idCoder // Of every link that points at it.
	hasList bool    // A file or an array lists its nodes.

	first int32                  // Its first node.
	node  func(code int32) int32 // It gives graph.NoNode for an empty link.
}

// makeSet numbers a set's nodes from first: the rows of its table, and then the ids that only links name.
func (r *schemaReader) makeSet(ctx context.Context, s *schemaSet, tables []*schemaTable, first int) (setPart, error) {
	p := setPart{NodeSet: graph.NodeSet{Name: s.Name, Rules: s.Rules, Public: s.Public, Layout: s.layout}}
	if err := r.readArrays(ctx, s, &p); err != nil {
		return p, err
	}
	if err := r.listIDs(s, &p); err != nil {
		return p, err
	}
	var links [][]int32
	for _, t := range tables {
		for _, link := range t.Links {
			if link.To == s.Name {
				links = append(links, t.column(link.Column).codes)
			}
		}
	}
	s.first = int32(first)
	p.ids = r.addUnlisted(s, p.ids, links)
	n := len(p.ids)
	if first+n > graph.MaxNodes {
		return p, fmt.Errorf("the nodes are %w of %d", ErrLimit, graph.MaxNodes)
	}
	if n > s.rows {
		p.Unlisted = append(make([]bool, s.rows), slices.Repeat([]bool{true}, n-s.rows)...)
	}
	if err := r.takeRoles(s, &p); err != nil {
		return p, err
	}
	p.Table = withRows(valuesOf(s.columns), s.rows, n)
	p.Table.ID, p.Table.Label, p.Table.Split = s.ID, s.Label, s.Split
	for i, c := range p.Table.Columns {
		if s.Columns[c.Name].Kind == "" && p.Table.Use(c) == table.AsNumber && onlyNamesRows(p.Table, i) {
			p.Table.Columns[i].Identifier = true
		}
	}
	if s.ID != "" {
		ids := idColumn(n, p.ids)
		ids.Name = s.ID
		p.Table.Columns[slices.Index(p.Table.Names(), s.ID)] = ids
	}
	if x := &p.Features; x.Cols > 0 {
		x.Rows, x.Data = n, append(x.Data, make([]float32, (n-s.rows)*x.Cols)...)
	}
	r.noteSet(s, p.Table)
	var err error
	p.Clock, err = s.clock()
	return p, err
}

// listIDs takes the ids from their column. Rows without one count from 1, and those of arrays alone from 0.
func (r *schemaReader) listIDs(s *schemaSet, p *setPart) error {
	s.hasList = s.Files != nil || s.rows > 0
	if s.ID == "" {
		base := min(1, len(s.Files))
		p.ids = mapped(countTo[int](s.rows), func(row int) string { return strconv.Itoa(base + row) })
		return nil
	}
	key := s.column(s.ID).cells
	key.cells = slices.Clone(s.column(s.ID).column.Texts)
	if r.Version == 0 && all(key.cells, isWholeNumber) {
		key.cells = mapped(key.cells, wholeSpelling)
	}
	p.ids = key.cells
	if err := checkKey(key); err != nil {
		return inFile(s.layout.File.Name, fmt.Errorf("%w; each row needs an id of its own", err))
	}
	return nil
}

// wholeSpelling turns 7.0 into 7, and leaves any other id as it is.
func wholeSpelling(id string) string {
	if digits, ok := wholeNumber(id); ok {
		return digits
	}
	return id
}

// addUnlisted appends to a set's ids those that only links name, plain numbers first and each in ascending
// order. It settles which node each code stands for.
func (r *schemaReader) addUnlisted(s *schemaSet, ids []string, links [][]int32) []string {
	rows := make(map[string]int32, len(ids))
	for row, id := range ids {
		rows[id] = int32(row)
	}
	numbers, rank := rankCodes(links)
	named := append(mapped(numbers, s.coder.text), s.coder.texts...)
	if r.Version == 0 {
		r.respell(s, named, rows, ids)
	}
	unlisted := filter(named, func(id string) bool {
		_, listed := rows[id]
		return id != "" && !listed
	})
	slices.SortFunc(unlisted, compareIDs)
	for _, id := range slices.Compact(unlisted) {
		rows[id] = int32(len(ids))
		ids = append(ids, id)
	}
	nodes := mapped(named, func(id string) int32 {
		if id == "" {
			return graph.NoNode
		}
		return s.first + rows[id]
	})
	s.node = func(code int32) int32 {
		if code < 0 {
			return nodes[len(numbers)+int(^code)]
		}
		return nodes[rank(code)]
	}
	return ids
}

// rankCodes is rankNumbers for columns of codes.
func rankCodes(columns [][]int32) (numbers []int32, rank func(int32) int32) {
	size := 0
	for _, codes := range columns {
		size += (len(codes) + 1) / 2
	}
	pairs := make([]graph.Edge, 0, size)
	for _, codes := range columns {
		for pair := range slices.Chunk(codes, 2) {
			pairs = append(pairs, graph.Edge{U: pair[0], V: pair[len(pair)-1]})
		}
	}
	return rankNumbers(pairs)
}

func compareIDs(a, b string) int {
	x, isNumberA := plainNumber(a)
	y, isNumberB := plainNumber(b)
	switch {
	case isNumberA && isNumberB:
		return cmp.Compare(x, y)
	case isNumberA:
		return -1
	case isNumberB:
		return 1
	}
	return strings.Compare(a, b)
}

// respell empties the ids of links that are marks of a missing value, and among numbers turns 7.0 into 7.
// It leaves whatever the table lists.
func (r *schemaReader) respell(s *schemaSet, named []string, rows map[string]int32, listed []string) {
	isOrdinary := func(id string) bool { return id != "" && !isMissingMark(id) }
	others := filter(slices.Concat(named, listed), isOrdinary)
	areNumbers := all(others, isWholeNumber)
	var marks []string
	for i, id := range named {
		switch _, isListed := rows[id]; {
		case isListed:
		case isMissingMark(id) && (s.hasList || !isCodeAmong(id, others)):
			marks = append(marks, id)
			named[i] = ""
		case areNumbers:
			named[i] = wholeSpelling(id)
		}
	}
	if marks != nil {
		r.note("Took %s in the links to %s as empty.", prose.Joined(marks), s.Name)
	}
}

// isCodeAmong reports whether NA or the like is one of many codes in capitals of its length, as Namibia's is.
func isCodeAmong(mark string, others []string) bool {
	isAlike := func(id string) bool {
		return len(id) == len(mark) && letters(id) == len(id) && id == strings.ToUpper(id)
	}
	return isAlike(mark) && share(others, isAlike) > 0.5
}

// takeRoles takes the labels and the split from their columns.
func (r *schemaReader) takeRoles(s *schemaSet, p *setPart) error {
	if s.Split != "" {
		var ok bool
		if p.split, ok = rolesFrom(s.column(s.Split).cells.cells); !ok {
			return fmt.Errorf("the column %s should hold only train, validation and test", prose.Quote(s.Split))
		}
	}
	if s.Label == "" {
		return nil
	}
	w := s.column(s.Label)
	spelled := w.withoutBlanks(w.cells).cells
	p.Layout.Unlabeled = w.blank
	if isWords(w.column) && w.Kind == "" && s.Label != s.ID {
		var merged, missing string
		w.column, merged = mergeVariants(w.column)
		w.column, missing = withoutMissingClass(w.column)
		if missing != "" {
			p.Layout.Unlabeled = cmp.Or(w.blank, w.style.Missing)
		}
		r.notes = append(r.notes, filter([]string{merged, missing}, isFilled)...)
	}
	cells := mapped(table.AllRows(s.rows), w.column.Marked)
	p.labels = labelsFrom(cells, nil)
	if !slices.Equal(spelled, cells) {
		p.verbatim = labelsFrom(spelled, nil)
	}
	return nil
}

// withRows returns a table with blank rows added, up to so many.
func withRows(t table.Table, had, rows int) table.Table {
	if had == rows {
		return t
	}
	return t.Rows(append(countTo[int](had), slices.Repeat([]int{-1}, rows-had)...))
}
