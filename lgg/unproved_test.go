package lgg_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/result"
)

func TestAnUnprovedGeneratorTakesNoLedgerAndGivesOutNothingUndeclared(t *testing.T) {
	t.Setenv("LGG_HOME", t.TempDir())
	ctx, g := t.Context(), testgraph.Own(testgraph.Planted(50, 1))
	m := private.PrivHRG{Epsilon: 1, Sweeps: 10}
	ledger := check.Must(dp.OpenLedger(ctx, "own", dp.Guarantee{Unit: dp.Edge, Epsilon: 9}))
	check.Fails(t, check.Err(lgg.Generate(ctx, g, m, lgg.ChargedTo(ledger))), "not proved private", "no ledger")
	check.Equal(t, "releases", len(check.Must(ledger.Statement()).Releases), 0)
	check.Is(t, check.Err(lgg.Generate(ctx, testgraph.EdgeListed(g), m)), dp.ErrUndeclaredNodes)

	bare := check.Must(lgg.Generate(ctx, g, m))
	check.Says(t, bare.Origin().Guarantee, "not proved private")
	unseeded := check.Must(lgg.Generate(ctx, g, m))
	check.Equal(t, "the same graph without a seed", unseeded.Digest() == bare.Digest(), false)
	m.Public = "labels"
	labeled := check.Must(lgg.Generate(ctx, g, m))
	check.Equal(t, "classes and features, by default and with public labels", []int{
		len(bare.Labels().Classes), bare.Features().Cols, len(labeled.Labels().Classes), labeled.Features().Cols,
	}, []int{0, 0, 3, 0})
}

func TestAnUnprovedGeneratorIsSweptOverEpsilonsThatAreOnlyClaimed(t *testing.T) {
	var got []result.Guarantee
	for _, variant := range check.Must(bench.AtEpsilons([]gen.Generator{private.PrivHRG{}}, []float64{1, 4})) {
		got = append(got, bench.Method{Generator: variant}.Guarantee())
	}
	check.Equal(t, "guarantees", got, []result.Guarantee{{Epsilon: 1}, {Epsilon: 4}})
}
