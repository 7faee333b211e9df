package mosaic_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/mosaic"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

// The tests of typed graphs are seeded, so none fails by chance.

func fitTyped(t *testing.T, g *graph.Graph) *mosaic.TypedModel {
	t.Helper()
	m, _ := check.Must(mosaic.Mosaic{}.Fit(t.Context(), g, random.Seed(1))).(*mosaic.TypedModel)
	return m
}

// typedCopy draws a copy whose private sets are so many times as large.
func typedCopy(t *testing.T, g *graph.Graph, scale float64) *graph.Graph {
	t.Helper()
	n := 0.0
	for _, s := range g.NodeSets() {
		n += float64(len(s.Nodes)) * map[bool]float64{true: 1, false: scale}[s.Public]
	}
	return check.Must(fitTyped(t, g).Sample(t.Context(), int(math.Round(n)), random.Seed(1)))
}

// lines returns a header, and a line for each of n rows.
func lines(header string, n int, row func(i int) string) string {
	all := []string{header}
	for i := range n {
		all = append(all, row(i))
	}
	return strings.Join(all, "\n") + "\n"
}

func edgesOf(g *graph.Graph, relation string) []graph.Edge {
	return check.Must(g.Relation(relation)).Edges
}

func parentsIn(g *graph.Graph, link string) map[int32]int32 {
	parents := map[int32]int32{}
	for _, e := range edgesOf(g, link) {
		parents[e.U] = e.V
	}
	return parents
}

// ks returns Kolmogorov and Smirnov's distance, by its definition.
func ks(a, b []float64) (distance float64) {
	a, b = slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b))
	for _, x := range slices.Concat(a, b) {
		i, _ := slices.BinarySearch(a, x)
		j, _ := slices.BinarySearch(b, x)
		distance = max(distance, math.Abs(float64(i)/float64(len(a))-float64(j)/float64(len(b))))
	}
	return distance
}

// shapeOf lists all of a typed graph that a copy must have as it is.
func shapeOf(g *graph.Graph) (shape []string) {
	for _, s := range g.NodeSets() {
		shape = append(shape,
			fmt.Sprint(s.Name, s.Table.Names(), s.Table.ID, s.Clock, s.Public, inJSON(s.Layout), s.Features.Cols))
	}
	for _, r := range g.Relations() {
		shape = append(shape,
			fmt.Sprint(r.Name, r.From, r.To, r.Directed, r.Link, r.Ends, r.Table.Names(), r.Clock, inJSON(r.Layout)))
	}
	return shape
}

func inJSON(layout graph.Layout) string { return string(check.Must(json.Marshal(layout))) }

func snapshotOf(g *graph.Graph) string {
	var text strings.Builder
	_ = g.WriteSnapshot(&text) // A builder cannot fail.
	return text.String()
}

func TestAnyTypedGraphKeepsItsShapeAtAnySizeAndThroughAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.json")
	check.Property(t, func(rt *rapid.T) {
		g := testgraph.Shop(rt)
		if rapid.Bool().Draw(rt, "one set") {
			g = testgraph.Events(rt, 30, rapid.Bool().Draw(rt, "directed"))
		}
		sets, public := slices.Clone(g.NodeSets()), 0
		for i := range sets {
			if sets[i].Public = rapid.IntRange(0, 3).Draw(rt, "public") == 0; sets[i].Public {
				public += len(sets[i].Nodes)
			}
		}
		g = check.Must(g.WithRelations(sets, g.Relations()...)).WithPublic(true)
		m := check.Must(mosaic.Mosaic{MinGroup: rapid.IntRange(1, 6).Draw(rt, "k")}.Fit(t.Context(), g, random.Seed(1)))
		check.OK(rt, m.(gen.Saver).Save(path))
		n := public + rapid.IntRange(1, 100).Draw(rt, "nodes")
		made := check.Must(m.Sample(t.Context(), n, random.Seed(2)))
		again := check.Must(check.Must(mosaic.Mosaic{}.Load(t.Context(), path)).Sample(t.Context(), n, random.Seed(2)))
		check.Equal(rt, "shape", shapeOf(made), shapeOf(g))
		check.Equal(rt, "the saved model draws the same", snapshotOf(again) == snapshotOf(made), true)
		if public < g.NumNodes() {
			check.Near(rt, "nodes", float64(made.NumNodes()), float64(n), float64(len(sets)))
		}
	})
}

