package graphio

import (
	"archive/zip"
	"context"
	"fmt"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// An npz is a zip archive of NumPy arrays. Its readers keep the first error in
// err, and return nothing from then on.
type npz struct {
	ctx     context.Context
	archive *zip.Reader
	err     error
}

func openNPZ(ctx context.Context, f file) (*npz, error) {
	archive, err := f.archive(ctx)
	return &npz{ctx: ctx, archive: archive}, err
}

func readNPZ(ctx context.Context, in input, options Options) (*draft, error) {
	z, err := openNPZ(ctx, in.file)
	if err != nil {
		return nil, err
	}
	s, err := z.schema()
	switch {
	case err != nil:
		return nil, err
	case z.has("edges"):
		return z.edgeLayout(s, options)
	case z.has("adj_indptr"):
		return z.matrixLayout("adj_", "attr_")
	case z.has("adj_matrix.indptr"):
		return z.matrixLayout("adj_matrix.", "attr_matrix.")
	case z.has("indptr") || z.has("row"):
		return z.adjacency("")
	}
	var names []string
	for _, member := range z.archive.File {
		names = append(names, strings.TrimSuffix(member.Name, ".npy"))
	}
	return nil,
		fmt.Errorf("it has the arrays %s, but neither \"edges\" nor a sparse adjacency matrix", prose.List(names))
}

// matrixLayout reads the layout of Shchur et al.'s gnn-benchmark: sparse
// matrices of edges and features, with labels and names beside them.
func (z *npz) matrixLayout(adjacency, features string) (*draft, error) {
	d, err := z.adjacency(adjacency)
	if err != nil {
		return nil, err
	}
	if z.has(features + "indptr") {
		d.features, z.err = z.sparseFeatures(features, d.n)
	} else {
		d.features = z.matrix("attr_matrix")
	}
	d.labels = z.labels("labels")
	d.ids = z.ids("node_names")
	return d, z.err
}

func (z *npz) has(name string) bool { return file{z.archive, name + ".npy"}.exists() }

func (z *npz) array(name string) *array {
	if z.err == nil && !z.has(name) {
		z.err = fmt.Errorf("the array %s is missing", name)
	}
	return z.optional(name)
}

// optional returns nil if there is no such array.
func (z *npz) optional(name string) (a *array) {
	if z.err != nil || !z.has(name) {
		return nil
	}
	data, err := file{z.archive, name + ".npy"}.bytes(z.ctx)
	if z.err = inFile(name, err); z.err == nil {
		a, z.err = parseArray(name, data)
	}
	return a
}

func (z *npz) integers(name string) (values []int64) {
	if a := z.array(name); a != nil {
		values, z.err = a.integers()
	}
	return values
}

func (z *npz) reals(name string) (values []float64) {
	if a := z.array(name); a != nil {
		values, z.err = numbers[float64](a)
	}
	return values
}

func (z *npz) strings(name string) []string {
	if a := z.array(name); a != nil {
		return a.strings()
	}
	return nil
}

// matrix reads an optional array of features.
func (z *npz) matrix(name string) (x graph.Matrix) {
	if a := z.optional(name); a != nil {
		x, z.err = a.matrix()
	}
	return x
}

// ids reads an optional array of node names.
func (z *npz) ids(name string) (ids []string) {
	if a := z.optional(name); a != nil {
		ids = a.strings()
		z.err = checkDistinct(name, ids)
	}
	return ids
}

// labels reads an optional array of labels, which index class_names if that
// exists. NaN, -1 and the empty string mean unlabelled.
func (z *npz) labels(name string) graph.Labels {
	a := z.optional(name)
	if a == nil {
		return graph.Labels{}
	}
	if !a.isText() && z.has("class_names") {
		labels := graph.Labels{Classes: z.strings("class_names")}
		for _, class := range z.integers(name) {
			labels.Of = append(labels.Of, int32(max(graph.Unlabeled, min(class, graph.MaxNodes))))
		}
		return labels
	}
	names := a.strings()
	for v := range names {
		if names[v] == "-1" && !a.isText() {
			names[v] = ""
		}
	}
	return labelsFrom(names, nil)
}
