package fidelity

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/eval/internal/records"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/table"
	"github.com/lgg-go/lggbench/lgg/table/rule"
)

// A TypedTable compares one node set or edge list of a typed graph with the synthetic one that stands for it.
// Tables match by name, or whatever their names if each graph has one of the kind.
type TypedTable struct {
	Name    string `json:"name"`
	OfEdges bool   `json:"of_edges"`
	Public  bool   `json:"public"`
	Absent  bool   `json:"absent"` // Whether the synthetic graph lacks it, or has no row of it.
	Rows    [2]int `json:"rows"`   // In the original, and in the synthetic graph.

	Tables          // Its columns, their pairs and their rules.
	Links   []Link  `json:"links"`
	Reverse Reverse `json:"reverse"`
	// Detection is the AUC of a classifier that tells real rows from synthetic ones by their own columns.
	// It is 0.5 if it cannot, and never less.
	Detection result.Value `json:"detection_auc"`

	Graphs [2]*graph.Graph `json:"-"` // Plain graphs whose node tables are the two tables, unless it is Absent.
}

// A Link compares a column that points at a node set: an end of an edge list, or a link of a table.
type Link struct {
	Name   string `json:"name"`
	To     string `json:"to"`
	Absent bool   `json:"absent"`
	// Children is the Kolmogorov-Smirnov distance between the numbers of rows that point at each node of the set.
	Children        result.Value `json:"children_ks"`
	ChildrenOutcome Outcome      `json:"-"`
	// PairError is as in [Tables], over the pairs of one column on each side of the link.
	PairError result.Value `json:"pair_error"`
	Pairs     []Pair       `json:"-"` // Those that are not kept. The far column is named as in "owner.age".
	WorstPair Pair         `json:"-"`
}

// mostJoined is how many columns of a table are compared across a link into it.
const mostJoined = 16

// A typedPair holds two graphs as their tables, the original's first.
type typedPair struct{ records.Pair }

// CompareTypedTables compares each node set and each edge list of an original with the synthetic graph's, as
// [CompareTables] does, and across their links. It depends on no seed. Time O(rows log rows) for each column.
func CompareTypedTables(ctx context.Context, original, synthetic *graph.Graph) (all []TypedTable, err error) {
	p := typedPair{records.NewPair(original, synthetic)}
	for i := range p.Tables[0] {
		t, err := p.compare(ctx, i)
		if err != nil {
			return nil, err
		}
		all = append(all, t)
	}
	return all, nil
}

var lostTable = result.Undefined("the synthetic graph has lost this table")

func (p typedPair) compare(ctx context.Context, i int) (t TypedTable, err error) {
	own := p.Tables[0][i]
	t = TypedTable{Name: own.Name, OfEdges: own.OfEdges, Public: own.Public, Links: []Link{}, Detection: lostTable}
	t.Rows[0], t.PairError = own.Len(), lostTable
	t.Reverse = Reverse{Applies: isReversible(own), PairError: lostTable}
	if p.Partners[i] >= 0 {
		t.Rows[1] = p.Tables[1][p.Partners[i]].Len()
	}
	if min(t.Rows[0], t.Rows[1]) == 0 {
		t.Absent = t.Rows[0] > 0
		if !t.Absent {
			t.Detection = result.Undefined("the original's table has no rows")
		}
		for _, end := range own.Ends {
			link := Link{Name: end.Name, To: end.Set, Absent: t.Absent, Children: t.Detection, PairError: t.Detection}
			t.Links = append(t.Links, link)
		}
		return t, nil
	}
	other := p.Tables[1][p.Partners[i]]
	t.Graphs = [2]*graph.Graph{own.Rows, other.Rows}
	searches := p.groupsOf([2]records.Table{own, other})
	searches[0].Replaced = p.foreignNames(own)
	if t.Tables, err = compareTables(ctx, own.Rows, other.Rows, searches, own.Rules); err != nil {
		return t, err
	}
	if own.OfEdges {
		allowForDependence(t.Columns)
	}
	near := comparedColumns(own.Rows.Table(), t.Tables)
	for k, end := range own.Ends {
		link, err := p.compareLink(ctx, [2]records.Table{own, other}, k, near)
		if err != nil {
			return t, err
		}
		link.Name, link.To = end.Name, end.Set
		t.Links = append(t.Links, link)
	}
	t.Reverse.PairError = noReverse
	if t.Reverse.Applies {
		t.Reverse = compareReverse([2]records.Table{own, other}, near)
	}
	t.Detection, err = detection(ctx, near)
	return t, err
}

// foreignNames returns the columns of a private table that hold the ids or names of another private set.
func (p typedPair) foreignNames(own records.Table) (names []string) {
	var keys []table.Column
	for _, s := range p.Graphs[0].NodeSets() {
		if s.Public || own.Public || s.Name == own.Name && !own.OfEdges {
			continue
		}
		keys = append(keys, p.Graphs[0].IDsOf(s))
		for _, c := range s.Table.Columns {
			if c.Kind == table.Text && graph.NamesPeople(c) {
				keys = append(keys, c)
			}
		}
	}
	private := graph.Keys{}.With(keys...)
	for _, c := range own.Rows.Table().Columns {
		if c.Kind != table.Text && (c.Known == nil || !c.Known.Public) && private.Holding(c, len(keys)) >= 0 {
			names = append(names, c.Name)
		}
	}
	return names
}

// groupsOf puts together the rows of each table that point at one node, under the name of the original's end.
func (p typedPair) groupsOf(both [2]records.Table) (searches [2]rule.Search) {
	for k := 0; k < len(both[0].Ends) && both[0].Directed; k++ {
		ends, _, found := p.endsOf(both, k)
		for side := 0; side < len(ends) && found; side++ {
			group := rule.Group{Name: ends[0].Name, Of: ends[side].Nodes, Count: int(slices.Max(ends[side].Nodes)) + 1}
			searches[side].Groups = append(searches[side].Groups, group)
		}
	}
	return searches
}