func TestEventsKeepTheirDirectionsRepeatsAndTimes(t *testing.T) {
	office := realtyped.Office(t, 300, 1)
	want := check.Must(stats.Of(office, ""))
	for _, scale := range []float64{1, 3} {
		made := typedCopy(t, office, scale)
		got := check.Must(stats.Of(made, ""))
		check.Near(t, "rows", float64(len(edgesOf(made, "")))/float64(len(edgesOf(office, ""))), scale, 0.02*scale)
		check.Near(t, "reciprocity", check.Defined(got.Reciprocity()), check.Defined(want.Reciprocity()), 0.01)
		for name, of := range map[string]func(*stats.Relation) []float64{
			"out-degrees": (*stats.Relation).OutDegrees, "in-degrees": (*stats.Relation).InDegrees,
			"rows sent": (*stats.Relation).OutRows, "rows a pair": (*stats.Relation).PairRows,
			"gaps at a node": (*stats.Relation).NodeGaps,
		} {
			check.Near(t, name, ks(of(got), of(want)), 0, 0.05)
		}
		check.Near(t, "gaps on a pair", ks(got.PairGaps(), want.PairGaps()), 0, 0.1)
		check.Near(t, "reply times", ks(got.ReplyTimes(), want.ReplyTimes()), 0, 0.1)
		times := made.Relations()[0].Times()
		check.Equal(t, "in order of time", slices.IsSorted(times), true)
	}
}

func TestABankKeepsItsKeysItsPublicTablesAndItsButterflies(t *testing.T) {
	bank := realtyped.Bank(t, 400, 1)
	for _, scale := range []float64{0.25, 1, 2.5} {
		made := typedCopy(t, bank, scale)
		check.Equal(t, "shape", shapeOf(made), shapeOf(bank))
		for i, s := range made.NodeSets() {
			own := bank.NodeSets()[i]
			if s.Public {
				check.Equal(t, s.Name, []any{s.Table, made.LocalIDs(s)}, []any{own.Table, bank.LocalIDs(own)})
				continue
			}
			isReal := func(id string) bool { return slices.Contains(bank.LocalIDs(own), id) }
			check.Equal(t, s.Name+" has a real id", slices.ContainsFunc(made.LocalIDs(s), isReal), false)
			check.Near(t, s.Name, float64(len(s.Nodes)), scale*float64(len(own.Nodes)), 1)
		}
		accounts := check.Must(stats.Of(made, "accounts.owner")).Children()
		check.Equal(t, "accounts with an owner", len(edgesOf(made, "accounts.owner")),
			len(check.Must(made.NodeSet("accounts")).Nodes))
		check.Equal(t, "the fewest and most accounts of a customer",
			[]float64{slices.Min(accounts), slices.Max(accounts)}, []float64{1, 2})
		kinds, owners := check.Must(made.NodeSets()[1].Table.Column("kind")), parentsIn(made, "accounts.owner")
		current := map[int32]float64{}
		for row, v := range made.NodeSets()[1].Nodes {
			current[owners[v]] += map[string]float64{"current": 1}[kinds.Cell(row)]
		}
		check.Equal(t, "current accounts of each", slices.Collect(maps.Values(current)),
			slices.Repeat([]float64{1}, len(accounts)))
		butterflies := func(g *graph.Graph) float64 {
			return float64(check.Must(check.Must(stats.Of(g, "payments")).Butterflies(t.Context())))
		}
		if scale >= 1 {
			check.Near(t, "butterflies", butterflies(made)/butterflies(bank)/scale/scale, 1, 0.05)
		}
	}
}

