// Package edge predicts the rows of a typed graph's relation.
//
// Start with [Column], which predicts a rating or a sign from a row's ends, or with [Future], which predicts the
// pairs that come next. Each describes a row by what is known of its ends without it, and trains an MLP on that.
// No weight belongs to a node, so a model that is trained on a synthetic graph applies to the real one.
package edge

import (
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/setfeatures"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A Task is something to predict about a relation's rows: a [Column] or the [Future].
// To score it honestly, train on what Withhold returns and test on the whole graph, with the same source.
type Task interface {
	// Check returns nil if g has enough rows to train on and to test on, and otherwise why not.
	Check(g *graph.Graph, src random.Source) error
	// Withhold returns g without the rows on which a model is tested, or g itself if it lacks the relation.
	Withhold(g *graph.Graph, src random.Source) *graph.Graph
	// Train fits a model to all of g's rows, some of which choose its epoch.
	Train(ctx context.Context, g *graph.Graph, options gnn.Options, src random.Source) (Model, error)
}

// A Model is a [*ColumnModel] or a [*FutureModel].
type Model interface {
	// Test scores the model beside baselines, on the rows of g that its task withholds under the same source.
	Test(ctx context.Context, g *graph.Graph, src random.Source) (Scores, error)
	// Training returns the record of how it was fitted.
	Training() gnn.Training
}

// An UnfitError says that a graph does not have what a task or a model needs.
type UnfitError struct{ error }

func unfit(err error) error {
	if err == nil {
		return nil
	}
	return UnfitError{err}
}

const (
	// testShare of a relation's rows are for testing, and as many for validation.
	testShare = 0.15
	// validationShare is that of the rows that are left after the test's.
	validationShare = testShare / (1 - testShare)
)

// The most rows that a model learns from, is validated on and is tested on. All others still describe them.
const mostTraining, mostValidation, mostTest = 1 << 15, 1 << 13, 1 << 16

// filled returns the options with this package's defaults, which suit many rows of few features.
func filled(options gnn.Options) gnn.Options {
	return settings.WithDefaults(options, gnn.Options{
		Hidden: 32, Dropout: new(0.0), LearningRate: 0.02, Epochs: 200, Patience: 30,
	})
}

// cutAt returns the place in some chronological rows at which the latest share of them starts.
// Rows of one time stay on one side.
func cutAt(rows []int, times []int64, share float64) int {
	cut := len(rows) - int(share*float64(len(rows)))
	tied := func(place int) bool {
		return 0 < place && place < len(rows) && times[rows[place]] == times[rows[place-1]]
	}
	later, earlier := cut, cut
	for tied(later) {
		later++
	}
	if later < len(rows) || cut == len(rows) {
		return later
	}
	for tied(earlier) {
		earlier--
	}
	return earlier
}

// batches cuts chronological rows into runs of at least so many, but for the last. Rows of one time share a run.
func batches(rows []int, times []int64, size int) (runs [][]int) {
	for len(rows) > 0 {
		end := min(size, len(rows))
		for end < len(rows) && times[rows[end]] == times[rows[end-1]] {
			end++
		}
		runs, rows = append(runs, rows[:end]), rows[end:]
	}
	return runs
}

// sample returns so many of the rows at random, or all if they are fewer.
func sample(rows []int, count int, src random.Source) []int {
	if len(rows) <= count {
		return rows
	}
	places := src.Shuffled(len(rows))[:count]
	slices.Sort(places)
	chosen := make([]int, count)
	for i, place := range places {
		chosen[i] = rows[place]
	}
	return chosen
}

// without returns g less some rows of a relation.
func without(g *graph.Graph, r graph.Relation, rows []int) *graph.Graph {
	gone := make([]bool, len(r.Edges))
	for _, row := range rows {
		gone[row] = true
	}
	h, _ := g.WithRelation(r.Where(func(row int) bool { return !gone[row] })) // They are g's own.
	return h.WithPublic(g.Public())
}

// pairOf returns a row's ends, in ascending order if the relation is undirected.
func pairOf(r graph.Relation, e graph.Edge) graph.Edge {
	if r.Directed {
		return e
	}
	return graph.Edge{U: min(e.U, e.V), V: max(e.U, e.V)}
}

func reversed(e graph.Edge) graph.Edge { return graph.Edge{U: e.V, V: e.U} }

// A shape is what a model keeps of the relation that it was trained on.
type shape struct {
	name              string
	directed, twoMode bool
	timed             bool
	ends              [2]setfeatures.Encoding
}

func shapeOf(g *graph.Graph, r graph.Relation) shape {
	s := shape{name: r.Name, directed: r.Directed, twoMode: r.TwoMode(), timed: r.Timed()}
	for i, name := range [2]string{r.From, r.To} {
		set, _ := g.NodeSet(name) // A relation's sets exist.
		s.ends[i] = setfeatures.Fit(g, set)
	}
	return s
}

// relationOf is [graph.Graph.Relation], and refuses a link, whose rows are a table's.
func relationOf(g *graph.Graph, name string) (graph.Relation, error) {
	r, err := g.Relation(name)
	if err == nil && r.Link {
		err = fmt.Errorf("%s is a link, which has no times or columns of its own", prose.Quote(r.Name))
	}
	return r, err
}

// relationOf returns the relation of that name, or else g's only one, whose name is often just its file's.
func (s shape) relationOf(g *graph.Graph) (graph.Relation, error) {
	r, err := g.RelationLike(s.name, 1)
	if err == nil && (r.Directed != s.directed || r.TwoMode() != s.twoMode || r.Timed() != s.timed) {
		err = fmt.Errorf("the relation %s differs from the one in training in its direction, its times or its sets",
			prose.Quote(r.Name))
	}
	return r, unfit(err)
}

// examples are pairs of nodes with the features that the relation gives them.
type examples struct {
	pairs    []graph.Edge
	features graph.Matrix
	roles    []graph.Role // If they are for training.
}

// asNodes returns a graph without edges, which has a node for each example. Its features are the example's and
// then those of its two ends.
func (s shape) asNodes(g *graph.Graph, r graph.Relation, e examples) (*graph.Graph, error) {
	var ends [2]graph.Matrix
	for i, name := range [2]string{r.From, r.To} {
		set, err := g.NodeSet(name)
		if err == nil {
			ends[i], err = s.ends[i].Apply(set)
		}
		if err != nil {
			return nil, unfit(err)
		}
	}
	width := e.features.Cols + ends[0].Cols + ends[1].Cols
	what := fmt.Sprintf("%s with %s", prose.Count(len(e.pairs), "row"), prose.Count(width, "feature"))
	if err := sys.CheckMemory(what, 4*float64(len(e.pairs))*float64(width)); err != nil {
		return nil, err
	}
	_, rowOf := g.Places()
	x := graph.Matrix{Rows: len(e.pairs), Cols: width, Data: make([]float32, 0, len(e.pairs)*width)}
	for i, pair := range e.pairs {
		x.Data = append(x.Data, e.features.Row(i)...)
		x.Data = append(x.Data, ends[0].Row(int(rowOf[pair.U]))...)
		x.Data = append(x.Data, ends[1].Row(int(rowOf[pair.V]))...)
	}
	nodes, err := graph.New(x.Rows, nil)
	if err != nil {
		return nil, err
	}
	if nodes, err = nodes.WithName("the rows of " + r.Name).WithFeatures(x); err != nil {
		return nil, err
	}
	return nodes.WithSplit(e.roles)
}

// checkPairs refuses a pair that the relation could not join.
func checkPairs(g *graph.Graph, r graph.Relation, pairs []graph.Edge) error {
	sets, _ := g.Places()
	isIn := func(v int32, set string) bool {
		return 0 <= v && int(v) < len(sets) && g.NodeSets()[sets[v]].Name == set
	}
	for _, pair := range pairs {
		if !isIn(pair.U, r.From) || !isIn(pair.V, r.To) {
			return fmt.Errorf("nodes %d and %d are not of %s and %s", pair.U, pair.V, r.From, r.To)
		}
	}
	return nil
}

// leastRows is the fewest that a model is trained or tested on.
const leastRows = 5

// checkHeldOut refuses a split that leaves too few rows to train, validate and test on.
func checkHeldOut(r graph.Relation, known, test []int) error {
	if len(known) < 2*leastRows || len(test) < leastRows {
		return tooFew(r, "hold some out")
	}
	return nil
}

func tooFew(r graph.Relation, purpose string) error {
	reason := "has too few rows"
	if r.Timed() {
		reason += ", or too few different times,"
	}
	return unfit(fmt.Errorf("the relation %s %s to %s", prose.Quote(r.Name), reason, purpose))
}
