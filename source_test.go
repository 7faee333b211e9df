package lggbench

import (
	"maps"
	"testing"
)

func TestTheVersionChangesWithTheCodeAndNotWithItsComments(t *testing.T) {
	hash := func(path, text string, codeOnly bool) string {
		return hashOf(maps.All(map[string][]byte{path: []byte(text)}), codeOnly)
	}
	const original = "package p\n\n// A is one.\nconst A = 1 + `x // y`\n"
	for edited, same := range map[string]bool{
		"package p\n\n// A is 1.\nconst A = 1 + `x // y` // Or so.\n": true,
		"package p\nconst A = 1 +\n\t`x // y`\n":                      true,
		"package p\n\n// A is one.\nconst A = 2 + `x // y`\n":         false,
		"package p\n\n// A is one.\nconst A = 1 - `x // y`\n":         false,
		"package p\n\n// A is one.\nconst A = 1 + `x // z`\n":         false,
		"package p\n\n//go:embed a\nconst A = 1 + `x // y`\n":         false,
	} {
		if got := hash("p.go", edited, true) == hash("p.go", original, true); got != same {
			t.Errorf("%q has the same version: got %v, want %v", edited, got, same)
		}
		if hash("p.go", edited, false) == hash("p.go", original, false) {
			t.Errorf("%q has the same digest", edited)
		}
		if hash("p.txt", edited, true) == hash("p.txt", original, true) {
			t.Errorf("%q has the same version in a file that is not Go", edited)
		}
	}
}