func TestStandingOrdersRecurAndSavingsStayWithTheirOwner(t *testing.T) {
	measure := func(g *graph.Graph) (monthly, own float64) {
		transfers, owners := check.Must(g.Relation("transfers")), parentsIn(g, "accounts.owner")
		last, share := map[graph.Edge]time.Time{}, 1/float64(len(transfers.Edges))
		for row, micros := range transfers.Times() {
			e, at := transfers.Edges[row], time.UnixMicro(micros).UTC()
			if last[e].AddDate(0, 1, 0).Sub(at).Abs() < 2*time.Hour {
				monthly += share
			}
			last[e] = at
			if owners[e.U] == owners[e.V] {
				own += share
			}
		}
		return monthly, own
	}
	bank := realtyped.Bank(t, 400, 1)
	monthly, own := measure(bank)
	madeMonthly, madeOwn := measure(typedCopy(t, bank, 1))
	check.Near(t, "rows a month after the last", madeMonthly/monthly, 1, 0.25)
	check.Near(t, "rows between one customer's accounts", madeOwn/own, 1, 0.25)
}

func TestLinksKeepTheirKind(t *testing.T) {
	const n = 200
	g := realtyped.Read(t, madeup.Folder{
		"graph.toml": `[tables.staff]
file = "staff.csv"
id = "id"
links = { boss = "staff", spouse = "staff" }
[tables.badges]
file = "badges.csv"
id = "badge"
links = { holder = "staff" }
[tables.cars]
file = "cars.csv"
id = "car"
links = { driver = "staff" }
`,
		"staff.csv": lines("id,boss,spouse", n, func(i int) string {
			boss, spouse := fmt.Sprint("s", i/4), ""
			if i == 0 {
				boss = ""
			}
			if i >= n/2 {
				spouse = fmt.Sprint("s", i^1)
			}
			return fmt.Sprint("s", i, ",", boss, ",", spouse)
		}),
		"badges.csv": lines("badge,holder", n, func(i int) string { return fmt.Sprint("b", i, ",s", i*7%n) }),
		"cars.csv":   lines("car,driver", n/2, func(i int) string { return fmt.Sprint("c", i, ",s", i*2) }),
	})
	for _, scale := range []float64{0.3, 1, 3.7} {
		made, staff := typedCopy(t, g, scale), int(math.Round(scale*n))
		check.Equal(t, "badges of each", check.Must(stats.Of(made, "badges.holder")).Children(),
			slices.Repeat([]float64{1}, staff))
		check.Equal(t, "cars with a driver", len(edgesOf(made, "cars.driver")), staff/2)
		check.Equal(t, "the most cars of one", slices.Max(check.Must(stats.Of(made, "cars.driver")).Children()), 1)
		bosses, spouses := parentsIn(made, "staff.boss"), parentsIn(made, "staff.spouse")
		check.Near(t, "staff with a boss, and with a spouse", []float64{float64(len(bosses)), float64(len(spouses))},
			[]float64{scale * (n - 1), scale * n / 2}, 3)
		for v := range bosses {
			for steps, has := 0, true; has; steps++ {
				v, has = bosses[v]
				if steps > staff {
					t.Fatalf("at %v times the size, the bosses form a cycle", scale)
				}
			}
		}
		for v, spouse := range spouses {
			check.Equal(t, "a spouse's spouse", spouses[spouse], v)
		}
	}
}

