package check

import (
	"errors"
	"flag"
	"fmt"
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

// SameOnAnyCores reports if compute gives different results on one core, on two and on eight.
func SameOnAnyCores[V any](t T, what string, compute func() V) {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := compute()
	for _, cores := range []int{2, 8} {
		runtime.GOMAXPROCS(cores)
		Equal(t, fmt.Sprintf("%s on %d cores against 1", what, cores), compute(), alone)
	}
}
