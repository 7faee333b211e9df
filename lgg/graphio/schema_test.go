package graphio_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// league has a link within a table, a link to no row, rows with an empty end, and columns of every kind.
var league = files{
	"graph.toml": `
[tables.players]
file = "players.csv"
id = "player_id"
label = "hand"
links = { coach_id = "players", club = "clubs" }
columns = { dob = "date", email = "identifier", notes = "drop", age = { kind = "integer", range = [0, 120] } }

[tables.matches]
file = "matches.tsv"
links = { winner_id = "players", loser_id = "players" }
time = "day"
weight = "serves"
rules = ["first_serves <= serves"]
columns.surface = { kind = "category", levels = ["hard", "clay", "grass"], public = true }

[tables.clubs]
`,
	"players.csv": "hand,player_id,coach_id,club,dob,email,notes,age,pro\n" +
		"L,1,,North,19970420,ann@example.org,secret one,27,yes\nR,2,1,South,20010101,=bob,secret two,,no\n" +
		"R,3,1,North,,cy@example.org,,30,no\n",
	"matches.tsv": "day\tloser_id\twinner_id\tserves\tfirst_serves\tsurface\tprize\n" +
		"2024-01-02\t2\t1\t70\t40\thard\t$1,200.50\n2024-01-03\t\t2\t60\t30\tclay\t$5.00\n" +
		"2024-01-05\t9\t1\t50\t20\thard\t$7.25\n2024-01-05\t2\t1\t70\t41\t\t$9.00\n",
}

// edited returns the folder with one file replaced, or with one text in it replaced.
func (f files) edited(name string, texts ...string) files {
	changed := maps.Clone(f)
	changed[name] = texts[0]
	if len(texts) == 2 {
		changed[name] = strings.Replace(f[name], texts[0], texts[1], 1)
	}
	return changed
}