// oneCustomersSecret has 100 customers who pay ten shops. Customer 0 alone also pays a clinic 200 times,
// always 777.77, in one hour long after all else.
func oneCustomersSecret(t *testing.T) *graph.Graph {
	t.Helper()
	rng, start := random.Seed(1).Rand(), time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	return realtyped.Read(t, madeup.Folder{
		"graph.toml": `[tables.customers]
[tables.shops]
file = "shops.csv"
id = "shop"
public = true
[tables.payments]
file = "payments.csv"
links = { customer = "customers", shop = "shops" }
time = "paid"
`,
		"shops.csv": lines("shop", 60, func(i int) string { return fmt.Sprint("shop", i) }),
		"payments.csv": lines("customer,shop,paid,amount,note", 3200, func(i int) string {
			if i < 200 {
				return "c0,shop59," + start.AddDate(3, 0, 0).Add(time.Duration(i)*time.Second).Format(time.DateTime) +
					",777.77,dialysis"
			}
			paid := start.Add(time.Duration(rng.IntN(90*86400)) * time.Second).Format(time.DateTime)
			return fmt.Sprintf("c%d,shop%d,%s,%.2f,%c", i%100, rng.IntN(10), paid, 50*rng.Float64(), 'a'+i%7/4)
		}),
	})
}

func TestManyRowsOfOnePersonAreOnePersonsSecret(t *testing.T) {
	g, path := oneCustomersSecret(t), filepath.Join(t.TempDir(), "model.json")
	m, atTheClinic := fitTyped(t, g), 0
	check.OK(t, m.Save(path))
	everything := string(check.Must(os.ReadFile(path)))
	for seed := range uint64(10) {
		rows := strings.Join(testgraph.Rows(check.Must(m.Sample(t.Context(), m.Size(), random.Seed(seed))), ""), "\n")
		everything += rows
		atTheClinic += min(1, strings.Count(rows, "shop59"))
	}
	for _, secret := range []string{"777.77", "dialysis", "2027-", "2026-", "2025-"} {
		check.Equal(t, secret+" appears", strings.Contains(everything, secret), false)
	}
	check.Equal(t, "the clinic is paid in under half the copies", atTheClinic < 5, true)
}

func TestRowsWithoutAnEndAndIDsWithoutARowKeepTheirShare(t *testing.T) {
	g := realtyped.Read(t, madeup.Folder{
		"graph.toml": `[tables.people]
file = "people.csv"
id = "id"
[tables.sent]
file = "sent.csv"
links = { from = "people", to = "people" }
time = "step"
`,
		"people.csv": lines("id,age", 150, func(i int) string { return fmt.Sprint("p", i, ",", 20+i%40) }),
		"sent.csv": lines("from,to,how,step", 1000, func(i int) string {
			if i%5 == 0 {
				return fmt.Sprint("p", i*7%149, ",,cash,", i)
			}
			return fmt.Sprint("p", i%199, ",p", (i*i+3)%197, ",wire,", i)
		}),
	})
	made := typedCopy(t, g, 2)
	people, sent := made.NodeSets()[0], made.Relations()[0]
	check.Near(t, "listed people", float64(people.Listed()), 300, 4)
	check.Equal(t, "rows without an end", check.Must(sent.Incomplete.Table.Column("how")).Cells(),
		slices.Repeat([]string{"cash"}, 400))
	steps := sent.Times()
	for i, step := range sent.Clock.Times(sent.Incomplete.Table) {
		steps = slices.Insert(steps, int(sent.Incomplete.Rows[i]), step)
	}
	check.Equal(t, "all in order", slices.IsSorted(steps), true)
	ids := slices.Sorted(slices.Values(made.IDs()))
	check.Equal(t, "different ids", len(slices.Compact(ids)), made.NumNodes())
}

func TestASmallPrivateTableGetsANoticeAndTooFewNodesAnError(t *testing.T) {
	files, notices := madeup.Bank(60, random.Seed(1)), &check.Notices{}
	m := fitTyped(t, realtyped.Read(t, files))
	check.Fails(t, check.Err(m.Sample(t.Context(), 92, random.Seed(1))), "public tables", "92 nodes")
	check.Fails(t, check.Err(m.Sample(t.Context(), 2_000_000_000, random.Seed(1))), "rows")
	files["graph.toml"] = strings.Replace(files["graph.toml"], "public = true", "", 1)
	check.Must(mosaic.Mosaic{}.Fit(progress.With(t.Context(), notices), realtyped.Read(t, files), random.Seed(1)))
	check.Says(t, notices.String(), `"branches" has 12 rows`, "public = true")
	check.Fails(t, check.Err(mosaic.Mosaic{MinGroup: 150}.Fit(t.Context(), realtyped.Bank(t, 60, 1), random.Seed(1))),
		`"customers" has 60 rows`, "min_group = 150")
}

