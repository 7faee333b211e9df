package frame_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/frame"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// The times are 2024-01-01 09:00, a Monday; 2024-01-07 23:00; and 2024-02-01 12:00.
var bankFiles = madeup.Folder{
	"graph.toml": `
[tables.people]
file = "people.csv"
id = "person"
label = "plan"
links = { parent = "people" }
[tables.accounts]
file = "accounts.csv"
id = "account"
links = { owner = "people" }
[tables.transfers]
file = "transfers.csv"
links = { payer = "accounts", payee = "accounts" }
time = "at"
`,
	"people.csv":    "person,parent,age,plan\n1,,60,gold\n2,1,30,free\n3,,45,free\n",
	"accounts.csv":  "account,owner,balance\n1,2,10\n2,1,200\n3,2,30\n4,,7\n",
	"transfers.csv": "payer,payee,at,amount\n1,2,1704099600,5\n1,2,1704668400,6\n2,1,1706788800,7\n4,4,,8\n",
}

func opened(t *testing.T, files madeup.Folder) *graph.Graph {
	t.Helper()
	return check.Must(graphio.Read(t.Context(), check.Must(files.Write(t.TempDir())), graphio.Options{}))
}

func column(f frame.Frame, name string) string {
	return strings.Join(check.Must(f.Strings(name)), ",")
}

func TestATablesFrameHasItsLinksAndReachesAcrossThem(t *testing.T) {
	g := opened(t, bankFiles).WithName("bank")
	transfers, accounts := frame.Of("transfers", g), frame.Of("accounts", g)
	check.Equal(t, "columns", check.Must(transfers.Table()).Names(), []string{"payer", "payee", "at", "amount"})
	check.Equal(t, "columns", check.Must(accounts.Table()).Names(), []string{"account", "owner", "balance"})
	for expression, want := range map[string]string{
		"source": "1,1,2,4", "target.balance": "200,200,10,7", "payer.owner.age": "30,30,60,",
		"payer.owner.parent.label": "gold,gold,,", "hour(at)": "9,23,12,", "weekday(at)": "0,6,3,",
		"start(at, 'week')": "2024-01-01,2024-01-01,2024-01-29,",

		"payer.owner == payee.owner.parent": "false,false,true,false",
	} {
		check.Equal(t, expression, column(transfers, expression), want)
	}
	check.Equal(t, "after sorting", column(accounts.Sort("-balance"), "owner.age"), "60,30,30,")
	check.Equal(t, "by local id", column(accounts.Neighbors("1"), "id"), "2")
	check.Equal(t, "all sets", column(frame.Nodes(g).Tail(5).Head(2), "set"), "people,accounts")

	part := check.Must(accounts.Where("balance > 7").Graph()).WithName("part")
	both := frame.Of("transfers", part, g).GroupBy("graph").Summarize("n = count", "age = sum(payee.owner.age)")
	check.Equal(t, "two graphs", []string{column(both, "graph"), column(both, "n"), column(both, "age")},
		[]string{"bank,part", "4,3", "150,150"})

	check.Fails(t, frame.Of("acounts", g).Err(), `"accounts"`)
	check.Fails(t, frame.Of("x", club(t)).Err(), "plain graph")
	check.Fails(t, transfers.Where("payer.owner.ag > 1").Err(), "in people", `"age"`)
	check.Fails(t, transfers.Where("balance > 1").Err(), "payer.balance")
	check.Fails(t, transfers.With(t.Context(), frame.Degree).Err(), "rows of transfers")
	check.Fails(t, transfers.Derive("start(at, 'fortnight')").Err(), "not a period")
	check.Fails(t, frame.Of("people", g).With(t.Context(), frame.InDegree("transfers")).Err(), "reach accounts")
	check.Says(t, accounts.With(t.Context(), frame.PageRank).String(), "pagerank sees only the simple undirected")
}

func TestSumsOverARelation(t *testing.T) {
	g := opened(t, bankFiles)
	people := frame.Of("people", g).With(t.Context(), frame.Incoming("accounts.owner", "sum(balance)"))
	check.Equal(t, "children", column(people, "in_sum(balance)"), "200,40,0")
	accounts := frame.Of("accounts", g).With(t.Context(), frame.Outgoing("transfers", "paid = mean(amount)"))
	check.Equal(t, "rows", column(accounts, "paid"), "5.5,7.0,,8.0")
}

