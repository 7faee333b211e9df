package columns

// A column that names other rows, as a manager's id does, is drawn as levels that have no names. Each level is then
// given a node of the synthetic graph, and its cells take that node's made-up id, name or address.

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A reference says whom a column's levels name. Each stands for a target that k rows name, but if there
// are other rows, a last level pools those. The counts here are of that pool.
type reference struct {
	To       int         `json:"to"`                 // The column whose values it uses, or one of the constants below.
	Outsider *pseudonyms `json:"outsider,omitempty"` // The names, if it is toOutsiders.

	Self   int   `json:"self,omitempty"`   // Rows that name themselves, and that no other names.
	Mutual int   `json:"mutual,omitempty"` // Pairs that name each other, and that no other names.
	Shared []int `json:"shared,omitempty"` // How many further targets are named once, twice and so on.

	Nobody string `json:"nobody,omitempty"` // What stands for a missing value, such as 0.
}

const toNodeNumbers, toOutsiders = -1, -2

// fitReference describes a column of t by how often its targets are named, and returns it as a variable.
func (c *column) fitReference(t table.Table, from table.Column, how naming, k int) *variable {
	r := &reference{To: how.to}
	targets, counts := r.tally(from, how.targets)
	c.Missing = 1 - float64(num.Sum(counts))/float64(len(targets))
	if len(counts) == 0 {
		return nil
	}
	common := 0
	for common < len(counts) && counts[common] >= k {
		common++
	}
	c.Levels = &levels{Counts: counts[:common:common]}
	if common < len(counts) {
		c.Levels.Counts = append(c.Levels.Counts, num.Sum(counts[common:]))
		r.fitPool(targets, counts, common, how.targets)
	}
	of := make([]int32, len(targets))
	for v, target := range targets {
		of[v] = min(target, int32(common))
	}
	if how.to == toOutsiders {
		r.Outsider = pseudonymsFor(t, from, k)
	}
	c.Reference = r
	c.Levels.Values = table.Column{Kind: table.Integer, Integers: make([]int64, len(c.Levels.Counts))}
	c.Groups = grouping(append(slices.Clone(c.Levels.Counts), len(targets)-num.Sum(counts)), k)
	return levelVariable(of, c.Groups)
}

// tally numbers the targets from the commonest down. It returns each row's or -1, and how often each is named.
// Cells that name one node are one target, however they are spelled.
func (r *reference) tally(c table.Column, nodes []int32) (targets []int32, counts []int) {
	cells, nobodies, blanks := c.Cells(), 0, 0
	first := map[int32]string{}
	for v, cell := range cells {
		switch {
		case nodes != nil && nodes[v] >= 0:
			first[nodes[v]] = cmp.Or(first[nodes[v]], cell)
			cells[v] = first[nodes[v]]
		case graph.MeansNobody(cell):
			r.Nobody, cells[v] = cell, ""
			nobodies++
		case cell == "":
			blanks++
		}
	}
	if nobodies <= blanks {
		r.Nobody = ""
	}
	places := map[string]int32{}
	for _, f := range asKind(table.Text, cells).Tally() {
		counts = append(counts, f.Count)
		places[f.Value] = int32(len(counts))
	}
	for _, cell := range cells {
		targets = append(targets, places[cell]-1)
	}
	return targets, counts
}

// fitPool counts the targets that come after the common ones.
func (r *reference) fitPool(targets []int32, counts []int, common int, nodes []int32) {
	r.Shared = make([]int, counts[common])
	for _, count := range counts[common:] {
		r.Shared[count-1]++
	}
	namesAlone := func(v int) bool { return nodes[v] >= 0 && int(targets[v]) >= common && counts[targets[v]] == 1 }
	for v, node := range nodes {
		switch u := int(node); {
		case !namesAlone(v):
		case u == v:
			r.Self++
			r.Shared[0]--
		case u > v && int(nodes[u]) == v && namesAlone(u):
			r.Mutual++
			r.Shared[0] -= 2
		}
	}
}

// pooled returns how many rows the pool had.
func (r *reference) pooled() float64 {
	rows := float64(r.Self) + 2*float64(r.Mutual)
	for i, targets := range r.Shared {
		rows += float64(i+1) * float64(targets)
	}
	return rows
}