func TestALogOfEventsStaysInOrderAndAfterItsOwnersJoined(t *testing.T) {
	day := func(i int) string { return time.Date(2024, 1, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }
	rng := random.Seed(1).Rand()
	made := typedCopy(t, realtyped.Read(t, madeup.Folder{
		"graph.toml": `[tables.members]
file = "members.csv"
id = "id"
time = "joined"
[tables.orders]
file = "orders.csv"
id = "order"
links = { member = "members" }
time = "placed"
`,
		"members.csv": lines("id,joined", 300, func(i int) string { return fmt.Sprint("m", i, ",", day(i)) }),
		"orders.csv": lines("order,member,placed", 3000, func(i int) string {
			return fmt.Sprint("o", i, ",m", max(0, i/10-rng.IntN(40)), ",", day(i/10))
		}),
	}), 1)
	members, orders := made.NodeSets()[0], made.NodeSets()[1]
	joined, placed := members.Clock.Times(members.Table), orders.Clock.Times(orders.Table)
	check.Equal(t, "in order", slices.IsSorted(placed), true)
	_, rows := made.Places()
	for _, e := range edgesOf(made, "orders.member") {
		if placed[rows[e.U]] < joined[rows[e.V]] {
			t.Fatalf("order %s was placed before its member joined", made.ID(int(e.U)))
		}
	}
}

func TestATypedCopyDependsOnItsSeedAloneAndCanBeStopped(t *testing.T) {
	bank := realtyped.Bank(t, 100, 1)
	check.SameOnAnyCores(t, "the copy", func() string { return snapshotOf(typedCopy(t, bank, 1)) })
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	check.Is(t, check.Err(mosaic.Mosaic{}.Fit(ctx, bank, random.Seed(1))), context.Canceled)
	check.Is(t, check.Err(fitTyped(t, bank).Sample(ctx, 500, random.Seed(1))), context.Canceled)
}

func TestNoNumberInMadeUpTextIsARealID(t *testing.T) {
	words := strings.Fields("red night last city of the dog blue war sea")
	g := realtyped.Read(t, madeup.Folder{
		"graph.toml": "[tables.films]\nfile = \"films.csv\"\nid = \"film\"\nlinks = { sequel = \"films\" }\n",
		"films.csv": lines("film,title,sequel", 200, func(i int) string {
			return fmt.Sprint(1+7*i, ",", words[i%10], " ", words[i/10%10], " ", words[i/100], ",", 1+7*(i/2))
		}),
	})
	for _, title := range check.Must(typedCopy(t, g, 1).Table().Column("title")).Cells() {
		check.Equal(t, title+" holds a real id", slices.Contains(g.IDs(), table.Digits(title)), false)
	}
}

func TestClassesThatAreAllTooSmallLeaveNoName(t *testing.T) {
	office, path := realtyped.Office(t, 40, 1), filepath.Join(t.TempDir(), "model.json")
	check.OK(t, fitTyped(t, office).Save(path))
	check.Equal(t, "classes", typedCopy(t, office, 1).Labels().Classes, nil)
	for _, class := range office.Labels().Classes {
		check.Equal(t, class+" is in the model", strings.Contains(string(check.Must(os.ReadFile(path))), class), false)
	}
}

func TestAccountsThatOneClientHoldsAreThatClientsSecret(t *testing.T) {
	for _, id := range []string{"", "id = \"holding\"\n"} { // An edge list, and a table with two links.
		g, path := realtyped.Read(t, madeup.Folder{
			"graph.toml": "[tables.clients]\n[tables.accounts]\nfile = \"accounts.csv\"\nid = \"account\"\n" +
				"[tables.holdings]\nfile = \"holdings.csv\"\n" +
				"links = { client = \"clients\", account = \"accounts\" }\n" + id,
			"accounts.csv": lines("account,nickname", 400, func(i int) string {
				return fmt.Sprint("a", i, ",", []string{"yacht", "main", "bills"}[min(i/40, 1+i%2)])
			}),
			"holdings.csv": lines("holding,client,account", 400, func(i int) string {
				return fmt.Sprint("h", i, ",c", max(39, i), ",a", i)
			}),
		}), filepath.Join(t.TempDir(), "model.json")
		check.OK(t, fitTyped(t, g).Save(path))
		saved := string(check.Must(os.ReadFile(path)))
		check.Equal(t, "the model has", []bool{strings.Contains(saved, "yacht"), strings.Contains(saved, "bills")},
			[]bool{false, true})
	}
}

func TestTwoPathsToOneParentAgreeAndAStayStaysShort(t *testing.T) {
	rng := random.Seed(1).Rand()
	admitted := rng.Perm(8000)
	g := realtyped.Read(t, madeup.Folder{
		"graph.toml": `[tables.patients]
[tables.stays]
file = "stays.csv"
id = "stay"
links = { patient = "patients" }
[tables.moves]
file = "moves.csv"
id = "move"
links = { patient = "patients", stay = "stays" }
time = "at"
`,
		"stays.csv": lines("stay,patient", 600, func(i int) string { return fmt.Sprint("s", i, ",p", i/2) }),
		"moves.csv": lines("move,patient,stay,at", 1800, func(i int) string {
			at := time.Date(2024, 1, 1, admitted[i/3]+i%3*30, rng.IntN(600), 0, 0, time.UTC)
			return fmt.Sprint("m", i, ",p", i/6, ",s", i/3, ",", at.Format(time.DateTime))
		}),
	})
	made := typedCopy(t, g, 1)
	patients, stays := parentsIn(made, "stays.patient"), parentsIn(made, "moves.stay")
	for move, patient := range parentsIn(made, "moves.patient") {
		check.Equal(t, "a move's patient", patient, patients[stays[move]])
	}
	moves, byStay := made.NodeSets()[2], map[int32][]int64{}
	for row, at := range moves.Clock.Times(moves.Table) {
		byStay[stays[moves.Nodes[row]]] = append(byStay[stays[moves.Nodes[row]]], at)
	}
	var hours []float64
	for _, times := range byStay {
		hours = append(hours, float64(slices.Max(times)-slices.Min(times))/3600e6)
	}
	slices.Sort(hours)
	check.Near(t, "the outer tenths of the hours from the first move to the last",
		[]float64{hours[len(hours)/10], hours[9*len(hours)/10]}, []float64{54.5, 65.5}, 24)
}

// The file was fitted to a made-up bank of 40 customers, with a min_group of 10. It is never written again.
func TestAStoredTypedModelDrawsItsBank(t *testing.T) {
	m := check.Must(mosaic.Mosaic{}.Load(t.Context(), "testdata/version4.json"))
	path := filepath.Join(t.TempDir(), "again.json")
	check.OK(t, m.(gen.Saver).Save(path))
	check.Equal(t, "saved again", check.Must(os.ReadFile(path)), check.Must(os.ReadFile("testdata/version4.json")))
	made := check.Must(m.Sample(t.Context(), m.(gen.Sizer).Size(), random.Seed(1)))
	check.Equal(t, "shape", shapeOf(made), shapeOf(realtyped.Bank(t, 40, 1)))
	check.Equal(t, "customers", len(made.NodeSets()[0].Nodes), 40)
}

func FuzzTypedModel(f *testing.F) {
	check.FuzzJSON(f, "testdata/version4.json", func(t *testing.T, _, path string) error {
		t.Helper()
		m, err := mosaic.Mosaic{}.Load(t.Context(), path)
		if err != nil {
			return err
		}
		return check.Err(m.Sample(t.Context(), 130, random.Seed(1)))
	})
}