// saved writes the files to a temporary folder, and returns that.
func (f files) saved(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	for name, contents := range f {
		check.OK(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		check.OK(t, os.WriteFile(filepath.Join(folder, name), []byte(contents), 0o600))
	}
	return folder
}

func (f files) graph(t *testing.T, name string, options graphio.Options) *graph.Graph {
	t.Helper()
	g, err := f.read(name, options)
	check.OK(t, err)
	return g
}

func notesOf(g *graph.Graph) string { return strings.Join(g.Notes(), " ") }

func relationsOf(g *graph.Graph) string { return fmt.Sprint(g.Relations()) }

func TestASchemaGivesSetsLinksAndEdgeLists(t *testing.T) {
	g := league.graph(t, ".", graphio.Options{})
	check.Equal(t, "ids", g.IDs(), strings.Fields("players:1 players:2 players:3 players:9 clubs:North clubs:South"))
	check.Equal(t, "classes", classes(g), []string{"L", "R", "R", "", "", ""})
	check.Equal(t, "matches", testgraph.Rows(g, "matches"), []string{
		"players:1 players:2 2024-01-02 70 40 hard 1200.5", "players:1 players:9 2024-01-05 50 20 hard 7.25",
		"players:1 players:2 2024-01-05 70 41  9.0",
	})
	check.Equal(t, "coaches", testgraph.Rows(g, "players.coach_id"),
		[]string{"players:2 players:1", "players:3 players:1"})
	matches, players := g.Relations()[0], g.NodeSets()[0]
	check.Equal(t, "incomplete", matches.Incomplete.Edges, []graph.Edge{{U: 1, V: graph.NoNode}})
	check.Equal(t, "weights", matches.Weights(), []float64{70, 50, 70})
	check.Equal(t, "rules", matches.Rules, []string{"first_serves <= serves"})
	check.Equal(t, "known", check.Must(matches.Table.Column("surface")).Known,
		&table.Known{Levels: []string{"hard", "clay", "grass"}, Public: true})
	check.Equal(t, "columns", players.Table.Names(), strings.Fields("hand player_id dob email age pro"))
	check.Equal(t, "unlisted", players.Unlisted, []bool{false, false, false, true})
	check.Equal(t, "born", check.Must(players.Table.Column("dob")).Time(0),
		time.Date(1997, 4, 20, 0, 0, 0, 0, time.UTC))
	check.Equal(t, "identifier", check.Must(players.Table.Column("email")).Identifier, true)
	check.Equal(t, "range", check.Must(players.Table.Column("age")).Known.Range, []float64{0, 120})
	check.Equal(t, "source", g.NodeSource(), graph.PartlyDeclared)
	check.Says(t, notesOf(g), `matches.loser_id has 1 id that players lacks, such as "9"`, "Set aside 1 row of matches",
		`Ignored the columns that the schema drops: "notes"`)
}

func TestFaultsOfASchemaAreNamed(t *testing.T) {
	for _, fault := range [][4]string{
		{"graph.toml", "label =", "lable =", `did you mean "label"`},
		{"graph.toml", "[tables.clubs]", "[table.clubs]", `did you mean "tables"`},
		{"graph.toml", "[tables.clubs]", "", "needs only the line [tables.clubs]"},
		{"graph.toml", "[tables.clubs]", "[tables.clubs]\nid = 'name'", `"name" needs a file`},
		{"graph.toml", `"clubs" }`, `"matches" }`, "which has no id"},
		{"graph.toml", "\n[tables.players]", "version = 2\n[tables.players]", "version 2"},
		{"graph.toml", `"date"`, `"dat"`, `did you mean "date"`},
		{"graph.toml", "range =", "rang =", `did you mean "range"`},
		{"graph.toml", "[0, 120]", "[120, 0]", "the least and the greatest"},
		{"graph.toml", "[0, 120]", "[0, 28]", `line 4, column "age": "30" is outside`},
		{"graph.toml", `dob = "date"`, `dob = { kind = "date", range = [1990-01-01, "2000"] }`,
			`"20010101" is outside`},
		{"graph.toml", `"clay", `, "", `line 3, column "surface": "clay" is not among`},
		{"graph.toml", `email = "identifier"`, `email = "real"`, `line 2, column "email"`},
		{"graph.toml", `email =`, `mail =`, `did you mean "email"`},
		{"graph.toml", `notes =`, `hand =`, "cannot be dropped"},
		{"graph.toml", "first_serves <=", "first_serve <=", `did you mean "first_serves"`},
		{"graph.toml", "first_serves <= serves", "1 < 2", "names no column"},
		{"graph.toml", `time = "day"`, `time = "surface"`, "must be dates or numbers"},
		{"graph.toml", `time = "day"`, "time = 'day'\nunit = 'days'", "for times that are numbers"},
		{"graph.toml", `time = "day"`, "time = 'serves'\nunit = 'day'", `did you mean "days"`},
		{"graph.toml", `label = "hand"`, "directed = false", "for an edge list"},
		{"graph.toml", `time = "day"`, `label = "surface"`, "has no label"},
		{"graph.toml", "matches.tsv", "match*.csv", "does not exist"},
		{"graph.toml", `"matches.tsv"`, `["matches.tsv", "mat*"]`, "named twice"},
		{"graph.toml", `"matches.tsv"`, `["matches.tsv", "players.csv"]`, "not one table"},
		{"players.csv", "R,3,", "R,2,", `line 4, column "player_id": the id "2" is on line 3 too`},
		{"players.csv", "R,3,", "R,,", "the id is missing"},
		{"players.csv", ",27,", ",27.5,", "not a whole number"},
		{"players.csv", ",yes", ",yes,1", "line 2: this row has 10 fields"},
	} {
		check.Fails(t, check.Err(league.edited(fault[0], fault[1], fault[2]).read(".", graphio.Options{})), fault[3])
	}
	check.Fails(t, check.Err(league.read(".", graphio.Options{Directed: true})), "a schema says how")
	check.Fails(t, check.Err(league.edited("graph.toml", "[tables.a]").read(".", graphio.Options{})),
		"no table has links")
}

func TestCyclesOfLinksAreReadAndNoted(t *testing.T) {
	firm := files{
		"graph.toml": `
			tables.staff = { file = "staff.csv", id = "id", links = { boss = "staff", unit = "units" } }
			tables.units = { file = "units.csv", id = "id", links = { head = "staff", town = "towns" } }
			tables.towns = {}`,
		"staff.csv": "id,boss,unit\na,b,1\nb,c,1\nc,b,1\nd,a,1\ne,e,1\n",
		"units.csv": "id,head,town\n1,a,Oslo\n",
	}
	g := firm.graph(t, ".", graphio.Options{})
	check.Says(t, notesOf(g), `The links "staff.unit", "units.head" form a cycle`, "staff.boss leads from 3 rows back")
	checkRoundTrip(t, g)
	check.Equal(t, "a hierarchy", strings.Contains(notesOf(league.graph(t, ".", graphio.Options{})), "cycle"), false)
}

func TestLinksAreMatchedAsTheirProgramsMeantThem(t *testing.T) {
	const schema = "tables.n = { file = 'n.csv', id = 'id' }\n" +
		"tables.e = { file = 'e.csv', links = { u = 'n', v = 'n' } }"
	rows := func(f files) []string { return testgraph.Rows(f.graph(t, ".", graphio.Options{}), "") }
	numbers := files{"graph.toml": schema, "n.csv": "id\n1\n2\n", "e.csv": "u,v\n1,2.0\n2,NA\n2,1.0\n"}
	check.Equal(t, "floats and NA", rows(numbers), []string{"1 2", "2 1"})
	countries := files{"graph.toml": schema, "n.csv": "id\nNA\nZA\n", "e.csv": "u,v\nNA,ZA\n"}
	check.Equal(t, "Namibia", rows(countries), []string{"NA ZA"})
	check.Equal(t, "without a table", rows(countries.edited("graph.toml", "file = 'n.csv', id = 'id'", "")),
		[]string{"NA ZA"})
}

func TestTheSourceOfNodesFollowsTheTables(t *testing.T) {
	const edges = "\ntables.e = { file = 'e.csv', links = { u = 'n', v = 'n' } }"
	listed := files{"graph.toml": "tables.n = { file = 'n.csv', id = 'id' }" + edges, "e.csv": "u,v\n1,2\n"}
	for want, f := range map[graph.NodeSource]files{
		graph.Declared:       listed.edited("n.csv", "id,age\n1,5\n2,6\n3,7\n"),
		graph.PartlyDeclared: listed.edited("n.csv", "id\n1\n"),
		graph.FromEdges:      listed.edited("graph.toml", "tables.n = {}"+edges),
	} {
		g := f.graph(t, ".", graphio.Options{})
		check.Equal(t, "source", g.NodeSource(), want)
		check.Equal(t, "features from the table", g.HasTableFeatures(), want == graph.Declared)
		checkRoundTrip(t, g)
	}
	events := listed.edited("graph.toml", ", v = 'n'", "").edited("n.csv", "id\n1\n").graph(t, ".", graphio.Options{})
	check.Equal(t, "events are no list", events.NodeSource(), graph.PartlyDeclared)
	checkRoundTrip(t, events)
	// A node whose rows are gone needs a row to survive, and that must not declare it.
	g := listed.edited("graph.toml", "tables.n = {}"+edges).edited("e.csv", "u,v\n1,2\n2,3\n").graph(t, ".",
		graphio.Options{})
	folder := folderOf(t, check.Must(g.WithRelation(g.Relations()[0].Rows([]int{0}))), "")
	copied := check.Must(graphio.Read(t.Context(), folder, graphio.Options{}))
	check.Equal(t, "copy", []any{copied.NumNodes(), copied.NodeSource()}, []any{3, graph.FromEdges})
	joined, err := graphio.Read(t.Context(), folder+"/e.csv", graphio.Options{NodeTable: folder + "/n.csv"})
	check.OK(t, err)
	check.Equal(t, "by its own table", joined.NodeSource(), graph.FromEdges)
}

func TestOptionsChooseRelationsAndLabels(t *testing.T) {
	g := league.edited("matches.tsv", "\t9\t", "\t3\t").graph(t, ".",
		graphio.Options{Relation: "matches", Label: "pro"})
	check.Equal(t, "graph", relationsOf(g), "[matches: players → players, 3 rows]")
	check.Equal(t, "source", g.NodeSource(), graph.Declared)
	check.Equal(t, "classes", classes(g), []string{"yes", "no", "no"})
	check.Equal(t, "two", len(league.graph(t, ".", graphio.Options{Relation: "matches,players.club"}).Relations()), 2)
	check.Fails(t, check.Err(league.read(".", graphio.Options{Relation: "match"})), `did you mean "matches"`)
	check.Fails(t, check.Err(league.read("matches.tsv", graphio.Options{Format: "schema"})), "line 1")
}

func TestAllOfASchemasFilesAreListed(t *testing.T) {
	apart := league.edited("in/graph.toml", strings.ReplaceAll(league["graph.toml"], `file = "`, `file = "../`))
	folder := apart.saved(t)
	tables := []string{filepath.Join(folder, "players.csv"), filepath.Join(folder, "matches.tsv")}
	for _, source := range []string{filepath.Join(folder, "in"), filepath.Join(folder, "in", "graph.toml")} {
		g := check.Must(graphio.Read(t.Context(), source, graphio.Options{}))
		check.Equal(t, "name", g.Name(), "in")
		check.Equal(t, "paths", g.Files().Paths, append([]string{source}, tables...))
		check.Equal(t, "before reading", graphio.SchemaFiles(t.Context(), source), tables)
		sources := check.Must(graphio.SourcesOf(t.Context(), g))
		check.Equal(t, "sources", len(sources.Paths), 3)
		check.Says(t, strings.Join(sources.Unread, " "), `"notes"`)
	}
	versioned := apart.edited("in/graph.toml", "\n", "version = 1\n").saved(t)
	check.Fails(t, check.Err(graphio.Read(t.Context(), versioned+"/in", graphio.Options{})), "outside the folder")
}

// A long column is parsed as it comes. Whatever its last cell is, it must be read as a node table's is, all at once.
func TestLongColumnsAreReadAsShortOnesAre(t *testing.T) {
	start := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		cell  func(row int) string
		lasts []string
	}{
		"integers": {func(row int) string { return fmt.Sprint(7*row - 50) },
			[]string{"1", "", "NA", "2.5", "007", "x", "1e3"}},
		"reals": {func(row int) string { return fmt.Sprintf("%d.25", row) },
			[]string{"1", "-", "1e-3", "1.2.3", "inf"}},
		"money": {func(row int) string { return fmt.Sprintf("$%d.50", row) }, []string{"$1.00", "free"}},
		"words": {func(row int) string { return fmt.Sprint("w", row) }, []string{"w1"}},
		"times": {
			func(row int) string { return start.Add(time.Duration(row) * time.Hour).Format(time.DateTime) },
			[]string{"", "2030-01-01 00:00:00", "2030-01-01 00:00:00.5", "soon"},
		},
		"days that come first late": {
			func(row int) string { return start.Add(time.Duration(row) * time.Minute).Format("02/01/2006 15:04") },
			[]string{"13/01/2024 00:00"},
		},
	} {
		var text strings.Builder
		const rows = 4200
		for row := range rows {
			fmt.Fprintf(&text, "%d,0,%s\n", row, c.cell(row))
		}
		for _, last := range c.lasts {
			f := files{"e.csv": fmt.Sprintf("source,target,x\n%s%d,0,%s\n", &text, rows, last), "one.csv": "0,1\n"}
			got := f.graph(t, "e.csv", graphio.Options{Directed: true}).Relations()[0].Table.Columns[0]
			nodes := f.graph(t, "one.csv", graphio.Options{NodeTable: "e.csv", ID: "source", Label: "none"}).Table()
			want := check.Must(nodes.Column("x"))
			if got.Kind != want.Kind || !slices.Equal(got.Cells(), want.Cells()) {
				t.Errorf("%s, then %q: %s ending in %q, want %s ending in %q",
					name, last, got.Kind, got.Cell(rows), want.Kind, want.Cell(rows))
			}
		}
	}
}

