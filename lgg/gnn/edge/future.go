package edge

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Future is the task of predicting a timed relation's next links. Its latest 15% of rows are for testing, in batches
// of 200. Given all earlier rows, a predictor must tell each batch's pairs from as many that are not in it. A random
// negative keeps a row's source and takes any of the relation's targets. A historical one, which is harder, is a
// pair from an earlier batch. Rows of one time share a batch, and rows without a time are left out. Time O(rows).
//
// Reference: Poursafaei, Huang, Pelrine and Rabbany, NeurIPS 2022.
type Future struct {
	Relation string `json:"relation,omitempty"` // It may be empty in a graph of one relation.
}

const batchSize = 200

// A timeline is a timed relation with its rows in order.
type timeline struct {
	graph.Relation
	times []int64
	rows  []int
}

func (f Future) in(g *graph.Graph) (timeline, error) {
	r, err := relationOf(g, f.Relation)
	if err == nil && !r.Timed() {
		err = fmt.Errorf("the relation %s has no times. Name their column with --time, or in its schema",
			prose.Quote(r.Name))
	}
	return timelineOf(r), unfit(err)
}

func timelineOf(r graph.Relation) timeline { return timeline{r, r.Times(), r.Chronological()} }

// split returns the rows before the latest share, and those in it.
func (t timeline) split(share float64) (earlier, later []int) {
	cut := cutAt(t.rows, t.times, share)
	return t.rows[:cut], t.rows[cut:]
}

// Check implements [Task].
func (f Future) Check(g *graph.Graph, _ random.Source) error {
	t, err := f.in(g)
	if err != nil {
		return err
	}
	known, test := t.split(testShare)
	return checkHeldOut(t.Relation, known, test)
}

// Withhold implements [Task].
func (f Future) Withhold(g *graph.Graph, _ random.Source) *graph.Graph {
	t, err := f.in(g)
	if err != nil {
		return g
	}
	_, test := t.split(testShare)
	return without(g, t.Relation, test)
}

// A FutureModel predicts the [Future].
type FutureModel struct {
	shape      shape
	tick       float64 // The mean time between rows in training.
	classifier *gnn.Classifier
}

// Train implements [Task]. The model is a [*FutureModel]. It learns from both kinds of negative at once.
func (f Future) Train(ctx context.Context, g *graph.Graph, options gnn.Options, src random.Source) (Model, error) {
	t, err := f.in(g)
	if err != nil {
		return nil, err
	}
	train, validation := t.split(validationShare)
	if len(train) < leastRows {
		return nil, tooFew(t.Relation, "train on")
	}
	span := t.times[t.rows[len(t.rows)-1]] - t.times[t.rows[0]]
	m := &FutureModel{shape: shapeOf(g, t.Relation), tick: max(1, float64(span)/float64(len(t.rows)))}
	q := newQuiz(g, t, m.tick, src.For("negatives"))
	const leastInBatch = 8
	q.ask(train, mostTraining/2, leastInBatch)
	q.roles = slices.Repeat([]graph.Role{graph.Train}, len(q.pairs))
	q.ask(validation, mostValidation/2, leastInBatch)
	q.roles = append(q.roles, slices.Repeat([]graph.Role{graph.Validation}, len(q.pairs)-len(q.roles))...)
	if !slices.Contains(q.roles, graph.Train) {
		return nil, errNoNegatives
	}
	nodes, err := m.shape.asNodes(g, t.Relation, q.examples)
	if err != nil {
		return nil, err
	}
	labels := graph.Labels{Of: make([]int32, len(q.pairs)), Classes: []string{"no link", "link"}}
	for i := actual; i < len(labels.Of); i += perRow {
		labels.Of[i] = 1
	}
	if nodes, err = nodes.WithLabels(labels); err != nil {
		return nil, err
	}
	options.Balanced = true
	if m.classifier, err = gnn.Train(ctx, gnn.MLP{}, nodes, filled(options), src.For("training")); err != nil {
		return nil, err
	}
	return m, nil
}

