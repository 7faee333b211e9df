package gen_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/mosaic"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

func someDay(rng *rand.Rand) time.Time {
	return time.Date(2016, 1, 1+rng.IntN(2000), 0, 0, 0, 0, time.UTC)
}

// customers has 600 nodes, with a column for each way in which columns drawn one by one go wrong.
func customers(t *testing.T) *graph.Graph {
	t.Helper()
	rng := random.Seed(1).Rand()
	edges := []byte("from,to\n")
	nodes := []byte("id,town,country,postcode,status,opened,ended,paid,fraud,net,tax,total,billed,sent\n")
	for v := range 600 {
		edges = fmt.Appendf(edges, "c%d,c%d\nc%[1]d,c%d\n", v, (v+1)%600, rng.IntN(600))
		town, opened, ended, paid := rng.IntN(16), someDay(rng), "", "0"
		status := []string{"open", "closed", "paused"}[v%3]
		if status == "closed" {
			ended = opened.AddDate(0, 0, rng.IntN(400)).Format(time.DateOnly)
		}
		if rng.IntN(8) > 0 {
			paid = someDay(rng).Format("20060102")
		}
		net := math.Round(100 * math.Exp(4+rng.NormFloat64()))
		tax := math.Round(net / 5)
		nodes = fmt.Appendf(nodes, "c%d,town %d,land %d,%d,%s,%s,%s,%s,%d,%.2f,%.2f,%.2f,",
			v, town, town/4, 10_007+4513*town, status, opened.Format(time.DateOnly), ended, paid,
			max(0, 1-v%67), net/100, tax/100, (net+tax)/100)
		billed, sent := time.Date(2018, time.Month(rng.IntN(35)), 0, 0, 0, 0, 0, time.UTC), opened.AddDate(0, 0, v%9)
		for sent.Weekday()%6 == 0 {
			sent = sent.AddDate(0, 0, 1)
		}
		nodes = fmt.Appendf(nodes, "%s,%s\n", billed.Format("20060102"), sent.Format(time.DateOnly))
	}
	files := fstest.MapFS{"e.csv": {Data: edges}, "n.csv": {Data: nodes}}
	return check.Must(graphio.ReadFS(t.Context(), files, "e.csv", graphio.Options{NodeTable: "n.csv"}))
}

// cellsOf returns each row by the names of its columns.
func cellsOf(t table.Table) []map[string]string {
	rows := make([]map[string]string, t.Columns[0].Len())
	for row := range rows {
		rows[row] = map[string]string{}
		for _, c := range t.Columns {
			rows[row][c.Name] = c.Cell(row)
		}
	}
	return rows
}

func inCents(cell string) int {
	var x float64
	check.Must(fmt.Sscan(cell, &x))
	return int(math.Round(100 * x))
}

func TestEveryGeneratorsColumnsMakeSense(t *testing.T) {
	g := customers(t)
	for _, generator := range []gen.Generator{mosaic.Mosaic{}, gen.SBM{}, gen.BTER{}} {
		made, _, err := gen.Generate(t.Context(), generator, g, 0, random.Seed(1))
		check.OK(t, err)
		frauds := 0
		for _, r := range cellsOf(made.Table()) {
			var town int
			check.Must(fmt.Sscanf(r["town"], "town %d", &town))
			_, noDate := time.Parse("20060102", r["paid"])
			billed := check.Must(time.Parse("20060102", r["billed"]))
			sent := check.Must(time.Parse(time.DateOnly, r["sent"]))
			net, tax := inCents(r["net"]), inCents(r["tax"])
			for what, holds := range map[string]bool{
				"the country":     r["country"] == fmt.Sprint("land ", town/4),
				"the postcode":    r["postcode"] == fmt.Sprint(10_007+4513*town),
				"the end":         (r["status"] == "closed") == (r["ended"] != ""),
				"the order":       r["ended"] == "" || r["opened"] <= r["ended"],
				"the date":        r["paid"] == "0" || noDate == nil,
				"the month's end": billed.AddDate(0, 0, 1).Day() == 1,
				"the working day": sent.Weekday()%6 != 0 && r["opened"] <= r["sent"],
				"the tax":         tax == (net+2)/5,
				"the total":       inCents(r["total"]) == net+tax,
			} {
				check.Equal(t, fmt.Sprint(generator.Name(), ": ", what, " is right in ", r), holds, true)
			}
			frauds += inCents(r["fraud"]) / 100
		}
		check.Equal(t, generator.Name()+": frauds", frauds, 9)
		check.Equal(t, "the table's features", made.Features(), check.Must(made.WithTableFeatures()).Features())
	}
}

