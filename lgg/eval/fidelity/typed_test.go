package fidelity_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// typedScores returns the values of all the typed measures, by key.
func typedScores(t *testing.T, original, synthetic *graph.Graph) map[string]result.Value {
	t.Helper()
	scores := map[string]result.Value{}
	for _, measure := range fidelity.TypedMeasures(original, stats.Options{}) {
		subject := eval.Subject{Graph: synthetic}
		for _, m := range check.Must(eval.Run(t.Context(), measure, original, subject, random.Seed(1))) {
			lacksRange := math.IsInf(m.Metric.Range().Least, -1) && m.Metric.Goal == result.Lower
			if _, taken := scores[m.Metric.Key]; taken || lacksRange {
				t.Errorf("%s is there twice, or has no range", m.Metric.Key)
			}
			scores[m.Metric.Key] = m.Value
		}
	}
	return scores
}

func calls(t *testing.T, rows string) *graph.Graph {
	t.Helper()
	return realtyped.Read(t, madeup.Folder{"calls.csv": "from,to,at\n" + rows, "graph.toml": `[tables.people]
[tables.calls]
file = "calls.csv"
links = { from = "people", to = "people" }
time = "at"
`})
}

func TestTypedDistancesByHand(t *testing.T) {
	// 1 January 2024 is a Monday. In the first, a calls b twice, b calls back and then calls c. The second is a star.
	own := calls(t, "a,b,2024-01-01 09:00\na,b,2024-01-01 10:00\nb,a,2024-01-01 11:00\nb,c,2024-01-02 09:00\n")
	other := calls(t, "a,b,2024-01-01 09:00\na,c,2024-01-03 09:00\n")
	scores := typedScores(t, own, other)
	for key, want := range map[string]float64{
		"edge_rows": 2, "reciprocity": 0,
		"out_degree_ks": 1.0 / 3, // 0, 1, 2 against 0, 0, 2.
		"in_degree_ks":  1.0 / 3, // 1, 1, 1 against 0, 1, 1.
		"pair_rows_ks":  1.0 / 3, // 1, 1, 2 against 1, 1.
		"time_ks":       0.5, "hour_tv": 0.5, "weekday_tv": 0.5,
		"node_gap_ks": 1, "reply_time_ks": 1, "triad_tv": 1,
		"calls.from.children_ks": 1.0 / 3, // 0, 2, 2 against 0, 0, 2.
	} {
		check.Near(t, key, check.Defined(scores[key]), want, 1e-9)
	}
	window := check.Must(stats.Of(own, "")).Window()
	check.Equal(t, "the copy's window", check.Defined(scores["motif_window"]), window.Seconds())
	if check.Must(stats.Of(other, "")).Window() == window {
		t.Error("the two graphs should have different windows of their own")
	}
}

func TestARenamedCopyIsAtNoDistanceAndAReshuffledOneLosesWhatTiesRowsTogether(t *testing.T) {
	g := realtyped.Bank(t, 150, 1)
	own, renamed := typedScores(t, g, g), typedScores(t, g, testgraph.Renamed(g, random.Seed(1)))
	for key, value := range own {
		if x, defined := value.Float(); defined {
			check.Near(t, key, check.Defined(renamed[key]), x, 0.02+1e-6*math.Abs(x))
		}
	}
	mixed := typedScores(t, g, testgraph.Reshuffled(g, random.Seed(1)))
	for key, least := range map[string]float64{
		"transfers.pair_rows_ks": 0.3, "transfers.pair_error": 0.1, "transfers.detection_auc": 0.75,
		"payments.merchant.pair_error": 0.1,
	} {
		if got := check.Defined(mixed[key]); got < least {
			t.Errorf("%s is %.3f, want at least %v", key, got, least)
		}
	}
	check.Near(t, "the columns", check.Defined(mixed["payments.mean_column_distance"]), 0, 0.01)
	check.Equal(t, "the children", check.Defined(mixed["accounts.owner.children_ks"]), 0)
}

func TestWhatACopyLacksIsMarkedAsLost(t *testing.T) {
	office, bank := realtyped.Office(t, 20, 1), realtyped.Bank(t, 20, 1)
	untimed := testgraph.Edited(office, nil, func(r *graph.Relation) { r.Clock = graph.Clock{} })
	for _, c := range []struct {
		original, synthetic *graph.Graph
		key, reason         string
	}{
		{office, office.Plain(), "reciprocity", "lost its directions and times"},
		{office, office.Plain(), "in_degree_ks", "lost its directions and times"},
		{office, office.Plain(), "messages.mean_column_distance", "lost this table"},
		{office, untimed, "hour_tv", "lost its times"},
		{bank, check.Must(bank.Select("transfers")), "payments.edge_rows", "lost this relation"},
		{bank, check.Must(bank.Select("transfers")), "accounts.owner.children_ks", "lost this link"},
		{bank, bank.Plain(), "customers.detection_auc", "lost this table"},
	} {
		check.Says(t, typedScores(t, c.original, c.synthetic)[c.key].Reason(), c.reason)
	}
}

