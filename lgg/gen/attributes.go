package gen

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/gen/internal/columns"
	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/gen/internal/strata"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// Attributes give labels and features to a graph that has only edges. The node with the
// i-th highest degree takes the label of the original's, and its features are drawn
// from a Gaussian of that class. Unlabelled nodes count as one more class.
//
// That would copy the labels of the largest hubs, which an attacker can often recognise, and
// the features of a class's only member. So unless the graph is public, labels are first shuffled among
// min_group nodes of like degree, and smaller classes are pooled. Binary features become real numbers.
//
// Those from [AttributeOptions.FitAttributes] also make a node table. They can be saved as JSON.
//
// Reference: LGGBench, appendix D, which leaves the form of the covariance open.
type Attributes struct {
	Classes  []string
	ByDegree []int32    // The original's labels, from the highest degree down.
	Features []Gaussian // One for each class and a last for unlabelled nodes, or none.

	table *columns.Model // Nil for no node table.
}

// AttributeOptions are those that all classical generators share.
type AttributeOptions struct {
	Rank     int    `json:"rank,omitempty" help:"directions of correlation among each class's features (default: none)"` // As in [Gaussians].
	MinGroup int    `json:"min_group,omitempty" help:"the fewest nodes behind a class, a category or a point of a column's distribution (default 20)"`
	Order    string `json:"order,omitempty" help:"columns whose values must be in order in each row, as joined<=last_seen; a ; parts two rules"`
	NoTable  bool   `json:"no_table,omitempty" help:"make no node table, and draw even the features of its columns from Gaussians, as LGGBench does"`
}

// FitAttributes is [Gaussians.FitAttributes], and also learns g's node table: each column's
// distribution, and how it depends on degrees, labels, neighbours and other columns. If
// g's features are derived from its table, so are those of a synthetic graph.
func (o AttributeOptions) FitAttributes(ctx context.Context, g *graph.Graph, src random.Source) (*Attributes, error) {
	a, _, err := o.fitPooled(ctx, g, src)
	return a, err
}

// fitPooled also returns g with the classes that the attributes have.
func (o AttributeOptions) fitPooled(
	ctx context.Context, g *graph.Graph, src random.Source,
) (a *Attributes, pooled *graph.Graph, err error) {
	table := columns.Options{MinGroup: o.MinGroup, Order: o.Order}
	if err := table.Check(g.Table()); err != nil {
		return nil, nil, err
	}
	if o.NoTable {
		if g, err = columns.WithoutNamesAsFeatures(ctx, g); err != nil {
			return nil, nil, err
		}
	}
	k := strata.MinGroup(g, o.MinGroup)
	pooled = strata.Pooled(ctx, g, k)
	if o.NoTable || g.Table().Columns == nil {
		a, err = Gaussians{o.Rank}.fitClasses(ctx, pooled, k, src)
		return a, pooled, err
	}
	if a, err = (Gaussians{o.Rank}).fitClasses(ctx, columns.WithoutTableFeatures(pooled), k, src); err != nil {
		return nil, nil, err
	}
	a = cmp.Or(a, &Attributes{ByDegree: []int32{graph.Unlabeled}})
	a.table, err = table.Fit(ctx, g, given.Rows{})
	return a, pooled, err
}

// FitAttributes learns g's attributes, breaking ties in degree at random. It
// returns nil if g has neither labels nor features, and an error if it has no nodes.
//
// Time O(n + nF(1 + Rank)) for F features.
func (o Gaussians) FitAttributes(ctx context.Context, g *graph.Graph, src random.Source) (*Attributes, error) {
	return AttributeOptions{Rank: o.Rank, NoTable: true}.FitAttributes(ctx, g, src)
}

// fitClasses takes g's classes as they are, and shuffles the labels among k nodes of like degree.
func (o Gaussians) fitClasses(
	ctx context.Context, g *graph.Graph, k int, src random.Source,
) (a *Attributes, err error) {
	x := g.Features()
	classes := g.Labels().Classes
	switch {
	case g.NumNodes() == 0:
		return nil, limits.ErrNoNodes
	case o.Rank < 0:
		return nil, fmt.Errorf("rank must not be negative, and is %d", o.Rank)
	case x.Cols == 0 && classes == nil:
		return nil, nil
	}
	a = &Attributes{Classes: classes}
	members := make([][]int32, len(classes)+1)
	for _, v := range byDegree(g, src.For("ties")) {
		a.ByDegree = append(a.ByDegree, int32(g.Label(int(v))))
		class := strata.Of(g, int(v))
		members[class] = append(members[class], v)
	}
	shuffleInRuns(a.ByDegree, k, src.For("hubs"))
	if x.Cols > 0 {
		a.Features, err = o.fit(ctx, x, members, src.For("directions"))
	}
	return a, err
}

