package graphio

import (
	"context"
	"encoding/json"
	"fmt"
	"path"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// maxFeatures bounds the width that a sparse matrix or a list of feature numbers may ask for.
const maxFeatures = 1 << 20

// readFeatureLists reads the features of Rozemberczki et al.'s MUSAE datasets:
// a JSON object that gives each node's id the numbers of its features that are 1.
func (d *draft) readFeatureLists(ctx context.Context, f file) error {
	text, err := f.readText(ctx)
	if err != nil {
		return err
	}
	var lists map[string][]uint32
	if err := json.Unmarshal([]byte(text), &lists); err != nil {
		return fmt.Errorf("it should give each node's id a list of feature numbers: %w", err)
	}
	d.files.Lists = path.Base(f.name)
	width := 0
	if d.schema != nil {
		width = d.schema.ListWidth
	}
	for _, list := range lists {
		for _, feature := range list {
			width = max(width, int(feature)+1)
		}
	}
	if d.features, err = newFeatures(d.n, width); err != nil {
		return err
	}
	listed := 0
	for v := range d.n {
		list, found := lists[d.id(v)]
		if found {
			listed++
		}
		for _, feature := range list {
			d.features.Row(v)[feature] = 1
		}
	}
	if listed < d.n || listed < len(lists) {
		d.note("%s has features for %s of the %s, and for %s.", f.name,
			prose.Number(float64(listed), 0), prose.Count(d.n, "node"), prose.Count(len(lists)-listed, "unknown id"))
	}
	return nil
}

// newFeatures returns a matrix of zeros, unless it is too large.
func newFeatures(rows, cols int) (x graph.Matrix, err error) {
	if cols < 0 || cols > maxFeatures {
		return x,
			fmt.Errorf("it asks for %s; the limit is %s", prose.Count(cols, "feature"), prose.Number(maxFeatures, 0))
	}
	what := fmt.Sprintf("a feature matrix of %d by %d", rows, cols)
	if err := sys.CheckMemory(what, 4*float64(rows)*float64(cols)); err != nil {
		return x, err
	}
	return graph.NewMatrix(rows, cols), nil
}
