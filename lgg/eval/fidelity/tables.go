package fidelity

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/table"
	"github.com/lgg-go/lggbench/lgg/table/rule"
)

// Tables is the comparison of two graphs' node tables.
type Tables struct {
	Columns []Column `json:"columns"`
	Paired  int      `json:"-"` // The number of columns that were compared in pairs.
	Pairs   []Pair   `json:"-"` // Those that are not kept.
	// PairError is the mean over all pairs of how far their correlations differ, as a [Pair] has them.
	PairError result.Value `json:"pair_error"`
	WorstPair Pair         `json:"-"` // That whose correlations differ most, kept or not, or else zero.
	Rules     []rule.Rule  `json:"-"`
	Breaches  []Breach     `json:"-"` // Those that are lost first, and then the most broken.
	Unchecked []string     `json:"-"` // The declared rules that cannot be read or do not hold, each with the reason.
	Aligned   table.Table  `json:"-"` // The synthetic columns that were matched, under the original's names.
}

// A Breach is a rule of the original that the synthetic table breaks. That is a loss if the rule is firm, or is
// broken too often for chance.
type Breach struct {
	rule.Breach
	Outcome Outcome
}

// CompareTables compares the node tables of two graphs: each column, each pair, and the rules that [rule.Find] finds
// in the original. It allows for chance over all of them together, and depends on no seed.
func CompareTables(ctx context.Context, original, synthetic *graph.Graph) (Tables, error) {
	return compareTables(ctx, original, synthetic, [2]rule.Search{}, nil)
}

// compareTables also takes the groups of each table's rows, and the rules that the original declares. The first search
// may list columns that are known to be replaced.
func compareTables(
	ctx context.Context, original, synthetic *graph.Graph, searches [2]rule.Search, declared []string,
) (t Tables, err error) {
	replaced := searches[0].Replaced
	searches[0].Replaced = nil
	original, t.PairError = withComparableClasses(original, synthetic), noPairs
	if t.Columns, t.Aligned, err = compareColumns(ctx, original, synthetic, replaced); err != nil {
		return t, err
	}
	var sound []string
	for _, c := range t.Columns {
		if c.Replaceable() {
			searches[0].Replaced = append(searches[0].Replaced, c.Name)
		} else if c.Fault == "" {
			sound = append(sound, c.Name)
		}
	}
	if t.Aligned.Columns == nil {
		return t, nil
	}
	t.Paired = min(len(sound), PairedColumns)
	all := func(_, _ string) bool { return true }
	pairs, err := comparePairs(ctx, [2]table.Table{original.Table(), t.Aligned}, sound, all)
	if err != nil {
		return t, err
	}
	t.Pairs, t.PairError, t.WorstPair = notKept(pairs), meanError(pairs), worstPair(pairs)
	found, err := searches[0].Find(ctx, original.Table())
	if err != nil {
		return t, err
	}
	t.Rules, t.Unchecked = heldRules(declared, original.Table())
	t.Rules = slices.DeleteFunc(append(t.Rules, found...), func(r rule.Rule) bool {
		return slices.ContainsFunc(r.Columns(), func(name string) bool {
			return !slices.Contains(t.Aligned.Names(), name)
		})
	})
	t.Breaches = judgeBreaches(searches[1].Check(t.Aligned, t.Rules))
	return t, nil
}

// heldRules returns the declared rules that hold in every row of a table, and says why each of the others is left out.
func heldRules(declared []string, t table.Table) (held []rule.Rule, unchecked []string) {
	for _, text := range declared {
		rules, err := rule.Parse(text, t)
		if err != nil {
			unchecked = append(unchecked, err.Error())
		} else if breaches := rule.Check(t, rules); breaches != nil {
			unchecked = append(unchecked, fmt.Sprintf("the rule %s, which the original breaks in %s",
				prose.Quote(text), prose.Count(breaches[0].Broken, "row")))
		} else {
			held = append(held, rules...)
		}
	}
	return held, unchecked
}

func judgeBreaches(found []rule.Breach) (breaches []Breach) {
	for _, b := range found {
		g := gap{true, true, allOnOneSide(b.Broken, 1, [2]int{b.Rule.Rows, b.Tested})}
		if b.Rule.Firm {
			g = certain
		}
		breaches = append(breaches, Breach{b, g.outcome(rulesLevel)})
	}
	slices.SortStableFunc(breaches, func(a, b Breach) int {
		return cmp.Or(int(b.Outcome-a.Outcome), b.Broken-a.Broken)
	})
	return breaches
}

// Columns is the part of [CompareTables] that takes each column by itself. Time O(n log n + m) for each.
func Columns(original, synthetic *graph.Graph) []Column {
	columns, _, _ := compareColumns(context.Background(), withComparableClasses(original, synthetic), synthetic, nil)
	return columns
}

