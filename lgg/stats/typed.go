package stats

import (
	"context"
	"slices"
	"time"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A Description holds the statistics of a typed graph.
type Description struct {
	Graph     *graph.Graph
	Relations []RelationSummary // Parallel to the graph's.
	// Skeleton has the chosen set of statistics of the simple undirected skeleton. It is nil in a graph of several
	// node sets, where they would mislead: two modes have no triangles, and a table's links are no friendships.
	Skeleton []result.Measurement
}

// Describe returns the statistics of each relation of a typed graph, and of its skeleton. A plain graph has only those.
func (o Options) Describe(ctx context.Context, g *graph.Graph) (d Description, err error) {
	d.Graph = g
	for _, r := range g.Relations() {
		summary, err := newRelation(g, r).Describe(ctx, o)
		if err != nil {
			return Description{}, err
		}
		d.Relations = append(d.Relations, summary)
	}
	if len(g.NodeSets()) <= 1 {
		d.Skeleton, err = o.Summary(ctx, g.Plain())
	}
	return d, err
}

// Measurements returns all the single numbers in one list. Among several relations, a key starts with its relation's
// name and a dot. The skeleton's come last, and say so in their titles; those that the list has already are left out.
func (d Description) Measurements() (all []result.Measurement) {
	for _, r := range d.Relations {
		for _, m := range r.Measurements() {
			if len(d.Relations) > 1 {
				m.Metric.Key, m.Metric.Title = r.Name+"."+m.Metric.Key, r.Name+": "+m.Metric.Title
			}
			all = append(all, m)
		}
	}
	for _, m := range d.Skeleton {
		if d.Graph.Typed() {
			m.Metric.Title = "Skeleton: " + m.Metric.Title
		}
		if !slices.ContainsFunc(all, func(known result.Measurement) bool { return known.Metric.Key == m.Metric.Key }) {
			all = append(all, m)
		}
	}
	return all
}

// commonWindow returns the longest default window of any timed relation, or 0 unless there are several graphs.
func commonWindow(graphs []*graph.Graph) (window time.Duration) {
	for _, g := range graphs {
		for _, r := range g.Relations() {
			if r.Timed() && len(graphs) > 1 {
				window = max(window, newRelation(g, r).Window())
			}
		}
	}
	return window
}

// noteSkeleton says, of a typed graph, that a method sees only its skeleton.
func noteSkeleton(ctx context.Context, g *graph.Graph, method string) {
	if g.Typed() {
		progress.Notice(ctx, g.SkeletonNote(method))
	}
}
