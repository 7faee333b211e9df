package leak

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// valueGrades are in bits of surprise.
var valueGrades = []float64{0, 18, 27, 36, 48}

// A valueSearch looks for the values that point to a real node, in any spelling and in any synthetic column.
type valueSearch struct {
	tables
	own      []*vocabulary
	theirIDs *vocabulary
	sought   map[string][]termRef // By each of their spellings.
	columns  float64              // How many real ones have values that are sought.
}

// A termRef is a sought term of one of the original's columns.
type termRef struct{ column, term int32 }

func valueTest(pair tables) test {
	t := test{key: Values, subject: "Single values", title: "Real ids, names and other values that only one record has"}
	s, known := newValueSearch(pair), pair.valuesUnderIDs()
	if !known.leaks() && (len(s.sought) == 0 || len(pair.synthetic.Columns) == 0) {
		t.untested = "the original has no names or unique values, only serial numbers and common values"
		if len(s.sought) > 0 {
			t.untested = "the synthetic graph has no names or other values"
		}
		return t
	}
	source := s.mostTelling()
	terms := s.own[source].sought
	t.largest = min(len(terms), pair.synthetic.Columns[0].Len())
	t.describe = func(size int) string {
		return prose.Count(size, "real value") + " of " + prose.Quote(s.own[source].Name)
	}
	t.look = func(ctx context.Context, planted int, src random.Source) (evidence, error) {
		if planted == 0 {
			e, err := s.everywhere(ctx)
			if known.leaks() && !e.leaks() {
				return known, err
			}
			return e, err
		}
		return s.in(s.planted(source, sample(terms, planted, src)), source)[source], ctx.Err()
	}
	return t
}

func newValueSearch(pair tables) *valueSearch {
	s := &valueSearch{tables: pair, sought: map[string][]termRef{}}
	ids, _ := pair.synthetic.Column(pair.synthetic.ID) // It may have none.
	s.theirIDs = newVocabulary(pair.synthetic, ids)
	hashed := holdsDigests(pair.synthetic)
	for i, c := range pair.original.Columns {
		v := newVocabulary(pair.original, c)
		s.own = append(s.own, v)
		if v.sought != nil {
			s.columns++
		}
		for k, t := range v.sought {
			keys := spellings(t.words)
			if hashed {
				keys = append(keys, digests(c.Cell(int(t.row)))...)
			}
			for _, key := range keys {
				s.sought[key] = append(s.sought[key], termRef{int32(i), int32(k)})
			}
		}
	}
	return s
}

// mostTelling returns the column whose sought values hold the most bits, names before measures.
func (s *valueSearch) mostTelling() (column int) {
	most := -1.0
	for i, v := range s.own {
		bits := 0.0
		for _, t := range v.sought {
			bits += v.surprise(t.words)
		}
		if v.identifies() {
			bits *= 10
		}
		if v.sought != nil && bits > most {
			column, most = i, bits
		}
	}
	return column
}

// planted returns the synthetic column that stands for a real one, as text, with some real terms in its first rows.
func (s *valueSearch) planted(source int, terms []term) table.Column {
	c := table.Column{Kind: table.Text, Texts: make([]string, s.synthetic.Columns[0].Len())}
	if partner := s.partners[source]; partner >= 0 {
		for row := range c.Texts {
			c.Texts[row] = strings.Join(wordsOf(s.synthetic.Columns[partner], row), " ")
		}
	}
	for row, t := range terms {
		c.Texts[row] = strings.Join(t.words, " ")
	}
	return c
}

