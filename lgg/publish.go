//go:build !lgg_without_gomlx

package lgg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/lgg-go/lggbench"
	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/spec"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Publish writes an experiment's results to a folder: results.csv and results.json,
// the tables and figures that its Report asks for, references.bib, and spec.toml,
// which pins the graphs by their digests. It copies no graph. An experiment with
// Go code of your own gets no spec. A spec.toml that lgg did not write is left as it is,
// and a folder that is an export stays one.
//
// These files take the place of lgg's earlier output in the folder. Unless the experiment has Force, a file that lgg
// did not write, or that has been changed since, is not replaced, and nothing is written. See [Experiment.CheckFolder].
func Publish(dir string, e Experiment, rows result.Rows) error { return e.publish(dir, false, rows) }

// Export is [Publish] with all that [Verify] needs but the graphs: it adds the files
// of commands under methods, and under source a module that builds this version of lgg.
func Export(dir string, e Experiment, rows result.Rows) error { return e.publish(dir, true, rows) }

// PublishUnfinished is [Publish] for an experiment that still lacks cells. It writes only results.csv.
func PublishUnfinished(dir string, e Experiment, rows result.Rows) error {
	p, err := e.emptyPublication(dir)
	if err != nil {
		return err
	}
	return p.WriteUnfinished(rows)
}

// CheckFolder returns the error that [Publish], or [Export], could give for the files
// that are in a folder now. Call it before [Bench], which can take hours.
func (e Experiment) CheckFolder(dir string, export bool) error {
	p, err := e.publication(dir, export)
	if err != nil {
		return err
	}
	var graphs, queries []string
	for _, g := range e.Graphs {
		graphs = append(graphs, g.Name())
	}
	for _, q := range e.Queries {
		queries = append(queries, q.String())
	}
	return p.Check(graphs, queries)
}

func (e Experiment) publish(dir string, export bool, rows result.Rows) error {
	p, err := e.publication(dir, export)
	if err != nil {
		return err
	}
	return p.Write(rows, e.Report, e.BibTeX())
}

func (e Experiment) emptyPublication(dir string) (*bench.Publication, error) {
	inputs := slices.Clone(e.Inputs)
	for _, g := range e.Graphs {
		if g == nil {
			return nil, errors.New("one of the experiment's graphs is nil")
		}
		inputs = append(inputs, g.Files().Paths...)
	}
	return &bench.Publication{Folder: bench.Folder(dir), Force: e.Force || e.Report.Force, Inputs: inputs}, nil
}

// publication gathers the files that do not depend on the results.
func (e Experiment) publication(dir string, export bool) (p *bench.Publication, err error) {
	if p, err = e.emptyPublication(dir); err != nil {
		return nil, err
	}
	wasExport := p.Folder.IsExport()
	export = export || wasExport
	if export && p.KeepsSpec() && (!wasExport || p.Folder.HasUsersSpec()) {
		return nil, fmt.Errorf("%s is yours, and in the way of an export's", p.Folder.Spec())
	}
	if export {
		if err := p.AddSource(); err != nil {
			return nil, err
		}
	}
	if p.KeepsSpec() {
		return p, nil
	}
	if export {
		if e.Generators, err = p.AddCommands(e.Generators); err != nil {
			return nil, err
		}
	}
	text, err := e.spec("", p.Folder.Relative)
	if errors.Is(err, bench.ErrOwnCode) && !export {
		return p, nil
	} else if err != nil {
		return nil, err
	}
	p.AddSpec(text)
	return p, nil
}

// ReadResults returns the rows that [Publish] or [Export] wrote to a folder.
// A generator whose rows were saved without a guarantee gets the one that its name and options give.
func ReadResults(dir string) (result.Rows, error) {
	rows, err := bench.Folder(dir).ReadResults()
	guarantees := map[string]result.Guarantee{}
	for _, method := range rows.Rivals() {
		guarantees[method] = guaranteeOf(method)
	}
	for i, r := range rows {
		if r.Query == "" {
			rows[i].Guarantee = cmp.Or(r.Guarantee, guarantees[r.Method])
		}
	}
	return rows, err
}

func guaranteeOf(label string) result.Guarantee {
	generator, err := Generator(result.Family(label), result.Options(label)...)
	if err != nil { // It is a command, or the user's own Go.
		return bench.Claims(label)
	}
	return bench.Method{Generator: generator}.Guarantee()
}

// Redraw writes a published folder's tables and figures again, from its results and
// the report in its spec. It needs no graph and no store, and trains nothing. It takes the option [Force].
func Redraw(dir string, options ...Option) error {
	c, err := configure("Redraw", options, "Force")
	if err != nil {
		return err
	}
	rows, err := ReadResults(dir)
	if err != nil {
		return err
	}
	var file specFile
	if err := spec.Read(bench.Folder(dir).Spec(), &file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	file.Report.Force = c.force
	return file.Report.Save(dir, rows)
}

// Verify computes an experiment afresh and compares it with the rows that were published for
// it, to a relative tolerance. It reads nothing from the usual store. If the experiment
// names a store, it keeps its cells there, so that a long check can be resumed.
func Verify(ctx context.Context, e Experiment, published result.Rows, tolerance float64) (result.Agreement, error) {
	version := lggbench.Version()
	if i := slices.IndexFunc(published, func(r result.Row) bool { return r.Origin.Version != version }); i >= 0 {
		progress.Notice(ctx, fmt.Sprintf(
			"The results are by lgg %.12s, and this is %.12s. An export's source builds the first.",
			published[i].Origin.Version, version))
	}
	if e.Store == "" {
		store, remove, err := sys.TempDir(os.TempDir())
		if err != nil {
			return result.Agreement{}, err
		}
		defer remove()
		e.Store = store
	}
	outcome, err := Bench(ctx, e)
	if err != nil {
		return result.Agreement{}, err
	}
	return published.Agreement(outcome.Rows, tolerance), nil
}