var errNoNegatives = unfit(errors.New("every pair is in every batch of rows, so there is nothing to predict"))

// Training implements [Model].
func (m *FutureModel) Training() gnn.Training { return m.classifier.Training }

// Show gives a notebook what the model predicts, and its learning curves.
func (m *FutureModel) Show() []any { return showModel("the next links in "+m.shape.name, m.Training()) }

// Predict returns for each pair of g's nodes a score from 0 to 1, which is higher if the pair is likelier to be
// among the rows that follow all of g's. It ranks pairs, and is not their chance.
func (m *FutureModel) Predict(ctx context.Context, g *graph.Graph, queried []graph.Edge) ([]float64, error) {
	r, err := m.shape.relationOf(g)
	if err == nil {
		err = checkPairs(g, r, queried)
	}
	if err != nil || len(queried) == 0 {
		return nil, err
	}
	q := &quiz{history: newHistory(g, r, m.tick)}
	q.history.add(r.Chronological())
	for _, pair := range queried {
		q.pose(pair)
	}
	return m.answer(ctx, g, q)
}

func (m *FutureModel) answer(ctx context.Context, g *graph.Graph, q *quiz) ([]float64, error) {
	nodes, err := m.shape.asNodes(g, q.history.Relation, q.examples)
	if err != nil {
		return nil, err
	}
	chances, err := m.classifier.Posteriors(ctx, nodes)
	if err != nil {
		return nil, err
	}
	scores := make([]float64, chances.Rows)
	for i := range scores { // Division tells apart the pairs whose chance rounds to 1.
		no, yes := float64(chances.Row(i)[0]), float64(chances.Row(i)[1])
		scores[i] = yes / (no + yes)
	}
	return scores, nil
}

// Metrics returns those by which the future is scored.
func (Future) Metrics() []result.Metric {
	return []result.Metric{
		share("ap", "AP"), share("auc", "AUC"),
		share("historical_ap", "Historical AP"), share("historical_auc", "Historical AUC"),
	}
}

// Test implements [Model]. The baselines are EdgeBank, which says that a pair will occur if it has before,
// and the same for the latest 15% of rows. A score is the mean over the batches, each by its size.
func (m *FutureModel) Test(ctx context.Context, g *graph.Graph, src random.Source) (Scores, error) {
	r, err := m.shape.relationOf(g)
	if err != nil {
		return Scores{}, err
	}
	t := timelineOf(r)
	known, test := t.split(testShare)
	if len(known) < leastRows || len(test) < leastRows {
		return Scores{}, tooFew(r, "test on")
	}
	q := newQuiz(g, t, m.tick, src.For("test negatives"))
	q.history.add(known)
	q.ask(test, mostTest, batchSize)
	if q.pairs == nil {
		return Scores{}, errNoNegatives
	}
	learnt, err := m.answer(ctx, g, q)
	if err != nil {
		return Scores{}, err
	}
	return Scores{"the next links in " + r.Name, len(q.pairs) / perRow, Future{}.Metrics(), []Predictor{
		{modelKey, modelTitle, q.mark(learnt)},
		{"edgebank", "EdgeBank", q.mark(q.everSeen)},
		{"edgebank_window", "EdgeBank, latest 15%", q.mark(q.latelySeen)},
	}}, nil
}

// The examples that a quiz has for each row, in order.
const (
	actual = iota
	randomNegative
	historicalNegative
	perRow
)

// A quiz goes through a timeline, and sets some of its rows against negatives.
type quiz struct {
	history *history
	examples
	targets []int32 // The nodes to which any row leads.
	rng     *rand.Rand

	sizes                []int     // The number of examples from each batch.
	everSeen, latelySeen []float64 // EdgeBank's answers.
}

