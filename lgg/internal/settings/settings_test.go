package settings_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
)

type options struct {
	Size  int      `json:"size,omitempty" help:"how large"`
	Rate  *float64 `json:"rate"`
	Name  string   `json:"name"`
	Exact bool     `json:"exact"`
}

func TestAssignmentsRestoreTheOptions(t *testing.T) {
	want := options{Size: -3, Rate: new(0.0), Name: "a=b", Exact: true}
	check.Equal(t, "assignments", settings.Assignments(want), []string{"size=-3", "rate=0", "name=a=b", "exact=true"})
	check.Equal(t, "options", check.Must(settings.With(options{}, settings.Assignments(want))), want)
}

func TestABadAssignmentIsNamed(t *testing.T) {
	for assignment, phrase := range map[string]string{
		"size": "name=value", "sise=1": "choose from size, rate", "size=1.5": "not a valid integer",
		"rate=NaN": "not a valid number", "size=0": "leave it out",
	} {
		check.Fails(t, check.Err(settings.With(options{}, []string{assignment})), phrase)
	}
}
