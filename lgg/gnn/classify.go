package gnn

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A Classifier is a model trained to predict the classes of nodes.
type Classifier struct {
	Classes  []string
	Training Training // Zero if it was loaded from a file.
	// Synthetic says that it was trained on a synthetic graph, and so on no real node.
	Synthetic bool

	*module
}

// CheckTrainable returns nil if any classifier can be trained on g, and otherwise why not.
func CheckTrainable(g *graph.Graph) error { return CheckTrainableBy(GCN{}, g) }

// CheckTrainableBy is [CheckTrainable] for one model. On a typed graph, one that [ReadsTypes] needs no features.
func CheckTrainableBy(model Model, g *graph.Graph) error {
	switch typed := g.Typed() && ReadsTypes(model); {
	case g.Labels().Classes == nil:
		return errNoLabels
	case !typed && len(g.NodeSets()) > 1:
		return errors.New("the graph has several node sets, which only rgcn and metapath-sgc tell apart")
	case !typed && g.Features().Cols == 0:
		return errNoFeatures
	case g.Split() == nil:
		return errors.New("the graph has no split into training, validation and test nodes")
	case g.Labeled(graph.Train) == nil:
		return errors.New("the graph has no labelled training node")
	case typed:
		_, err := labeledSet(g)
		return errors.Join(err, checkWeights(g.Relations()))
	}
	return nil
}

var (
	errNoFeatures = errors.New("the graph has no features")
	errNoLabels   = errors.New("the graph has no labels")
)

// Train fits a model to the labels of g's training nodes, by cross-entropy and
// Adam, and keeps the epoch with the best accuracy on its validation nodes (on
// the training nodes, if it has none). It reads no other label. With [Options.Balanced],
// a node counts in inverse proportion to the size of its class, in both.
//
// Each step sees the whole graph, unless that would take about 8 GB or
// [Options.Batch] is set. Then it sees neighbourhoods sampled to [Options.Layers]
// hops, and a model that reaches further, such as [APPNP], goes on within them.
//
// Of a typed graph most models see only the skeleton, and a notice says so: see [ReadsTypes].
func Train(ctx context.Context, model Model, g *graph.Graph, options Options, src random.Source) (*Classifier, error) {
	if err := CheckTrainableBy(model, g); err != nil {
		return nil, err
	}
	train, validation := g.Labeled(graph.Train), g.Labeled(graph.Validation)
	scored := slices.Concat(train, validation)
	if validation == nil {
		validation = train
	}
	start := func(t trainer, whole view) (epochFunc, error) {
		if options.Batch != 0 {
			return t.miniBatch(whole, train, validation, src), nil
		}
		if t.tooLargeForOneStep(g) {
			const notice = "%s is too large for one step, so %s trains on sampled neighbourhoods."
			progress.Notice(ctx, fmt.Sprintf(notice, g.Name(), model.Name()))
			return t.miniBatch(whole, train, validation, src), nil
		}
		shown, rows := whole.covering(scored, t.layers)
		if err := t.showForAllSteps(shown); err != nil {
			return nil, err
		}
		trainRows, validationRows := rows[:len(train)], rows[len(rows)-len(validation):]
		trainTargets.set(t.session, trainRows, classWeights(g, train, options.Balanced))
		validationTargets.set(t.session, validationRows, classWeights(g, validation, options.Balanced))
		return t.fullBatch("train classifier", trainTargets.evaluate, validationTargets.evaluate), nil
	}
	classes := g.Labels().Classes
	typed := g.Typed() && ReadsTypes(model)
	classification := task{kept.Key{"classifier"}, g, g.Features().Cols, len(classes), start, typed}
	f, err := classification.fit(ctx, model, options, src)
	if err != nil {
		return nil, err
	}
	return &Classifier{classes, f.record, g.Origin().Method != "", f.module}, nil
}

// CheckApplicable returns nil if g has the features, sets and relations that the classifier needs, with
// any labels on the set that it classifies, and otherwise why not.
func (c *Classifier) CheckApplicable(g *graph.Graph) error {
	if err := c.checkFeatures(g); err != nil || c.schema == nil {
		return err
	}
	_, sets, err := c.schema.match(g)
	if err != nil {
		return err
	}
	for i, set := range sets {
		if err := c.schema.Sets[i].Encoding.Check(set); err != nil {
			return err
		}
	}
	ours := sets[c.schema.Labeled].Name
	if theirs, unlabeled := labeledSet(g); unlabeled == nil && g.NodeSets()[theirs].Name != ours {
		return fmt.Errorf("the model classifies %s, and the labels are on %s",
			prose.Quote(ours), prose.Quote(g.NodeSets()[theirs].Name))
	}
	return nil
}

// Posteriors returns for each node of g the probability of each of the
// classifier's classes. If g is too large for one step they come from sampled
// neighbourhoods, the same at each call. With several node sets, a node outside the labelled one has only zeros.
func (c *Classifier) Posteriors(ctx context.Context, g *graph.Graph) (graph.Matrix, error) {
	c.noteSkeleton(ctx, g)
	return c.posteriors(ctx, g, nil)
}

