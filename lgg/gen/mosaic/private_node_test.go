package mosaic

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/random"
)

// These are models of real releases from a made-up firm, and are never written again.
const storedRows, storedPlain = "testdata/node/rows4.json", "testdata/node/plain4.json"

func TestStoredNodeModelsGiveTheirFilesAndTheirGuarantee(t *testing.T) {
	for path, isTyped := range map[string]bool{storedRows: true, storedPlain: false} {
		g := check.Must(check.Must(Private{}.Load(t.Context(), path)).Sample(t.Context(), 200, random.Seed(1)))
		check.Equal(t, "released, typed and classes", []any{g.Origin().Released(), g.Typed(), g.Labels().Classes},
			[]any{true, isTyped, []string{"dev", "ops", "sales"}})
		folder := filepath.Join(t.TempDir(), "out")
		check.Must(graphio.Write(t.Context(), folder, g))
		check.Says(t, string(check.Must(os.ReadFile(folder+"/people.csv"))), "pid;name;age;team;active\n0;;")
		check.Says(t, string(check.Must(os.ReadFile(folder+"/calls.csv"))), "at,caller,callee,secs,channel\n")
	}
}

func TestALoadedNodeModelDrawsTheSameGraphs(t *testing.T) {
	stored := check.Must(Private{}.Load(t.Context(), storedRows))
	o := Private{Epsilon: 5, Unit: dp.Node}
	model, path := saved(t, o, check.Must(stored.Sample(t.Context(), 400, random.Seed(1))))
	a := check.Must(model.Sample(t.Context(), 300, random.Seed(2)))
	b := check.Must(check.Must(o.Load(t.Context(), path)).Sample(t.Context(), 300, random.Seed(2)))
	check.Equal(t, "digest and origin", []any{b.Digest(), b.Origin()}, []any{a.Digest(), a.Origin()})
	check.Equal(t, "simulated", b.Origin().Simulated(), true)
	check.Is(t, check.Err(new(NodeModel).Sample(t.Context(), 5, random.Seed(1))), limits.ErrNotFitted)
}

func TestANodeModelNamesNoFileOutsideItsFolder(t *testing.T) {
	for _, stored := range []string{storedRows, storedPlain} {
		for _, name := range []string{"../people.csv", "/people.csv", "..", "lgg.json"} {
			path := filepath.Join(t.TempDir(), "model.json")
			text := strings.ReplaceAll(string(check.Must(os.ReadFile(stored))), "people.csv", name)
			check.OK(t, os.WriteFile(path, []byte(text), 0o600))
			check.Fails(t, check.Err(Private{}.Load(t.Context(), path)), "no table can have the file")
		}
	}
}

func FuzzNodeModel(f *testing.F) {
	check.FuzzJSON(f, "testdata/node/*.json", func(t *testing.T, _, path string) error {
		t.Helper()
		m, err := Private{}.Load(t.Context(), path)
		if err != nil {
			return err
		}
		g, err := m.Sample(t.Context(), 30, random.Seed(1))
		if err != nil {
			return err
		}
		return check.Err(graphio.Write(t.Context(), filepath.Join(filepath.Dir(path), "out"), g))
	})
}
