package mosaic_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/mosaic"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/random"
)

// markedRing joins each of 60 nodes to the one so many further on, and gives them columns with marks.
func markedRing(t *testing.T, step int) *graph.Graph {
	t.Helper()
	edges, nodes := []byte("from,to\n"), []byte("id;fee;month;email;phone\n")
	id := func(v int) string { return fmt.Sprintf("%c%c", 'a'+v/8, 'a'+v%8) } // Numbers would need version 4.
	for v := range 60 {
		edges = fmt.Appendf(edges, "%s,%s\n", id(v), id((v+step)%60))
		nodes = fmt.Appendf(nodes, "%s;%d,37 €;%dQ%d;a%d@b.test;+44 7123 4560%02d\n",
			id(v), v*7%60, 2000+v/4, 1+v%4, v, v)
	}
	files := fstest.MapFS{"e.csv": {Data: edges}, "n.csv": {Data: nodes}}
	return check.Must(graphio.ReadFS(t.Context(), files, "e.csv", graphio.Options{NodeTable: "n.csv"}))
}

func firstRow(g *graph.Graph) (cells []string) {
	for _, c := range g.Table().Columns {
		cells = append(cells, c.Marked(0))
	}
	return cells
}

// The fixture is never regenerated.
func TestAModelKeepsItsColumnsMarksInVersion2(t *testing.T) {
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "model.json")
	fitted := check.Must(mosaic.Mosaic{}.Fit(ctx, markedRing(t, 1), random.Seed(1)))
	check.OK(t, fitted.(gen.Saver).Save(path))
	check.Says(t, string(check.Must(os.ReadFile(path))), `"version": 2`)
	loaded := check.Must(mosaic.Mosaic{}.Load(ctx, path))
	check.Equal(t, "the table", check.Must(loaded.Sample(ctx, 60, random.Seed(2))).Table(),
		check.Must(fitted.Sample(ctx, 60, random.Seed(2))).Table())

	stored := check.Must(mosaic.Mosaic{}.Load(ctx, "testdata/version2.json"))
	check.Equal(t, "a row", firstRow(check.Must(stored.Sample(ctx, 60, random.Seed(2)))),
		[]string{"100", "15,00 €", "2011Q1", "user-1@example.com", "+44 7700 900148"})
}

func TestPublicColumnsWithMarksAreModelledWithoutTheEdges(t *testing.T) {
	m := mosaic.Private{Epsilon: 1, Public: "fee,month,email,phone"}
	var tables []any
	for _, step := range []int{1, 7} {
		path := filepath.Join(t.TempDir(), "model.json")
		check.OK(t, check.Must(m.Fit(t.Context(), markedRing(t, step), random.Seed(1))).(gen.Saver).Save(path))
		var file struct {
			Model struct{ Table map[string]any }
		}
		check.OK(t, json.Unmarshal(check.Must(os.ReadFile(path)), &file))
		check.Says(t, fmt.Sprint(file.Model.Table), "# €", "Q1", "@example.com", "7700900###")
		tables = append(tables, file.Model.Table)
	}
	check.Equal(t, "the model of the columns", tables[0], tables[1])
}