// posteriors has a row for each of the nodes, or of g's if they are nil.
func (c *Classifier) posteriors(ctx context.Context, g *graph.Graph, nodes []int) (graph.Matrix, error) {
	key := kept.Key{"posteriors", nodes}
	return apply(ctx, key, c.module, g, func(s *session, whole view) (out graph.Matrix, err error) {
		all := nodes == nil
		if all {
			nodes = whole.nodes
		}
		out = graph.Matrix{Rows: len(nodes), Cols: c.outputs}
		collect := func(rows []int) {
			shown := s.output("classify", func(net *Net) Tensor { return ops.Softmax(net.onFeatures()) })
			for _, row := range rows {
				out.Data = append(out.Data, shown.Row(row)...)
			}
		}
		if c.tooLargeForOneStep(g) {
			err = s.eachBatch(ctx, whole, nodes, random.Seed(0).Rand(), collect)
		} else {
			v, rows := whole.covering(nodes, s.layers)
			if err = s.show(v); err == nil {
				collect(rows)
			}
		}
		if i := slices.IndexFunc(out.Data, func(p float32) bool { return math.IsNaN(float64(p)) }); i >= 0 {
			return out, fmt.Errorf("%s: the output for node %s is not a number; the features are too large",
				c.model.Name(), g.ID(nodes[i/out.Cols]))
		}
		if err == nil && all && out.Rows < g.NumNodes() {
			out = spread(out, nodes, g.NumNodes())
		}
		return out, err
	})
}

// spread returns a matrix of so many rows, which has those of m at the given places and zeros elsewhere.
func spread(m graph.Matrix, places []int, rows int) graph.Matrix {
	out := graph.NewMatrix(rows, m.Cols)
	for i, place := range places {
		copy(out.Row(place), m.Row(i))
	}
	return out
}

// Predict returns the likeliest class for each node of g. With several node sets, those outside the labelled one
// are [graph.Unlabeled].
func (c *Classifier) Predict(ctx context.Context, g *graph.Graph) (graph.Labels, error) {
	posteriors, err := c.Posteriors(ctx, g)
	if err != nil {
		return graph.Labels{}, err
	}
	labels := graph.Labels{Of: make([]int32, g.NumNodes()), Classes: c.Classes}
	for v := range labels.Of {
		labels.Of[v] = int32(argMax(posteriors.Row(v)))
		if posteriors.Row(v)[labels.Of[v]] == 0 {
			labels.Of[v] = graph.Unlabeled
		}
	}
	return labels, nil
}

func argMax(posterior []float32) int { return slices.Index(posterior, slices.Max(posterior)) }

// Accuracy returns the share of g's labelled nodes of a role that the classifier gets right. On a synthetic
// graph that is no measure of how it does on real nodes. [Classifier.Test] says more.
func (c *Classifier) Accuracy(ctx context.Context, g *graph.Graph, role graph.Role) (float64, error) {
	nodes := g.Labeled(role)
	if nodes == nil {
		return 0, errors.New("the graph has no labelled node to score")
	}
	hits, err := c.Hits(ctx, g, nodes)
	if err != nil {
		return 0, err
	}
	accuracy, _ := NewScore(g, nodes, hits).Accuracy.Float()
	return accuracy, nil
}

// Test scores the classifier on g's labelled test nodes. If g is real and has none, a classifier that was
// trained on a synthetic graph is scored on all its labelled nodes.
func (c *Classifier) Test(ctx context.Context, g *graph.Graph) (Score, error) {
	nodes := g.Labeled(graph.Test)
	if nodes == nil && c.Synthetic && g.Origin().Method == "" {
		for v := range g.NumNodes() {
			if g.Label(v) != graph.Unlabeled {
				nodes = append(nodes, v)
			}
		}
	}
	hits, err := c.Hits(ctx, g, nodes)
	if err != nil {
		return Score{}, err
	}
	return NewScore(g, nodes, hits), nil
}

// Hits reports for each of some distinct, labelled nodes whether the classifier gets its class right.
// Classes are matched by name, so g need not be the training graph.
func (c *Classifier) Hits(ctx context.Context, g *graph.Graph, nodes []int) ([]bool, error) {
	if len(nodes) == 0 {
		return nil, nil
	}
	posteriors, err := c.posteriors(ctx, g, nodes)
	if err != nil {
		return nil, err
	}
	names, hits := c.classNamesIn(g), make([]bool, len(nodes))
	for i, v := range nodes {
		hits[i] = names[argMax(posteriors.Row(i))] == g.Labels().Classes[g.Label(v)]
	}
	return hits, nil
}

// classNamesIn returns the classifier's classes, with g's names for those that a generator made up in their place.
func (c *Classifier) classNamesIn(g *graph.Graph) []string {
	own, _ := new(graph.Graph).WithLabels(graph.Labels{Classes: c.Classes}) // No node can have a wrong label.
	return own.WithClassNamesOf(g).Labels().Classes
}
