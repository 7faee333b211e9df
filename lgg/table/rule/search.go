package rule

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/table"
)

// The bounds on the search.
const (
	sampledRows = 5000
	mostColumns = 128 // Of the table's own, and as many that are given, for rules between columns.
	mostRules   = 200 // Of each kind that is between columns.
)

// A Search says what else is known of a table's rows. Its zero value knows nothing.
type Search struct {
	// Replaced names the columns that have new values in a synthetic table.
	Replaced []string
	// Given has further columns, such as those of each row's parent. Every rule has a column that is not given.
	Given  []table.Column
	Groups []Group
	// Most is how many rules of each kind are kept. The default is 200.
	Most int
}

// Find returns the rules that hold in every row of t. It leaves out any that columns with no relation would obey
// more than once in a thousand tables. The result depends on its arguments alone.
//
// A synthetic table has new identifiers and free text, and new values in any columns that are named as replaced. So no
// rule between columns speaks of their values, though one may say where they are filled.
//
// It searches 5,000 rows, and then tries what it found on all, so it can miss a rule about very rare rows. Between
// columns, it searches the first 128 and keeps 200 rules of each kind. Time O(c³ + nr) for c columns and r rules.
func Find(ctx context.Context, t table.Table, replaced ...string) ([]Rule, error) {
	return Search{Replaced: replaced}.Find(ctx, t)
}

// A finder holds a table, a sample of its rows, and the rules that were found so far.
type finder struct {
	all, sample *frame
	related     []*column // Of the sample.
	// A rule must be e to this power times likelier than chance. It allows for the number of candidates.
	needed float64

	rules     []Rule
	equations map[string]bool // The sets of columns that are in one, unless it is rounded.
	computed  map[string]bool // The columns that a formula gives.
}

// Find is [Find], and also finds the rules that involve the given columns and the groups.
func (s Search) Find(ctx context.Context, t table.Table) ([]Rule, error) {
	f := s.start(t)
	f.findPartsOfTimes()
	found := map[Kind]int{}
	for candidate := range candidates(f.related) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if found[candidate.Kind] == cmp.Or(s.Most, mostRules) || f.isImplied(candidate) {
			continue
		}
		r, holds := f.sample.fit(candidate, f.needed)
		if !holds {
			continue
		}
		found[r.Kind]++
		if f.sample.rows < f.all.rows {
			r, holds = f.all.fit(candidate, f.needed)
		}
		if holds && !r.restsOnCoincidences() {
			f.add(r)
		}
	}
	f.findDays()
	f.findOneHots()
	f.findJointKeys(ctx)
	for _, g := range s.Groups {
		f.findInGroups(ctx, g)
	}
	return f.rules, ctx.Err()
}

func (s Search) frame(t table.Table) *frame {
	t.Columns = slices.Concat(t.Columns, s.Given)
	f := newFrame(t)
	f.groups = s.Groups
	return f
}

// start finds the rules of single columns, and chooses the columns between which to search.
func (s Search) start(t table.Table) *finder {
	f := &finder{all: s.frame(t), equations: map[string]bool{}, computed: map[string]bool{}}
	f.sample = f.all.sample(sampledRows)
	f.rules = ofSingleColumns(f.all, f.sample)
	f.all.readDates(f.rules)
	f.sample.readDates(f.rules)
	taken := map[bool]int{}
	for i, c := range f.sample.columns {
		whole := f.all.columns[i]
		use := t.Use(whole.Column)
		c.given = i >= len(t.Columns)
		c.names = slices.Contains(s.Replaced, c.Name) || use == table.AsIdentifier || use == table.AsFreeText
		whole.given, whole.names = c.given, c.names
		if use != table.AsID && use != table.AsSplit && taken[c.given] < mostColumns {
			f.related = append(f.related, c)
			taken[c.given]++
		}
	}
	f.needed = math.Log(1000) + 2*math.Log(float64(2*len(f.related)))
	return f
}

func (r Rule) isEquation() bool { return r.Kind == Equal || r.Kind == Sum || r.Kind == Linear }

func (r Rule) columnSet() string { return fmt.Sprintf("%q", slices.Sorted(slices.Values(r.Columns()))) }

func (f *finder) add(r Rule) {
	f.rules = append(f.rules, r)
	if r.isEquation() && (r.Kind != Linear || r.Rounding[0] == 0) {
		f.equations[r.columnSet()] = true
	}
	if r.isEquation() || r.Kind == Product || r.Kind == OfTime {
		f.computed[r.Column] = true
	}
}

// isImplied reports whether a candidate is an equation that was found in another form, or would look up by a given
// column what a formula gives.
func (f *finder) isImplied(r Rule) bool {
	if r.Kind == Fixed {
		return f.computed[r.Column] && f.sample.column(r.Others[0]).given
	}
	return (r.Kind == Equal || r.Kind == Linear) && f.equations[r.columnSet()]
}
