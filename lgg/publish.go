package lgg

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/lgg-go/lggbench"
	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/internal/program"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/result"
)

const resultsFile, resultsFormat, resultsVersion = "results.json", "lgg results", 1

type savedResults struct {
	Format  string      `json:"format"`
	Version int         `json:"version"`
	Rows    result.Rows `json:"rows"`
}

// Publish writes an experiment's results to a folder: results.csv and results.json,
// the tables and figures that its Report asks for, references.bib, and spec.toml,
// which pins the graphs by their digests. It copies no graph. An experiment with
// Go code of your own gets no spec. A spec.toml that lgg did not write is left as it is,
// and a folder that is an export stays one.
func Publish(dir string, e Experiment, rows result.Rows) error {
	if isExport(dir) {
		return Export(dir, e, rows)
	}
	return e.publish(dir, rows, false)
}

func isExport(dir string) bool {
	stub, _ := os.ReadFile(filepath.Join(dir, "source", "notebooks", "embed.go"))
	return string(stub) == noNotebooks
}

// Export is [Publish] with all that [Verify] needs but the graphs: it adds the files
// of commands under methods, and under source a module that builds this version of lgg.
func Export(dir string, e Experiment, rows result.Rows) error {
	if err := e.publish(dir, rows, true); err != nil {
		return err
	}
	source := filepath.Join(dir, "source")
	if _, err := os.Stat(source); err == nil {
		if !isExport(dir) {
			return fmt.Errorf("%s is not an earlier export's, and is in the way", source)
		}
		if err := os.RemoveAll(filepath.Join(source, "lgg")); err != nil { // A file of another version would join the build.
			return err
		}
	}
	if err := sys.WriteBytes(filepath.Join(source, "notebooks", "embed.go"), 0o666, []byte(noNotebooks)); err != nil {
		return err
	}
	for path, contents := range lggbench.Files() {
		if err := sys.WriteBytes(filepath.Join(source, path), 0o666, contents); err != nil {
			return err
		}
	}
	return nil
}

const noNotebooks = `// Package notebooks is empty in an export.
package notebooks

import "embed"

const Tour = ""

var Files embed.FS
`

func (e Experiment) publish(dir string, rows result.Rows, portable bool) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	data, err := json.Marshal(savedResults{resultsFormat, resultsVersion, rows})
	if err != nil {
		return err
	}
	if err := cmp.Or(
		sys.WriteBytes(filepath.Join(dir, resultsFile), 0o666, append(data, '\n')),
		sys.WriteBytes(filepath.Join(dir, "references.bib"), 0o666, []byte(e.BibTeX())),
		e.Report.Save(dir, rows),
	); err != nil {
		return err
	}
	if existing, err := os.ReadFile(filepath.Join(dir, specFile)); err == nil && !bytes.HasPrefix(existing, []byte(specHeading)) {
		if portable {
			return fmt.Errorf("%s is yours, and in the way of an export's", filepath.Join(dir, specFile))
		}
		return nil
	}
	if portable {
		if e, err = e.withCommandsIn(filepath.Join(dir, "methods")); err != nil {
			return err
		}
	}
	s, err := e.spec(func(path string) string {
		relative, _ := filepath.Rel(dir, path) // Both are absolute.
		return "./" + relative                 // So that it is no dataset's name.
	})
	if errors.Is(err, errOwnCode) && !portable {
		return os.RemoveAll(filepath.Join(dir, specFile))
	} else if err != nil {
		return err
	}
	return s.write(filepath.Join(dir, specFile))
}

// withCommandsIn copies each command's files to a folder of its own in dir, and has it run there.
func (e Experiment) withCommandsIn(dir string) (Experiment, error) {
	e.Generators = slices.Clone(e.Generators)
	var homes []string
	for i, generator := range e.Generators {
		c, external := generator.(bench.Command)
		if !external {
			continue
		}
		if !slices.Contains(homes, c.Dir) {
			homes = append(homes, c.Dir)
		}
		from, inputs := c.Dir, program.Program(c).Inputs()
		c.Dir = filepath.Join(dir, fmt.Sprint(1+slices.Index(homes, from)))
		if err := os.MkdirAll(c.Dir, 0o777); err != nil {
			return e, err
		}
		for _, name := range inputs {
			if !filepath.IsLocal(name) {
				return e, fmt.Errorf("an export can hold only files inside a command's folder, and %s of %s is not", name, c.Method)
			}
			if err := sys.CopyFile(filepath.Join(c.Dir, name), filepath.Join(from, name)); err != nil {
				return e, err
			}
		}
		e.Generators[i] = c
	}
	return e, nil
}

// ReadResults returns the rows that [Publish] or [Export] wrote to a folder.
func ReadResults(dir string) (result.Rows, error) {
	path := filepath.Join(dir, resultsFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var saved savedResults
	switch err := json.Unmarshal(data, &saved); {
	case saved.Format != resultsFormat:
		return nil, fmt.Errorf("%s is not lgg's results, or is cut short", path)
	case saved.Version != resultsVersion:
		return nil, fmt.Errorf("%s has version %d of its format, and this lgg reads version %d", path, saved.Version, resultsVersion)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return saved.Rows, nil
}

// Redraw writes a published folder's tables and figures again, from its results and
// the report in its spec. It needs no graph, no store and no network.
func Redraw(dir string) error {
	rows, err := ReadResults(dir)
	if err != nil {
		return err
	}
	s, err := readSpec(filepath.Join(dir, specFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return s.Report.Save(dir, rows)
}

// Verify computes an experiment afresh and compares it with the rows that were published for
// it, to a relative tolerance. It reads nothing from the usual store. If the experiment
// names a store, it keeps its cells there, so that a long check can be resumed.
func Verify(ctx context.Context, e Experiment, published result.Rows, tolerance float64) (result.Agreement, error) {
	if i := slices.IndexFunc(published, func(r result.Row) bool { return r.Origin.Version != lggbench.Digest() }); i >= 0 {
		progress.Notice(ctx, fmt.Sprintf("The results are by lgg %.12s, and this is %.12s. An export's source builds the first.", published[i].Origin.Version, lggbench.Digest()))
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
