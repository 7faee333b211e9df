package catalog

import "github.com/lgg-go/lggbench/lgg/internal/titles"

// Each list starts at a slot of its own, so that a new entry in one changes no colour in another.
// Both are multiples of the 33 markers, of which the first are the plainest.
const (
	firstMechanism = 132
	firstModel     = 165
)

// firstUnlisted is the slot of the distortions, which keep their colour however many generators come before them.
const firstUnlisted = 127

func init() {
	listed := len(Generators())
	for i, entry := range NamedGenerators() {
		if i >= listed {
			i += firstUnlisted - listed
		}
		titles.Register(i, entry.Method.Name(), entry.Title)
	}
	for i, entry := range Mechanisms() { // Every tenth slot has the colour of Laplace, which stands beside all.
		titles.Register(firstMechanism+i+max(0, i-1)/9, entry.Method.Name(), entry.Title)
	}
	for i, entry := range Models() {
		titles.Register(firstModel+i, entry.Method.Name(), entry.Title)
	}
}
