//go:build integration

package graphio_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
)

func TestIntegrationPythonReadsOurFilesAndWeReadItsOwn(t *testing.T) {
	// The section on typed graphs has files and assertions of its own, with which the manual's test runs it.
	page := regexp.MustCompile(`(?s)\n## Typed graphs.*?\n## `).
		ReplaceAll(check.Must(os.ReadFile("../../docs/python.md")), nil)
	script := ""
	for _, block := range regexp.MustCompile("(?s)```python\n(.*?)```").FindAllSubmatch(page, -1) {
		script += string(block[1])
	}
	script += string(check.Must(os.ReadFile("testdata/test_peers.py")))
	g := check.Must(files{
		"g/edges.csv": "source,target,weight\n007,NA,1.5\nNA,\"Zoë, Li\",2\n",
		"g/nodes.csv": "id,age,score,paid,joined,team,split\n" +
			"007,30,1.5,yes,2024-01-31,red,train\nNA,,2,no,1624-07-01,,train\n" +
			"\"Zoë, Li\",41,0,no,2001-01-01,red,test\n9007199254740993,18,0,no,2001-01-01,blue,\n",
	}.read("g", graphio.Options{Label: "team"}))
	t.Chdir(t.TempDir())
	for _, to := range []graphio.Destination{
		{Path: "g.npz"}, {Path: "g.graphml"}, {Path: "g.mtx"}, {Path: "g"}, {Path: "typed", Tables: "parquet"},
	} {
		check.Must(to.Write(t.Context(), g))
	}
	if output, err := exec.CommandContext(t.Context(), testgraph.Python(t), "-c", script).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}

	read := func(name string, options graphio.Options) *graph.Graph {
		back, err := graphio.Read(t.Context(), name, options)
		check.OK(t, err)
		return back
	}
	for _, name := range []string{"networkx.graphml", "networkx.gexf", "networkx.gml", "networkx.net"} {
		check.Equal(t, name, outline(read(name, graphio.Options{})), outline(g))
	}
	for _, name := range []string{"igraph.gml", "scipy.mtx"} {
		check.Equal(t, name, maps.Collect(read(name, graphio.Options{}).Edges()), maps.Collect(g.Edges()))
	}
	typed := read("pandas.parquet", graphio.Options{NodeTable: "pandas-nodes.parquet"})
	check.Equal(t, "graph", outline(typed), outline(g))
	check.Says(t, strings.Join(typed.Notes(), " "), `Ignored the column "tags"`)
	check.Equal(t, "columns", columns(typed), []string{
		"small integer 200|1|2|3", "ratio real 0.1||2.0|-3.0", "kind category w|x|y|",
		"seen date 2024-01-31 08:00:00.5Z|||",
		"price real -1.25|3.0||", "id text 007|NA|Zoë, Li|9007199254740993",
	})
	check.Equal(t, "Spark's time", read("pandas.parquet",
		graphio.Options{NodeTable: "spark-nodes.parquet"}).Table().Columns[1].Cell(0), "1969-12-31 23:00:01")
}

// BenchmarkEdgeList reads ogbn-arxiv as a text edge list, and ten disjoint copies of it,
// and reports how many times as long each peer takes. Every time is the best of five.
func BenchmarkEdgeList(b *testing.B) {
	g := check.Must(graphio.Read(b.Context(), testgraph.Data(b, "ogbn-arxiv"), graphio.Options{}))
	for _, copies := range []int{1, 10} {
		b.Run(fmt.Sprint(copies, "x"), func(b *testing.B) {
			var text []byte
			for i := range copies {
				for e := range g.Edges() {
					text = fmt.Appendf(text, "%d %d\n", int(e.U)+i*g.NumNodes(), int(e.V)+i*g.NumNodes())
				}
			}
			path := filepath.Join(b.TempDir(), "edges.txt")
			check.OK(b, os.WriteFile(path, text, 0o666))
			ours := math.Inf(1)
			for range 5 {
				runtime.GC()
				start := time.Now()
				check.Equal(b, "edges", check.Must(graphio.Read(b.Context(), path, graphio.Options{})).NumEdges(),
					copies*g.NumEdges())
				ours = min(ours, time.Since(start).Seconds())
			}
			var peers map[string]float64
			output := check.Must(exec.CommandContext(b.Context(), testgraph.Python(b), "testdata/time_peers.py", path,
				strconv.Itoa(copies*g.NumEdges())).Output())
			check.OK(b, json.Unmarshal(output, &peers))
			b.ReportMetric(1e9*ours, "ns/op")
			for peer, seconds := range peers {
				b.ReportMetric(seconds/ours, peer+"/lgg")
			}
		})
	}
}