// shuffleInRuns shuffles the first k labels, the next k and so on. The last run takes what is left over.
func shuffleInRuns(labels []int32, k int, src random.Source) {
	for rng := src.Rand(); k > 1 && len(labels) > 0; {
		run := labels
		if len(labels)/2 >= k {
			run = labels[:k]
		}
		rng.Shuffle(len(run), func(i, j int) { run[i], run[j] = run[j], run[i] })
		labels = labels[len(run):]
	}
}

// Assign returns g with labels by degree rank and with features, or as it is if a is
// nil. If g has n′ nodes and the original n, rank i takes the label of rank ⌊i·n/n′⌋.
func (a *Attributes) Assign(ctx context.Context, g *graph.Graph, src random.Source) (*graph.Graph, error) {
	if a == nil {
		return g, ctx.Err()
	}
	if len(a.ByDegree) == 0 {
		return nil, errors.New("the attributes have no labels by degree")
	}
	labels := make([]int32, g.NumNodes())
	for rank, v := range byDegree(g, src.For("ties")) {
		labels[v] = a.ByDegree[rank*len(a.ByDegree)/len(labels)]
	}
	return a.AssignLabeled(ctx, g, labels, src)
}

// AssignLabeled returns g with the given labels, and with features and a node table drawn
// for them, or as it is if a is nil.
func (a *Attributes) AssignLabeled(
	ctx context.Context, g *graph.Graph, labels []int32, src random.Source,
) (*graph.Graph, error) {
	if a == nil {
		return g, ctx.Err()
	}
	if err := a.checkFeatures(); err != nil {
		return nil, err
	}
	g, err := g.WithLabels(graph.Labels{Of: labels, Classes: a.Classes})
	if err == nil && a.NumFeatures() > 0 {
		g, err = a.assignFeatures(ctx, g, src)
	}
	if err != nil || a.table == nil {
		return g, err
	}
	return a.table.Assign(ctx, g, given.Rows{}, src.For("table"))
}

func (a *Attributes) assignFeatures(ctx context.Context, g *graph.Graph, src random.Source) (*graph.Graph, error) {
	x := graph.NewMatrix(g.NumNodes(), a.NumFeatures())
	err := parallel.For(ctx, x.Rows, 256, func(b parallel.Block) {
		rng := src.For("features").At(b.Index).Rand()
		scratch := make([]float64, x.Cols)
		for v := b.Lo; v < b.Hi; v++ {
			a.Features[strata.Of(g, v)].draw(x.Row(v), scratch, rng)
		}
	})
	if err != nil {
		return nil, err
	}
	return g.WithFeatures(x)
}

// checkFeatures refuses Gaussians, written by hand or read from a file, that do not fit the classes or each other.
func (a *Attributes) checkFeatures() error {
	if len(a.Features) > 0 && len(a.Features) != len(a.Classes)+1 {
		return fmt.Errorf("%d classes need %d Gaussians, not %d", len(a.Classes), len(a.Classes)+1, len(a.Features))
	}
	width := a.NumFeatures()
	for i, g := range a.Features {
		f := g.Factors
		factorsFit := f.Rows == 0 || f.Rows > 0 && f.Cols == width && len(f.Data) == f.Rows*width
		if len(g.Mean) != width || len(g.Deviation) != width || !factorsFit {
			return fmt.Errorf("the Gaussian of class %d needs %d numbers in its mean, deviation and factors", i, width)
		}
	}
	return nil
}

// CheckSize refuses a graph with these attributes that cannot exist or would not fit in memory.
func (a *Attributes) CheckSize(n int, edges float64) error {
	return limits.CheckSize(n, edges, a.NumFeatures())
}

// NumFeatures returns how many features the Gaussians draw, which is 0 if a is nil.
func (a *Attributes) NumFeatures() int {
	if a == nil || len(a.Features) == 0 {
		return 0
	}
	return len(a.Features[0].Mean)
}

// byDegree lists the nodes from the highest degree down, with ties in random order.
func byDegree(g *graph.Graph, src random.Source) []int32 {
	next := stats.DegreeCounts(g)
	before := 0
	for d := len(next) - 1; d >= 0; d-- {
		next[d], before = before, before+next[d]
	}
	nodes := make([]int32, g.NumNodes())
	for _, v := range src.Shuffled(len(nodes)) {
		d := g.Degree(int(v))
		nodes[next[d]] = v
		next[d]++
	}
	return nodes
}
