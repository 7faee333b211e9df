package fidelity

import (
	"context"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/graphset"
	"github.com/lgg-go/lggbench/lgg/gen/patch"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// A Trial is how a method fares on a set of small graphs, beside three controls.
type Trial struct {
	Set, Method string
	Seed        uint64
	Network     patch.Network
	Trained     Sample
	Untrained   Sample // From the same method with its first weights.
	ErdosRenyi  Sample // From [patch.ErdosRenyi].
	Real        Sample // Training graphs: how far real graphs are from the held-out ones.
}

// A Sample is graphs, and how they compare with a set's held-out graphs.
type Sample struct {
	Graphs []*graph.Graph
	SetMMD
	Valid result.Value // The share that belong to the set's family.
	// ValidUniqueNovel is the share that are valid, unique and novel: like no training graph and no
	// earlier one. Graphs with the same Weisfeiler-Lehman hash count as alike.
	ValidUniqueNovel result.Value
}

// RunTrial trains a method on a set, and judges as many of its graphs as the set holds out.
func RunTrial(ctx context.Context, learner patch.Learner, set graphset.Set, seed uint64) (t Trial, err error) {
	t = Trial{Set: set.Name, Method: learner.Name(), Seed: seed}
	src := random.Seed(seed)
	if t.Real, err = JudgeSample(ctx, set, set.Train[:min(len(set.Train), len(set.Test))]); err != nil {
		return Trial{}, err
	}
	samples := []*Sample{&t.ErdosRenyi, &t.Untrained, &t.Trained}
	for i, learner := range []patch.Learner{patch.ErdosRenyi{}, learner.Untrained(), learner} {
		if t.Network, err = learner.Learn(ctx, set.Train, src.For("learn")); err != nil {
			return Trial{}, fmt.Errorf("training %s: %w", learner.Name(), err)
		}
		graphs, err := t.Network.Draw(ctx, len(set.Test), src.For("draw"))
		if err != nil {
			return Trial{}, fmt.Errorf("drawing from %s: %w", learner.Name(), err)
		}
		if *samples[i], err = JudgeSample(ctx, set, graphs); err != nil {
			return Trial{}, err
		}
	}
	return t, nil
}

// JudgeSample compares graphs with those that a set holds out. It takes them as they are,
// where GraphRNN's authors keep a sample's largest component and select samples by size.
func JudgeSample(ctx context.Context, set graphset.Set, graphs []*graph.Graph) (s Sample, err error) {
	undecided := result.Undefined("nothing decides whether a graph belongs to " + set.Name)
	s = Sample{Graphs: graphs, Valid: undecided, ValidUniqueNovel: undecided}
	if s.SetMMD, err = CompareSets(ctx, set.Test, graphs); err != nil || set.Valid == nil {
		return s, err
	}
	seen := map[uint64]bool{}
	for _, g := range set.Train {
		seen[weisfeilerLehmanHash(g)] = true
	}
	known := len(seen)
	valid := 0.0
	for _, g := range graphs {
		if set.Valid(g) {
			valid++
			seen[weisfeilerLehmanHash(g)] = true
		}
	}
	s.Valid = result.Number(valid / float64(len(graphs)))
	s.ValidUniqueNovel = result.Number(float64(len(seen)-known) / float64(len(graphs)))
	return s, nil
}

// weisfeilerLehmanHash hashes a graph's colours once refinement splits no more. Isomorphic graphs share it.
func weisfeilerLehmanHash(g *graph.Graph) uint64 {
	hash := func(first uint64, rest []uint64) uint64 {
		h := fnv.New64a()
		slices.Sort(rest)
		fmt.Fprint(h, first, rest)
		return h.Sum64()
	}
	colours := make([]uint64, g.NumNodes())
	for before, now := 0, 1; now > before; {
		old := slices.Clone(colours)
		for v := range colours {
			var around []uint64
			for _, u := range g.Neighbors(v) {
				around = append(around, old[u])
			}
			colours[v] = hash(old[v], around)
		}
		before = now
		now = len(slices.Compact(slices.Sorted(slices.Values(colours))))
	}
	return hash(uint64(len(stats.Components(g).Sizes)), colours)
}

// TrialRows returns the trials' figures for a table: each method trained and untrained,
// and then the first trial's Erdős-Rényi graphs and real ones.
func TrialRows(trials ...Trial) (rows result.Rows) {
	for _, t := range trials {
		rows = slices.Concat(rows, t.rows(t.Trained, t.Method, ""), t.rows(t.Untrained, t.Method+"(untrained)", ""))
	}
	if len(trials) > 0 {
		t := trials[0]
		rows = append(rows, t.rows(t.ErdosRenyi, patch.ErdosRenyi{}.Name(), "Erdős-Rényi")...)
		rows = append(rows, t.rows(t.Real, result.Original, "Real graphs")...)
	}
	return rows
}

func (t Trial) rows(s Sample, method, title string) (rows result.Rows) {
	run := result.Row{Graph: t.Set, Method: method, Title: title, Seed: t.Seed}
	add := func(metric result.Metric, value result.Value) {
		if _, defined := value.Float(); defined {
			rows = append(rows, run.With(result.Measurement{Metric: metric, Value: value}))
		}
	}
	share := func(key, title string) result.Metric {
		return result.Metric{Key: key, Title: title, Aspect: result.Fidelity, Goal: result.Higher, Unit: result.Percent}
	}
	add(distanceMetric("set_mmd_degree", "Degree MMD", result.Lower), result.Number(s.Degree))
	add(distanceMetric("set_mmd_clustering", "Clustering MMD", result.Lower), result.Number(s.Clustering))
	add(distanceMetric("set_mmd_orbits", "Orbit MMD", result.Lower), result.Number(s.Orbits))
	add(share("set_valid", "Valid"), s.Valid)
	add(share("set_fresh", "Valid, unique and novel"), s.ValidUniqueNovel)
	return rows
}
