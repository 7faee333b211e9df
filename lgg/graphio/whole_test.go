package graphio_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
)

func TestReadWholeKeepsWhatAPlainGraphWouldLose(t *testing.T) {
	for _, c := range []struct {
		file, text, time string
		want             string // The relation and its column of times, or nothing for a plain graph.
	}{
		{"e.csv", "from,to\na,b\nb,c\nc,c\n", "", ""},
		{"e.csv", "from,to\na,b\nb,a\nb,c\nc,b\n", "", ""},
		{"e.csv", "from,to\na,b\nb,a\nb,c\n", "", "e: nodes → nodes, 3 rows"},
		{"e.csv", "from,to\na,b\nb,a\na,b\n", "", "e: nodes → nodes, 3 rows"},
		{"e.csv", "from,to,weight\na,b,2\nb,c,3\n", "", "e: nodes → nodes, 2 rows"},
		{"e.csv", "from,to,amount,day\na,b,2,2024-01-30\nb,c,3,2024-01-31\n", "", "e: nodes → nodes, 2 rows day"},
		{"e.csv", "from,to,due,day\na,b,2024-02-25,2024-01-30\n", "", "e: nodes → nodes, 1 row"},
		{"e.csv", "from,to,step\na,b,1\nb,c,2\n", "step", "e: nodes → nodes, 2 rows step"},
		{"e.dot", "digraph { a -> b; b -> c }", "", "e: nodes → nodes, 2 rows"},
		{"e.dot", "graph { a -- b; b -- c }", "", ""},
		{"e.dot", "graph { a -- b [step=1]; b -- c [step=2] }", "step", "e: nodes – nodes, 2 rows step"},
	} {
		dir := t.TempDir()
		check.Must(madeup.Folder{c.file: c.text}.Write(dir))
		g := check.Must(graphio.ReadWhole(t.Context(), filepath.Join(dir, c.file), graphio.Options{Time: c.time}))
		got := ""
		for _, r := range g.Relations() {
			got = strings.TrimSpace(r.String() + " " + r.Clock.Column)
		}
		check.Equal(t, c.text, got, c.want)
	}
}
