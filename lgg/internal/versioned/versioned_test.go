package versioned_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/versioned"
)

func TestOnlyKnownVersionsPass(t *testing.T) {
	for text, want := range map[string]error{
		`{"version": 1}`:            nil,
		`{"Version": 2}`:            nil,
		`{"rows": 0, "version": 3}`: versioned.ErrNewer,
		`{"version": -1}`:           versioned.ErrNoVersion,
		`{}`:                        versioned.ErrNoVersion,
		`{"version": 3`:             nil,
	} {
		check.Is(t, versioned.CheckJSON(text, []byte(text), 2), want)
	}
}
