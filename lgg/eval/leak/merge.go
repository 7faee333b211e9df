package leak

import (
	"context"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
)

// mostTests is how many tests have a whole [Threshold] each. The twelfth share is that of the membership attacks.
const mostTests = 11

// changed returns the test with each piece of its evidence changed.
func (t test) changed(change func(e *evidence)) test {
	look := t.look
	t.look = func(ctx context.Context, planted int, src random.Source) (evidence, error) {
		e, err := look(ctx, planted, src)
		change(&e)
		return e, err
	}
	return t
}

// within returns a test of one table that names it, if there are several.
func (t test) within(name string, several bool) test {
	if !several {
		return t
	}
	describe := t.describe
	t.describe = func(size int) string { return describe(size) + ", in " + prose.Quote(name) }
	return t.changed(func(e *evidence) { e.sentence = inTable(name, e.sentence) })
}

// among raises the p-values of some of so many tests, so that all raise no more false alarms than [mostTests] do.
func among(tests []test, count int) []test {
	factor := max(1, float64(count)/mostTests)
	for i, t := range tests {
		tests[i] = t.changed(func(e *evidence) { e.p *= factor })
	}
	return tests
}

func runnable(tests []test) []test {
	return slices.DeleteFunc(slices.Clone(tests), func(t test) bool { return t.untested != "" })
}

// merged joins the tests that have one key, in the order of the first of each.
func merged(parts []test) (tests []test) {
	for _, first := range parts {
		if !slices.ContainsFunc(tests, func(t test) bool { return t.key == first.key }) {
			alike := slices.DeleteFunc(runnable(parts), func(t test) bool { return t.key != first.key })
			tests = append(tests, joined(first, alike))
		}
	}
	return tests
}

// joined returns one test for some that can be run, and which share its false alarms equally. It plants its leaks in
// the one that can take the largest.
func joined(first test, parts []test) test {
	if len(parts) == 0 {
		return first
	}
	for i := range parts {
		parts[i] = parts[i].changed(func(e *evidence) { e.p *= float64(len(parts)) })
	}
	t := slices.MaxFunc(parts, func(a, b test) int { return a.largest - b.largest })
	plant := t.look
	t.look = func(ctx context.Context, planted int, src random.Source) (best evidence, err error) {
		if planted > 0 {
			return plant(ctx, planted, src)
		}
		var sentences, columns []string
		for i, part := range parts {
			e, err := part.look(ctx, 0, src)
			if err != nil {
				return e, err
			}
			if i == 0 || e.p < best.p {
				best = e
			}
			if e.leaks() {
				sentences, columns = append(sentences, e.sentence), append(columns, e.columns...)
			}
		}
		best.sentence = strings.Join(slices.Compact(sentences), " ")
		best.columns = slices.Compact(slices.Sorted(slices.Values(columns)))
		return best, nil
	}
	return t
}