func withComparableClasses(original, synthetic *graph.Graph) *graph.Graph {
	if synthetic.WithClassNamesOf(original) != synthetic { // Its classes have made-up names.
		return original.WithoutContactClasses()
	}
	return original
}

func compareColumns(
	ctx context.Context, original, synthetic *graph.Graph, replaced []string,
) (columns []Column, aligned table.Table, err error) {
	t := original.Table()
	if t.Columns == nil {
		return nil, aligned, nil
	}
	matches := table.Match(t, synthetic.Table())
	references := original.References()
	columns = make([]Column, len(t.Columns))
	read := make([]table.Column, len(t.Columns))
	err = parallel.For(ctx, len(columns), 1, func(b parallel.Block) {
		own, c := t.Columns[b.Lo], &columns[b.Lo]
		*c = Column{Name: own.Name, Kind: own.Kind, Use: t.Use(own)}
		refers := slices.ContainsFunc(references, func(r graph.Reference) bool { return r.Column == own.Name })
		refers = refers || slices.Contains(replaced, own.Name)
		if !c.Replaceable() && c.Use != table.AsLabel && (refers || graph.NamesPeople(own)) {
			c.Use = table.AsIdentifier
		}
		if matches[b.Lo] < 0 {
			c.Fault, c.Differences = absent, []Difference{{Trait: Absence, gap: certain}}
			return
		}
		other := synthetic.Table().Columns[matches[b.Lo]]
		if other.Name != own.Name {
			c.Renamed = other.Name
		}
		read[b.Lo] = c.compare([2]*graph.Graph{original, synthetic}, own, other)
	})
	if err != nil {
		return nil, aligned, err
	}
	for i, c := range columns {
		if read[i].Name != "" && (c.Fault == "" || c.Fault == constant || c.Fault == empty) {
			aligned.Columns = append(aligned.Columns, read[i])
		}
	}
	for _, r := range references {
		c := &columns[slices.Index(t.Names(), r.Column)]
		c.compareReferences(r, [2]*graph.Graph{original, synthetic}, [2]table.Table{t, aligned})
	}
	judgeDifferences(columns)
	return columns, aligned, nil
}

// compareReferences counts the cells that name no row of their own table. The original may have some too.
func (c *Column) compareReferences(r graph.Reference, graphs [2]*graph.Graph, tables [2]table.Table) {
	var dangling [2]int
	for side, t := range tables {
		column, err := t.Column(r.Column)
		if err != nil || c.Filled[side] == 0 {
			return
		}
		keys := map[string]bool{}
		key, _ := t.Column(r.Key) // One that is absent has no values.
		names, _ := key.Distinct()
		for _, name := range names {
			keys[name] = true
		}
		for v := 0; r.Key == tables[0].ID && v < graphs[side].NumNodes(); v++ {
			keys[graphs[side].ID(v)] = true
		}
		names, of := column.Distinct()
		for row, i := range of {
			found := i < 0 || keys[names[i]] || side == 0 && r.Targets[row] >= 0
			if !found && !graph.MeansNobody(names[i]) {
				dangling[side]++
			}
		}
	}
	own, other := float64(dangling[0])/float64(c.Filled[0]), float64(dangling[1])/float64(c.Filled[1])
	g := gap{matters: other > rateMargin*own}
	if dangling[0] > 0 {
		g.chance = shareChance(dangling, c.Filled)
	}
	c.add(Difference{Trait: Dangling, Rows: dangling, Value: r.Key, gap: g})
}

// judgeDifferences gives each test its outcome, and leaves those that are not kept.
//
// Values that vanish are judged apart, or the many other tests would hide a rare one. A value's chance is summed with
// those of all the table's values that are as common or more, since any of them would have been as much of a surprise.
func judgeDifferences(columns []Column) {
	var chances []float64
	tests := 0
	for _, c := range columns {
		chances = append(chances, c.couldVanish...)
		tests += len(c.Differences)
	}
	for i := range columns {
		c := &columns[i]
		for j := range c.Differences {
			d := &c.Differences[j]
			d.Outcome = d.outcome(columnsLevel / float64(tests))
			if d.Trait == Vanished || d.Trait == Collapse {
				d.chance = max(d.chance, sumUpTo(chances, d.chance))
				d.Outcome = d.outcome(vanishedLevel)
			}
		}
		c.Differences = slices.DeleteFunc(c.Differences, func(d Difference) bool { return d.Outcome == Kept })
		slices.SortStableFunc(c.Differences, func(a, b Difference) int {
			return cmp.Or(int(b.Outcome-a.Outcome), int(a.Trait-b.Trait))
		})
		c.couldVanish = nil
	}
}

func sumUpTo(numbers []float64, most float64) (sum float64) {
	for _, x := range numbers {
		if x <= most {
			sum += x
		}
	}
	return sum
}