func TestDegreesAndCountsAgreeWithPackageStats(t *testing.T) {
	check.Property(t, func(r *rapid.T) {
		g := testgraph.Events(r, 6, rapid.Bool().Draw(r, "directed"))
		if rapid.Bool().Draw(r, "of several sets") {
			g = testgraph.Shop(r)
		}
		for _, relation := range g.Relations() {
			name, measured := relation.Name, check.Must(stats.Of(g, relation.Name))
			from := frame.Of(relation.From, g).With(t.Context(), frame.OutDegree(name), frame.Outgoing(name, "count"))
			to := frame.Of(relation.To, g).With(t.Context(), frame.InDegree(name), frame.Incoming(name, "count"))
			check.Equal(r, "out-degrees", check.Must(from.Floats("out_degree")), measured.OutDegrees())
			check.Equal(r, "rows out", check.Must(from.Floats("out_count")), measured.OutRows())
			check.Equal(r, "in-degrees", check.Must(to.Floats("in_degree")), measured.InDegrees())
			check.Equal(r, "rows in", check.Must(to.Floats("in_count")), measured.InRows())
		}
	})
}

func TestOnlyARowWithoutADirectionIsTurned(t *testing.T) {
	check.Property(t, func(r *rapid.T) {
		directed := rapid.Bool().Draw(r, "directed")
		g := testgraph.Events(r, 4, directed)
		relation := g.Relations()[0]
		want := relation.Where(func(row int) bool {
			return relation.Edges[row].U == 0 || !directed && relation.Edges[row].V == 0
		})
		kept := frame.Edges(g).Where("source == 0").Sort("-time")
		check.Equal(r, "rows", check.Must(kept.Len()), len(want.Edges))
		if len(want.Edges) > 0 {
			check.Equal(r, "graph", check.Must(kept.Graph()).Digest(), check.Must(g.WithRelation(want)).Digest())
		}
	})
}

func TestAnUnchangedFrameGivesItsGraphBack(t *testing.T) {
	bank := opened(t, bankFiles)
	family, transfers := check.Must(bank.Select("people.parent")), check.Must(bank.Select("transfers"))
	for _, g := range []*graph.Graph{bank, family, transfers} {
		frames := []frame.Frame{frame.Nodes(g), frame.Of(g.NodeSets()[0].Name, g), frame.Of(g.Relations()[0].Name, g)}
		for i, f := range frames {
			h := check.Must(f.Graph())
			check.Equal(t, fmt.Sprint(g, i), []any{h.Digest(), h.NodeSource()}, []any{g.Digest(), g.NodeSource()})
		}
	}
}

func TestARowTakesWithItThoseOfOtherTablesThatLinkToIt(t *testing.T) {
	h := check.Must(frame.Of("people", opened(t, bankFiles)).Where("age < 50").Graph())
	check.Equal(t, "nodes", h.IDs(), []string{"people:2", "people:3", "accounts:1", "accounts:3", "accounts:4"})
	check.Equal(t, "transfers", testgraph.Rows(h, "transfers"), []string{"accounts:4 accounts:4  8"})
}

func TestADroppedColumnOrLinkLeavesATypedGraph(t *testing.T) {
	g := opened(t, bankFiles)
	h := check.Must(frame.Of("people", g).Drop("plan", "parent").Derive("old = age > 50").Graph())
	check.Equal(t, "columns", h.NodeSets()[0].Table.Names(), []string{"person", "age", "old"})
	check.Equal(t, "classes and relations", []int{len(h.Labels().Classes), len(h.Relations())}, []int{0, 2})
	h = check.Must(frame.Of("transfers", g).Select("amount").Graph())
	check.Equal(t, "timed", check.Must(h.Relation("transfers")).Timed(), false)
	_, err := frame.Of("transfers", g).Derive("payer = 1").Graph()
	check.Fails(t, err, "new name")
	_, err = frame.Nodes(g).With(t.Context(), frame.Degree).Graph()
	check.Fails(t, err, "frame.Of")
}

