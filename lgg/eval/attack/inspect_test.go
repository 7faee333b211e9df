package attack_test

import (
	"fmt"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/eval/attack"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/distort"
	"github.com/lgg-go/lggbench/lgg/gen/mosaic"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

func syntheticBy(tb testing.TB, generator gen.Generator, g *graph.Graph) *graph.Graph {
	tb.Helper()
	synthetic, _, err := gen.Generate(tb.Context(), generator, g, 0, random.Seed(5))
	check.OK(tb, err)
	return synthetic
}

func leaks(t *testing.T, original, synthetic *graph.Graph) (keys []string) {
	t.Helper()
	for _, f := range check.Must(attack.Inspect(t.Context(), original, synthetic, random.Seed(1))) {
		if f.Leak != "" {
			keys = append(keys, f.Key)
		}
	}
	return keys
}

// Under its fixed seeds this cannot fail by chance.
func TestInspectFindsWhatWasCopiedAndNothingElse(t *testing.T) {
	g := check.Must(check.Must(dataset.Open(t.Context(), "gostd", graphio.Options{})).WithIDs(nil))
	little, all := new(0.05), new(1.0)
	for _, c := range []struct {
		generator gen.Generator
		want      []string
	}{
		{distort.Distortion{}, []string{"same_features", "near_features", "circles"}},
		{distort.Distortion{Rewire: little, Noise: new(0.2)}, []string{"near_features", "circles"}},
		{distort.Distortion{Delete: little, Add: little, Replace: all, Labels: all}, []string{"circles"}},
		{distort.Distortion{Rewire: all, Replace: new(0.5)}, []string{"same_features", "near_features"}},
		{distort.Distortion{Rewire: all, Replace: all}, nil}, {mosaic.Mosaic{}, nil}, {gen.BTER{}, nil},
	} {
		check.Equal(t, "leaks of "+settings.Label(c.generator), leaks(t, g, syntheticBy(t, c.generator, g)), c.want)
	}
}

// Over 100 other pairs of seeds, no independent draw was taken for a leak.
func TestInspectPassesAnIndependentTableAndFindsNamesInAnyCase(t *testing.T) {
	draw := func(seed uint64, name string) *graph.Graph {
		table, rng := table.Table{Columns: []table.Column{
			{Name: "pay", Kind: table.Integer}, {Name: "score", Kind: table.Integer}, {Name: "name", Kind: table.Text},
		}}, random.Seed(seed).Rand()
		for v := range 2000 {
			pay, score, names := &table.Columns[0], &table.Columns[1], &table.Columns[2]
			pay.Integers, score.Integers = append(pay.Integers, int64(40_000*rng.ExpFloat64())), append(score.Integers, rng.Int64N(5))
			names.Texts = append(names.Texts, fmt.Sprint(name, v))
		}
		return check.Must(check.Must(graph.New(2000, nil)).WithTable(table))
	}
	check.Equal(t, "leaks of another draw", leaks(t, draw(1, "Ann Lee"), draw(2, "Bo")), nil)
	check.Equal(t, "leaks of names", leaks(t, draw(1, "Ann Lee"), draw(2, " ANN  LEE")), []string{"names"})
}

func TestInspectSaysWhatItCannotTest(t *testing.T) {
	for _, g := range testgraph.Ladder()[1:] {
		for _, f := range check.Must(attack.Inspect(t.Context(), g, g, random.Seed(1))) {
			check.Equal(t, f.Key+" on "+g.Name()+" is found or untested", f.Leak+f.Untested != "", true)
		}
	}
}

// BenchmarkInspectAlignment prints the share of circles that are found, by shape alone, in honest synthetic graphs and in noisy copies.
func BenchmarkInspectAlignment(b *testing.B) {
	for _, name := range []string{"cora", "amazon-photo", "twitch-engb", "ca-grqc", "facebook-combined", "p2p-gnutella08", "minesweeper"} {
		b.Run(name, func(b *testing.B) {
			testgraph.Data(b, name)
			g := check.Must(check.Must(dataset.Open(b.Context(), name, graphio.Options{})).WithFeatures(graph.Matrix{}))
			for label, generator := range map[string]gen.Generator{"mosaic": mosaic.Mosaic{}, "bter": gen.BTER{}, "noisy": distort.Distortion{Delete: new(0.05), Add: new(0.05)}} {
				findings := check.Must(attack.Inspect(b.Context(), g, syntheticBy(b, generator, g), random.Seed(1)))
				share, _ := findings[len(findings)-1].Share.Float()
				b.ReportMetric(100*share, "%"+label)
			}
		})
	}
}
