package graphio

// This file guesses which columns are links, from their names and from whose ids their values are.

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio/internal/schemafile"
	"github.com/lgg-go/lggbench/lgg/table"
)

// proseName matches the files of text that describe a dataset.
var proseName = regexp.MustCompile(`(?i)(readme|dictionary|codebook|licen[cs]e).*\.txt$`)

// shareWithin returns the fraction of a column's different values that another has.
func (c *columnFacts) shareWithin(other *columnFacts) float64 {
	return shareIn(slices.Collect(maps.Keys(c.values)), other.values)
}

// linkToTables links each column to the table that its name points at, if that has half of its values. Otherwise a
// table must have nine in ten. Since small numbers match by chance, a column of numbers must also be called like ids.
func (g *guess) linkToTables(t *guessedTable) {
	for _, c := range filter(t.facts, func(c *columnFacts) bool { return len(c.values) > 0 }) {
		best, rivals := 0.0, 0
		for _, to := range g.tables {
			score := t.evidence(c, to)
			if score > 0 && math.Abs(score-best) < 0.01 {
				rivals++
			}
			if score > best {
				c.to, best = to, score
			}
		}
		switch lacking := 1 - math.Mod(best, 2); {
		case c.to == nil:
		case rivals > 0:
			t.doubt("links", "%s has the ids of other tables too", c.Name)
		case lacking > 0:
			t.doubt("links", "%s lacks %.0f%% of the ids in %s", c.to.Name, max(1, 100*lacking), c.Name)
		case best < 2 && c.Kind == table.Integer && len(g.tables) > 2:
			t.doubt("links", "only its numbers suggest where %s points", c.Name)
		}
	}
}

// evidence is 0 if a column is no link to a table. Otherwise it is the share of its ids there,
// plus 2 if the names agree.
func (t *guessedTable) evidence(c *columnFacts, to *guessedTable) float64 {
	if to.key == nil || c == to.key {
		return 0
	}
	within := c.shareWithin(to.key)
	stem := strings.Join(stemOf(c.Name), "")
	isCalled := c.named && (strings.HasSuffix(stem, strings.TrimSuffix(normalName(to.Name), "s")) ||
		normalName(c.Name) == normalName(to.key.Name) && !slices.Contains([]string{"id", "name"}, stem))
	switch {
	case c == t.key && t.isPlainList() && (!isCalled || len(c.values) >= len(to.key.values)):
		return 0
	case isCalled && within >= 0.5:
		return 2 + within
	case within < 0.9 || nameTwoKinds(c.Name, to.key.Name) || nameTwoKinds(c.Name, to.Name):
		return 0
	case isWords(c.Column) && len(c.values) > 1, c.namesIDs() && !isIDName(c.Name), slices.Contains(t.namedEnds(), c):
		return within
	}
	return 0
}

// isPlainList reports whether the table's key is its own, and not an end that happens never to repeat.
func (t *guessedTable) isPlainList() bool { return !slices.Contains(t.namedEnds(), t.key) }

// namedEnds returns the two columns whose names are those of ends, or the first two of a file without a header.
func (t *guessedTable) namedEnds() []*columnFacts {
	candidates := filter(t.facts, func(c *columnFacts) bool { return c.values != nil })
	if t.header == nil && len(candidates) >= 2 {
		return candidates[:2]
	}
	profiles := mapped(countTo[int](min(len(candidates), maxProfiled)), func(i int) *profile {
		return &profile{position: i, name: candidates[i].Name}
	})
	if ends, found := findUsualEnds(mapped(profiles, func(p *profile) string { return p.name })); found {
		return []*columnFacts{candidates[ends[0]], candidates[ends[1]]}
	}
	if pairs := bestNamed(pairsOf(profiles)); len(pairs) > 0 {
		return []*columnFacts{candidates[pairs[0].a.position], candidates[pairs[0].b.position]}
	}
	return nil
}

// linkToSets gives a table that has under two links its others, to node sets without a file.
func (g *guess) linkToSets(t *guessedTable) {
	if len(t.links()) >= 2 {
		return
	}
	ends := t.namedEnds()
	if ends == nil {
		ends = filter(t.facts, func(c *columnFacts) bool {
			return c.to != nil || c.values != nil && c != t.key && (c.namesIDs() || kindOfNode(c.Name) >= 0)
		})
	}
	if len(ends) < 2 && t.key == nil && t.links() == nil {
		ends = filter(t.facts, func(c *columnFacts) bool { return c.values != nil })
		t.doubt("links", "nothing shows which columns are the ends")
	}
	if len(ends) < 2 {
		return
	}
	ends = append(t.links(), filter(ends, func(c *columnFacts) bool { return c.to == nil })...)[:2]
	a, b := ends[0], ends[1]
	isOneSet := a.named && nameOneKind(a.Name, b.Name)
	if !isOneSet && !nameTwoKinds(a.Name, b.Name) {
		isOneSet = max(a.shareWithin(b), b.shareWithin(a)) > 0 && countedApart(codedEnds(a.Column, b.Column)) == ""
		t.doubt("links", "only their values suggest whether %s and %s are of one node set", a.Name, b.Name)
	}
	names := setNames([2]string{a.Name, b.Name})
	switch {
	case isOneSet && a.to == nil:
		a.to = g.setWith("nodes", a)
	case !a.named:
		names = [2]string{t.Name + "_sources", t.Name + "_targets"}
	}
	if a.to == nil {
		a.to = g.setWith(names[0], a)
	}
	b.to = a.to
	if !isOneSet {
		b.to = g.setWith(names[1], b, a.to)
	}
}

func codedEnds(sources, targets table.Column) []graph.Edge {
	var coder idCoder
	u, v := coder.codesOf(rawColumn{Column: sources}.asCodable()), coder.codesOf(rawColumn{Column: targets}.asCodable())
	return mapped(countTo[int](len(u)), func(row int) graph.Edge { return graph.Edge{U: u[row], V: v[row]} })
}

// asCodable turns a typed column of words back into cells.
func (c rawColumn) asCodable() rawColumn {
	if isWords(c.Column) {
		return textColumn(c.Name, c.Cells())
	}
	return c
}

// setWith returns a node set without a file for a column: an earlier one of that name or with nearly the same ids,
// unless it is to be avoided, or else a new one.
func (g *guess) setWith(name string, c *columnFacts, avoided ...*guessedTable) *guessedTable {
	for _, s := range g.sets {
		isSame := s.Name == name || min(c.shareWithin(s.key), s.key.shareWithin(c)) > 0.95
		if isSame && !slices.Contains(avoided, s) {
			return s
		}
	}
	s := &guessedTable{key: c}
	s.Table = &schemafile.Table{Name: g.freshName(cmp.Or(name, "nodes"), nil)}
	g.sets = append(g.sets, s)
	return s
}
