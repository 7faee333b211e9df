package attack

import (
	"context"
	"errors"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A Finding is what one test of a finished synthetic graph shows.
type Finding struct {
	Key   string `json:"key"`
	Title string `json:"title"` // What the shares are of.
	// Share is the synthetic graph's, Copy what a copy of the original would get, and Chance what a graph that copied nothing would.
	Share  result.Value `json:"share"`
	Copy   result.Value `json:"copy"`
	Chance result.Value `json:"chance"`

	Leak     string `json:"leak,omitempty"`     // What was found, in a sentence, if anything was.
	Untested string `json:"untested,omitempty"` // Why the test says nothing, if it does not.
}

// Inspect looks in a synthetic graph for what was copied from its original: names, extreme values,
// rows that are the same or nearly so, and the nodes' circles of neighbours. Unlike [Membership] it
// needs no generator and no hold-out, and so it finds only copies: not what else can be inferred.
func Inspect(ctx context.Context, original, synthetic *graph.Graph, src random.Source) ([]Finding, error) {
	if original.NumNodes() == 0 || synthetic.NumNodes() == 0 {
		return nil, errors.New("a graph has no nodes")
	}
	findings, seeds := []Finding{copiedNames(original, synthetic), copiedExtremes(original, synthetic)}, map[int]int{}
	for _, view := range []rowView{tableView(original, synthetic), featureView(original, synthetic)} {
		own, err := view.findings(ctx, seeds, src.For(view.key))
		if err != nil {
			return nil, err
		}
		findings = append(findings, own...)
	}
	circles, err := alignGraphs(ctx, original, synthetic, seeds, src.For("circles"))
	return append(findings, circles), err
}

// apart reports whether one share's interval lies wholly above another's.
func apart(higher, lower result.Value) bool {
	low, _ := higher.Bounds()
	_, high := lower.Bounds()
	return higher.Reason() == "" && lower.Reason() == "" && low > high
}

// judged finds a leak if the share stands clear of chance: by its interval, and by half of chance or a tenth of all.
func (f Finding) judged(leak string) Finding {
	share, _ := f.Share.Float()
	chance, _ := f.Chance.Float()
	switch {
	case apart(f.Share, f.Chance) && share > chance+min(chance/2, 0.1):
		f.Leak = fmt.Sprintf(leak, percent(share)) + fmt.Sprintf(" Chance would give about %s.", percent(chance))
	case !apart(f.Copy, f.Chance):
		f.Untested = "even a copy of the original would not stand out"
	}
	return f
}

func percent(share float64) string {
	if share > 0 && share < 0.01 {
		return fmt.Sprintf("%.2g%%", 100*share)
	}
	return prose.Number(100*share, 0) + "%"
}

func (f Finding) untested(reason string) Finding {
	f.Untested, f.Share, f.Copy, f.Chance = reason, result.Undefined(reason), result.Undefined(reason), result.Undefined(reason)
	return f
}