func TestOnlyAFilterOnOwnCellsIsFitForAPrivateMethod(t *testing.T) {
	g := opened(t, bankFiles)
	transfers, accounts := frame.Of("transfers", g), frame.Of("accounts", g)
	frames := []frame.Frame{
		transfers.Where("amount > 5 and payer == 1"), accounts.Where("balance > 7"),

		transfers.Where("amount > mean(amount)"), transfers.Where("payer.owner.age > 40"), transfers.Head(1),
		transfers.Derive("age = payer.owner.age"), accounts.Where("owner == 2"), accounts.Derive("copy = owner"),
		accounts.With(t.Context(), frame.InDegree("transfers")), accounts.Where("balance > 7").Edges(),
		frame.Of("people", g).Where("age < 50"),
	}
	for i, f := range frames {
		check.Equal(t, fmt.Sprint("frame ", i), check.Must(f.Graph()).NodeSource() == graph.Selected, i >= 2)
	}
	joined := frame.Of("transfers", g.WithPublic(true)).With(t.Context(), frame.Values("x", []int{1, 2, 3, 4}))
	check.Equal(t, "public", []bool{check.Must(joined.Graph()).Public(), check.Must(joined.Drop("x").Graph()).Public()},
		[]bool{false, true})
}

func TestLinesOverTime(t *testing.T) {
	transfers := frame.Of("transfers", opened(t, bankFiles))
	svg := func(f figure.Figure) string { return string(check.Must(f.Render("svg"))) }
	check.Says(t, svg(transfers.Every("week").Lines("at")), "Number of rows per week", "1 row without a value")
	monthly := svg(transfers.Every("month").Lines("at", "paid = sum(amount * 1000)"))
	check.Says(t, monthly, "paid per month", ">10k<", ">8k<")
	check.Equal(t, "the axis passes the sums", slices.ContainsFunc([]string{">12k<", ">6k<"}, func(tick string) bool {
		return strings.Contains(monthly, tick)
	}), false)
	check.Says(t, svg(transfers.ColorBy("payer").HourByWeekday("at")), "Sun", "payer: 2")
	for phrase, f := range map[string]figure.Figure{
		"only dates": transfers.Every("week").Lines("amount"), "not a period": transfers.Every("age").Lines("at"),
		"sum it up": transfers.Lines("at", "amount"), "no dates": transfers.HourByWeekday("amount"),
		"too many": transfers.Every("minute").Lines("at"),
	} {
		_, err := f.Render("svg")
		check.Fails(t, err, phrase)
	}
}

func TestTheMixingOfRowsFollowsTheirDirectionAndCountsRepeats(t *testing.T) {
	g := opened(t, madeup.Folder{
		"graph.toml": "[tables.p]\n[tables.m]\nfile = 'm.csv'\nlinks = { from = 'p', to = 'p' }\n",
		"m.csv":      "from,to\na,b\na,b\na,b\na,c\nb,a\n",
	})
	svg := string(check.Must(frame.Edges(g).Mixing("id").Render("svg")))
	var shares []string
	for _, match := range regexp.MustCompile(`>(\d+)</text>`).FindAllStringSubmatch(svg, -1) {
		shares = append(shares, match[1])
	}
	check.Equal(t, "shares", shares, []string{"75", "25", "100"})
}

func TestATableStaysPublicUnlessASecretChoseItsRows(t *testing.T) {
	arePublic := func(public []string, table, condition string) []bool {
		files := maps.Clone(bankFiles)
		for _, name := range public {
			files["graph.toml"] = strings.Replace(files["graph.toml"], name+"]", name+"]\npublic = true", 1)
		}
		sets := check.Must(frame.Of(table, opened(t, files)).Where(condition).Graph()).NodeSets()
		return []bool{sets[0].Public, sets[1].Public}
	}
	both, accounts := []string{"people", "accounts"}, []string{"accounts"}
	check.Equal(t, "by public cells", arePublic(both, "people", "age < 50"), []bool{true, true})
	check.Equal(t, "by their owners", arePublic(accounts, "people", "age < 50"), []bool{false, false})
	check.Equal(t, "across a link", arePublic(accounts, "accounts", "owner.age < 50"), []bool{false, false})
}
