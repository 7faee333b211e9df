package bench

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Guarantee returns what a ledger would charge for a release by a [private.Mechanism]. Any
// other generator, such as a [Command], has the guarantee that its label [Claims].
func (m Method) Guarantee() result.Guarantee {
	mechanism, ok := m.Generator.(private.Mechanism)
	if !ok {
		return Claims(m.Label())
	}
	guarantee, err := mechanism.Guarantee()
	if err != nil {
		return result.Guarantee{}
	}
	return result.Guarantee{Unit: string(guarantee.Unit), Epsilon: guarantee.Epsilon}
}

// Claims returns the positive and finite ε among the options in a method's
// label, if there is one. The guarantee has no unit, since nothing checks it.
func Claims(label string) result.Guarantee {
	options := result.Options(label)
	i := slices.IndexFunc(options, setsEpsilon)
	if i < 0 {
		return result.Guarantee{}
	}
	epsilon, err := strconv.ParseFloat(strings.TrimPrefix(options[i], epsilonIs), 64)
	if err != nil || !(epsilon > 0) || math.IsInf(epsilon, 1) {
		return result.Guarantee{}
	}
	return result.Guarantee{Epsilon: epsilon}
}

const epsilonIs = result.EpsilonOption + "="

func setsEpsilon(option string) bool { return strings.HasPrefix(option, epsilonIs) }

// LacksEpsilon reports whether a generator needs an ε and has none. It is then a [private.Mechanism] or
// [private.PrivHRG] that refuses to run without its option epsilon, or a [Command] with {epsilon} in an argument.
func LacksEpsilon(generator gen.Generator) bool {
	switch g := generator.(type) {
	case Command:
		isHeld := strings.Contains(strings.Join(g.Args, " "), "{"+result.EpsilonOption+"}")
		return isHeld && !slices.ContainsFunc(g.Options, setsEpsilon)
	case private.Mechanism:
		guarantee, _ := g.Guarantee() // Its other options are checked once it has an ε.
		return guarantee.Epsilon == 0 && !slices.ContainsFunc(settings.Assignments(g), setsEpsilon)
	case private.PrivHRG:
		return g.Epsilon == 0
	}
	return false
}

// AtEpsilons returns the generators, with one at each ε in the place of each that [LacksEpsilon].
func AtEpsilons(generators []gen.Generator, epsilons []float64) (all []gen.Generator, err error) {
	for _, generator := range generators {
		if len(epsilons) == 0 || !LacksEpsilon(generator) {
			all = append(all, generator)
			continue
		}
		if len(all)+len(epsilons) > mostCells {
			return nil, errors.New("the experiment has over a million methods; split it")
		}
		for _, epsilon := range epsilons {
			variant, err := atEpsilon(generator, epsilon)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", generator.Name(), err)
			}
			all = append(all, variant)
		}
	}
	return all, nil
}

func atEpsilon(generator gen.Generator, epsilon float64) (gen.Generator, error) {
	if err := dp.CheckEpsilon(epsilon); err != nil {
		return nil, err
	}
	option := []string{fmt.Sprint(epsilonIs, epsilon)}
	if c, external := generator.(Command); external {
		c.Options = slices.Sorted(slices.Values(append(option, c.Options...))) // As a spec would give them.
		return c, nil
	}
	return settings.With(generator, option)
}
