package runner

import (
	"errors"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A failure is why a method or a measure gave nothing.
type failure struct {
	Status result.Status
	Cause  string
	Retry  bool // Whether it may be the machine's fault, and so not recur.
}

// String completes a sentence whose subject is the method.
func (f *failure) String() string {
	if f.Status == result.OutOfMemory || f.Status == result.OutOfTime {
		return "ran " + string(f.Status) + ": " + f.Cause
	}
	return string(f.Status) + ": " + f.Cause
}

// A failureError carries a failure where an error is expected.
type failureError struct{ *failure }

func (e failureError) Error() string { return e.String() }

// failureOf classifies an error, which may be nil.
func failureOf(err error) *failure {
	switch e, known := errors.AsType[failureError](err); {
	case known || err == nil:
		return e.failure
	case errors.Is(err, sys.ErrNoMemory) || strings.Contains(err.Error(), "RESOURCE_EXHAUSTED"): // XLA's word for it.
		return &failure{result.OutOfMemory, err.Error(), true}
	}
	return &failure{result.Failed, err.Error(), false}
}

// ofSize reports whether a smaller stand-in might have been made.
func (f *failure) ofSize() bool {
	return f != nil && (f.Status == result.OutOfMemory || f.Status == result.OutOfTime)
}

// measurements gives each metric the failure as the reason why it is undefined.
func (f *failure) measurements(whose string, metrics []result.Metric) []result.Measurement {
	return paired(metrics, slices.Repeat([]result.Value{result.Undefined(whose + " " + f.String())}, len(metrics)))
}

func paired(metrics []result.Metric, values []result.Value) (measurements []result.Measurement) {
	for i, metric := range metrics {
		measurements = append(measurements, result.Measurement{Metric: metric, Value: values[i]})
	}
	return measurements
}
