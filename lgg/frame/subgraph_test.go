package frame_test

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/frame"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
)

func TestTheGraphOfSomeRowsIsTheInducedOne(t *testing.T) {
	g := club(t)
	want := check.Must(g.Induced(check.Must(g.Nodes("a", "b", "f"))))
	got := check.Must(frame.Nodes(g).Where("town == 'Oslo'").Sort("-age").Graph())
	check.Equal(t, "graph", got.Digest(), want.Digest())
	check.Equal(t, "its features encode its table", got.HasTableFeatures(), true)
}

func TestAnAddedColumnIsNoFeatureOrLabelEvenAfterSaving(t *testing.T) {
	for _, g := range []*graph.Graph{club(t), testgraph.Parse("a-b-c")} {
		h := check.Must(frame.Nodes(g).With(t.Context(), frame.Degree,
			frame.Community.As("label")).Sort("-degree").Graph())
		folder := filepath.Join(t.TempDir(), "graph")
		check.Must(graphio.Write(t.Context(), folder, h))
		for _, h := range []*graph.Graph{h, check.Must(graphio.Read(t.Context(), folder, graphio.Options{}))} {
			check.Equal(t, "features", h.Features().Data, g.Features().Data)
			check.Equal(t, "labels", h.Labels(), g.Labels())
			check.Equal(t, "degrees", cells(frame.Nodes(h), "degree"),
				cells(frame.Nodes(g).With(t.Context(), frame.Degree), "degree"))
		}
	}
}

func TestADroppedColumnLeavesNoTrace(t *testing.T) {
	f := frame.Nodes(club(t))
	h := check.Must(f.Select("paid").Where("paid").Derive("age = 99").Graph())
	check.Equal(t, "columns", h.Table().Names(), []string{"paid", "age"})
	check.Equal(t, "features", h.Features().Data, []float32{1, 1, 1})
	check.Equal(t, "classes", len(h.Labels().Classes), 0)
	check.Equal(t, "ids", h.IDs(), []string{"a", "c", "f"})
	again := check.Must(frame.Nodes(h).Drop("paid").Graph())
	check.Equal(t, "features of an earlier table", again.Features().Cols, 0)
	check.Equal(t, "replaced labels", len(check.Must(f.Derive("plan = town").Graph()).Labels().Classes), 0)
}

func TestNodesThatDependOnEdgesOrOtherRowsAreNotForRelease(t *testing.T) {
	f := frame.Nodes(club(t))
	linked := f.With(t.Context(), frame.Degree)
	for _, safe := range []frame.Frame{
		f, f.Where("age > 20").Sort("age").Derive("x = age * 2"), linked.Where("paid").Drop("degree"),
	} {
		check.OK(t, dp.RequireNodes(check.Must(safe.Graph())))
	}
	for _, unsafe := range []frame.Frame{
		linked, linked.Where("degree > 1").Drop("degree"), linked.Derive("x = degree").Drop("degree"),
		f.Where("age > mean(age)"), f.Sort("age").Head(2), f.GroupBy("town").Head(1), f.Neighbors("a"),
		f.Path("a", "d"),
		f.Edges(),
	} {
		check.Is(t, dp.RequireNodes(check.Must(unsafe.Graph())), dp.ErrUndeclaredNodes)
	}
}

func TestOriginAndPublicnessLastUntilOutsideValuesComeIn(t *testing.T) {
	origin := graph.Origin{Method: "topm", Guarantee: "ε = 1"}
	f := frame.Nodes(testgraph.Parse("a-b-c").WithOrigin(origin)).With(t.Context(), frame.Degree)
	for _, own := range []frame.Frame{f.Where("degree > 1"), f.Edges()} {
		h := check.Must(own.Graph())
		check.Equal(t, "public, and its origin", []any{h.Public(), h.Origin()}, []any{true, origin})
	}
	check.Equal(t, "a user's own", check.Must(frame.Nodes(club(t)).Graph()).Public(), false)
	f = f.With(t.Context(), frame.Values("secret", []int{1, 2, 3}))
	for _, mixed := range []frame.Frame{
		f, f.Where("secret > 1").Drop("secret"), f.Sort("secret").Drop("secret").Head(1),
		f.Derive("x = secret").Drop("secret"), f.GroupBy("secret").Derive("x = count").Drop("secret"),
		f.With(t.Context(), frame.OfNeighbors("sum(secret)")).Drop("secret"),
		f.Where("secret > 1").Drop("secret").Edges(),
	} {
		h := check.Must(mixed.Graph())
		check.Equal(t, "public or released", h.Public() || h.Origin().Released(), false)
	}
}

func TestTheGraphOfSomeEdgesHasThemAndTheirEnds(t *testing.T) {
	edges := frame.Edges(club(t)).Where("weight in [1, 2, 4]")
	h := check.Must(edges.Derive("weight = 10 * weight").Graph())
	check.Equal(t, "nodes", cells(frame.Nodes(h), "town"), "Oslo Oslo Bergen Bergen")
	check.Equal(t, "edges", maps.Collect(h.Edges()),
		map[graph.Edge]float64{{U: 0, V: 1}: 10, {U: 1, V: 2}: 20, {U: 2, V: 3}: 40})
	check.Equal(t, "without weights", check.Must(edges.Drop("weight").Graph()).Weighted(), false)
	check.Equal(t, "never had any", check.Must(frame.Edges(testgraph.Parse("a-b")).Graph()).Weighted(), false)
	check.Fails(t, check.Err(edges.Derive("weight = source_age").Graph()), "no weight")
}

func TestSavedTextStaysTextAndReplacesNothingOfTheUsers(t *testing.T) {
	g := club(t)
	f := frame.Nodes(g).Head(1).Select("account", "third = 1 / 3", "text = '=1+1'")
	saved := func(f frame.Frame, name string) string {
		path := filepath.Join(filepath.Dir(g.Files().Paths[0]), name)
		check.OK(t, f.Save(path))
		return string(check.Must(os.ReadFile(path)))
	}
	check.Equal(t, "CSV", saved(f, "x.csv"), "account,third,text\n9007199254740993,0.3333333333333333,\"'=1+1\"\n")
	check.Says(t, saved(f, "x.tsv"), "account\tthird")
	check.Says(t, saved(f, "x.parquet"), "PAR1")
	check.Says(t, saved(f, "new/x.tex"), `9007199254740993 & 0.3333 & =1+1 \\`)
	check.Equal(t, "no rows", saved(f.Head(0), "x.csv"), "account,third,text\n")
	simulation := frame.Nodes(g.WithOrigin(graph.Origin{Method: "topm", Guarantee: graph.NotPrivate})).Counts("town")
	check.Says(t, saved(simulation, "y.csv"), graph.NotPrivate)
	check.Says(t, saved(simulation, "y.md"), graph.NotPrivate)

	t.Setenv("LGG_FORCE", "1")
	check.Fails(t, f.Save(g.Files().Paths[1]), "nodes.csv")
	check.Fails(t, f.Save(filepath.Join(t.TempDir(), "x.xlsx")), ".csv, .tsv or .parquet")
	release := filepath.Join(t.TempDir(), "release")
	check.Must(graphio.Write(t.Context(), release, g.WithOrigin(graph.Origin{Method: "topm", Guarantee: "ε = 1"})))
	check.Fails(t, f.Save(filepath.Join(release, "x.csv")), "private release")
}
