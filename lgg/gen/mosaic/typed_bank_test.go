package mosaic_test

import (
	"math"
	"testing"
	"time"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
)

func TestABillIsPaidBackOnceAndRentsFallDueBeforeSavings(t *testing.T) {
	measure := func(g *graph.Graph) (repaid, earlyRents float64) {
		transfers := check.Must(g.Relation("transfers"))
		amounts, purposes := check.Must(transfers.Table.Column("amount")), check.Must(transfers.Table.Column("purpose"))
		owed := map[graph.Edge]float64{}
		var replies, rents float64
		for row, micros := range transfers.Times() {
			e, amount := transfers.Edges[row], amounts.Reals[row]
			if back := (graph.Edge{U: e.V, V: e.U}); owed[back] > 0 {
				replies++
				repaid += math.Abs(math.Log(amount / owed[back]))
				owed[back] = 0
			} else {
				owed[e] = amount
			}
			if purposes.Cell(row) == "rent" {
				rents++
				earlyRents += map[bool]float64{true: 1}[time.UnixMicro(micros).UTC().Day() < 15]
			}
		}
		return repaid / replies, earlyRents / rents
	}
	bank := realtyped.Bank(t, 800, 1)
	repaid, _ := measure(bank)
	madeRepaid, earlyRents := measure(typedCopy(t, bank, 1))
	check.Near(t, "the mean of the absolute log ratio of a reply to its bill", madeRepaid, repaid, 0.15)
	check.Near(t, "the share of rents early in a month, which chance makes a half", earlyRents, 1, 0.3)
}