// allowForDependence leaves it unsure whether a spread is lost that is within twice its margin. The tests take rows
// to be independent, and those of one node are not.
func allowForDependence(columns []Column) {
	for _, c := range columns {
		distance, _ := c.Distance.Float()
		for i, d := range c.Differences {
			isNear := d.Trait == Spread && distance <= 2*distanceMargin
			if isNear || d.Trait == Width && math.Abs(d.Change) <= 2*StatisticMargin {
				c.Differences[i].Outcome = Unsure
			}
		}
	}
}

// comparedColumns returns the columns that both tables have and that say something of the rows, under the same names.
// It takes the original's table, and its comparison.
func comparedColumns(original table.Table, t Tables) (both [2]table.Table) {
	for _, c := range t.Columns {
		other, absent := t.Aligned.Column(c.Name)
		if absent == nil && !c.Replaceable() && c.Use != table.AsSplit {
			own, _ := original.Column(c.Name)
			both[0].Columns, both[1].Columns = append(both[0].Columns, own), append(both[1].Columns, other)
		}
	}
	return both
}

func sideBySide(left, right [2]table.Table) [2]table.Table {
	for side := range left {
		for _, c := range right[side].Columns {
			left[side] = records.With(left[side], c)
		}
	}
	return left
}

// compareLink compares one end of two tables. It takes the columns that they share.
func (p typedPair) compareLink(
	ctx context.Context, both [2]records.Table, k int, near [2]table.Table,
) (link Link, err error) {
	ends, sets, found := p.endsOf(both, k)
	if !found {
		lost := result.Undefined("the synthetic graph has lost this link")
		return Link{Absent: true, Children: lost, ChildrenOutcome: Lost, PairError: lost}, nil
	}
	var rows [2][]int
	var children [2][]float64
	for side, set := range sets {
		rows[side], children[side] = set.RowsOf(ends[side].Nodes), make([]float64, set.Len())
		counted := rows[side]
		if !both[0].Directed { // Which end is first means nothing, so both count, and a row takes either at random.
			counted = set.RowsOf(slices.Concat(both[side].Ends[0].Nodes, both[side].Ends[1].Nodes))
			rng := random.Seed(1).For("ends").At(k).Rand()
			for row := range rows[side] {
				rows[side][row] = counted[row+rng.IntN(2)*len(rows[side])]
			}
		}
		for _, row := range counted {
			if row >= 0 {
				children[side][row]++
			}
		}
		slices.Sort(children[side])
	}
	distance := stat.KolmogorovSmirnov(children[0], nil, children[1], nil)
	chance := kolmogorovChance(distance, sets[0].Len(), sets[1].Len())
	link.Children = result.Number(distance)
	link.ChildrenOutcome = gapOf(distance, distanceMargin, chance).outcome(typedLevel)
	joined := sideBySide(near, farColumns(sets, rows, ends[0].Name))
	isAcross := func(a, b string) bool {
		return slices.Contains(near[0].Names(), a) != slices.Contains(near[0].Names(), b)
	}
	names := joined[0].Names()
	names = slices.Delete(names, min(len(near[0].Columns), PairedColumns-mostJoined), len(near[0].Columns))
	pairs, err := comparePairs(ctx, joined, names, isAcross)
	link.Pairs, link.PairError, link.WorstPair = notKept(pairs), meanError(pairs), worstPair(pairs)
	variance := 1/float64(effectiveNumber(children[0])) + 1/float64(effectiveNumber(children[1]))
	for i, pair := range link.Pairs { // A private parent's children repeat its values, and are no independent draws.
		own, _ := pair.Correlation[0].Float()
		other, _ := pair.Correlation[1].Float()
		if !sets[0].Public && normalChance(other-own, variance) > typedLevel {
			link.Pairs[i].Outcome = Unsure
		}
	}
	return link, err
}

// endsOf returns a real table's end k and the synthetic one that stands for it, with the sets that they point at.
// The ends of an edge list match by their place, and links by their name.
func (p typedPair) endsOf(both [2]records.Table, k int) (ends [2]records.End, sets [2]records.Table, found bool) {
	ends[0] = both[0].Ends[k]
	if !both[0].OfEdges && len(both[0].Ends)+len(both[1].Ends) > 2 {
		k = slices.IndexFunc(both[1].Ends, func(e records.End) bool { return e.Name == ends[0].Name })
	}
	if k < 0 || k >= len(both[1].Ends) {
		return ends, sets, false
	}
	ends[1] = both[1].Ends[k]
	for side, end := range ends {
		sets[side] = p.Tables[side][records.Find(p.Tables[side], end.Set, false)]
	}
	return ends, sets, min(sets[0].Len(), sets[1].Len()) > 0
}

// farColumns returns the first columns that two node sets share, at the given rows and named as in "owner.age".
func farColumns(sets [2]records.Table, rows [2][]int, end string) (far [2]table.Table) {
	own, other := sets[0].Rows.Table(), sets[1].Rows.Table()
	for i, j := range table.Match(own, other) {
		c := own.Columns[i]
		describes := slices.Contains([]table.Use{table.AsNumber, table.AsOneHot, table.AsLabel}, own.Use(c))
		if j < 0 || len(far[0].Columns) == mostJoined || !describes {
			continue
		}
		read, _ := readAs(other.Columns[j], c)
		for side, column := range []table.Column{c, read} {
			column = column.Rows(rows[side])
			column.Name = end + "." + c.Name
			far[side].Columns = append(far[side].Columns, column)
		}
	}
	return far
}
