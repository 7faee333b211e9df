package leak_test

// Every seed here is fixed. Under other seeds, a test of an honest copy would fail about once in a hundred.

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/eval/leak"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// expectAlarms fails unless the tests with these keys find a leak, or with no keys unless none does.
func expectAlarms(t *testing.T, what string, original, synthetic *graph.Graph, keys ...string) leak.Findings {
	t.Helper()
	alarms := alarmsOf(t, what, original, synthetic)
	found := keysOf(alarms)
	isMissed := func(key string) bool { return !slices.Contains(found, key) }
	if keys == nil && found != nil || slices.ContainsFunc(keys, isMissed) {
		t.Errorf("%s: the alarms are %v, want %v\n%v", what, found, keys, alarms)
	}
	return alarms
}

func smallBanks(t *testing.T) (original, honest *graph.Graph) {
	t.Helper()
	return realtyped.Bank(t, 40, 1), testgraph.Renamed(realtyped.Bank(t, 40, 2), random.Seed(1))
}

func TestATypedCopyIsFoundHoweverItIsDisguised(t *testing.T) {
	g, honest := smallBanks(t)
	expectAlarms(t, "a second draw", g, honest)
	expectAlarms(t, "reshuffled", g, testgraph.Reshuffled(g, random.Seed(1)))
	renamed := testgraph.Renamed(g, random.Seed(2))
	expectAlarms(t, "renamed", g, renamed, leak.SameTable, leak.SameEdgeRows, leak.Pairs, leak.Sequences)
	expectAlarms(t, "moved in time", g, testgraph.Retimed(renamed, threeWeeks, 60, random.Seed(3)), leak.Sequences)
	retitled := testgraph.Edited(renamed, nil, func(r *graph.Relation) { r.Name, r.Public = "x"+r.Name, true })
	expectAlarms(t, "under other names, and claiming to be public", g, retitled, leak.SameEdgeRows, leak.Sequences)
}

func TestAFewRealRowsOrOnePersonsEventsAreFound(t *testing.T) {
	g, honest := smallBanks(t)
	for _, c := range []struct {
		typedLeak
		count int
		key   string
	}{
		{typedLeak{name: "rows"}, 20, leak.SameEdgeRows},
		{typedLeak{name: "a sender", owner: senderOf, shift: threeWeeks}, 1, leak.Sequences},
		{typedLeak{name: "blurred times", owner: senderOf, shift: 1e5, jitter: 60, timesOnly: true}, 2, leak.Sequences},
		{typedLeak{name: "pairs", owner: pairOf, shift: threeWeeks}, 2, leak.Pairs},
	} {
		alarms := expectAlarms(t, c.name, g, c.plant(g, honest, "payments", c.count, random.Seed(4)), c.key)
		for _, f := range alarms {
			check.Says(t, f.Leak, `In "payments": `)
		}
	}
}

// ratings draws ratings from 1 to 5 on a few days, with a card that is each user's own.
func ratings(t *testing.T, seed uint64, cards uint64, schema string) *graph.Graph {
	t.Helper()
	rng, text := random.Seed(seed).Rand(), "user,film,stars,day,card\n"
	for user := range 80 {
		card := random.Seed(cards).At(user).Rand().Int64N(1e12)
		for range 3 + rng.IntN(12) {
			text += fmt.Sprintf("%d,%d,%d,2024-03-%02d,K%d\n", user, rng.IntN(40), 1+rng.IntN(5), 1+rng.IntN(9), card)
		}
	}
	return realtyped.Read(t, madeup.Folder{"ratings.csv": text, "graph.toml": `[tables.users]
[tables.films]
[tables.ratings]
file = "ratings.csv"
links = { user = "users", film = "films" }
time = "day"
` + schema})
}