// everywhere sums up the columns that leak, or else returns the evidence that comes nearest to it.
func (s *valueSearch) everywhere(ctx context.Context) (evidence, error) {
	byColumn := make([]map[int]evidence, len(s.synthetic.Columns))
	err := parallel.For(ctx, len(byColumn), 1, func(b parallel.Block) {
		byColumn[b.Lo] = s.in(s.synthetic.Columns[b.Lo], slices.Index(s.partners, b.Lo))
	})
	all, nearest := evidence{p: 1}, evidence{p: 1}
	var parts []string
	for i, v := range s.own {
		best, where := evidence{p: 1}, ""
		for j, found := range byColumn {
			if e, holds := found[i]; holds && (e.p < best.p || e.p == best.p && j == s.partners[i]) {
				best, where = e, s.synthetic.Columns[j].Name
			}
		}
		if best.p < nearest.p || best.p == nearest.p && best.found > nearest.found {
			nearest = best
		}
		whole, isPart := strings.CutSuffix(v.Name, mailbox)
		if !best.leaks() || isPart && slices.Contains(all.columns, whole) {
			continue
		}
		part := prose.Number(float64(best.found), 0) + " from the column " + prose.Quote(v.Name)
		if where != v.Name {
			part += " (in " + prose.Quote(where) + ")"
		}
		parts, all.columns = append(parts, part), append(all.columns, whole)
		all.found, all.expected, all.p = all.found+best.found, all.expected+best.expected, nearest.p
		all.of += best.of
	}
	if parts == nil {
		all = nearest
	}
	if len(parts) > mostNamed {
		parts = append(parts[:mostNamed], "some from "+prose.Count(len(parts)-mostNamed, "other column"))
	}
	all.of = max(1, all.of)
	all.inCopy = all.of
	all.sentence = fmt.Sprintf("It holds real ids, names or other values that point to one record: %s.",
		prose.Joined(parts)) + byChance(all.expected)
	return all, err
}

// mostNamed is the most columns that a sentence names.
const mostNamed = 8

// in searches one synthetic column, which stands for the given real one, if that is not -1.
// It returns the evidence against each real column of which it holds a value.
func (s *valueSearch) in(c table.Column, standsFor int) map[int]evidence {
	theirs := newVocabulary(s.synthetic, c)
	theirs.measure = theirs.measure && !theirs.refersTo(s.theirIDs)
	found := map[int]map[int32]bool{}
	theirs.eachKey(func(key string) {
		for _, ref := range s.sought[key] {
			if found[int(ref.column)] == nil {
				found[int(ref.column)] = map[int32]bool{}
			}
			found[int(ref.column)][ref.term] = true
		}
	})
	byColumn := map[int]evidence{}
	for i, terms := range found {
		v := s.own[i]
		if standsFor >= 0 && standsFor != i && !s.own[standsFor].refersTo(v) {
			// A surname that is also a town's name comes from the column of towns.
			maps.DeleteFunc(terms, func(k int32, _ bool) bool {
				_, native := s.own[standsFor].byKey[keyOf(v.sought[k].words)]
				return native
			})
		}
		places := 2 * s.columns // Half of the false alarms go to the columns' own partners, and half to all the rest.
		if standsFor != i {
			places *= float64(len(s.synthetic.Columns))
		}
		e := v.judge(terms, theirs, Threshold*borderline/places)
		e.p = min(1, e.p*places)
		byColumn[i] = e
	}
	return byColumn
}

// judge weighs the terms that were found in a synthetic column, against twins and against decoys.
// Decoys cost time, so it does without them if the twins alone give a p-value that is of no interest.
func (v *vocabulary) judge(found map[int32]bool, theirs *vocabulary, interesting float64) evidence {
	const twinTolerance = 4 // A value points to a node only if a match is mostly no chance.
	m := matches{exposures: pairExposures(v.Len(), theirs.Len())}
	for k := range found {
		m.across = append(m.across, v.surprise(v.sought[k].words))
	}
	// Ten real ids are a leak even where a random one is often real, since they lead to real people.
	if v.keys && len(found) >= 10 && !theirs.measure && !theirs.serial && !theirs.isRun() {
		return evidence{found: len(found), of: len(v.sought)}
	}
	for side, terms := range [][]term{v.terms, theirs.terms} {
		for _, t := range terms {
			if t.count == 2 && !v.contacts && !v.people {
				m.twins[side] = append(m.twins[side], v.surprise(t.words))
			}
		}
	}
	fewest := 10
	names := v.contacts || v.people || v.identifies()
	if names && (m.twins[0] == nil || m.twins[1] == nil) {
		fewest = 1
	}
	rates := sync.OnceValue(func() []decoyRate { return v.decoys().in(theirs) })
	return strongest(valueGrades, func(grade float64) evidence {
		c := m.from(grade)
		e := evidence{found: c.found, of: len(v.sought), expected: c.original.expected(), p: c.p(twinTolerance)}
		e.expected = min(e.expected, float64(len(v.sought)))
		seldomRepeats := names || 100*len(v.sought) >= 99*v.Len()
		if seldomRepeats && c.outnumbers() || m.explainsNone(valueGrades, grade, fewest) {
			e.p, e.expected = 0, 0
		}
		if e.p > interesting {
			return e
		}
		p, expected := v.againstDecoys(c.found, rates(), grade, theirs)
		e.p, e.expected = max(e.p, p), max(e.expected, expected)
		return e
	})
}
