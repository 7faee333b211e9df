package graphio

// This file chooses the two columns that hold an edge table's ends. The evidence is, in order: the usual
// names; that a column holds times, sizes or kinds; the node table's ids; and that two columns share values.

import (
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// chooseEnds sets r.ends in a table of three columns or more, or says between which the evidence cannot decide.
func (r *tableReader) chooseEnds(ctx context.Context, columns []*profile, options Options) error {
	candidates := withoutAttributes(columns)
	if len(candidates) < 2 {
		return r.unclearEnds("no two look like ids", columns)
	}
	pairs := pairsOf(candidates)
	if named := bestNamed(pairs); len(named) == 1 && !named[0].isRivalledBy(pairs[0]) {
		pairs = named
	}
	ofTwoKinds := filter(pairs, func(p pair) bool { return options.TwoMode && nameTwoKinds(p.a.name, p.b.name) })
	if len(ofTwoKinds) == 1 {
		pairs = ofTwoKinds
	}
	if len(pairs) > 1 {
		if err := r.gather(ctx, candidates, knownIDs(ctx, options)); err != nil {
			return err
		}
		weigh(pairs, candidates)
		if pairs = contenders(pairs); len(pairs) != 1 {
			return r.unclearEnds("the values do not show which two are an edge's ends", candidates)
		}
	}
	if pairs[0].isCopy() && r.header != nil {
		return r.unclearEnds("the two that look like ids are the same", columns)
	}
	r.ends = [2]int{pairs[0].a.position, pairs[0].b.position}
	return nil
}

func (r *tableReader) unclearEnds(cause string, columns []*profile) error {
	var names []string
	for _, p := range columns[:min(len(columns), 12)] {
		names = append(names, p.String())
	}
	if len(columns) > len(names) {
		names = append(names, "others")
	}
	advice := "set the options source and target to two of them"
	if r.separator == blanks && r.header == nil {
		advice += ", or put ids that hold blanks in quotation marks"
	}
	return fmt.Errorf("of the columns %s, %s; %s", prose.Joined(names), cause, advice)
}

// withoutAttributes drops the columns whose names or cells are those of times, sizes, kinds and row numbers.
// Ids can look like numbers of those kinds, and are taken to if the first two columns look alike.
func withoutAttributes(columns []*profile) []*profile {
	if first := columns[0]; first.named && namesRowIndex(first.name) && areDistinct(first.sample) {
		if _, paired := counterparts(first.name, columns[1].name, ordinals); !paired {
			columns = columns[1:]
		}
	}
	columns = filter(columns, func(p *profile) bool { return !namesAttribute(p.name) })
	candidates := filter(columns, func(p *profile) bool { return p.content() == likeIDs })
	if len(columns) < 2 {
		return candidates
	}
	a, b := columns[0].content(), columns[1].content()
	switch {
	case a == b && a >= likeFractions:
		return slices.Concat(columns[:2], candidates)
	case len(candidates) < 2: // A few ids can pass for years or times, but not beside true ones.
		return filter(columns, func(p *profile) bool { return p.content() == likeIDs || isChanceTime(p) })
	}
	return candidates
}

func isChanceTime(p *profile) bool { return p.position < 2 && p.content() >= likeUnixTimes }

func pairsOf(columns []*profile) (pairs []pair) {
	for i, a := range columns {
		for _, b := range columns[i+1:] {
			pairs = append(pairs, pair{a: a, b: b})
		}
	}
	return pairs
}

// bestNamed returns the pairs whose names are counterparts, such as sender_id and recipient_id, with the surest stem.
func bestNamed(pairs []pair) (best []pair) {
	bestRank := len(nodeWords) + 1
	for _, p := range pairs {
		stem, found := counterparts(p.a.name, p.b.name, roles)
		switch rank := stemRank(stem); {
		case !found || rank < 0:
		case rank < bestRank:
			best, bestRank = []pair{p}, rank
		case rank == bestRank:
			best = append(best, p)
		}
	}
	return best
}
