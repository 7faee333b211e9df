package columns

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/strata"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A naming is a column of the original that names rows or people.
type naming struct {
	to      int     // As in a [reference].
	targets []int32 // As in a [graph.Reference], or nil for outsiders.
	ties    ties
}

// findNamings returns them by their columns, and the table with them and their keys marked as identifiers. In its free
// text, a placeholder such as NA is missing. A column that the user has put in an order is a quantity.
func (n namer) findNamings(g *graph.Graph, inOrder map[int]bool) (namings map[int]naming, marked table.Table) {
	t, names := g.Table(), g.Table().Names()
	namings, marked = map[int]naming{}, t
	marked.Columns = slices.Clone(t.Columns)
	mark := func(i int) {
		if i >= 0 && t.Columns[i].Kind != table.Category && givesFeatures(t, t.Columns[i]) {
			marked.Columns[i].Identifier = true
		}
	}
	for _, r := range g.References() {
		i, to := slices.Index(names, r.Column), slices.Index(names, r.Key)
		if r.Column != t.Label && !inOrder[i] && !inOrder[to] {
			namings[i] = naming{to: to, targets: r.Targets, ties: n.tiesOf(g, i, r.Targets)}
			mark(i)
			mark(to)
		}
	}
	for i, c := range t.Columns {
		_, refers := namings[i]
		isPublic := c.Known != nil && c.Known.Public
		if !refers && !isPublic && t.Use(c) == table.AsFreeText {
			marked.Columns[i] = withoutPlaceholders(c)
		}
		if n.isKey(c) {
			mark(i)
		}
		if !refers && !inOrder[i] && givesFeatures(t, marked.Columns[i]) &&
			(graph.NamesPeople(c) || !isPublic && n.holdsKeys(c)) {
			namings[i] = naming{to: toOutsiders}
			mark(i)
		}
	}
	n.findCompanions(t, namings)
	return namings, marked
}

// tiesOf says how the targets of a table's i-th column stand to its rows.
func (n namer) tiesOf(g *graph.Graph, i int, targets []int32) (t ties) {
	var near []int32
	var tried, chance float64
	named, heads := map[int32]bool{}, 0
	for v, target := range targets {
		if target < 0 || int(target) == v {
			continue
		}
		if !named[target] && targets[target] == target {
			heads++
		}
		named[target] = true
		tried++
		chance += float64(g.Degree(int(target))) / float64(len(targets))
		if g.HasEdge(v, int(target)) {
			near = append(near, int32(v))
		}
	}
	if onCycle, _ := given.Cycles(targets, false); onCycle == nil && tried > 0 {
		t.Acyclic, t.Heads = true, float64(heads)/float64(len(named))
	}
	if float64(len(near)) > 2*chance && n.crowd.Reaches(n.k, near) {
		t.Near = math.Round(100*float64(len(near))/tried) / 100
		t.Settled = slices.ContainsFunc(g.Table().Columns, func(c table.Column) bool {
			return c.Name != g.Table().Columns[i].Name && c.Kind == table.Category && fixes(targets, c)
		})
	}
	return t
}

// fixes reports whether the rows that name one target all have one value of a column, which has several.
func fixes(targets []int32, c table.Column) bool {
	values, of := c.Distinct()
	seen := map[int32]int32{}
	for v, target := range targets {
		if value, found := seen[target]; found && target >= 0 && value != of[v] {
			return false
		}
		seen[target] = of[v]
	}
	return len(values) > 1 && !graph.NamesPeople(c)
}

// findCompanions notes each column that mostly names the same person as an earlier one.
func (n namer) findCompanions(t table.Table, namings map[int]naming) {
	places := slices.Sorted(maps.Keys(namings))
	for at, j := range places {
		own := namings[j]
		for _, i := range places[:at] {
			if own.ties.Along == nil && (namings[i].to == toOutsiders) == (own.to == toOutsiders) {
				own.ties.Along = n.along(namings[i].people(t.Columns[i]), own.people(t.Columns[j]), own.to)
				if own.ties.Along != nil {
					own.ties.Along.Column, own.ties.Along.To = i, namings[i].to
				}
			}
		}
		namings[j] = own
	}
}

// people returns whom each row of a naming's column names, or "".
func (how naming) people(c table.Column) []string {
	cells := c.Cells()
	for v, cell := range cells {
		switch {
		case how.targets != nil && how.targets[v] >= 0:
			cells[v] = strconv.Itoa(int(how.targets[v]))
		case how.targets != nil || graph.MeansNobody(cell):
			cells[v] = ""
		}
	}
	return cells
}

// along compares whom two columns name. Outsiders may have other names in the second, if those match one to one.
func (n namer) along(first, second []string, to int) *along {
	aliases, meanings := map[string]string{}, map[string]string{}
	areAliases := to == toOutsiders
	var both, equal []int32
	var present [2]int
	for v, person := range first {
		for i, name := range []string{person, second[v]} {
			if name != "" {
				present[i]++
			}
		}
		if person == "" || second[v] == "" {
			continue
		}
		aliases[person], meanings[second[v]] = cmp.Or(aliases[person], second[v]), cmp.Or(meanings[second[v]], person)
		areAliases = areAliases && aliases[person] == second[v] && meanings[second[v]] == person
		both = append(both, int32(v))
		if person == second[v] {
			equal = append(equal, int32(v))
		}
	}
	if areAliases {
		equal = both
	}
	if 2*len(equal) <= len(both) || !n.crowd.Reaches(n.k, equal) {
		return nil
	}
	return &along{Share: rounded(float64(len(equal)) / float64(present[0])), Only: len(equal) == present[1]}
}

func givesFeatures(t table.Table, c table.Column) bool {
	return t.Use(c) == table.AsNumber || t.Use(c) == table.AsOneHot
}

func noticeNamings(ctx context.Context, namings map[int]naming, names []string) {
	for _, i := range slices.Sorted(maps.Keys(namings)) {
		what := "names people or the rows of another table"
		if to := namings[i].to; to >= 0 {
			what = "refers to " + prose.Quote(names[to])
		} else if to == toNodeNumbers {
			what = "refers to the ids"
		}
		progress.Notice(ctx, fmt.Sprintf("The column %s %s, so its values are replaced.", prose.Quote(names[i]), what))
	}
}

// WithoutNamesAsFeatures is for a generator that learns a table's features and makes no table. It sets to 0 each
// feature of a user's own graph that is the number of a node or a person, which could come out as it is.
func WithoutNamesAsFeatures(ctx context.Context, g *graph.Graph) (*graph.Graph, error) {
	if g.Public() || !g.HasTableFeatures() {
		return g, nil
	}
	_, t := (*Taken)(nil).namer(g.Table(), strata.DefaultMinGroup, nil).findNamings(g, nil)
	var zeroed []string
	for i, c := range g.Table().Columns {
		if t.Columns[i].Identifier && t.Use(c) == table.AsNumber {
			c = table.Column{Name: c.Name, Kind: table.Real, Missing: c.Missing, Reals: make([]float64, c.Len())}
			zeroed = append(zeroed, c.Name)
		}
		t.Columns[i] = c
	}
	if zeroed == nil {
		return g, nil
	}
	progress.Notice(ctx, fmt.Sprintf("The numbers in %s name nodes or people, and are set to 0.", prose.List(zeroed)))
	g, err := g.WithTable(t)
	if err != nil {
		return nil, err
	}
	return g.WithTableFeatures()
}
