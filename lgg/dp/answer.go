package dp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/versioned"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A Value is a count or a degree distribution.
type Value struct {
	Count    *big.Int       // Noise may make it negative.
	Shares   []float64      // For each degree from 0, the share of nodes. They sum to 1.
	Interval *Interval      // For a count, where one comes at no further cost.
	Chosen   map[string]int // Parameters that the mechanism chose, privately.
}

// An Interval holds the true count with at least the given probability.
type Interval struct {
	Low        *big.Int `json:"low"`
	High       *big.Int `json:"high"` // Nil if the mechanism may undercount by any amount.
	Confidence float64  `json:"confidence"`
}

const confidence = 0.95

// countWithInterval spends the budget on a count. The sensitivity must be public, or itself private.
func (b *Budget) countWithInterval(count, sensitivity *big.Int) (Value, error) {
	scale, err := b.scale(sensitivity)
	if err != nil {
		return Value{}, err
	}
	answer := plus(count, b.src.Laplace(scale))
	margin := noise.LaplaceMargin(scale, (1-confidence)/2)
	return Value{Count: answer, Interval: &Interval{minus(answer, margin), plus(answer, margin), confidence}}, nil
}

// cappedCount spends the budget on a count that is capped at a load of tau, and so may fall short of the true one.
func (b *Budget) cappedCount(ctx context.Context, c candidate, tau int) (Value, error) {
	for gap(c) > 0 { // There is no limit on the steps, since to reach one would say something of the graph.
		if err := c.Tighten(ctx); err != nil {
			return Value{}, err
		}
	}
	scale, err := b.scale(integer(c.Sensitivity()))
	if err != nil {
		return Value{}, err
	}
	count, _ := c.Bounds()
	answer := plus(integer(count), b.src.Laplace(scale))
	interval := Interval{Low: minus(answer, noise.LaplaceMargin(scale, 1-confidence)), Confidence: confidence}
	return Value{Count: answer, Interval: &interval, Chosen: map[string]int{"tau": tau}}, nil
}

// Float returns the count as the nearest float64, or the mean degree of a distribution.
func (v Value) Float() float64 {
	if v.Count != nil {
		count, _ := v.Count.Float64()
		return count
	}
	mean := 0.0
	for degree, share := range v.Shares {
		mean += float64(degree) * share
	}
	return mean
}

// ErrorFrom returns the relative error of a count, or the L1 distance between two
// distributions, which is at most 2. By either measure, answering zero scores 1.
func (v Value) ErrorFrom(truth Value) result.Value {
	switch {
	case (v.Count == nil) != (truth.Count == nil):
		return result.Undefined("one value is a count and the other is not")
	case v.Count == nil:
		bins := max(len(v.Shares), len(truth.Shares))
		return result.Number(floats.Distance(padded(v.Shares, bins), padded(truth.Shares, bins), 1))
	case truth.Count.Sign() == 0:
		return result.Undefined("the true count is 0")
	}
	relative := new(big.Rat).SetFrac(minus(v.Count, truth.Count), truth.Count)
	return result.Number(math.Abs(approximately(relative)))
}

// String gives a count with its interval, or the start of a distribution.
func (v Value) String() string {
	if v.Count == nil {
		const shown = 8
		var first []string
		for _, share := range v.Shares[:min(shown, len(v.Shares))] {
			first = append(first, prose.Number(share, 3))
		}
		if len(v.Shares) > shown {
			first = append(first, fmt.Sprintf("… up to degree %d", len(v.Shares)-1))
		}
		return fmt.Sprintf("mean %s; shares from degree 0: %s", prose.Number(v.Float(), 2), strings.Join(first, ", "))
	}
	i := v.Interval
	if i == nil {
		return grouped(v.Count)
	}
	span := "at least " + grouped(i.Low)
	if i.High != nil {
		span = grouped(i.Low) + " to " + grouped(i.High)
	}
	return fmt.Sprintf("%s (%s, with %.0f%% confidence)", grouped(v.Count), span, 100*i.Confidence)
}

