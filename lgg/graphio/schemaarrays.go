package graphio

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// readArrays reads a set's features, labels and split from NumPy's files, which have a row for each of its
// table's. Without a table, they declare the nodes from 0.
func (r *schemaReader) readArrays(ctx context.Context, s *schemaSet, p *setPart) error {
	paths := s.Arrays.ByKey()
	d := &draft{n: s.rows}
	var parts [3]*array
	for _, key := range slices.Sorted(maps.Keys(paths)) { // So features and labels come first.
		files, err := r.find(paths[key])
		if err != nil {
			return err
		}
		if p.Layout.Arrays == nil {
			p.Layout.Arrays = map[string]string{}
		}
		p.Layout.Arrays[key] = path.Base(files[0].name)
		counts := s.Files == nil && d.n == 0
		isSparse := false
		switch role := slices.Index(roleNames, key); {
		case role > 0:
			if parts[role-1], err = files[0].loneArray(ctx); err == nil {
				_, isMask, _ := parts[role-1].bySplit(d.n) // Taking the split reports what is wrong.
				isSparse = !isMask
			}
		case key == "features":
			isSparse, err = d.readSetFeatures(ctx, files[0], counts)
		default:
			err = d.readSetLabels(ctx, files[0], counts)
		}
		if err != nil {
			return inFile(paths[key], err)
		}
		if isSparse {
			p.Layout.Sparse = append(p.Layout.Sparse, key)
		}
	}
	if parts != [3]*array{} && s.Files == nil && d.n == 0 {
		return fmt.Errorf("a split needs a file, features or labels that list the nodes of %s", s.Name)
	}
	err := d.setSplitOf(parts, 0)
	s.rows, p.Features, p.labels, p.split = d.n, d.features, d.labels, d.split
	r.notes = append(r.notes, d.notes...)
	return err
}

// loneArray reads a .npy file, or an .npz file with one array.
func (f file) loneArray(ctx context.Context) (*array, error) {
	if f.extension() != ".npz" {
		data, err := f.bytes(ctx)
		if err != nil {
			return nil, err
		}
		a, err := parseArray(f.stem(), data)
		if err == nil && a.fields != nil {
			err = a.shapeError("an array without named fields")
		}
		return a, err
	}
	z, err := openNPZ(ctx, f)
	if err != nil {
		return nil, err
	}
	if len(z.names()) != 1 {
		return nil, fmt.Errorf("it should hold one array, and has %d", len(z.names()))
	}
	a := z.array(z.names()[0])
	return a, z.err
}

// readSetFeatures takes a dense matrix, or one of SciPy's. If it counts the nodes, its rows are their number.
func (d *draft) readSetFeatures(ctx context.Context, f file, counts bool) (isSparse bool, err error) {
	if f.extension() == ".npz" {
		z, err := openNPZ(ctx, f)
		if err != nil {
			return false, err
		}
		if _, isSparse = z.findSparse([]string{""}); isSparse {
			if shape := z.integers("shape"); counts && len(shape) > 0 {
				z.err = d.declareNodes(shape[0], 0) // Its readers keep the first error.
			}
			d.features, err = z.sparseRows("", d.n)
			return true, err
		}
	}
	a, err := f.loneArray(ctx)
	if err == nil {
		d.features, err = a.matrix()
	}
	if counts {
		d.n = d.features.Rows
	}
	if err == nil && d.features.Rows != d.n {
		return false, a.shapeError("a row for each of the " + prose.Count(d.n, "node"))
	}
	return false, err
}

func (d *draft) readSetLabels(ctx context.Context, f file, counts bool) error {
	a, err := f.loneArray(ctx)
	if err != nil {
		return err
	}
	if counts && len(a.shape) > 0 && a.len() > 0 {
		d.n = a.shape[0]
	}
	return (&npz{ctx: ctx, arrays: emptyFolder{}}).readLabels(d, a)
}

// An emptyFolder has no files.
type emptyFolder struct{}

func (emptyFolder) Open(string) (fs.File, error) { return nil, fs.ErrNotExist }
