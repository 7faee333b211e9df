package columns

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// levels are the few values that a column takes.
type levels struct {
	Values table.Column // A row for each.
	Counts []int
	Roles  []int // In the split, if the column gives that.

	pooled bool // Whether the last stands for the rare ones. Only fitting knows.
}

// storedLevels are levels as a file holds them. No value is missing, and the column keeps the name and layout.
type storedLevels struct {
	Kind     table.Kind `json:"kind"`
	Integers []int64    `json:"integers,omitempty"`
	Reals    []float64  `json:"reals,omitempty"`
	Texts    []string   `json:"texts,omitempty"`
	Names    []string   `json:"names,omitempty"`
	Counts   []int      `json:"counts,omitempty"`
	Roles    []int      `json:"roles,omitempty"`
}

func (l *levels) MarshalJSON() ([]byte, error) {
	v := l.Values
	return json.Marshal(storedLevels{v.Kind, v.Integers, v.Reals, v.Texts, v.Levels, l.Counts, l.Roles})
}

func (l *levels) UnmarshalJSON(data []byte) error {
	var s storedLevels
	err := json.Unmarshal(data, &s)
	l.Values = table.Column{Kind: s.Kind, Integers: s.Integers, Reals: s.Reals, Texts: s.Texts, Levels: s.Names}
	l.Counts, l.Roles = s.Counts, s.Roles
	return err
}

// A level is one of a column's values, with its rows.
type level struct {
	name string
	rows []int32
}

// tally returns a column's levels from the commonest down, and then in order of their text.
func tally(c table.Column) (all []level) {
	names, of := c.Distinct()
	for i, rows := range given.Members(of, len(names)) {
		all = append(all, level{names[i], rows})
	}
	slices.SortFunc(all, func(a, b level) int { return cmp.Or(len(b.rows)-len(a.rows), cmp.Compare(a.name, b.name)) })
	return all
}

// fitLevels returns the levels from the commonest down, each row's or -1 for a missing value, and how many rows have
// a rare one. Levels of under k people are pooled as one more or, if they are that few together, join the last.
// A flag's and a split's names say nothing of anyone, so those are never pooled.
func fitLevels(c table.Column, use table.Use, split []graph.Role, q quorum) (l *levels, of []int32, rareRows int) {
	l, of = &levels{}, slices.Repeat([]int32{-1}, c.Len())
	keepsAll := use == table.AsSplit || isFlag(c)
	var examples []int
	var rare []int32
	add := func(rows []int32) {
		l.Counts[len(l.Counts)-1] += len(rows)
		for _, row := range rows {
			of[row] = int32(len(l.Counts) - 1)
		}
	}
	for _, level := range tally(c) {
		if keepsAll || q.met(level.rows) {
			l.Counts, examples = append(l.Counts, 0), append(examples, int(level.rows[0]))
			add(level.rows)
		} else {
			rare = append(rare, level.rows...)
		}
	}
	l.Values = valuesAt(c, examples)
	if l.pooled = examples == nil || q.met(rare); l.pooled {
		l.Counts = append(l.Counts, 0)
		l.addPool(c)
	}
	add(rare)
	for i := 0; i < len(examples) && use == table.AsSplit; i++ {
		l.Roles = append(l.Roles, int(split[examples[i]]))
	}
	return l, of, len(rare)
}

// flagValues are the ways to spell a flag, beside those that are read as a boolean.
var flagValues = [][]string{
	{"0", "1", "-1"}, {"1", "2"}, {"0.0", "1.0", "-1.0"}, {"1.0", "2.0"},
	{"n", "y"}, {"f", "t"}, {"no", "yes"}, {"false", "true"},
}

// isFlag reports whether a column says yes or no, however it spells them.
func isFlag(c table.Column) bool {
	spells := func(values []string) bool {
		for row := range c.Len() {
			if c.Has(row) && !slices.Contains(values, strings.ToLower(c.Cell(row))) {
				return false
			}
		}
		return true
	}
	return c.Kind == table.Boolean || c.Kind != table.Date && slices.ContainsFunc(flagValues, spells)
}

// needsLevels reports whether a column of numbers is a flag with a value so rare that a curve would lose it.
func needsLevels(c table.Column, q quorum) bool {
	return isFlag(c) && slices.ContainsFunc(tally(c), func(l level) bool { return !q.met(l.rows) })
}

// addPool adds a value for the pooled levels, which c does not have.
func (l *levels) addPool(c table.Column) {
	if c.Kind == table.Integer {
		l.Values.Integers = append(l.Values.Integers, beyond(c.Integers))
		return
	}
	if c.Kind == table.Real {
		l.Values.Reals = append(l.Values.Reals, float64(beyond(c.AsIntegers().Integers)))
		return
	}
	name := "other"
	for slices.Contains(c.Levels, name) {
		name += "_"
	}
	l.Values.Integers = append(l.Values.Integers, int64(len(l.Values.Levels)))
	l.Values.Levels = append(l.Values.Levels, name)
}

// valuesAt returns some rows of a column, and of a category no other names than theirs.
func valuesAt(c table.Column, rows []int) table.Column {
	values := c.Rows(rows)
	if c.Kind == table.Category {
		values.Levels = values.Cells()
		for i := range values.Integers {
			values.Integers[i] = int64(i)
		}
	}
	return values
}

// classLevels returns how the column of labels writes each of some classes.
func classLevels(g *graph.Graph, c table.Column, classes []string) *levels {
	example := map[string]int{}
	for v, class := range g.Labels().Of {
		if class != graph.Unlabeled {
			example[g.Labels().Classes[class]] = v
		}
	}
	rows := make([]int, len(classes))
	for i, name := range classes {
		rows[i] = example[name]
	}
	return &levels{Values: valuesAt(c, rows)}
}

// mostGroups bounds the number of a column's scores.
const mostGroups = 32

// grouping numbers some sets from the largest down, and gives the last
// number to as many of the smallest as it takes for each group to have k members.
func grouping(sizes []int, k int) []int32 {
	order, rest := make([]int, len(sizes)), 0
	for i, size := range sizes {
		order[i] = i
		rest += size
	}
	slices.SortStableFunc(order, func(a, b int) int { return sizes[b] - sizes[a] })
	groups, group := make([]int32, len(sizes)), int32(0)
	for place, i := range order {
		groups[i] = group
		rest -= sizes[i]
		if int(group) == place && sizes[i] >= k && rest >= k && group < mostGroups-1 {
			group++
		}
	}
	return groups
}
