//go:build integration

package frame_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/lgg-go/lggbench/lgg/frame"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
)

func TestIntegrationPandasAndNetworkXGiveTheSameAnswers(t *testing.T) {
	python := testgraph.Python(t)
	members, friendships := madeup.Club(400)
	g := load(t, friendships, members, "")
	folder := filepath.Dir(g.Files().Paths[0])
	f := frame.Nodes(g).With(t.Context(), frame.Degree)
	first := check.Must(f.Strings("id"))[0]
	answers := map[string]frame.Frame{
		"statistics": f.With(t.Context(), frame.PageRank, frame.Closeness, frame.Betweenness, frame.Clustering,
			frame.Triangles, frame.Core, frame.DistanceFrom(first), frame.OfNeighbors("near = mean(age)")).
			Drop("email", "town", "plan", "joined", "last_seen", "age", "spent", "newsletter"),
		"where": f.Where("(20 < age <= 40 or spent / degree > 50) and town not in ['east'] and not last_seen < '2022'").
			Select("id"),
		"sort": f.Sort("-plan", "age", "-last_seen", "id").Select("id"),
		"groups": f.GroupBy("town", "year(last_seen)").Summarize("count", "count(age)", "sum(spent)", "mean(age)",
			"median(age)", "std(age)", "var(spent)", "min(age)", "max(spent)", "nunique(age)", "first(age)",
			"quantile(spent, 0.9)"),
		"transform":     f.GroupBy("plan").Derive("z = (age - mean(age)) / std(age)", "r = rank(age)").Select("z", "r"),
		"crosstab":      f.Crosstab("town", "plan"),
		"describe":      f.Describe("age", "spent").Drop("kind", "missing", "nunique"),
		"correlation":   f.Correlation("age", "spent", "degree"),
		"assortativity": f.Assortativity("town", "spent", "degree"),
		"subgraph": frame.Nodes(check.Must(f.Where("age > 30").Drop("degree").Graph())).With(t.Context(),
			frame.Degree).Select("id", "degree"),
		"edges": f.Edges().Where("source_plan == 'free' and target_age > 40").Summarize("count"),
	}
	for name, answer := range answers {
		check.OK(t, answer.Save(filepath.Join(folder, name+".parquet")))
	}
	output, err := exec.CommandContext(t.Context(), python, "testdata/peers.py", folder).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	check.Says(t, string(output), fmt.Sprint(len(answers), " answers agree"))
}
