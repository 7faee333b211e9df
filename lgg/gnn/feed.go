package gnn

import (
	"github.com/gomlx/gomlx/core/tensors"
)

// An input names one argument of a program.
type input struct {
	name  string
	index int
}

// The inputs that come singly. Tiles' columns, weights and Adam's moments come in series.
var (
	inFeatures    = input{name: "features"}
	inOwners      = input{name: "owners"}       // The node that each tile belongs to.
	inPresent     = input{name: "present"}      // 1 for a node and 0 for padding.
	inMeanScale   = input{name: "mean scale"}   // 1/degree.
	inSmoothScale = input{name: "smooth scale"} // 1/√(degree+1).
	inLabels      = input{name: "labels"}
	inTrain       = input{name: "train"}      // 1 for a training node.
	inValidation  = input{name: "validation"} // 1 for a validation node.
	inHidden      = input{name: "hidden"}     // 1 for a node whose features are withheld.
	inKey         = input{name: "key"}        // Of this step's random choices.
	inAdam        = input{name: "adam"}       // This step's constants.
)

// A feed holds the arguments of programs. They stay on the device between runs.
type feed struct {
	layout
	tensors map[input]*tensors.Tensor
}

func put[T float32 | int32 | uint32](f *feed, name input, data []T, dimensions ...int) {
	f.set(name, tensors.FromFlatDataAndDimensions(data, dimensions...))
}

// set takes over t, and frees the tensor that it replaces.
func (f *feed) set(name input, t *tensors.Tensor) {
	if f.tensors == nil {
		f.tensors = map[input]*tensors.Tensor{}
	}
	if old := f.tensors[name]; old != nil {
		free(old)
	}
	f.tensors[name] = t
}

func (f *feed) free() {
	for _, t := range f.tensors {
		free(t)
	}
}

// free releases device memory at once: Go's collector does not see it, and would leave it too long.
func free(t *tensors.Tensor) { t.MustFinalizeAll() }

// download copies t to Go's memory and frees it.
func download(t *tensors.Tensor) []float32 {
	defer free(t)
	return tensors.MustCopyFlatData[float32](t)
}
