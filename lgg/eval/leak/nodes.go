package leak

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/eval/internal/records"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// The keys of the findings about nodes.
const (
	Values       = "names"
	Extremes     = "extremes"
	Combinations = "combinations"
	SameTable    = "same_table"
	NearTable    = "near_table"
	SameFeatures = "same_features"
	NearFeatures = "near_features"
)

// mostAsColumns is the most features that are tested as columns of the table.
const mostAsColumns = 32

// nodeTests returns the tests of values, rows and features, less those of what the original does not have. It adds
// to the seeds each real node that a synthetic row singles out, with that row's node. Some pairs may be chance.
func nodeTests(
	ctx context.Context, original, synthetic *graph.Graph, further []table.Column, seeds map[int]int,
) (tests []test, err error) {
	pair := tablesOf(original, synthetic)
	if pair.original.Columns != nil {
		tests = append(tests, valueTest(pair.withHidingPlaces(append(besideTable(original, synthetic), further...))))
	}
	ofRows, err := rowTests(ctx, original, synthetic, pair, seeds)
	return append(tests, ofRows...), err
}

// rowTests are the [nodeTests] but for that of single values.
func rowTests(
	ctx context.Context, original, synthetic *graph.Graph, pair tables, seeds map[int]int,
) (tests []test, err error) {
	var views []rowView
	if len(pair.original.Without(pair.original.ID).Without(pair.original.Label).Columns) > 0 {
		coded := encode(pair)
		tests = append(tests, extremeTest(pair), combinationTest(coded))
		views = append(views, coded.view())
	}
	encodesTable := original.Features().Cols > 0 && !original.HasOwnFeatures()
	if encodesTable && synthetic.HasOwnFeatures() || !encodesTable && original.Features().Cols > mostAsColumns {
		views = append(views, featureView(original, synthetic))
	}
	for _, view := range views {
		near, err := view.nearTest(ctx, seeds)
		if err != nil {
			return nil, err
		}
		tests = append(tests, view.sameTest(seeds), near)
	}
	return tests, ctx.Err()
}

// Tables hold what two graphs say of their nodes.
type tables struct {
	original, synthetic table.Table
	partners            []int // As [table.Match] gives them.
}

func tablesOf(original, synthetic *graph.Graph) tables {
	pair := tables{original: tableOf(original), synthetic: tableOf(synthetic)}
	pair.partners = table.Match(pair.original, pair.synthetic)
	return pair
}

// tableOf returns a graph's node table, and as further columns any ids, labels and few features that are not in it.
func tableOf(g *graph.Graph) table.Table {
	t := g.Table()
	t.Columns = slices.Clone(t.Columns)
	add := func(c table.Column) string {
		t = records.With(t, c)
		return t.Columns[len(t.Columns)-1].Name
	}
	if t.ID == "" && g.IDs() != nil {
		name := add(table.Column{Name: "id", Kind: table.Text, Texts: g.IDs()})
		t.ID = name
	}
	if t.Label == "" && g.Labels().Classes != nil {
		labels := table.Column{Name: "label", Kind: table.Category, Levels: g.Labels().Classes}
		for _, class := range g.Labels().Of {
			labels.Integers = append(labels.Integers, int64(max(0, class)))
			labels.Missing = append(labels.Missing, class == graph.Unlabeled)
		}
		name := add(labels)
		t.Label = name
	}
	if x := g.Features(); g.HasOwnFeatures() && x.Cols <= mostAsColumns {
		for j := range x.Cols {
			add(featureColumn(x, j))
		}
	}
	return t
}

// featureColumn gives each feature as the shortest decimal that stands for it, which is what a file would hold.
func featureColumn(x graph.Matrix, j int) table.Column {
	c := table.Column{Name: fmt.Sprint("feature ", j), Kind: table.Real, Reals: make([]float64, x.Rows)}
	for v := range c.Reals {
		c.Reals[v], _ = strconv.ParseFloat(strconv.FormatFloat(float64(x.Row(v)[j]), 'g', -1, 32), 64)
	}
	return c
}

// sample returns so many of the items at random, or all if there are fewer.
func sample[T any](items []T, size int, src random.Source) (chosen []T) {
	if size == 0 {
		return nil
	}
	for _, i := range src.Shuffled(len(items))[:min(size, len(items))] {
		chosen = append(chosen, items[i])
	}
	return chosen
}

// byChance ends a sentence about some matches with the number that an honest draw would have.
func byChance(expected float64) string {
	if expected < 0.5 {
		return " Chance would give none."
	}
	return " Chance would give about " + prose.Number(expected, 0) + "."
}
