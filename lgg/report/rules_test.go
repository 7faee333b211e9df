package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/report"
	"github.com/lgg-go/lggbench/lgg/result"
)

// households has 100 accounts of three holders. The first few have a second owner, whose limit is too high.
func households(t *testing.T, spoilt int) *graph.Graph {
	t.Helper()
	rng, rows := random.Seed(uint64(spoilt)).Rand(), "holder,account,role,limit\n"
	for h := range 300 {
		role, limit := []string{"owner", "user", "user"}[h%3], rng.IntN(500)
		if h%3 == 1 && h/3 < spoilt {
			role, limit = "owner", 501
		}
		rows += fmt.Sprintf("H%d,A%d,%s,%d\n", h, h/3, role, limit)
	}
	return realtyped.Read(t, madeup.Folder{"holders.csv": rows, "graph.toml": `[tables.accounts]
[tables.holders]
file = "holders.csv"
id = "holder"
links = { account = "accounts" }
rules = ["limit <= 500", "limit > 250", "not limit"]
`})
}

func TestASecondOwnerAndABrokenDeclaredRuleAreNamed(t *testing.T) {
	q := report.Request{Original: households(t, 0), Synthetic: households(t, 2)}
	q.Aspects = []result.Aspect{result.Fidelity}
	r := check.Must(q.Judge(t.Context(), random.Seed(1)))
	check.Says(t, strings.Join(r.Lost, "\n"),
		`"role" is "owner" in exactly one of the rows with one "account". The copy breaks that rule in 6 rows.`,
		`The schema declares "limit <= 500". The copy breaks that rule in 2 rows.`)
	check.Says(t, strings.Join(r.Untested, "\n"), `"limit > 250", which the original breaks`, `"not limit"`)
}
