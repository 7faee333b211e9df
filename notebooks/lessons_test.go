package notebooks_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// selfChecks returns the code of each cell that calls check, and all that those cells showed.
func selfChecks(t *testing.T, path string) (sources []string, shown string) {
	t.Helper()
	var notebook struct {
		Cells []struct {
			Source  []string
			Outputs json.RawMessage
		}
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &notebook)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, cell := range notebook.Cells {
		if source := strings.Join(cell.Source, ""); strings.Contains(source, "\ncheck(") {
			sources, shown = append(sources, source), shown+string(cell.Outputs)
		}
	}
	return sources, shown
}

func TestSolutionsFaceTheChecksThatTheStubsFail(t *testing.T) {
	solutions, _ := filepath.Glob("solutions/*-solutions.ipynb")
	if len(solutions) == 0 {
		t.Fatal("there are no solutions")
	}
	for _, path := range solutions {
		lesson := strings.Replace(filepath.Base(path), "-solutions", "", 1)
		asked, verdicts := selfChecks(t, lesson)
		if answered, _ := selfChecks(t, path); len(asked) == 0 || !slices.Equal(asked, answered) {
			t.Errorf("%s and %s do not have the same checks", lesson, path)
		}
		if unsolved := strings.Count(verdicts, "Not yet"); unsolved != len(asked) {
			t.Errorf("as saved, %s fails only %d of its %d checks", lesson, unsolved, len(asked))
		}
	}
}
