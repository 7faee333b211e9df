package main

// Releases under node DP, with the node table and the rows, and the models of releases.

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/gen/mosaic"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/report"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A firm is the rows of its people and of their calls.
type firm struct{ people, calls []string }

const (
	peopleHeader, callsHeader = "name;who;age;team;pay;manager_id", "at,caller,callee,weight,channel"

	firmSchema = `[tables.people]
		file = "people.csv"
		id = "who"
		label = "team"
		columns.age = { kind = "integer", range = [18, 70] }
		[tables.calls]
		file = "calls.csv"
		links = { caller = "people", callee = "people" }
		time = "at"
		columns.at = { kind = "date", range = ["2024-01", "2024-07"] }
		columns.channel = { kind = "category", levels = ["web", "phone"] }`

	// These name the firm's files in each way, given its folder.
	bySchema = "%s/graph.toml"
	asPlain  = "%s/calls.csv --node-table %[1]s/people.csv --id who --label team --source caller --target callee"
	asRows   = asPlain + " --directed --time at"
)

func newFirm(size int) (f firm) {
	for e := range testgraph.Planted(size, 1).Edges() {
		for i := range 1 + e.U%2 {
			f.calls = append(f.calls, fmt.Sprintf("2024-0%d-1%d 09:30:00,p%d,p%d,%d,%s",
				1+e.V%6, i, e.U, e.V, 1+e.V%7, []string{"web", "phone"}[e.V%2]))
		}
	}
	for v := range size {
		pay := fmt.Sprint(1000 + v*v%977)
		if v%9 == 0 {
			pay = "NA"
		}
		f.people = append(f.people, fmt.Sprintf("Name %d;p%[1]d;%d;%s;%s;p%d",
			v, 20+v*7%40, []string{"sales", "support"}[v%2], pay, v%3))
	}
	return f
}

func (f firm) with(person string, calls ...string) firm {
	return firm{append(slices.Clone(f.people), person), slices.Concat(f.calls, calls)}
}

func (f firm) save(t *testing.T, folder string) {
	t.Helper()
	check.OK(t, os.MkdirAll(folder, 0o777))
	for name, lines := range map[string][]string{
		"people.csv": append([]string{peopleHeader}, f.people...),
		"calls.csv":  append([]string{callsHeader}, f.calls...),
		"graph.toml": {firmSchema},
	} {
		check.OK(t, os.WriteFile(filepath.Join(folder, name), []byte(strings.Join(lines, "\n")+"\n"), 0o666))
	}
}

// workInFirm moves to a folder with the firm's files in "firm", and makes the ledger "friends".
func workInFirm(t *testing.T, budget string) {
	t.Helper()
	workIn(t, nil)
	t.Setenv("LGG_HOME", t.TempDir())
	newFirm(300).save(t, "firm")
	succeed(t, "ledger friends "+budget)
}

const nodeBudget = "--unit node --budget 100 --delta 1e-4"

// forNodes is a command line that lacks its terms and its output.
func forNodes(source, folder string) string {
	return "generate mosaic-dp " + fmt.Sprintf(source, folder) + " --unit node --set epsilon=8 --set delta=1e-6 "
}

func loadFirm(t *testing.T, source, folder string) *graph.Graph {
	t.Helper()
	if source == bySchema {
		return check.Must(lgg.Load(t.Context(), folder+"/graph.toml"))
	}
	options := []lgg.LoadOption{
		lgg.NodeTable(folder + "/people.csv"), lgg.ID("who"), lgg.Label("team"), lgg.Ends("caller", "callee"),
	}
	if strings.HasPrefix(source, asRows) {
		options = append(options, lgg.Directed(), lgg.Time("at"))
	}
	return check.Must(lgg.Load(t.Context(), folder+"/calls.csv", options...))
}

func linesOf(path string) []string { return strings.Split(string(check.Must(os.ReadFile(path))), "\n") }

