// Package check holds the assertions that tests share.
package check

import (
	"errors"
	"fmt"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// A T is a test or one case of a property.
type T interface {
	Helper()
	Errorf(format string, args ...any)
}

// Equal reports any difference between got and want. A nil slice equals an empty one.
func Equal[V any](t T, what string, got, want V) {
	t.Helper()
	Near(t, what, got, want, 0)
}

// Near is [Equal] with floating-point numbers allowed to differ by a margin.
func Near[V any](t T, what string, got, want V, margin float64) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateApprox(0, margin)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// Fails reports unless err is an error that says each of the phrases.
func Fails(t T, err error, phrases ...string) {
	t.Helper()
	if err == nil {
		t.Errorf("got no error, want one that says %q", phrases)
		return
	}
	Says(t, err.Error(), phrases...)
}

// Is reports unless err is or wraps want.
func Is(t T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got the error %v, want %v", err, want)
	}
}

// Says reports each of the phrases that text lacks.
func Says(t T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is not in: %.2000s", phrase, text)
		}
	}
}

// Err returns the error of a call with two results.
func Err[V any](_ V, err error) error { return err }

// Must returns value, and panics if err is not nil.
func Must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

// OK ends the test if err is not nil.
func OK(t interface {
	Helper()
	Fatal(args ...any)
}, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Defined returns the number that a result.Value holds, and panics if that is undefined.
func Defined(value interface{ Float() (float64, bool) }) float64 {
	x, ok := value.Float()
	if !ok {
		panic(fmt.Sprint("the value is ", value))
	}
	return x
}
