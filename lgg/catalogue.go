package lgg

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
)

// An Entry is a generator or model in the catalogue, with its default options.
type Entry[T interface{ Name() string }] struct {
	Method         T
	Title, Summary string
}

// Generators returns the catalogue of generators. A new one goes at the end,
// since its place decides its colour in figures.
func Generators() []Entry[gen.Generator] {
	return []Entry[gen.Generator]{
		{gen.SBM{}, "SBM", "stochastic block model on the classes; keeps homophily"},
		{gen.RMAT{}, "R-MAT", "recursive matrix; keeps skewed degrees"},
		{gen.SmallWorld{}, "Small world", "rewired ring of Watts and Strogatz; keeps clustering"},
		{gen.BarabasiAlbert{}, "Barabási-Albert", "preferential attachment; makes hubs"},
	}
}

// Models returns the catalogue of networks.
func Models() []Entry[gnn.Model] {
	return []Entry[gnn.Model]{
		{gnn.MLP{}, "MLP", "multilayer perceptron; ignores the edges"},
		{gnn.SGC{}, "SGC", "linear model of smoothed features"},
		{gnn.GCN{}, "GCN", "graph convolutional network"},
		{gnn.GAT{}, "GAT", "weighs neighbours by attention"},
		{gnn.GATv2{}, "GATv2", "attention whose ranking depends on the node that asks"},
		{gnn.Cheb{}, "ChebNet", "polynomial filters of the Laplacian"},
		{gnn.SAGE{}, "GraphSAGE", "weighs a node apart from the mean of its neighbours"},
		{gnn.APPNP{}, "APPNP", "spreads an MLP's predictions by personalised PageRank"},
		{gnn.GIN{}, "GIN", "sums neighbours, and so can count them"},
		{gnn.GCNII{}, "GCNII", "deep GCN that keeps returning to its first layer"},
	}
}

func init() {
	for _, entry := range Generators() {
		figure.Register(entry.Method.Name(), entry.Title)
	}
}

// Generator returns the catalogue's generator of that name, with options such as "rewire=0.1".
func Generator(name string, options ...string) (gen.Generator, error) {
	generator, err := find("generator", Generators(), name)
	if err != nil {
		return nil, err
	}
	if generator, err = settings.With(generator, options); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return generator, nil
}

// Model returns the catalogue's network of that name.
func Model(name string) (gnn.Model, error) { return find("model", Models(), name) }

func find[T interface{ Name() string }](kind string, entries []Entry[T], name string) (found T, err error) {
	var names []string
	for _, entry := range entries {
		if entry.Method.Name() == name {
			return entry.Method, nil
		}
		names = append(names, entry.Method.Name())
	}
	return found, prose.Unknown(kind, name, names)
}

// catalogued reports whether method is one of ours, and not a user's of the same name.
func catalogued[T interface{ Name() string }](entries []Entry[T], method T) bool {
	return slices.ContainsFunc(entries, func(e Entry[T]) bool { return reflect.TypeOf(e.Method) == reflect.TypeOf(method) })
}

func methods[T interface{ Name() string }](entries []Entry[T]) []T {
	var all []T
	for _, entry := range entries {
		all = append(all, entry.Method)
	}
	return all
}