func TestANodeReleaseHasTheOwnersFilesAndIsKeptWhole(t *testing.T) {
	for _, source := range []string{bySchema, asPlain, asRows + " --set period=2024-01,2024-07"} {
		workInFirm(t, nodeBudget)
		line := forNodes(source, "firm") + "--ledger friends -o "
		_, stdout, stderr := call(t.Context(), strings.Fields(line+"out")...)
		check.Says(t, stdout, "node DP with ε = 8 and δ = 1e-06", graph.PublicFiles)
		check.Says(t, stderr, `leaves "manager_id" empty`, `"weight"`, `Left "name" empty`)
		check.Equal(t, "the notice of a skeleton", strings.Contains(stderr, "skeleton"), false)
		check.Equal(t, "headers", []string{linesOf("out/people.csv")[0], linesOf("out/calls.csv")[0]},
			[]string{peopleHeader, callsHeader})
		first := contents(t, "out")
		check.Equal(t, "a real id or name", strings.Contains(first, "p1") || strings.Contains(first, "Name"), false)

		original, made := loadFirm(t, source, "firm"), check.Must(lgg.Load(t.Context(), "./out"))
		check.Equal(t, "classes", made.Labels().Classes, []string{"sales", "support"})
		check.Near(t, "nodes", float64(made.NumNodes()), 300, 30) // That is over ten deviations.
		check.Equal(t, "typed", made.Typed(), original.Typed())
		for _, r := range made.Relations() {
			check.Equal(t, "directed, timed and repeated",
				[]bool{r.Directed, r.Timed(), len(r.Edges) > made.NumEdges()}, []bool{true, true, true})
		}

		succeed(t, line+"out")
		succeed(t, line+"again")
		succeed(t, line+"parquet --tables parquet")
		check.Equal(t, "asked again", []string{contents(t, "out"), contents(t, "again")}, []string{first, first})
		releases := statement(t).Releases
		check.Equal(t, "releases", len(releases), 1)
		check.Equal(t, "curve", *releases[0].Curve, dp.Concentrated.Curve(releases[0].Guarantee))

		edited := strings.Replace(string(check.Must(os.ReadFile("again/people.csv"))), "\n;", "\nName 1;", 1)
		check.OK(t, os.WriteFile("again/people.csv", []byte(edited), 0o666))
		for folder, isRelease := range map[string]bool{"./out": true, "./parquet": true, "./again": false} {
			copied := check.Must(lgg.LoadStandIn(t.Context(), folder, original))
			check.Equal(t, "a receipt for "+folder,
				check.Must(private.Find(t.Context(), nil, original, copied)) != nil, isRelease)
		}
	}
}

func TestTheReportAndTheDataSheetStateTheNodeGuarantee(t *testing.T) {
	workInFirm(t, nodeBudget)
	succeed(t, forNodes(bySchema, "firm")+"--ledger friends -o out")
	original := loadFirm(t, bySchema, "firm")
	r := check.Must(lgg.Evaluate(t.Context(), original, check.Must(lgg.LoadStandIn(t.Context(), "./out", original)),
		lgg.Evaluation{Aspects: []result.Aspect{result.Privacy}}))
	check.Equal(t, "verdict", r.Verdict, report.Guaranteed)
	check.OK(t, r.HandOver("given"))
	check.Says(t, contents(t, "given/README.html"), "any one person is in the data", "node DP with ε = 8", "calls.csv")
}

func TestALedgerKnowsTheRowsAndTheDomainsButNotTheirOrder(t *testing.T) {
	workInFirm(t, nodeBudget)
	ask := func(folder string) string { return forNodes(bySchema, folder) + "--ledger friends -o out" }
	succeed(t, ask("firm"))
	f := newFirm(300)
	slices.Reverse(f.calls)
	slices.Reverse(f.people)
	f.save(t, "reversed")
	succeed(t, ask("reversed"))
	caller := strings.Split(f.calls[0], ",")
	for _, edit := range [][3]string{
		{"calls.csv", "09:30", "09:31"},
		{"calls.csv", ",web", ",phone"},
		{"calls.csv", f.calls[0], f.calls[0] + "\n" + f.calls[0]},
		{"calls.csv", caller[1] + "," + caller[2] + ",", caller[2] + "," + caller[1] + ","},
		{"people.csv", ";NA;", ";;"},
		{"graph.toml", "70", "71"},
		{"graph.toml", `"phone"`, `"phone", "fax"`},
	} {
		f.save(t, "edited")
		path := filepath.Join("edited", edit[0])
		text := strings.Replace(string(check.Must(os.ReadFile(path))), edit[1], edit[2], 1)
		check.OK(t, os.WriteFile(path, []byte(text), 0o666))
		check.Says(t, refusal(t, ask("edited")), "has answered this request")
	}
	check.Equal(t, "releases", len(statement(t).Releases), 1)
}

