package result

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// CheckAspects refuses a name that is none of the four [Aspects].
func CheckAspects(aspects []Aspect) error {
	for _, aspect := range aspects {
		if !slices.Contains(Aspects(), aspect) {
			return prose.Unknown("aspect", string(aspect), []string{"fidelity", "utility", "privacy", "scalability"})
		}
	}
	return nil
}