// column returns the cells for each node's level, or -1, among so many. The key has the name of each target.
func (r *reference) column(kind table.Kind, of []int32, levels int, key table.Column, rng *rand.Rand) table.Column {
	groups := make([][]int, levels) // The rows that name each target.
	for _, v := range rng.Perm(len(of)) {
		if of[v] >= 0 {
			groups[of[v]] = append(groups[of[v]], v)
		}
	}
	targets := slices.Repeat([]int{-1}, len(of))
	if r.pooled() > 0 {
		groups = append(groups[:levels-1], r.splitPool(groups[levels-1], targets, key)...)
	}
	aim(groups, targets, key, rng)
	cells := slices.Repeat([]string{r.Nobody}, len(of))
	for v, target := range targets {
		if target >= 0 {
			cells[v] = key.Cell(target)
		}
	}
	return asKind(kind, cells)
}

// splitPool has some of the pool's rows name themselves or each other, and returns the rest in groups.
func (r *reference) splitPool(rows, targets []int, key table.Column) (groups [][]int) {
	scale := float64(len(rows)) / r.pooled()
	named := slices.DeleteFunc(slices.Clone(rows), func(v int) bool { return !key.Has(v) })
	self := min(len(named), int(math.Round(scale*float64(r.Self))))
	for _, v := range named[:self] {
		targets[v] = v
	}
	named = named[self:]
	for i := range min(len(named)/2, int(math.Round(scale*float64(r.Mutual)))) {
		u, v := named[2*i], named[2*i+1]
		targets[u], targets[v] = v, u
	}
	rows = slices.DeleteFunc(rows, func(v int) bool { return targets[v] >= 0 })
	due := 0.0
	for size := len(r.Shared); size > 1; size-- {
		for due += scale * float64(size*r.Shared[size-1]); due > float64(size)/2 && len(rows) > 0; {
			taken := min(size, len(rows))
			groups, rows = append(groups, rows[:taken]), rows[taken:]
			due -= float64(taken)
		}
	}
	return slices.AppendSeq(groups, slices.Chunk(rows, 1))
}

// aim gives each group of rows a target that has a name. As far as the nodes
// allow, that is one which no other row names, and which is not in the group.
func aim(groups [][]int, targets []int, key table.Column, rng *rand.Rand) {
	free := slices.DeleteFunc(rng.Perm(len(targets)), func(v int) bool { return !key.Has(v) || targets[v] >= 0 })
	groupOf := make([]int, len(targets)) // From 1.
	for i, group := range groups {
		for _, v := range group {
			groupOf[v] = i + 1
		}
	}
	for i := 0; i < len(groups) && i < len(free); i++ {
		for try := 0; try < 20 && groupOf[free[i]] == i+1; try++ {
			if j := rng.IntN(len(free)); j > i || groupOf[free[i]] != j+1 {
				free[i], free[j] = free[j], free[i]
			}
		}
	}
	for i := 0; i < len(groups) && len(free) > 0; i++ {
		for _, v := range groups[i] {
			targets[v] = free[i%len(free)]
		}
	}
}

// key returns the names of n targets, given the columns that have been made.
func (r *reference) key(made []table.Column, n int) table.Column {
	switch r.To {
	case toOutsiders:
		return r.Outsider.column(n)
	case toNodeNumbers:
		return (&pseudonyms{}).column(n)
	}
	return made[r.To].AsIntegers()
}

// asKind returns cells as a column of the given kind, or as a category if they do not fit it. An empty one is missing.
func asKind(kind table.Kind, cells []string) table.Column {
	c := table.Column{Kind: kind}
	rows, places := slices.Repeat([]int{-1}, len(cells)), map[string]int{"": -1}
	for v, cell := range cells {
		if _, seen := places[cell]; !seen {
			places[cell] = c.Len()
			x, err := strconv.ParseFloat(cell, 64)
			whole, notWhole := strconv.ParseInt(cell, 10, 64)
			switch {
			case kind == table.Text:
				c.Texts = append(c.Texts, cell)
			case kind == table.Category:
				c.Integers, c.Levels = append(c.Integers, int64(c.Len())), append(c.Levels, cell)
			case kind == table.Integer && notWhole == nil:
				c.Integers = append(c.Integers, whole)
			case kind == table.Real && err == nil && math.Abs(x) < 1<<53:
				c.Reals = append(c.Reals, x)
			default:
				return asKind(table.Category, cells)
			}
		}
		rows[v] = places[cell]
	}
	return c.Rows(rows)
}

// valid checks a reference, which may be nil, among a model's columns.
func (r *reference) valid(columns []column) bool {
	impossible := func(count int) bool { return count < 0 || count > graph.MaxNodes }
	switch {
	case r == nil:
		return true
	case impossible(r.Self) || impossible(r.Mutual) || slices.ContainsFunc(r.Shared, impossible):
		return false
	case r.To == toOutsiders:
		return r.Outsider != nil && r.Outsider.valid()
	}
	return r.To == toNodeNumbers || r.To >= 0 && r.To < len(columns) && columns[r.To].Pseudonyms != nil
}