// The best AUC between N(0, 1) and N(1, 1) is Φ(1/√2) = 0.760, and that between x = y and x ≠ y on fair coins is 1,
// though no column alone tells. With 3,000 rows a side an AUC has a deviation under 0.008, so a margin of 0.04 fails
// by chance less than once in 10,000.
func TestTheClassifierNearsTheBestPossibleAUC(t *testing.T) {
	draw := func(seed uint64, shift float64, flip int) *graph.Graph {
		rng, text := random.Seed(seed).Rand(), "from,to,x,a,b\n"
		for range 3000 {
			coin := rng.IntN(2)
			text += fmt.Sprintf("1,2,%f,%d,%d\n", shift+rng.NormFloat64(), coin, coin^flip)
		}
		schema := "[tables.people]\n[tables.t]\nfile = \"t.csv\"\nlinks = { from = \"people\", to = \"people\" }\n"
		return realtyped.Read(t, madeup.Folder{"t.csv": text, "graph.toml": schema})
	}
	g := draw(1, 0, 0)
	for want, other := range map[float64]*graph.Graph{0.5: draw(2, 0, 0), 0.76: draw(3, 1, 0), 1: draw(4, 0, 1)} {
		check.Near(t, "the AUC", check.Defined(typedScores(t, g, other)["t.detection_auc"]), want, 0.04)
	}
}

// Of 200 pairs a few have a flag both ways, and in the copy as many have it one way each.
func TestAValueThatUnderTenPairsVaryInIsNotComparedWithItsReverse(t *testing.T) {
	flags := func(flagged, shift int) *graph.Graph {
		text := "from,to,flag\n"
		flag := func(i int) int { return map[bool]int{true: 1}[0 <= i && i < flagged] }
		for i := range 200 {
			text += fmt.Sprintf("a%d,b%d,%d\nb%d,a%d,%d\n", i, i, flag(i), i, i, flag(i-shift))
			text += fmt.Sprintf("a%d,c,%d\n", i, i%2) // Rows without a reverse do not count.
		}
		schema := "[tables.people]\n[tables.t]\nfile = \"t.csv\"\nlinks = { from = \"people\", to = \"people\" }\n"
		return realtyped.Read(t, madeup.Folder{"t.csv": text, "graph.toml": schema})
	}
	compare := func(flagged int) fidelity.Reverse {
		return check.Must(fidelity.CompareTypedTables(t.Context(), flags(flagged, 0), flags(flagged, 100)))[1].Reverse
	}
	_, isDefined := compare(9).PairError.Float()
	check.Equal(t, "whether nine pairs are compared", isDefined, false)
	check.Near(t, "the error for ten", check.Defined(compare(10).PairError), 1+10.0/190, 1e-9)
}

// The reference is scipy's spearmanr of the ratings given and returned, with each pair in both orders.
func TestAReturnedRatingIsComparedWithTheOneReceived(t *testing.T) {
	ratings := func(returned func(given int) int) *graph.Graph {
		text := "from,to,rating\n"
		for i := range 60 {
			text += fmt.Sprintf("a%d,b%d,%d\nb%d,a%d,%d\na%d,c,7\n", i, i, i, i, i, returned(i), i)
		}
		schema := "[tables.people]\n[tables.t]\nfile = \"t.csv\"\nlinks = { from = \"people\", to = \"people\" }\n"
		return realtyped.Read(t, madeup.Folder{"t.csv": text, "graph.toml": schema})
	}
	own, other := ratings(func(given int) int { return given }), ratings(func(given int) int { return given * 7 % 60 })
	reverse := check.Must(fidelity.CompareTypedTables(t.Context(), own, other))[1].Reverse
	check.Near(t, "the original's", check.Defined(reverse.WorstPair.Correlation[0]), 1, 1e-9)
	check.Near(t, "the copy's", check.Defined(reverse.WorstPair.Correlation[1]), 0.129758, 1e-6)
	check.Equal(t, "the outcome", reverse.Pairs[0].Outcome, fidelity.Lost)
	check.Near(t, "the measure", check.Defined(typedScores(t, own, other)["t.reverse_error"]), 1-0.129758, 1e-6)
	check.Equal(t, "against itself", check.Defined(typedScores(t, own, own)["t.reverse_error"]), 0)
}
