// Package neural is the runtime of all our neural networks, both the GNNs and the
// learned generators: the device, layers, weights and Adam.
//
// A model declares its [Weights] and layers in Go. In a [Session] it puts named
// arrays on the device, or leaves them to a [Recipe], and runs programs. Those are
// functions of a [Net] that read the arrays and may replace them. A step of
// training is a program that calls [Net.Minimize].
//
// Like GoMLX, everything inside a session panics on an error, and [InSession] turns
// that back into one.
//
// Do not run Go's CPU profiler over a program: the matrix kernels of XLA's CPU
// plugin (oneDNN before 3.11.2) corrupt the heap if a signal interrupts them.
// Linux's perf sends none.
package neural

import (
	ops "github.com/gomlx/gomlx/core/graph"
)

// A Tensor is a value in a GoMLX computation.
type Tensor = *ops.Node

// Must returns value. At an error it ends the session that it is called in, which returns the error's text.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
