package graphio_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
)

func TestAGraphIsWrittenInTheFilesThatItWasReadFrom(t *testing.T) {
	for name, c := range map[string]struct{ edgeFile, edges, nodeFile, nodes string }{
		"commas":     {"links.csv", "from,to\na,b\nb,c\n", "people.csv", "age,who\n3,a\n,b\n5,c\n"},
		"semicolons": {"links.csv", "from;to\na;b\nb;c\n", "people.csv", "who;age\na;3\nb;4\nc;\n"},
		"no header":  {"links.txt", "1\t2\n2\t3\n", "people.tsv", "who\tage\n1\t30\n2\t40\n3\t40\n"},
		"ends last": {"links.csv", "weight,target,source\n0.5,b,a\n2.5,c,b\n", "people.csv",
			"who,age\na,3\nb,4\nc,4\n"},
		"names reversed": {"nodes.csv", "from,to\na,b\nb,c\n", "edges.csv", "who,age\na,3\nb,4\nc,4\n"},
	} {
		t.Run(name, func(t *testing.T) {
			in, out := t.TempDir(), t.TempDir()
			check.OK(t, os.WriteFile(filepath.Join(in, c.edgeFile), []byte(c.edges), 0o666))
			check.OK(t, os.WriteFile(filepath.Join(in, c.nodeFile), []byte(c.nodes), 0o666))
			g := check.Must(graphio.Read(t.Context(), filepath.Join(in, c.edgeFile),
				graphio.Options{NodeTable: filepath.Join(in, c.nodeFile)}))
			check.Must(graphio.Destination{Path: out, Like: g.Files()}.Write(t.Context(), g))
			written := func(name string) string { return string(check.Must(os.ReadFile(filepath.Join(out, name)))) }
			check.Equal(t, "files", []string{written(c.edgeFile), written(c.nodeFile)}, []string{c.edges, c.nodes})
			check.Equal(t, "the schema names the original's folder", strings.Contains(written("lgg.json"), in), false)
			check.Equal(t, "read back", outline(check.Must(graphio.Read(t.Context(), out, graphio.Options{}))),
				outline(g))
			check.Fails(t, check.Err(graphio.Destination{Path: in, Like: g.Files()}.Write(t.Context(), g)),
				"holds the original graph")
		})
	}
}