func TestWhatTheUnitNodeCannotCoverIsRefusedBeforeTheCharge(t *testing.T) {
	workInFirm(t, nodeBudget)
	newOffice().save(t, "friends")
	people := strings.Replace(string(check.Must(os.ReadFile("firm/people.csv"))), "manager_id", "above", 1)
	linked := strings.Replace(firmSchema, `label = "team"`, `links = { manager_id = "people" }`, 1)
	clubs := strings.Replace(firmSchema, `callee = "people"`, `callee = "clubs"`, 1) + "\n[tables.clubs]"
	for name, text := range map[string]string{"above.csv": people, "linked.toml": linked, "clubs.toml": clubs} {
		check.OK(t, os.WriteFile("firm/"+name, []byte(text), 0o666))
	}
	for source, cause := range map[string]string{
		asRows:                                                 "--set period=2024-01,2024-07",
		asRows + " --set period=2024-07,2024-01":               "a start and a later end",
		asRows + " --set period=0,100":                         "are dates",
		asPlain + " --set period=0,100":                        "--time",
		asPlain + " --set omit=wage":                           `"wage"`,
		asPlain + " --set public=team":                         "for the unit edge",
		asPlain + " --set unit=edge":                           "for the unit node",
		asPlain + " --save-model out/model.json":               "out",
		"%s/calls.csv --source caller --target callee":         "--node-table",
		"%s/linked.toml":                                       "--relation NAME",
		"%s/linked.toml --relation people.manager_id":          "in the rows of others",
		"%s/clubs.toml":                                        "2 node sets",
		"%s/../" + staffed[1:]:                                 "--set omit=Degree",
		strings.Replace(asPlain, "people.csv", "above.csv", 1): "--set omit=above",
	} {
		check.Says(t, refusal(t, forNodes(source, "firm")+"--ledger friends -o out"), cause)
	}
	check.Says(t, refusal(t, "generate topm"+staffed+"--unit node --set epsilon=1 --ledger friends -o out"),
		"topm gives edge DP, not node DP")
	check.Says(t, refusal(t, "generate mosaic"+staffed+"--unit node -o out"), "--unit needs")
	check.Equal(t, "releases", len(statement(t).Releases), 0)
}

func TestAPeriodDropsTheRowsOutsideIt(t *testing.T) {
	workIn(t, map[string]string{
		"e.csv": "from,to,at\na,b,1704067200\nb,c,1706745600\nb,c,\nc,a,1709251200\n", "n.csv": "id\na\nb\nc\n",
	})
	g := check.Must(lgg.Load(t.Context(), "e.csv", lgg.NodeTable("n.csv"), lgg.Time("at")))
	for period, want := range map[string][]string{
		"2024-01-15,2024-03": {"2024-02-01 00:00:00", "", "2024-03-01 00:00:00"},
		"0,1706745600":       {"1704067200", "1706745600", ""},
		"0.0,1704067200.5":   {"1704067200.0", ""},
	} {
		input := check.Must(private.Input(mosaic.Private{Epsilon: 1, Unit: dp.Node, Period: period}, g))
		check.Equal(t, period, input.Relations()[0].Table.Columns[0].Cells(), want)
	}
}

