package graph

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/table"
)

// A Reference is a column of the node table whose cells name nodes, as a manager's id or address does.
type Reference struct {
	Column string
	Key    string // The column whose values it uses, or "" for ids that are in no column.
	// Targets has the node that each row names. It is -1 if the cell is missing, or names no node.
	Targets []int32
}

// References returns the foreign keys from the node table to itself, in the order of its columns.
//
// A key is the ids, or a column of text or whole numbers that nearly all differ. A column refers to one if more of its
// different values are keys than chance would give, whatever their case. Small serial numbers match by chance, so they
// also need a name such as manager_id or reports_to, or to name neighbours or each other.
//
// Time O(Kn log n + KC) for K keys and C columns, after O(n) for each column.
func (g *Graph) References() []Reference { return g.references(g.table.Columns) }

func (g *Graph) references(among []table.Column) (found []Reference) {
	var candidates []*candidate
	for _, c := range among {
		if c = c.AsIntegers(); canName(c) && c.Name != g.table.ID && c.Name != g.table.Split {
			candidates = append(candidates, newCandidate(c, g.table.Use(c)))
		}
	}
	if candidates == nil {
		return nil
	}
	for i, c := range g.keyColumns() {
		if slices.ContainsFunc(found, func(r Reference) bool { return r.Column == c.Name }) {
			continue
		}
		k := newKey(c, i == 0, g.table.Use(c))
		if k == nil {
			continue
		}
		candidates = slices.DeleteFunc(candidates, func(other *candidate) bool {
			isKey := slices.ContainsFunc(found, func(r Reference) bool { return r.Key == other.Name })
			refers := !isKey && other.Name != c.Name && other.refersTo(k, g)
			if refers {
				found = append(found, Reference{other.Name, c.Name, k.targets(other.Column)})
			}
			return refers
		})
	}
	names := g.table.Names()
	slices.SortFunc(found, func(a, b Reference) int {
		return slices.Index(names, a.Column) - slices.Index(names, b.Column)
	})
	return found
}

// canName reports whether a column has the kind of values that name things.
func canName(c table.Column) bool {
	return c.Kind == table.Text || c.Kind == table.Category || c.Kind == table.Integer && c.Notation == nil
}

// keyColumns returns the ids, and then what else may name the rows. Those with most values come first,
// and what seems to name other rows comes last. Of two columns that refer to each other, the first is the key.
func (g *Graph) keyColumns() []table.Column {
	ids := table.Column{Name: g.table.ID, Kind: table.Text, Texts: make([]string, g.NumNodes())}
	for v := range ids.Texts {
		ids.Texts[v] = g.ID(v)
	}
	var own, others []table.Column
	for _, c := range g.table.Columns {
		switch c = c.AsIntegers(); {
		case !canName(c), c.Kind == table.Category:
		case c.Name == g.table.ID, c.Name == g.table.Label, c.Name == g.table.Split:
		case hintOf(c.Name).names:
			others = append(others, c)
		default:
			own = append(own, c)
		}
	}
	present := map[string]int{}
	for _, c := range own {
		for row := range c.Len() {
			if c.Has(row) {
				present[c.Name]++
			}
		}
	}
	slices.SortStableFunc(own, func(a, b table.Column) int { return present[b.Name] - present[a.Name] })
	return slices.Concat([]table.Column{ids}, own, others)
}

// spelling returns what is left of a cell when its case, its blanks and the padding of a number are set aside.
func spelling(cell string) string {
	cell = strings.ToLower(strings.TrimSpace(cell))
	if digits := strings.TrimSuffix(cell, ".0"); digits != "" && strings.Trim(digits, "0123456789") == "" {
		return cmp.Or(strings.TrimLeft(digits, "0"), "0")
	}
	return strings.TrimPrefix(cell, "mailto:")
}

// MeansNobody reports whether a cell is one of the usual ways to fill in a [Reference] that names no node.
func MeansNobody(cell string) bool {
	switch spelling(cell) {
	case "0", "-1", "-1.0", "-", "na", "n/a", "nan", "null", "none", "nobody", "unknown":
		return true
	}
	return false
}

// A key is a column that names the rows.
type key struct {
	rows    map[string]int32 // By spelling. A value that repeats has its first row.
	numbers []int64          // Those of the values that are whole numbers, in order.
	step    int64            // What all their differences are multiples of.

	isID      bool
	isMeasure bool // Neither its values nor its name say that it is more than a quantity.
}

