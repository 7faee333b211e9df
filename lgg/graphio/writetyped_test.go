package graphio_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
)

// folderOf returns a new folder that holds g.
func folderOf(t *testing.T, g *graph.Graph, tables string) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "copy")
	check.OK(t, check.Err(graphio.Destination{Path: folder, Tables: tables}.Write(t.Context(), g)))
	return folder
}

func filesIn(folder string) files {
	f := files{}
	for _, entry := range check.Must(os.ReadDir(folder)) {
		f[entry.Name()] = string(check.Must(os.ReadFile(filepath.Join(folder, entry.Name()))))
	}
	return f
}

// checkRoundTrip takes g through its own files, Parquet and CSV, and returns the last folder.
func checkRoundTrip(t *testing.T, g *graph.Graph) (folder string) {
	t.Helper()
	copied := g
	for _, tables := range []string{"", "parquet", "csv"} {
		var err error
		folder = folderOf(t, copied, tables)
		copied, err = graphio.Read(t.Context(), folder, graphio.Options{})
		check.OK(t, err)
		check.Equal(t, "as "+tables, []any{copied.Digest(), copied.IDs(), copied.NodeSource(), copied.Origin()},
			[]any{g.Digest(), g.IDs(), g.NodeSource(), g.Origin()})
	}
	return folder
}

func TestAFolderGetsTheSameFilesAndColumns(t *testing.T) {
	g := league.graph(t, ".", graphio.Options{})
	folder := folderOf(t, g, "")
	got := filesIn(folder)
	check.Equal(t, "files", slices.Sorted(maps.Keys(got)),
		strings.Fields(".lgg-files graph.toml lgg.json matches.tsv players.csv"))
	check.Equal(t, "matches", got["matches.tsv"], league["matches.tsv"])
	quoted := strings.Replace(league["matches.tsv"], "$1,200.50", `"$1,200.50"`, 1)
	check.Equal(t, "players", got["players.csv"], "hand,player_id,coach_id,club,dob,email,age,pro\n"+
		"L,1,,North,19970420,ann@example.org,27,yes\nR,2,1,South,20010101,\"'=bob\",,no\n"+
		"R,3,1,North,,cy@example.org,30,no\n")
	check.Equal(t, "dropped", strings.Contains(got["graph.toml"], "notes"), false)
	check.Equal(t, "it holds the graph", check.Must(graphio.Holds(t.Context(), folder, g)), true)
	back := filesIn(checkRoundTrip(t, g))
	check.Equal(t, "after Parquet", []string{back["players.csv"], back["matches.csv"]},
		[]string{got["players.csv"], strings.ReplaceAll(quoted, "\t", ",")})
}

func TestRealSchemasSurviveARoundTrip(t *testing.T) {
	for _, name := range realtyped.Names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := realtyped.Open(t, name)
			checkRoundTrip(t, g)
			if name != "atp-tennis" && name != "nba" && name != "hospital-contacts" {
				return
			}
			for file, text := range filesIn(folderOf(t, g, "")) { // These spell values as lgg does.
				original, err := os.ReadFile(testgraph.Data(t, "typed", name, file))
				want := strings.ReplaceAll(string(original), " ,", ",")
				if err == nil && strings.ReplaceAll(text, `"`, "") != want {
					t.Errorf("%s differs: it has %d bytes, and had %d", file, len(text), len(want))
				}
			}
		})
	}
}

func TestMadeGraphsKeepTheirRows(t *testing.T) {
	folder := t.TempDir()
	check.Property(t, func(r *rapid.T) {
		g := testgraph.Shop(r)
		if rapid.Bool().Draw(r, "of one set") {
			g = testgraph.Events(r, 6, rapid.Bool().Draw(r, "directed"))
		}
		to := graphio.Destination{Path: folder,
			Tables: rapid.SampledFrom([]string{"", "tsv", "parquet"}).Draw(r, "tables")}
		check.OK(r, check.Err(to.Write(t.Context(), g)))
		copied, err := graphio.Read(t.Context(), folder, graphio.Options{})
		check.OK(r, err)
		check.Equal(r, "graph", []any{relationsOf(copied), copied.NumNodes(), copied.NodeSource()},
			[]any{relationsOf(g), g.NumNodes(), g.NodeSource()})
		for _, relation := range g.Relations() {
			check.Equal(r, relation.Name, testgraph.Rows(copied, relation.Name), testgraph.Rows(g, relation.Name))
		}
	})
}

