// Package leak looks in a finished synthetic graph for what was copied from its original.
//
// Start with [Inspect]. Each of its tests asks whether the synthetic graph matches the original more than
// an honest second draw from the same population would. It needs no generator and no hold-out, and so it finds only
// copies: not what else can be inferred. [Audit] also measures how small a leak each test would have found.
package leak

import (
	"context"
	"errors"

	"github.com/lgg-go/lggbench/lgg/eval/internal/records"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/table"
)

// FalseAlarms is the share of honest synthetic graphs in which a report may find a leak.
const FalseAlarms = result.FalseAlarms

// Threshold is the p-value at which one test finds a leak. A report has at most twelve tests, with its
// membership attacks, and they share [FalseAlarms] equally.
const Threshold = FalseAlarms / 12

// stream is where all tests draw from. It is fixed, so that a finding depends on the two graphs alone.
var stream = random.Seed(1)

// A test looks for one kind of leak in a pair of graphs.
type test struct {
	key, subject, title string // As in a [Finding].
	untested            string // Why it cannot be run. The rest is then unset.

	// look examines the synthetic graph, after planting a leak of the given size in it, if that is not 0.
	look func(ctx context.Context, planted int, src random.Source) (evidence, error)
	// describe names a planted leak of some size, as "10 whole rows" does.
	describe func(size int) string
	largest  int // The size of the largest leak that can be planted.
}

// Inspect runs every test. The findings depend on the two graphs alone.
// Real values are also sought in any further text that would leave with the synthetic graph.
func Inspect(ctx context.Context, original, synthetic *graph.Graph, further ...table.Column) (Findings, error) {
	_, findings, err := inspect(ctx, original, synthetic, further, false)
	return findings, err
}

// Audit is [Inspect], and if that finds no leak, it plants leaks to fill in each [Finding.Smallest].
func Audit(ctx context.Context, original, synthetic *graph.Graph, further ...table.Column) (Findings, error) {
	work := func(ctx context.Context) (Findings, error) { return audit(ctx, original, synthetic, further) }
	return kept.Do(ctx, kept.Key{"audit", original, synthetic, further}, work)
}

func audit(ctx context.Context, original, synthetic *graph.Graph, further []table.Column) (Findings, error) {
	tests, findings, err := inspect(ctx, original, synthetic, further, false)
	if err != nil || findings.Leak() {
		return findings, err
	}
	for i, t := range tests {
		if findings[i].Untested != "" {
			continue
		}
		if findings[i].Smallest, err = t.smallestFound(ctx); err != nil {
			return nil, err
		}
		if findings[i].Smallest == nil {
			findings[i].Untested = "even a planted copy of " + t.describe(t.largest) + " would not stand out"
		}
	}
	return findings, nil
}

// inspect returns the tests and their findings. If it is hasty, it stops at the first leak that is not borderline.
func inspect(
	ctx context.Context, original, synthetic *graph.Graph, further []table.Column, hasty bool,
) (all []test, findings Findings, err error) {
	if original.NumNodes() == 0 || synthetic.NumNodes() == 0 {
		return nil, nil, errors.New("a graph has no nodes")
	}
	seeds := map[int]int{}
	stages := []func() ([]test, error){
		func() ([]test, error) { return nodeTests(ctx, original, synthetic, further, seeds) },
		func() ([]test, error) { return edgeTests(ctx, original, synthetic, seeds) },
	}
	if original.Typed() || synthetic.Typed() {
		stages = typedPair{withExactTimes(records.NewPair(original, synthetic))}.stages(ctx, further, seeds)
	}
	for _, prepare := range stages {
		tests, err := prepare()
		if err != nil {
			return nil, nil, err
		}
		for _, t := range tests {
			f, err := t.run(ctx)
			all, findings = append(all, t), append(findings, f)
			if err != nil || hasty && f.Leak != "" && !f.Borderline {
				return all, findings, err
			}
		}
	}
	return all, findings, nil
}