// newKey returns nil unless nine in ten of the values differ, or all if they were read as quantities.
func newKey(c table.Column, isID bool, use table.Use) *key {
	k, present := &key{rows: map[string]int32{}, isID: isID}, 0
	isNumber := !isID && use == table.AsNumber
	for row := range c.Len() {
		value := spelling(c.Cell(row))
		if value == "" {
			continue
		}
		present++
		if _, repeats := k.rows[value]; !repeats {
			k.rows[value] = int32(row)
			if x, err := strconv.ParseInt(value, 10, 64); err == nil && x >= 0 {
				k.numbers = append(k.numbers, x)
			}
		} else if repeated := present - len(k.rows); isNumber || !isID && 10*repeated > c.Len() {
			return nil
		}
	}
	if !isID && (2*present < c.Len() || 10*len(k.rows) < 9*present) {
		return nil
	}
	slices.Sort(k.numbers)
	for _, x := range k.numbers {
		for rest := x - k.numbers[0]; rest != 0; {
			k.step, rest = rest, k.step%rest
		}
	}
	k.isMeasure = isNumber && !hintOf(c.Name).coded
	return k
}

// chance returns how likely one of the key's values is to turn up in a column that does not refer to it. For a number
// that is the density of the keys around it.
func (k *key) chance(value string) float64 {
	const around, ofWord = 8, 0.001
	x, err := strconv.ParseInt(value, 10, 64)
	switch at, isNumber := slices.BinarySearch(k.numbers, x); {
	case len(value) <= 2:
		return 1
	case err != nil || !isNumber:
		return ofWord
	default:
		near := k.numbers[max(0, at-around):min(len(k.numbers), at+around+1)]
		return float64(len(near)) / (float64((near[len(near)-1]-near[0])/max(1, k.step)) + 1)
	}
}

func (k *key) targets(c table.Column) []int32 {
	targets := slices.Repeat([]int32{-1}, c.Len())
	for row := range targets {
		if target, found := k.rows[spelling(c.Cell(row))]; found {
			targets[row] = target
		}
	}
	return targets
}

// A candidate is a column that may refer to a key.
type candidate struct {
	table.Column
	use    table.Use
	hint   hint
	values []string // The spellings of its first different values, up to a thousand.
	// compact says that they are numbers that fill half of their range, as ages, counts and small codes do.
	compact bool
	span    float64 // That range.
}

func newCandidate(column table.Column, use table.Use) *candidate {
	c, seen := &candidate{Column: column, use: use, hint: hintOf(column.Name)}, map[string]bool{"": true}
	least, most := math.Inf(1), math.Inf(-1)
	for row := 0; row < c.Len() && len(c.values) < 1000; row++ {
		if value := spelling(c.Cell(row)); !seen[value] && !MeansNobody(value) {
			seen[value] = true
			c.values = append(c.values, value)
			if x, ok := c.Number(row); ok {
				least, most = min(least, x), max(most, x)
			}
		}
	}
	c.span = max(0, most-least+1)
	c.compact = c.Kind == table.Integer && c.span <= 2*float64(len(c.values))
	return c
}

// refersTo takes the graph of whose nodes both are columns, or nil.
func (c *candidate) refersTo(k *key, g *Graph) bool {
	found, chance := 0.0, 0.0
	for _, value := range c.values {
		if _, isKey := k.rows[value]; isKey {
			found++
			chance += k.chance(value)
		}
	}
	if found == 0 || k.isMeasure && !c.hint.names {
		return false
	}
	tried := float64(len(c.values))
	share := found / tried
	chance /= found
	switch {
	case share > 0.5 && chance < 0.01:
		return true
	case isBeyondChance(found, tried, chance) && (share > 0.5 || c.hint.names || k.isID && share > 0.2):
		return true
	case share <= 0.5 || k.isMeasure:
		return false
	case c.hint.names:
		return c.hint.coded || !c.compact || tried > 5
	case !k.isID || share < 0.9 || c.Identifier:
		return false
	case c.use == table.AsOneHot && c.hint.coded && !c.compact && 2*c.span > float64(len(k.rows)):
		return true
	}
	return g.isTiedTo(k.targets(c.Column))
}

// isBeyondChance reports whether so many successes in so many tries come about
// under once in a million times, by Chernoff's bound.
func isBeyondChance(found, tried, chance float64) bool {
	surprise := found * math.Log(found/tried/chance)
	if missed := tried - found; missed > 0 {
		surprise += missed * math.Log(missed/tried/(1-chance))
	}
	return found > tried*chance && surprise > math.Log(1e6)
}

// isTiedTo reports whether most nodes that name another name a neighbour, or
// one that names them, far more often than nodes that were named at random would be such.
func (g *Graph) isTiedTo(targets []int32) bool {
	if g == nil {
		return false
	}
	var tied, tried, chance float64
	for v, target := range targets {
		if target < 0 || int(target) == v {
			continue
		}
		tried++
		chance += float64(1+g.Degree(int(target))) / float64(len(targets))
		if int(targets[target]) == v || g.HasEdge(v, int(target)) {
			tied++
		}
	}
	return 2*tied > tried && tied > 2*chance && isBeyondChance(tied, tried, chance/tried)
}
