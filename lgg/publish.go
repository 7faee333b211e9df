package lgg

import (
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
	"github.com/lgg-go/lggbench/lgg/result"
)

// Publish writes an experiment's results to a folder: results.csv and results.json,
// the tables and figures that its Report asks for, references.bib, and spec.toml,
// which pins the graphs by their digests. It copies no graph. An experiment with
// Go code of your own gets no spec. A spec.toml that lgg did not write is left as it is,
// and a folder that is an export stays one.
func Publish(dir string, e Experiment, rows result.Rows) error {
	folder := bench.Folder(dir)
	if folder.IsExport() {
		return Export(dir, e, rows)
	}
	if err := folder.WriteResults(rows, e.Report, e.BibTeX()); err != nil || folder.HasUsersSpec() {
		return err
	}
	text, err := e.spec("", folder.Relative)
	if errors.Is(err, bench.ErrOwnCode) {
		return os.RemoveAll(folder.Spec())
	} else if err != nil {
		return err
	}
	return folder.WriteSpec(text)
}

// Export is [Publish] with all that [Verify] needs but the graphs: it adds the files
// of commands under methods, and under source a module that builds this version of lgg.
func Export(dir string, e Experiment, rows result.Rows) (err error) {
	folder := bench.Folder(dir)
	if err := folder.WriteResults(rows, e.Report, e.BibTeX()); err != nil {
		return err
	}
	if folder.HasUsersSpec() {
		return fmt.Errorf("%s is yours, and in the way of an export's", folder.Spec())
	}
	if e.Generators, err = folder.CopyCommands(e.Generators); err != nil {
		return err
	}
	text, err := e.spec("", folder.Relative)
	if err != nil {
		return err
	}
	if err := folder.WriteSpec(text); err != nil {
		return err
	}
	return folder.WriteSource()
}

// ReadResults returns the rows that [Publish] or [Export] wrote to a folder.
func ReadResults(dir string) (result.Rows, error) { return bench.Folder(dir).ReadResults() }

// Redraw writes a published folder's tables and figures again, from its results and
// the report in its spec. It needs no graph and no store, and trains nothing.
func Redraw(dir string) error {
	rows, err := ReadResults(dir)
	if err != nil {
		return err
	}
	var file specFile
	if err := spec.Read(bench.Folder(dir).Spec(), &file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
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
		store, err := os.MkdirTemp("", "lgg-")
		if err != nil {
			return result.Agreement{}, err
		}
		defer os.RemoveAll(store)
		e.Store = store
	}
	outcome, err := Bench(ctx, e)
	if err != nil {
		return result.Agreement{}, err
	}
	return published.Agreement(outcome.Rows, tolerance), nil
}
