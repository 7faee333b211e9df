package edge

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Column is the task of predicting one column of a relation from each row's two ends: from their features, and from
// that column's values in their other rows. It reads no other column of the relation, and no node's label.
//
// A timed relation is tested on its latest 15% of rows, and each row is described only by those with an earlier
// time. Any other is tested on the rows of a random 15% of its pairs, which describe no row. Time O(rows).
type Column struct {
	Relation string `json:"relation,omitempty"` // It may be empty in a graph of one relation.
	Name     string `json:"column"`
	As       Kind   `json:"as,omitempty"` // The default is the column's [KindOf].
}

// A Kind says how a column's values are predicted.
type Kind string

// The kinds.
const (
	Number   Kind = "number"
	Category Kind = "category"
	Sign     Kind = "sign" // Of a number, as the categories negative, zero and positive.
)

// KindOf returns how one of a table's columns is predicted by default, or "" if it holds ids or free text.
func KindOf(t table.Table, c table.Column) Kind {
	switch use := t.Use(c); {
	case use == table.AsOneHot || c.Kind == table.Boolean:
		return Category
	case use == table.AsNumber:
		return Number
	}
	return ""
}

// A target is a relation's column, as a task takes it.
type target struct {
	graph.Relation
	column table.Column // Of numbers if the kind is Number.
	kind   Kind
	rows   []int   // Those that have a value, and a time if the relation is timed. They are then in its order.
	times  []int64 // Nil if it is not.
}

func (c Column) in(g *graph.Graph) (target, error) {
	r, err := relationOf(g, c.Relation)
	if err != nil {
		return target{}, unfit(err)
	}
	t, err := newTarget(r, c.Name, c.As)
	return t, unfit(err)
}

func newTarget(r graph.Relation, name string, kind Kind) (t target, err error) {
	t = target{Relation: r, kind: kind, rows: table.AllRows(len(r.Edges)), times: r.Times()}
	if t.column, err = r.Table.Column(name); err != nil {
		return t, fmt.Errorf("the relation %s: %w", prose.Quote(r.Name), err)
	}
	if kind == "" {
		t.kind = KindOf(r.Table, t.column)
	}
	switch {
	case name == r.Clock.Column:
		return t, fmt.Errorf("%s holds the rows' times, by which they are split", prose.Quote(name))
	case t.kind == "":
		return t, fmt.Errorf("%s holds ids or free text, which cannot be predicted", prose.Quote(name))
	case t.kind != Number && t.kind != Category && t.kind != Sign:
		return t, prose.Unknown("kind", string(kind), []string{string(Number), string(Category), string(Sign)})
	case t.kind != Category && t.column.HoldsWords():
		return t, fmt.Errorf("%s holds words, so it can be predicted only as a category", prose.Quote(name))
	case t.kind == Sign:
		t.column = signs(t.column)
	}
	if r.Timed() {
		t.rows = r.Chronological()
	}
	t.rows = slices.DeleteFunc(t.rows, func(row int) bool { return !t.column.Has(row) })
	return t, nil
}

func signs(c table.Column) table.Column {
	out := table.Column{Name: c.Name, Kind: table.Category, Missing: c.Missing, Integers: make([]int64, c.Len())}
	out.Levels = []string{"zero", "negative", "positive"}
	for row := range out.Integers {
		if x, _ := c.Number(row); x < 0 {
			out.Integers[row] = 1
		} else if x > 0 {
			out.Integers[row] = 2
		}
	}
	return out
}

func (t target) subject() string {
	if t.kind == Sign {
		return fmt.Sprintf("the sign of %s in %s", t.column.Name, t.Name)
	}
	return t.column.Name + " in " + t.Name
}

// deal puts the rows in so many folds. A row's fold depends on its pair and the source alone.
func (t target) deal(rows []int, count int, src random.Source) [][]int {
	folds, key := make([][]int, count), src.Rand().Uint64()
	var stream rand.PCG
	for _, row := range rows {
		pair := pairOf(t.Relation, t.Edges[row])
		stream.Seed(key, uint64(pair.U)<<32|uint64(pair.V))
		fold := stream.Uint64() % uint64(count)
		folds[fold] = append(folds[fold], row)
	}
	return folds
}

// split returns the rows for testing, and those before or beside them.
func (t target) split(src random.Source) (known, test []int) {
	if t.Timed() {
		cut := cutAt(t.rows, t.times, testShare)
		return t.rows[:cut], t.rows[cut:]
	}
	const folds = 20
	dealt := t.deal(t.rows, folds, src.For("test rows"))
	return slices.Concat(dealt[testShare*folds:]...), slices.Concat(dealt[:testShare*folds]...)
}

// Check implements [Task].
func (c Column) Check(g *graph.Graph, src random.Source) error {
	t, err := c.in(g)
	if err != nil {
		return err
	}
	known, test := t.split(src)
	return checkHeldOut(t.Relation, known, test)
}

// Withhold implements [Task].
func (c Column) Withhold(g *graph.Graph, src random.Source) *graph.Graph {
	t, err := c.in(g)
	if err != nil {
		return g
	}
	_, test := t.split(src)
	return without(g, t.Relation, test)
}

// A ColumnModel predicts a [Column].
type ColumnModel struct {
	task    Column // With its kind.
	subject string
	shape   shape
	coding  coding

	regressor  *gnn.Regressor // One of these is nil.
	classifier *gnn.Classifier
}

// trainingFolds is the number of parts of an untimed relation, each of which is described by the others.
const trainingFolds = 6