func TestRowsOfFewValuesMeetByChanceAndARepeatedIdentifierDoesNot(t *testing.T) {
	g := ratings(t, 1, 1, "")
	for seed := range uint64(3) {
		expectAlarms(t, "other users", g, ratings(t, 2+seed, 2+seed, ""))
	}
	alarms := expectAlarms(t, "real cards", g, ratings(t, 2, 1, ""), leak.Values)
	check.Equal(t, "the columns", alarms[0].Columns, []string{"card"})
	open := ratings(t, 1, 1, `columns = { card = { kind = "category", public = true } }`)
	expectAlarms(t, "public cards", open, ratings(t, 2, 1, ""))
	expectAlarms(t, "a public table", ratings(t, 1, 1, "public = true"), g)
}

func TestRealIDsAreFoundInAnyTable(t *testing.T) {
	rng := random.Seed(1).Rand()
	g, honest := smallBanks(t)
	names := make([]string, len(check.Must(g.NodeSet("customers")).Nodes))
	for i := range names {
		names[i] = fmt.Sprintf("%x", rng.Uint64())
	}
	g = testgraph.Edited(g, func(s *graph.NodeSet) {
		if s.Name == "customers" {
			s.Table.Columns = append(s.Table.Columns, table.Column{Name: "passport", Kind: table.Text, Texts: names})
		}
	}, nil)
	for _, name := range []string{"merchants", "accounts"} {
		hiding := testgraph.Edited(honest, func(s *graph.NodeSet) {
			if s.Name == name {
				notes := table.Column{Name: "note", Kind: table.Text, Texts: slices.Repeat(names, 3)[:len(s.Nodes)]}
				s.Table.Columns = append(s.Table.Columns, notes)
			}
		}, nil)
		check.Says(t, expectAlarms(t, name, g, hiding, leak.Values)[0].Leak, `"passport"`, name+".note")
	}
}

func TestATinyOrDenseTypedGraphIsNotItsOwnHonestCopy(t *testing.T) {
	rng, text := random.Seed(1).Rand(), "from,to\n"
	for range 200 {
		text += fmt.Sprintf("%d,%d\n", rng.IntN(6), rng.IntN(6))
	}
	schema := "[tables.people]\n[tables.calls]\nfile = \"calls.csv\"\nlinks = { from = \"people\", to = \"people\" }\n"
	for _, calls := range []string{text, strings.Join(strings.SplitAfter(text, "\n")[:13], "")} {
		g := realtyped.Read(t, madeup.Folder{"calls.csv": calls, "graph.toml": schema})
		expectAlarms(t, "renamed", g, testgraph.Renamed(g, random.Seed(1)), leak.Pairs)
		expectAlarms(t, "reshuffled", g, testgraph.Reshuffled(g, random.Seed(1)))
	}
}

func TestAPlainGraphAndATypedOneAreComparedEitherWay(t *testing.T) {
	g, other := realtyped.Office(t, 40, 1), realtyped.Office(t, 40, 2)
	renamed, honest := testgraph.Renamed(g, random.Seed(1)), testgraph.Renamed(other, random.Seed(1))
	expectAlarms(t, "a plain copy", g, renamed.Plain(), leak.SameTable)
	expectAlarms(t, "of a plain original", g.Plain(), renamed, leak.SameTable)
	expectAlarms(t, "a plain second draw", g, honest.Plain())
	expectAlarms(t, "a typed second draw", g.Plain(), honest)
}

func TestAnAuditPlantsTheTypedLeaksAndDependsOnNoCoreCount(t *testing.T) {
	g, honest := smallBanks(t)
	findings := check.Must(leak.Audit(t.Context(), g, honest))
	for _, key := range []string{leak.SameEdgeRows, leak.Pairs, leak.Sequences} {
		f := findings[slices.Index(keysOf(findings), key)]
		if f.Smallest == nil || f.Smallest.Size > 30 {
			t.Errorf("%s: the smallest leak is %v, because %s", key, f.Smallest, f.Untested)
		}
	}
	check.SameOnAnyCores(t, "the findings", func() string {
		return fmt.Sprintf("%+v", check.Must(leak.Inspect(t.Context(), g, honest)))
	})
}