// grouped writes all of x's digits, in threes.
func grouped(x *big.Int) string {
	text := x.String()
	for at := len(text) - 3; at > 0 && text[at-1] != '-'; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}

// An Answer is a noisy value with its guarantee. If Private is true, all of it may be published.
type Answer struct {
	Query     Query
	Mechanism string // Its name. Its options, and the facts that they came from, stay in the ledger.
	Guarantee Guarantee
	Private   bool // False in a simulation and in practice: then the guarantee does not hold.
	Practice  bool // Whether it was charged to a practice ledger.
	Value
}

func (a Answer) marked(s Mode) Answer {
	a.Private, a.Practice = s == Released, s == Practised
	return a
}

// answerCodec keeps an answer in its entry.
type answerCodec struct{}

func (answerCodec) Save(_ context.Context, a Answer, e *Entry, _ string) error {
	e.Answer = &a
	return nil
}

func (answerCodec) Load(_ context.Context, e Entry, _ string) (Answer, error) {
	if e.Answer == nil {
		return Answer{}, errors.New("it is no answer")
	}
	answer := *e.Answer
	answer.Mechanism, _, _ = strings.Cut(answer.Mechanism, "(") // Version 1 gave the options, which may hold a secret.
	return answer, nil
}

// String gives the value, how it was made and whether it is private.
func (a Answer) String() string {
	parts := []string{a.Mechanism}
	for _, name := range slices.Sorted(maps.Keys(a.Chosen)) {
		parts = append(parts, fmt.Sprint(name, " ", a.Chosen[name]))
	}
	opening := "Private:"
	switch {
	case a.Practice:
		opening = graph.NotPrivate + ": a practice run of"
	case !a.Private:
		opening = graph.NotPrivate + ": a seeded simulation of"
	case a.Guarantee.Strength() == Nominal:
		opening = "Private in name only:"
	}
	return fmt.Sprintf("%v: %v\n%s %v, by %s", a.Query, a.Value, opening, a.Guarantee, strings.Join(parts, ", "))
}

const answerVersion = 1

type answerJSON struct {
	Version   int             `json:"version"`
	Query     Query           `json:"query"`
	Mechanism string          `json:"mechanism"`
	Guarantee Guarantee       `json:"guarantee"`
	Private   bool            `json:"private"`
	Practice  bool            `json:"practice,omitempty"`
	Value     json.RawMessage `json:"value"`
	Interval  *Interval       `json:"interval,omitempty"`
	Chosen    map[string]int  `json:"chosen,omitempty"`
}

// MarshalJSON writes an object with a "version", whose "value" is an integer of any length, or an array of shares.
func (a Answer) MarshalJSON() ([]byte, error) {
	var value any = a.Shares
	if a.Count != nil {
		value = a.Count
	}
	raw, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return json.Marshal(answerJSON{
		answerVersion, a.Query, a.Mechanism, a.Guarantee, a.Private, a.Practice, raw, a.Interval, a.Chosen,
	})
}

// UnmarshalJSON reads what [Answer.MarshalJSON] writes, and refuses a later version.
func (a *Answer) UnmarshalJSON(data []byte) error {
	var in answerJSON
	if err := versioned.CheckJSON("the answer", data, answerVersion); err != nil {
		return err
	}
	if err := json.Unmarshal(data, &in); err != nil {
		return err
	}
	read := Answer{in.Query, in.Mechanism, in.Guarantee, in.Private, in.Practice,
		Value{Interval: in.Interval, Chosen: in.Chosen}}
	var value any = &read.Count
	if in.Query.Name == degrees {
		value = &read.Shares
	}
	if in.Interval != nil && in.Interval.Low == nil {
		return errors.New("the answer's interval has no lower end")
	}
	if err := json.Unmarshal(in.Value, value); err != nil {
		return fmt.Errorf("the answer's value: %w", err)
	}
	*a = read
	return nil
}