func TestOneRelationGoesToOneTable(t *testing.T) {
	const text = "to,amount,from,day\nb,1.5,a,2024-01-02\n,2.0,a,2024-01-03\nb,,a,2024-01-02\nb,3.0,b,\n"
	folder, options := files{"pay.csv": text}.saved(t), graphio.Options{Directed: true, Time: "day"}
	names := []string{"pay.csv", "pay.parquet", "back.csv"}
	for i, name := range names[1:] {
		g := check.Must(graphio.Read(t.Context(), filepath.Join(folder, names[i]), options))
		notes := check.Must(graphio.Write(t.Context(), filepath.Join(folder, name), g))
		check.Says(t, strings.Join(notes, " "), "give --directed --time day")
	}
	check.Equal(t, "after Parquet", filesIn(folder)["back.csv"], text)

	g := league.graph(t, ".", graphio.Options{})
	check.Fails(t, check.Err(graphio.Write(t.Context(), folder+"/all.csv", g)), "can hold one relation", "--relation")
	coaches := check.Must(graphio.Write(t.Context(), folder+"/coaches.csv", check.Must(g.Select("players.coach_id"))))
	check.Says(t, coaches[0], "cannot hold the graph's 1 node without a row, labels, node tables")
	check.Equal(t, "a link", filesIn(folder)["coaches.csv"], "source,coach_id\n2,1\n3,1\n")
	for _, name := range []string{"g.npz", "g.graphml", "g.mtx"} {
		notes := check.Must(graphio.Write(t.Context(), filepath.Join(folder, name), g))
		check.Says(t, strings.Join(notes, " "), "skeleton", "times", "tables", "A folder holds everything")
		skeleton := check.Must(graphio.Read(t.Context(), filepath.Join(folder, name), graphio.Options{}))
		check.Equal(t, "edges", skeleton.NumEdges(), g.NumEdges())
	}
}

func TestATypedFolderSparesTheUsersFiles(t *testing.T) {
	folder := league.saved(t)
	g := check.Must(graphio.Read(t.Context(), folder, graphio.Options{}))
	check.Is(t, check.Err(graphio.Write(t.Context(), folder, g)), fs.ErrExist)
	forced := graphio.Destination{Path: folder, Force: true,
		Inputs: graphio.SchemaFiles(t.Context(), folder+"/graph.toml")}
	check.Fails(t, check.Err(forced.Write(t.Context(), g)), "players.csv")
	check.Fails(t, check.Err(graphio.Write(t.Context(), folder, g.Plain())), "would be read in place")
	check.Equal(t, "files", filesIn(folder), league)

	own := folderOf(t, g, "")
	check.OK(t, check.Err(graphio.Write(t.Context(), own, g.Plain())))
	check.Equal(t, "replaced whole", check.Must(graphio.Read(t.Context(), own, graphio.Options{})).Typed(), false)
}

func TestATypedSimulationIsMarked(t *testing.T) {
	g := league.graph(t, ".", graphio.Options{}).WithOrigin(graph.Origin{Method: "m", Guarantee: graph.NotPrivate})
	got := filesIn(checkRoundTrip(t, g))
	check.Says(t, got["NOT-PRIVATE.txt"], graph.NotPrivate)
	check.Says(t, got["matches.csv"], graph.NotPrivate)
}

// The fixture was written by the first version that had typed graphs, and may never change.
func TestTheFirstTypedFolderStillOpens(t *testing.T) {
	const fixture = "testdata/v1/typed"
	want := league.graph(t, ".",
		graphio.Options{}).WithOrigin(graph.Origin{Method: "sbm", Guarantee: "None.", Seeded: true})
	g, err := graphio.Read(t.Context(), fixture, graphio.Options{})
	check.OK(t, err)
	check.Equal(t, "graph", []any{g.Digest(), g.IDs(), g.Origin()}, []any{want.Digest(), want.IDs(), want.Origin()})
}

func TestAValueThatIsItsColumnsNameGainsNoQuotesAndIsNoHeader(t *testing.T) {
	const trips = "kind,from,to,member\na,x,y,casual\nb,y,x,member\na,from,y,casual\n"
	g := realtyped.Read(t, madeup.Folder{"trips.csv": trips, "graph.toml": `tables.stops = {}
tables.trips = { file = "trips.csv", links = { from = "stops", to = "stops" } }
`})
	check.Equal(t, "the file", filesIn(folderOf(t, g, ""))["trips.csv"], trips)
	checkRoundTrip(t, g)
}
