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

	ties
}

// ties are what a reference keeps of how its targets stand to its rows, and to the other columns.
type ties struct {
	Acyclic bool    `json:"acyclic,omitempty"` // No chain of targets comes back to its start.
	Heads   float64 `json:"heads,omitempty"`   // Of the targets that others name, the share who name themselves.
	Near    float64 `json:"near,omitempty"`    // The share of the rows that name a neighbour, if that is no chance.
	// Settled says that a common target goes with another column's value, so that its rows may not be exchanged.
	Settled bool   `json:"settled,omitempty"`
	Along   *along `json:"along,omitempty"`
}

// along says that a column names the same person as an earlier one, as manager_email and manager_id do.
type along struct {
	Column int     `json:"column"`
	To     int     `json:"to"`             // That column's.
	Share  float64 `json:"share"`          // Of the rows in which that one names someone.
	Only   bool    `json:"only,omitempty"` // The other rows name nobody.
}

// needsVersion4 reports whether an earlier lgg would misread the reference, which may be nil.
func (r *reference) needsVersion4() bool {
	return r != nil && (r.ties != ties{} || r.Outsider.needsVersion4())
}

const toNodeNumbers, toOutsiders = -1, -2

// fitReference describes a column by how often its targets are named, and returns it as a variable.
func (c *column) fitReference(n namer, from table.Column, how naming, k int) *variable {
	r := &reference{To: how.to, ties: how.ties}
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
		r.Outsider = n.pseudonyms(from)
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

// A directory is what a reference needs of the synthetic graph.
type directory struct {
	names table.Column   // Of each target.
	made  []table.Column // The table, with the references so far.
	g     *graph.Graph
}

// key returns the directory of a graph's nodes, given the columns that have been made.
func (r *reference) key(made []table.Column, g *graph.Graph) directory {
	if r.To == toOutsiders {
		return directory{r.Outsider.column(g.NumNodes()), made, g}
	}
	return directory{namesIn(made, r.To, g.NumNodes()), made, g}
}

func namesIn(made []table.Column, to, n int) table.Column {
	if to == toNodeNumbers {
		return (&pseudonyms{}).column(n)
	}
	return made[to].AsIntegers()
}

// column returns the cells for each node's level, or -1, among so many.
func (r *reference) column(kind table.Kind, of []int32, levels int, d directory, rng *rand.Rand) table.Column {
	groups := make([][]int, levels) // The rows that name each target.
	for _, v := range rng.Perm(len(of)) {
		if of[v] >= 0 {
			groups[of[v]] = append(groups[of[v]], v)
		}
	}
	a, common := newAiming(d.names, d.g, rng), levels
	if r.pooled() > 0 {
		common--
		groups = append(groups[:common], r.splitPool(groups[common], a)...)
	}
	r.aim(groups, common, a)
	if r.Along != nil {
		r.Along.follow(a, d)
	}
	cells := slices.Repeat([]string{r.Nobody}, len(of))
	for v, target := range a.targets {
		if target >= 0 && d.names.Has(target) {
			cells[v] = d.names.Cell(target)
		}
	}
	return asKind(kind, cells)
}

// aim gives a target to each group, of which so many come first that are common ones.
func (r *reference) aim(groups [][]int, common int, a *aiming) {
	if r.To == toOutsiders { // The first names are those that another column, or another table, has too.
		for i, group := range groups {
			for _, v := range group {
				a.point(v, min(i, len(a.targets)-1))
			}
		}
		return
	}
	if !r.Settled {
		common = 0
	}
	heads := int(math.Ceil(r.Heads * float64(len(groups))))
	if r.Near > 0 {
		groups, heads = a.befriend(groups, common, heads, r.ties)
	}
	a.aim(a.lead(groups, heads))
	if r.Acyclic {
		a.breakCycles(r.Heads > 0 || r.Self > 0)
	}
}

// splitPool has some of the pool's rows name themselves or each other, and returns the rest in groups.
func (r *reference) splitPool(rows []int, a *aiming) (groups [][]int) {
	scale := float64(len(rows)) / r.pooled()
	named := slices.DeleteFunc(slices.Clone(rows), func(v int) bool { return !a.key.Has(v) })
	for _, v := range named[:min(len(named), int(math.Round(scale*float64(r.Self))))] {
		a.point(v, v)
	}
	a.pair(named, int(math.Round(scale*float64(r.Mutual))), r.Near)
	rows = slices.DeleteFunc(rows, func(v int) bool { return a.targets[v] >= 0 })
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

// follow gives a share of the rows the target that the earlier column names. Those that have one already come first.
func (l *along) follow(a *aiming, d directory) {
	names := d.names
	if l.To != toOutsiders {
		names = namesIn(d.made, l.To, len(a.targets))
	}
	places := map[string]int{}
	for v, name := range slices.Backward(names.Cells()) {
		places[name] = v
	}
	values, of := d.made[l.Column].Distinct()
	rows := slices.DeleteFunc(a.rng.Perm(len(of)), func(v int) bool {
		return of[v] < 0 || graph.MeansNobody(values[of[v]]) && l.To != toNodeNumbers
	})
	slices.SortStableFunc(rows, func(u, v int) int { return min(a.targets[v], 0) - min(a.targets[u], 0) })
	if l.Only {
		a.targets = slices.Repeat([]int{-1}, len(a.targets))
	}
	for _, v := range rows[:int(math.Round(l.Share*float64(len(rows))))] {
		if place, found := places[values[of[v]]]; found {
			a.targets[v] = place
		} else if l.To == toOutsiders {
			a.targets[v] = int(of[v])
		}
	}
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

// WithCells returns a column like another that has some cells, of which "" is missing.
// It is a category if they are not of that one's kind.
func WithCells(like table.Column, cells []string) table.Column {
	c := asKind(like.Kind, cells)
	c.Name = like.Name
	if c.Kind == like.Kind {
		c.Identifier, c.Notation = like.Identifier, like.Notation
	}
	return c
}

// valid checks a reference, which may be nil, among a model's columns.
func (r *reference) valid(columns []column) bool {
	impossible := func(count int) bool { return count < 0 || count > graph.MaxNodes }
	switch {
	case r == nil:
		return true
	case impossible(r.Self) || impossible(r.Mutual) || slices.ContainsFunc(r.Shared, impossible):
		return false
	case r.Near < 0 || r.Near > 1 || r.Heads < 0 || r.Heads > 1 || !r.Along.valid(columns):
		return false
	case r.To == toOutsiders:
		return r.Outsider != nil && r.Outsider.valid()
	}
	return namesRows(columns, r.To)
}

func namesRows(columns []column, to int) bool {
	return to == toNodeNumbers || to >= 0 && to < len(columns) && columns[to].Pseudonyms != nil
}

func (l *along) valid(columns []column) bool {
	return l == nil || l.Column >= 0 && l.Column < len(columns) && l.Share >= 0 && l.Share <= 1 &&
		(l.To == toOutsiders || namesRows(columns, l.To))
}
