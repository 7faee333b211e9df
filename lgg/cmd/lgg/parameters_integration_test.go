//go:build integration

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
)

// writeBareEdges saves a small graph that has no labels and no node table, and returns its path.
func writeBareEdges(t *testing.T) string {
	t.Helper()
	_, friendships := madeup.Club(100)
	path := filepath.Join(t.TempDir(), "my edges.csv")
	check.OK(t, os.WriteFile(path, []byte(friendships), 0o666))
	return path
}

// As in JupyterLab, one kernel runs the notebook, and then again from a cell that has been edited.
func TestIntegrationTheHandOverNotebookTakesAnotherFolderAndABareGraph(t *testing.T) {
	const usual, edited = `nb.Param("out", "handover")`, `nb.Param("out", "no parent/my out")`
	var cells []string
	for _, block := range readPage("notebooks/30-handover.ipynb").blocks {
		if block.language == "go" && !strings.Contains(block.text, "lgg.Evaluate") { // Those two are slow.
			cells = append(cells, block.text)
		}
	}
	at := slices.IndexFunc(cells, func(cell string) bool { return strings.Contains(cell, usual) })
	again := slices.Clone(cells[at:])
	again[0] = strings.Replace(again[0], usual, edited, 1)
	folder := writeNotebook(t, append(cells, again...)...)
	mustRunIn(t, folder, nil, build(t, checkout), "run", "test.ipynb", "-o", "out", "--param",
		"edges="+writeBareEdges(t))
	for _, out := range []string{"handover", "no parent/my out"} {
		check.Must(os.Stat(filepath.Join(folder, out, "synthetic.npz")))
	}
	executed := string(check.Must(os.ReadFile(filepath.Join(folder, "out", "test.ipynb"))))
	check.Says(t, executed, "The graph has no node table.") // It did not get the example's.
}

func TestIntegrationTheTourTakesABareGraph(t *testing.T) {
	folder := t.TempDir()
	mustRunIn(t, folder, nil, build(t, checkout), "run", "-o", "out",
		"--param", "graph="+writeBareEdges(t), "--param", "seeds=1")
	check.Says(t, string(check.Must(os.ReadFile(filepath.Join(folder, "out", "00-tour.ipynb")))), "Ranks and scores")
}