// Train implements [Task]. The model is a [*ColumnModel]. Of over 32 categories, it predicts only the commonest.
func (c Column) Train(ctx context.Context, g *graph.Graph, options gnn.Options, src random.Source) (Model, error) {
	t, err := c.in(g)
	if err != nil {
		return nil, err
	}
	var folds [][]int
	var train, validation []int
	if t.Timed() {
		cut := cutAt(t.rows, t.times, validationShare)
		train, validation = t.rows[:cut], t.rows[cut:]
	} else {
		folds = t.deal(t.rows, trainingFolds, src.For("folds"))
		train, validation = slices.Concat(folds[1:]...), folds[0]
	}
	if len(train) < leastRows {
		return nil, tooFew(t.Relation, "train on")
	}
	c.As = t.kind
	m := &ColumnModel{task: c, subject: t.subject(), shape: shapeOf(g, t.Relation)}
	if m.coding, err = fitCoding(t, train); err != nil {
		return nil, err
	}
	train = sample(train, mostTraining, src.For("rows"))
	validation = sample(validation, mostValidation, src.For("rows"))
	rows := slices.Concat(train, validation)
	d := newDescriber(t, m.coding, num.Pick(t.Edges, rows, graph.Edge{}))
	if t.Timed() {
		d.inOrder(rows)
	} else {
		d.acrossFolds(rows, folds)
	}
	d.roles = append(slices.Repeat([]graph.Role{graph.Train}, len(train)),
		slices.Repeat([]graph.Role{graph.Validation}, len(validation))...)
	nodes, err := m.shape.asNodes(g, t.Relation, d.examples)
	if err != nil {
		return nil, err
	}
	if err := m.fit(ctx, nodes, t.column.Rows(rows), filled(options), src.For("training")); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *ColumnModel) fit(
	ctx context.Context, nodes *graph.Graph, values table.Column, options gnn.Options, src random.Source,
) (err error) {
	if m.task.As == Number {
		m.regressor, err = gnn.TrainRegressor(ctx, gnn.MLP{}, nodes, values.Floats(), options, src)
		return err
	}
	if nodes, err = nodes.WithLabels(m.coding.labels(values)); err != nil {
		return err
	}
	m.classifier, err = gnn.Train(ctx, gnn.MLP{}, nodes, options, src)
	return err
}

// Training implements [Model].
func (m *ColumnModel) Training() gnn.Training {
	if m.regressor != nil {
		return m.regressor.Training
	}
	return m.classifier.Training
}

// Show gives a notebook what the model predicts, and its learning curves.
func (m *ColumnModel) Show() []any { return showModel(m.subject, m.Training()) }

func (m *ColumnModel) targetIn(g *graph.Graph) (target, error) {
	r, err := m.shape.relationOf(g)
	if err != nil {
		return target{}, err
	}
	t, err := newTarget(r, m.task.Name, m.task.As)
	return t, unfit(err)
}

// guess returns the model's number for each example, or its chance of each class.
func (m *ColumnModel) guess(ctx context.Context, g *graph.Graph, d *describer) (guesses, error) {
	nodes, err := m.shape.asNodes(g, d.Relation, d.examples)
	if err != nil {
		return guesses{}, err
	}
	if m.regressor != nil {
		numbers, err := m.regressor.Predict(ctx, nodes)
		return guesses{numbers: numbers}, err
	}
	chances, err := m.classifier.Posteriors(ctx, nodes)
	return guesses{classes: m.coding.classes, chances: chances}, err
}

// Predict returns the value that a new row would have between each pair of g's nodes, given all of g's rows.
func (m *ColumnModel) Predict(ctx context.Context, g *graph.Graph, pairs []graph.Edge) (table.Column, error) {
	t, err := m.targetIn(g)
	if err == nil && len(pairs) == 0 {
		err = errors.New("there is no pair to predict")
	}
	if err == nil {
		err = checkPairs(g, t.Relation, pairs)
	}
	if err != nil {
		return table.Column{}, err
	}
	d := newDescriber(t, m.coding, pairs)
	d.given(t.rows)
	guessed, err := m.guess(ctx, g, d)
	return guessed.column(m.task.Name), err
}

// describeTest describes some of the rows for testing.
func (t target) describeTest(c coding, known, test []int) *describer {
	d := newDescriber(t, c, num.Pick(t.Edges, test, graph.Edge{}))
	if t.Timed() {
		d.inOrder(test)
	} else {
		d.given(known)
	}
	return d
}

// Test implements [Model]. The baselines learn from g alone: one answer for all rows, which is the mean or the
// commonest value, and the same for each source's and each target's other rows.
func (m *ColumnModel) Test(ctx context.Context, g *graph.Graph, src random.Source) (Scores, error) {
	t, err := m.targetIn(g)
	if err != nil {
		return Scores{}, err
	}
	known, test := t.split(src)
	if len(known) < leastRows || len(test) < leastRows {
		return Scores{}, tooFew(t.Relation, "test on")
	}
	test = sample(test, mostTest, src.For("rows"))
	guessed, err := m.guess(ctx, g, t.describeTest(m.coding, known, test))
	if err != nil {
		return Scores{}, err
	}
	own, err := fitCoding(t, known)
	if err != nil {
		return Scores{}, err
	}
	truth := t.column.Rows(test)
	s := Scores{Subject: t.subject(), Rows: len(test), Metrics: t.kind.Metrics()}
	s.Predictors = []Predictor{{modelKey, modelTitle, guessed.score(truth)}}
	d, summary := t.describeTest(own, known, test), "Commonest"
	if t.kind == Number {
		summary = "Mean"
	}
	for _, baseline := range []struct {
		key, title string
		tally      int
	}{
		{"overall", " of all rows", noTally}, {"source", " at the source", sent},
		{"target", " at the target", received},
	} {
		values := d.baseline(baseline.tally).score(truth)
		s.Predictors = append(s.Predictors, Predictor{baseline.key, summary + baseline.title, values})
	}
	return s, nil
}