func TestAReleasesModelIsSavedAndSampledAtNoCost(t *testing.T) {
	for _, line := range []string{
		forNodes(bySchema, "firm"), forNodes(asPlain, "firm"),
		"generate mosaic-dp " + fmt.Sprintf(asPlain, "firm") + " --unit edge --set epsilon=2 ",
	} {
		workInFirm(t, "--unit edge --budget 100 --delta 0.01")
		released := callJSON[object](t, strings.Fields(line+"--ledger friends -o out")...)
		succeed(t, line+"--ledger friends -o out --save-model late.json")
		succeed(t, line+"--ledger friends --name second -o second --save-model first.json")
		succeed(t, line+"--ledger friends --name second -o second --save-model again.json")
		check.Equal(t, "the model again", linesOf("again.json"), linesOf("first.json"))
		succeed(t, line+"--simulate -o simulated --save-model simulated.json")
		for model, isPrivate := range map[string]bool{"late.json": true, "first.json": true, "simulated.json": false} {
			folder := "from-" + strings.TrimSuffix(model, ".json")
			succeed(t, "generate mosaic-dp --model "+model+" --nodes 200 -o "+folder)
			origin := check.Must(lgg.Load(t.Context(), folder)).Origin()
			check.Equal(t, model+" gives the guarantee", origin.Guarantee == released["guarantee"], isPrivate)
			check.Equal(t, model+" gives a simulation",
				strings.Contains(contents(t, folder), "NOT-PRIVATE.txt"), !isPrivate)
		}
		releases := statement(t).Releases
		check.Equal(t, "releases", len(releases), 2)
		if releases[0].Guarantee.Unit == dp.Edge {
			check.Equal(t, "the entry", []any{releases[0].Mechanism, releases[0].Curve == nil},
				[]any{"mosaic-dp(epsilon=2)", true})
		}
	}
}

func TestFitAndGenerateAreOneReleaseInGo(t *testing.T) {
	workInFirm(t, nodeBudget)
	g, charged := loadFirm(t, bySchema, "firm"), lgg.ChargedTo(check.Must(dp.OpenLedger(t.Context(), "friends")))
	model := check.Must(lgg.Fit(t.Context(), g, mosaic.Private{Epsilon: 4}, charged, lgg.Protecting(dp.Node)))
	made := check.Must(lgg.Generate(t.Context(), g, mosaic.Private{Epsilon: 4, Unit: dp.Node}, charged))
	sampled := check.Must(lgg.Sample(t.Context(), model, 100))
	check.Equal(t, "origin", []any{sampled.Origin(), made.Origin().Released()}, []any{made.Origin(), true})
	check.Equal(t, "releases", len(statement(t).Releases), 1)
	check.Equal(t, "a receipt", check.Must(private.Find(t.Context(), nil, g, made)) != nil, true)
	check.Fails(t, check.Err(lgg.Fit(t.Context(), g, private.DPBlock{Epsilon: 1}, charged)), "only in a simulation")

	kept := check.Must(filepath.Glob(os.Getenv("LGG_HOME") + "/ledgers/*/*.snapshot"))[0]
	data := check.Must(os.ReadFile(kept))
	data[len(data)/2]++
	check.OK(t, os.WriteFile(kept, data, 0o600))
	check.Fails(t, check.Err(lgg.Generate(t.Context(), g, mosaic.Private{Epsilon: 4, Unit: dp.Node}, charged)),
		"damaged")
}

func TestASpecRunsTheUnitNodeOnTheRows(t *testing.T) {
	workInFirm(t, nodeBudget)
	const spec = "graphs = ['firm/graph.toml']\ngenerators = ['mosaic-dp(unit=node, epsilon=8)']\n" +
		"aspects = ['fidelity']\nseeds = [1]\n"
	check.OK(t, os.WriteFile("spec.toml", []byte(spec), 0o666))
	status, _, stderr := call(t.Context(), "bench", "spec.toml", "-o", "results")
	check.Equal(t, stderr, []any{status, strings.Contains(stderr, "unit=node) sees only")}, []any{0, false})
	check.Says(t, contents(t, "results/results.csv"), "unit=node")
}

func TestPreviewReadsNothingButTheSchema(t *testing.T) {
	workIn(t, map[string]string{"graph.toml": firmSchema, "edges.csv": club["edges.csv"]})
	const about = " --about nodes=400 --about mean_degree=6 --runs 1 --epsilon 4,2"
	check.Says(t, succeed(t, "preview mosaic-dp --unit node --schema graph.toml"+about),
		"What node DP would keep", "ε = 2", "Degree KS", "age: assortativity")
	check.Says(t, refusal(t, "preview mosaic-dp edges.csv"), "nothing private")
	check.Says(t, refusal(t, "preview mosaic-dp"), "--about")
	check.Says(t, refusal(t, "preview sbm"+about), "has an ε")
	check.Says(t, refusal(t, "preview topm --unit node"+about), "not node DP")
}