// shop returns accounts with one owner among their holders, and payments with a fee, a total and a month.
func shop(rules string) madeup.Folder {
	rng := random.Seed(1).Rand()
	accounts, holders := "account,opened,currency\n", "holder,account,role,since\n"
	var payments strings.Builder
	for a := range 400 {
		opened, currency := someDay(rng), []string{"EUR", "USD", "GBP"}[rng.IntN(3)]
		accounts += fmt.Sprintf("A%d,%s,%s\n", a, opened.Format(time.DateOnly), currency)
		for i := range 1 + rng.IntN(3) {
			role := []string{"owner", "partner", "child"}[min(i, 1+rng.IntN(2))]
			since := opened.AddDate(0, 0, rng.IntN(700))
			holders += fmt.Sprintf("H%d-%d,A%[1]d,%[3]s,%s\n", a, i, role, since.Format(time.DateOnly))
		}
		for range 2 + rng.IntN(12) {
			at := time.Date(2024, 1, 1, 0, 0, rng.IntN(3e7), 0, time.UTC)
			amount := int(100 * math.Exp(3+rng.NormFloat64()))
			fee := rng.IntN(amount + 1)
			fmt.Fprintf(&payments, "A%d,A%d,%s,%s,%d,%s,%d,%d,%d\n",
				a, (a+1+rng.IntN(399))%400, at.Format(time.DateTime),
				at.AddDate(0, 0, rng.IntN(4)).Format(time.DateOnly), at.Month(), currency, amount, fee, amount+fee)
		}
	}
	return madeup.Folder{
		"accounts.csv": accounts, "holders.csv": holders,
		"payments.csv": "payer,payee,sent,booked,month,currency,amount,fee,total\n" + payments.String(),
		"graph.toml": `[tables.accounts]
file = "accounts.csv"
id = "account"
[tables.holders]
file = "holders.csv"
id = "holder"
links = { account = "accounts" }
[tables.payments]
file = "payments.csv"
links = { payer = "accounts", payee = "accounts" }
time = "sent"
rules = [` + rules + "]\n",
	}
}

func TestATypedCopyKeepsItsRulesWithinAndAcrossTables(t *testing.T) {
	g := realtyped.Read(t, shop(`"fee <= amount", "sent <= booked"`))
	made, _, err := gen.Generate(t.Context(), mosaic.Mosaic{}, g, 0, random.Seed(1))
	check.OK(t, err)
	_, rowOf := made.Places()
	accounts := cellsOf(check.Must(made.NodeSet("accounts")).Table)
	holders := cellsOf(check.Must(made.NodeSet("holders")).Table)
	owners := map[int32]int{}
	for _, e := range check.Must(made.Relation("holders.account")).Edges {
		holder := holders[rowOf[e.U]]
		owners[e.V] += strings.Count(holder["role"], "owner")
		check.Equal(t, "a holder comes after the account", holder["since"] >= accounts[rowOf[e.V]]["opened"], true)
	}
	for _, count := range owners {
		check.Equal(t, "owners", count, 1)
	}
	payments := check.Must(made.Relation("payments"))
	for row, r := range cellsOf(payments.Table) {
		amount, fee := inCents(r["amount"]), inCents(r["fee"])
		check.Equal(t, fmt.Sprint("the rules that hold in ", r), []bool{
			fee <= amount, inCents(r["total"]) == amount+fee, r["sent"][:10] <= r["booked"],
			r["currency"] == accounts[rowOf[payments.Edges[row].U]]["currency"],
			r["month"] == strings.TrimPrefix(r["sent"][5:7], "0"),
		}, slices.Repeat([]bool{true}, 5))
	}
	for _, compared := range check.Must(fidelity.CompareTypedTables(t.Context(), g, made)) {
		check.Equal(t, "the rules broken in "+compared.Name, len(compared.Breaches), 0)
		for _, c := range compared.Columns {
			if distance, defined := c.Distance.Float(); defined && !c.Replaceable() {
				check.Near(t, "the distance of "+c.Name, distance, 0, 0.05)
			}
		}
	}
}

func TestADeclaredRuleThatCannotBeKeptIsNamed(t *testing.T) {
	fit := func(rule string) (string, error) {
		var told check.Notices
		_, err := mosaic.Mosaic{}.Fit(progress.With(t.Context(), &told), realtyped.Read(t, shop(rule)), random.Seed(1))
		return told.String(), err
	}
	check.Fails(t, check.Err(fit(`"if fee then amount"`)), "payments", `"if fee then amount"`, "total == net + tax")
	check.Fails(t, check.Err(fit(`"amount <= fee"`)), "payments", `"amount <= fee"`, "wrong way round")
	check.Says(t, check.Must(fit(`"fee <= 0.99 * amount", "payer != payee"`)),
		`"fee <= 0.99 * amount" is broken in`, `"payer != payee" is not enforced`)
}
