package graph

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/table"
)

// WithoutContactClasses renames each class that is an e-mail address or a phone number, in the node table too. In a
// user's own graph it renames them all if their column names people, as manager_id does, or holds the ids of a
// private node set. The new names reach nobody, and show only a class's place among the classes. If there is no such
// class, it returns g.
func (g *Graph) WithoutContactClasses() *Graph {
	names := g.madeUpClasses()
	if slices.Equal(names, g.labels.Classes) {
		return g
	}
	h := *g
	h.labels.Classes, h.verbatim, h.first = names, Labels{}, table.Table{}
	if at := slices.Index(g.table.Names(), g.table.Label); at >= 0 && g.table.Label != g.table.ID {
		h.table.Columns = slices.Clone(g.table.Columns)
		h.table.Columns[at] = h.labels.columnLike(g.table.Columns[at])
	}
	if i := g.labeledSet(); i >= 0 && g.sets[i].Table.Label != g.sets[i].Table.ID {
		h.sets = slices.Clone(g.sets)
		t := &h.sets[i].Table
		own, at := Labels{Classes: names}, slices.Index(t.Names(), t.Label)
		for _, v := range g.sets[i].Nodes {
			own.Of = append(own.Of, g.labels.Of[v])
		}
		t.Columns = slices.Clone(t.Columns)
		t.Columns[at] = own.columnLike(t.Columns[at])
	}
	return &h
}

// WithClassNamesOf gives a synthetic graph's classes the names that [Graph.WithoutContactClasses] took from its
// original's, so that the two can be compared. The node table stays as it is. If there are none, it returns g.
func (g *Graph) WithClassNamesOf(original *Graph) *Graph {
	if !slices.ContainsFunc(g.labels.Classes, madeUpClass.MatchString) {
		return g
	}
	own := map[string]string{}
	for i, name := range original.madeUpClasses() {
		own[name] = original.labels.Classes[i]
	}
	h := *g
	h.labels.Classes = slices.Clone(g.labels.Classes)
	for i, name := range g.labels.Classes {
		if was, found := own[name]; found && !slices.Contains(g.labels.Classes, was) {
			h.labels.Classes[i] = was
		}
	}
	return &h
}

// madeUpClass matches the names that madeUpClasses gives. RFC 2606 reserves the domain, and no country has the code.
var madeUpClass = regexp.MustCompile(`^(class-\d+@example\.com|person-class-\d+|(\+999 000 |999000)\d{9})$`)

// madeUpClasses returns the classes' names, with one that is not among them for each address or phone number.
func (g *Graph) madeUpClasses() []string {
	names := slices.Clone(g.labels.Classes)
	t, holdsNames := g.table, g.namesNodesOrPeople
	if i := g.labeledSet(); i >= 0 {
		t = g.sets[i].Table
		holdsNames = func(c table.Column) bool { return !g.sets[i].Public && (NamesPeople(c) || g.holdsPrivateIDs(c)) }
	}
	c, absent := t.Column(t.Label)
	if c.Kind == table.Date {
		return names
	}
	areNames := absent == nil && !g.Public() && !c.HoldsEmails() && !c.HoldsPhones() && holdsNames(c)
	taken := map[string]bool{}
	for _, name := range names {
		taken[name] = true
	}
	for i, name := range g.labels.Classes {
		pattern := contactPattern(t.Label, name, areNames)
		for number := i + 1; pattern != "" && taken[names[i]]; number += len(names) {
			names[i] = fmt.Sprintf(pattern, number)
		}
	}
	return names
}

// namesNodesOrPeople reads no edge, since a private release shows its answer. A column whose name
// does not say so must name a node in nearly every row: many a class shares its name with a node.
func (g *Graph) namesNodesOrPeople(c table.Column) bool {
	if NamesPeople(c) {
		return true
	}
	bare, _ := New(g.NumNodes(), nil) // As many as g has.
	bare.ids, bare.table = g.ids, g.table
	found, dangling := bare.references([]table.Column{c}), 0
	if found == nil {
		return false
	}
	for v, target := range found[0].Targets {
		if target < 0 && c.Has(v) {
			dangling++
		}
	}
	return hintOf(c.Name).names || 10*dangling < c.Len()
}

// contactPattern returns the form of a name to replace a class of some column, or "" if it needs none.
func contactPattern(column, class string, isName bool) string {
	switch c := (table.Column{Name: column, Kind: table.Text, Texts: []string{class}}); {
	case madeUpClass.MatchString(class):
		return ""
	case c.HoldsEmails():
		return "class-%d@example.com"
	case !c.HoldsPhones() && (!isName || MeansNobody(class)):
		return ""
	case table.Digits(class) == class:
		return "999000%09d"
	case !c.HoldsPhones():
		return "person-class-%d"
	}
	return "+999 000 %09d"
}

// columnLike returns the labels under a column's name: as integers if they and the column are, and else as a category.
func (l Labels) columnLike(like table.Column) table.Column {
	words := table.Column{Name: like.Name, Kind: table.Category, Levels: l.Classes}
	numbers := table.Column{Name: like.Name, Kind: like.Kind}
	for i, name := range l.Classes {
		words.Integers = append(words.Integers, int64(i))
		if x, err := strconv.ParseInt(name, 10, 64); err == nil {
			numbers.Integers = append(numbers.Integers, x)
		}
	}
	rows := make([]int, len(l.Of))
	for v, class := range l.Of {
		rows[v] = int(class)
	}
	if like.Kind == table.Integer && numbers.Len() == words.Len() {
		return numbers.Rows(rows)
	}
	return words.Rows(rows)
}