func TestARangeHoldsInTheLastRowOfALongColumn(t *testing.T) {
	var text strings.Builder
	for row := range 5000 {
		fmt.Fprintf(&text, "1,2,%d\n", row)
	}
	f := files{"e.csv": "u,v,x\n" + text.String(), "graph.toml": `[tables.n]
		[tables.e]
		file = "e.csv"
		links = { u = "n", v = "n" }
		columns.x = { kind = "integer", range = [0, 4998] }`}
	check.Fails(t, check.Err(f.read(".", graphio.Options{})), `line 5001, column "x": "4999" is outside`)
}

func FuzzSchema(f *testing.F) {
	f.Add(league["graph.toml"], league["players.csv"], league["matches.tsv"])
	f.Add(leagueMetadata, league["players.csv"], league["matches.tsv"])
	f.Fuzz(func(t *testing.T, schema, players, matches string) {
		g, err := files{"graph.toml": schema, "players.csv": players, "matches.tsv": matches}.read(".",
			graphio.Options{})
		if err != nil {
			check.Plain(t, err, []byte(schema+players+matches))
			return
		}
		copied, err := graphio.Read(t.Context(), folderOf(t, g, ""), graphio.Options{})
		check.OK(t, err)
		check.Equal(t, "relations", relationsOf(copied), relationsOf(g))
	})
}