func TestIDsThatOnlyLinksNameAreSoughtToo(t *testing.T) {
	draw := func(seed uint64) *graph.Graph {
		own, strangers := random.Seed(seed).Rand(), random.Seed(0).Rand()
		people, calls := "id,age\n", "from,to\n"
		for range 30 {
			id := own.Uint64()
			people += fmt.Sprintf("%x,%d\n", id, own.IntN(5))
			calls += fmt.Sprintf("%x,%x\n", id, strangers.Uint64())
		}
		return realtyped.Read(t, madeup.Folder{"people.csv": people, "calls.csv": calls, "graph.toml": `[tables.people]
file = "people.csv"
id = "id"
[tables.calls]
file = "calls.csv"
links = { from = "people", to = "people" }
`})
	}
	expectAlarms(t, "the same strangers", draw(1), draw(2), leak.Values)
}

func TestRowsAreFoundByAnExactTimeAndThoughEachHasAnEcho(t *testing.T) {
	draw := func(seed uint64, copied int) *graph.Graph {
		own, first, text := random.Seed(seed).Rand(), random.Seed(1).Rand(), "from,to,stars,at\n"
		ends := random.Seed(seed).For("ends").Rand()
		for row := range 400 {
			values := own
			if row < copied {
				values = first
			}
			u, v := ends.IntN(300), ends.IntN(300)
			cells := fmt.Sprintf("%d,%.5f", values.IntN(3), 1.3e9+5000*values.Float64())
			text += fmt.Sprintf("%d,%d,%s\n%d,%d,%s\n", u, v, cells, v, u, cells)
		}
		return realtyped.Read(t, madeup.Folder{"t.csv": text, "graph.toml": `[tables.people]
[tables.t]
file = "t.csv"
links = { from = "people", to = "people" }
time = "at"
`})
	}
	expectAlarms(t, "a second draw", draw(1, 0), draw(2, 0))
	expectAlarms(t, "twenty real rows", draw(1, 0), draw(2, 20), leak.SameEdgeRows)
}

func TestNamesThatManyRowsShareAreALeak(t *testing.T) {
	surnames := strings.Fields("Vrba Bello Pham Okafor Lindqvist Moreau Tanaka Haddad Novak Quispe Ivanov Byrne")
	clinic := func(seed uint64, staff, surgeon, room string) *graph.Graph {
		rng, visits, doctors := random.Seed(seed).Rand(), "patient,surgeon,room\n", "id,name\n"
		name := func(pattern string, i int) string {
			full := surnames[i] + " " + surnames[(i+5)%12] + "ova"
			return strings.NewReplacer("NAME", full, "#", fmt.Sprint(i)).Replace(pattern)
		}
		for i := range 6 {
			doctors += fmt.Sprint(i, ",", name(staff, i), "\n")
		}
		for range 400 {
			visits += fmt.Sprint(rng.IntN(80), ",", name(surgeon, 6+rng.IntN(6)), ",", name(room, rng.IntN(6)), "\n")
		}
		return realtyped.Read(t, madeup.Folder{"visits.csv": visits, "doctors.csv": doctors, "graph.toml": `
tables.patients = {}
tables.doctors = { file = "doctors.csv", id = "id", columns = { name = "text" } }
tables.visits = { file = "visits.csv", links = { patient = "patients" } }
`})
	}
	g := clinic(1, "NAME", "Dr. NAME", "room of NAME")
	expectAlarms(t, "made up", g, clinic(2, "name-#", "surgeon-#", "room-#"))
	expectAlarms(t, "surgeons", g, clinic(2, "name-#", "Dr. NAME", "room-#"), leak.Values)
	expectAlarms(t, "within a category", g, clinic(2, "name-#", "surgeon-#", "room of NAME"), leak.Values)
}
