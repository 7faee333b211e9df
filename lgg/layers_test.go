package lgg_test

import (
	"cmp"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
)

// layers lists the packages in the order of the flow of data. Each may import only those before it.
var layers = []string{"random", "table", "graph", "result", "graphio", "dataset", "stats", "dp", "gnn", "gen", "eval", "bench", "figure", "nb", "report", ".", "cmd"}

const module = "github.com/lgg-go/lggbench/lgg"

// eachSourceFile visits the folder, imports and text of each file that is no test.
func eachSourceFile(t *testing.T, visit func(folder string, imports []string, text string)) {
	t.Helper()
	check.OK(t, filepath.WalkDir(".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.Contains(name, "testdata/") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		text := check.Must(os.ReadFile(name))
		var imports []string
		for _, spec := range check.Must(parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)).Imports {
			imports = append(imports, strings.Trim(spec.Path.Value, `"`))
		}
		visit(filepath.Dir(name), imports, string(text))
		return nil
	}))
}

func top(folder string) string {
	name, _, _ := strings.Cut(folder, "/")
	return name
}

func TestDataFlowsOneWay(t *testing.T) {
	eachSourceFile(t, func(folder string, imports []string, _ string) {
		for _, imported := range imports {
			below, ours := strings.CutPrefix(imported, module)
			below = cmp.Or(top(strings.TrimPrefix(below, "/")), ".")
			if !ours || below == "internal" || top(folder) == "internal" || folder == "dp/advisor" && below == "gen" {
				continue
			}
			knowsMethods := (folder == "figure" || folder == "nb") && slices.Contains([]string{"gnn", "gen", "eval", "bench"}, below) || folder == "figure" && below == "dp"
			if slices.Index(layers, below) > slices.Index(layers, top(folder)) || knowsMethods {
				t.Errorf("%s imports %s", folder, imported)
			}
		}
	})
}

func TestOnlyNetworksNeedGoMLX(t *testing.T) {
	eachSourceFile(t, func(folder string, imports []string, _ string) {
		neural := slices.ContainsFunc(imports, func(imported string) bool {
			return strings.Contains(imported, "gomlx") || imported == module+"/gnn" || imported == module+"/internal/neural" || imported == module
		})
		if neural && !slices.Contains([]string{"internal/neural", "gnn", "gen/cgt", "gen/graphmaker", "gen/condense", "gen/graphrnn", "gen/deepgmg", "gen/graphvae", "gen/ile", "eval/utility", "eval/attack", "report", ".", "cmd/lgg"}, folder) {
			t.Errorf("%s depends on GoMLX", folder)
		}
	})
}

func TestOnlyTheNotebookAndCommandsPrint(t *testing.T) {
	prints := regexp.MustCompile(`\b(fmt\.Print|log\.(Print|Fatal)|os\.Std(out|err))`)
	eachSourceFile(t, func(folder string, _ []string, text string) {
		if call := prints.FindString(text); call != "" && folder != "nb" && !strings.Contains(text, "\npackage main\n") && !strings.HasPrefix(text, "package main\n") {
			t.Errorf("%s uses %s", folder, call)
		}
	})
}
