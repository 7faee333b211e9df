package utility

import (
	"errors"
	"slices"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/gnn/edge"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// TypedModels returns the classifiers that tell a typed graph's sets and relations apart.
func TypedModels() []gnn.Model { return []gnn.Model{gnn.MetapathSGC{}, gnn.RGCN{}} }

var errPlain = errors.New("the synthetic graph is plain, and has none of the original's relations")

// checkTrainable is [checkTransfer] for a classifier.
func checkTrainable(model gnn.Model, original, synthetic *graph.Graph) error {
	trainable := func(g *graph.Graph) error { return gnn.CheckTrainableBy(model, g) }
	switch {
	case !gnn.ReadsTypes(model) || !original.Typed():
		return checkTransfer(trainable, original, synthetic)
	case !synthetic.Typed():
		return errPlain
	}
	if err := trainable(original); err != nil {
		return err
	}
	return trainable(synthetic)
}

// The bounds on what [TypedMeasures] takes.
const (
	leastRows   = 200 // Of a relation. Fewer leave under 30 to test on.
	mostColumns = 2   // Of each relation.
	mostLevels  = 32  // Of a category.
)

// TypedMeasures returns the measures of utility that apply to a typed graph, and none for a plain one:
//
//   - a [Transfer] for each of the [TypedModels], if it has labels;
//   - an [EdgeColumn] for the weight and the first other columns of each relation, up to two, that vary and are
//     numbers or have at most 32 categories;
//   - [FutureLinks] for each timed relation.
//
// It leaves out a relation of under 200 rows. If the graph has only one, the measures do not name it.
func TypedMeasures(g *graph.Graph, training gnn.Options) (measures []eval.Measure) {
	if g.Typed() && g.Labels().Classes != nil {
		for _, model := range TypedModels() {
			measures = append(measures, Transfer{model, training})
		}
	}
	for _, r := range g.Relations() {
		if len(r.Edges) < leastRows {
			continue
		}
		name := r.Name
		if len(g.Relations()) == 1 {
			name = ""
		}
		for _, c := range columnsToPredict(r) {
			task := edge.Column{Relation: name, Name: c.Name, As: edge.KindOf(r.Table, c)}
			measures = append(measures, EdgeColumn{task, training})
		}
		if future := (edge.Future{Relation: name}); future.Check(g, random.Source{}) == nil {
			measures = append(measures, FutureLinks{future, training})
		}
	}
	return measures
}

func columnsToPredict(r graph.Relation) (chosen []table.Column) {
	columns := r.Table.Columns
	if weight, err := r.Table.Column(r.Weight); err == nil {
		columns = slices.Concat([]table.Column{weight}, r.Table.Without(r.Weight).Columns)
	}
	for _, c := range columns {
		kind := edge.KindOf(r.Table, c)
		if len(chosen) == mostColumns || kind == "" || c.Name == r.Clock.Column || c.Kind == table.Date {
			continue
		}
		values, of := c.Distinct()
		present := len(slices.DeleteFunc(of, func(place int32) bool { return place < 0 }))
		if present >= leastRows && len(values) > 1 && (kind == edge.Number || len(values) <= mostLevels) {
			chosen = append(chosen, c)
		}
	}
	return chosen
}
