package check

import (
	"errors"
	"flag"
	"runtime"
	"testing"

	"pgregory.net/rapid"
)

// Property tests a property on the same hundred cases at every run, unless -rapid.seed picks others.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	err := flag.Set("rapid.nofailfile", "true")
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		err = errors.Join(err, flag.Set("rapid.seed", "1"))
	}
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, property)
}

// SameOnAnyCores reports if compute gives different results on one core and on five.
func SameOnAnyCores[V any](t T, what string, compute func() V) {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := compute()
	runtime.GOMAXPROCS(5)
	Equal(t, what+" on 5 cores against 1", compute(), alone)
}