func newQuiz(g *graph.Graph, t timeline, tick float64, src random.Source) *quiz {
	q := &quiz{history: newHistory(g, t.Relation, tick), rng: src.Rand()}
	isTarget := make([]bool, g.NumNodes())
	for _, row := range t.rows {
		e := t.Edges[row]
		isTarget[e.V] = true
		isTarget[e.U] = isTarget[e.U] || !t.Directed
	}
	for v, is := range isTarget {
		if is {
			q.targets = append(q.targets, int32(v))
		}
	}
	return q
}

func (q *quiz) pose(pair graph.Edge) {
	q.pairs = append(q.pairs, pair)
	q.features.Data = q.history.describe(q.features.Data, pair)
	q.features.Rows = len(q.pairs)
	q.features.Cols = len(q.features.Data) / len(q.pairs)
	q.everSeen = append(q.everSeen, q.history.edgeBank(pair, 1))
	q.latelySeen = append(q.latelySeen, q.history.edgeBank(pair, testShare))
}

// ask goes through the next rows, and poses about the most of them. If that is not all, it takes as many from each
// batch, but no fewer than the least, and if need be skips batches at even steps.
func (q *quiz) ask(rows []int, most, least int) {
	runs := batches(rows, q.history.times, batchSize)
	quota, step := len(rows), 1
	if len(rows) > most {
		quota = max(least, most/len(runs))
		step = (quota*len(runs) + most - 1) / most
	}
	for i, batch := range runs {
		if i%step == 0 {
			q.askBatch(batch, quota)
		}
		q.history.add(batch)
	}
}

func (q *quiz) askBatch(batch []int, quota int) {
	h, before := q.history, len(q.pairs)
	taken := make(map[graph.Edge]bool, len(batch))
	for _, row := range batch {
		taken[pairOf(h.Relation, h.Edges[row])] = true
	}
	for _, i := range q.rng.Perm(len(batch))[:min(quota, len(batch))] {
		pair := q.oriented(h.Edges[batch[i]])
		anyTarget := func() graph.Edge { return graph.Edge{U: pair.U, V: q.targets[q.rng.IntN(len(q.targets))]} }
		other, found := q.drawOutside(taken, anyTarget)
		if !found {
			continue
		}
		earlier, found := other, false
		if len(h.pairs) > 0 {
			earlier, found = q.drawOutside(taken, func() graph.Edge { return h.pairs[q.rng.IntN(len(h.pairs))] })
		}
		if !found {
			earlier = other
		}
		q.pose(pair)
		q.pose(other)
		q.pose(q.oriented(earlier))
	}
	if len(q.pairs) > before {
		q.sizes = append(q.sizes, len(q.pairs)-before)
	}
}

// oriented puts the ends of an undirected pair in a random order, so that a file's order tells nothing.
func (q *quiz) oriented(pair graph.Edge) graph.Edge {
	if !q.history.Directed && q.rng.IntN(2) == 0 {
		return reversed(pair)
	}
	return pair
}

// drawOutside returns a pair that is not taken, unless nearly all are.
func (q *quiz) drawOutside(taken map[graph.Edge]bool, draw func() graph.Edge) (pair graph.Edge, found bool) {
	for range 32 {
		if pair = draw(); !taken[pairOf(q.history.Relation, pair)] {
			return pair, true
		}
	}
	return pair, false
}

// mark returns the [Future.Metrics] of a score for each example.
func (q *quiz) mark(scores []float64) []result.Value {
	var sums [4]float64
	for _, size := range q.sizes {
		var kinds [perRow][]float64
		for i, score := range scores[:size] {
			kinds[i%perRow] = append(kinds[i%perRow], score)
		}
		for i, negatives := range [2][]float64{kinds[randomNegative], kinds[historicalNegative]} {
			sums[2*i] += float64(size) * pairs.AveragePrecision(kinds[actual], negatives)
			sums[2*i+1] += float64(size) * pairs.AUC(kinds[actual], negatives)
		}
		scores = scores[size:]
	}
	var values []result.Value
	for _, sum := range sums {
		values = append(values, result.Number(sum/float64(len(q.pairs))))
	}
	return values
}
