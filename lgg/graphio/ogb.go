package graphio

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// readOGB reads a node-property dataset of the Open Graph Benchmark: tables
// without headers in raw/, and lists of nodes in split/NAME/.
func readOGB(ctx context.Context, folder fs.FS, options Options) (*draft, error) {
	r := &ogbReader{ctx: ctx, folder: folder}
	nodes, edges := r.integers("raw/num-node-list.csv", 1), r.integers("raw/num-edge-list.csv", 1)
	if r.err == nil && (len(nodes) != 1 || len(edges) != 1) {
		return nil, fmt.Errorf("it is a collection of %s, and lgg works on one graph", prose.Count(len(nodes), "graph"))
	}
	ends := r.integers("raw/edge.csv", 2)
	if r.err != nil {
		return nil, r.err
	}
	d := &draft{}
	if int64(len(ends)/2) != edges[0] {
		return nil, promised(edges[0], len(ends)/2, "edge")
	}
	if err := cmp.Or(d.declareNodes(nodes[0], len(ends)), d.addPairs("raw/edge.csv", ends)); err != nil {
		return nil, err
	}
	r.readFeatures(d)
	r.readLabels(d)
	r.readSplit(d, options.Split)
	return d, r.err
}

// An ogbReader keeps its first error, and reads nothing from then on.
type ogbReader struct {
	ctx    context.Context
	folder fs.FS
	err    error
}

func (r *ogbReader) has(name string) bool { return file{r.folder, name}.orGzipped().exists() }

func (r *ogbReader) eachRow(name string, do func(fields []string) error) {
	if r.err != nil {
		return
	}
	text, err := file{r.folder, name}.orGzipped().readText(r.ctx)
	s := scanner{rest: text, separator: ','}
	for err == nil && s.next() {
		if err = cmp.Or(do(s.fields), r.ctx.Err()); err != nil {
			err = s.errorf("%w", err)
		}
	}
	r.err = inFile(name, cmp.Or(err, s.err))
}

func (r *ogbReader) integers(name string, width int) (values []int64) {
	r.eachRow(name, func(fields []string) error {
		for _, field := range fields {
			value, err := strconv.ParseInt(field, 10, 64)
			if err != nil || len(fields) != width {
				return fmt.Errorf("a row should be %s", prose.Count(width, "whole number"))
			}
			values = append(values, value)
		}
		return nil
	})
	return values
}

func (r *ogbReader) readFeatures(d *draft) {
	const name = "raw/node-feat.csv"
	if !r.has(name) {
		d.note("The folder has no %s.", name)
		return
	}
	x := &d.features
	r.eachRow(name, func(fields []string) error {
		if x.Rows, x.Cols = x.Rows+1, cmp.Or(x.Cols, len(fields)); len(fields) != x.Cols {
			return fmt.Errorf("this row has %s where the first has %d", prose.Count(len(fields), "number"), x.Cols)
		}
		for j, field := range fields {
			value, err := parseFeature(field)
			if err != nil {
				return fmt.Errorf("column %d: %w", j+1, err)
			}
			x.Data = append(x.Data, value)
		}
		return nil
	})
}

func (r *ogbReader) readLabels(d *draft) {
	const name = "raw/node-label.csv"
	if !r.has(name) {
		return
	}
	var names []string
	several := false
	r.eachRow(name, func(fields []string) error {
		several = several || len(fields) > 1
		if names = append(names, strings.TrimSuffix(fields[0], ".0")); isMissingMark(fields[0]) {
			names[len(names)-1] = ""
		}
		return nil
	})
	if several {
		d.note("Ignored %s, which gives each node several labels.", name)
	} else {
		d.labels = labelsFrom(names, nil)
	}
}

func (r *ogbReader) readSplit(d *draft, which int) {
	splits, _ := fs.Glob(r.folder, "split/*/train.csv*") // The pattern is well formed.
	if splits == nil || r.err != nil {
		return
	}
	if r.err = d.chooseSplit(which, len(splits)); r.err != nil {
		return
	}
	for i, part := range []string{"train.csv", "valid.csv", "test.csv"} {
		for _, v := range r.integers(path.Join(path.Dir(splits[which]), part), 1) {
			r.err = cmp.Or(r.err, d.assign(v, graph.Train+graph.Role(i)))
		}
	}
}
