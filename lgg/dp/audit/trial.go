package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
)

// FalseAlarm is the most chance that a [Trial] refutes a true claim.
const FalseAlarm = 1e-6

// A Trial tries to tell two neighbouring graphs apart by a mechanism's outputs.
// Pilot runs choose the event whose chances differ most. Fresh runs then count it,
// and exact binomial intervals turn the counts into a lower bound on ε.
//
// References: Ding, Wang, Wang, Zhang and Kifer, CCS 2018; Jagielski, Ullman and Oprea, NeurIPS 2020.
type Trial struct {
	A, B *graph.Graph
	Runs int // On each graph, in each of the two stages. The default is 20,000.
	Seed uint64
}

// A Verdict is the outcome of a [Trial].
type Verdict struct {
	Claim        dp.Guarantee
	Bound        float64 // The true ε is at least this, but for a chance of FalseAlarm.
	Event        string
	HitsA, HitsB int // How often the event came about on each graph,
	Runs         int // in so many runs.
}

// Refuted reports whether the bound exceeds the claim.
func (v Verdict) Refuted() bool { return v.Bound > v.Claim.Epsilon }

// String gives the conclusion and its evidence.
func (v Verdict) String() string {
	conclusion := fmt.Sprintf("No violation found of %v, which proves nothing", v.Claim)
	if v.Refuted() {
		conclusion = fmt.Sprint("VIOLATION of ", v.Claim)
	}
	return fmt.Sprintf("%s: ε is at least %.3f.\nIn %s each, %s came about %s on A and %s on B.",
		conclusion, math.Floor(1000*v.Bound)/1000, prose.Count(v.Runs, "run"), v.Event,
		prose.Count(v.HitsA, "time"), prose.Count(v.HitsB, "time"))
}

// Function audits the claim of a mechanism that returns one number.
func (t Trial) Function(
	ctx context.Context, claim dp.Guarantee, mechanism func(*graph.Graph, *noise.Source) float64,
) (Verdict, error) {
	return t.run(ctx, claim, func(g *graph.Graph, src *noise.Source) (float64, error) { return mechanism(g, src), nil })
}

// Request audits the guarantee of a request, by one number made from each answer.
// If summary is nil that number is [dp.Value.Float].
func (t Trial) Request(ctx context.Context, r dp.Request, summary func(dp.Value) float64) (Verdict, error) {
	claim, err := r.Guarantee()
	if err != nil {
		return Verdict{}, err
	}
	if summary == nil {
		summary = dp.Value.Float
	}
	return t.run(ctx, claim, func(g *graph.Graph, src *noise.Source) (float64, error) {
		draw, err := r.Mechanism.Prepare(ctx, g, r.Query, src) // Anew each time, as it may draw too.
		if err != nil {
			return 0, err
		}
		value, err := draw(r.Epsilon)
		if err != nil {
			return 0, err
		}
		return summary(value), nil
	})
}

func (t Trial) run(
	ctx context.Context, claim dp.Guarantee, mechanism func(*graph.Graph, *noise.Source) (float64, error),
) (Verdict, error) {
	if err := claim.Check(); err != nil {
		return Verdict{}, err
	}
	if t.A == nil || t.B == nil || !areNeighbors(t.A, t.B, claim.Unit) {
		return Verdict{}, fmt.Errorf("the trial's graphs A and B must differ by exactly one %s", claim.Unit)
	}
	if t.Runs < 0 {
		return Verdict{}, fmt.Errorf("a trial cannot make %d runs", t.Runs)
	}
	runs := cmp.Or(t.Runs, 20_000)
	src := noise.Seeded(random.Seed(t.Seed))
	var samples [4]sample // The pilot on A and B, then the test.
	for i, g := range []*graph.Graph{t.A, t.B, t.A, t.B} {
		for range runs {
			output, err := mechanism(g, src)
			if err != nil {
				return Verdict{}, err
			}
			if err := ctx.Err(); err != nil {
				return Verdict{}, err
			}
			if math.IsNaN(output) {
				return Verdict{}, errors.New("the mechanism returned NaN")
			}
			samples[i] = append(samples[i], output)
		}
		slices.Sort(samples[i])
	}
	e, favorsA := bestEvent(samples[0], samples[1], claim.Delta)
	v := Verdict{Claim: claim, Event: e.name, HitsA: e.hits(samples[2]), HitsB: e.hits(samples[3]), Runs: runs}
	often, seldom := v.HitsB, v.HitsA
	if favorsA {
		often, seldom = seldom, often
	}
	v.Bound = lossBound(often, seldom, runs, claim.Delta)
	return v, nil
}
