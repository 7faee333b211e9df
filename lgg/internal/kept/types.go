package kept

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

const library = "github.com/lgg-go/lggbench/lgg"

// A class says how the values of a type are encoded.
type class int

const (
	foreign   class = iota // Not at all.
	flat                   // As they lie in memory, having neither pointers nor padding.
	composite              // Part by part.
)

var classes sync.Map // By type.

func classOf(t reflect.Type) class {
	known, ok := classes.Load(t)
	if !ok {
		known = classify(t)
		classes.Store(t, known)
	}
	return known.(class)
}

func classify(t reflect.Type) class {
	switch kind := t.Kind(); {
	case kind != reflect.Interface && !isFixed(t.PkgPath()):
		return foreign
	case kind <= reflect.Complex128 && kind != reflect.Uintptr:
		return flat
	case kind == reflect.Array:
		return classOf(t.Elem())
	case kind != reflect.Struct:
		return composite
	}
	size := uintptr(0)
	for field := range t.Fields() {
		if classOf(field.Type) != flat {
			return composite
		}
		size += field.Type.Size()
	}
	if size != t.Size() {
		return composite
	}
	return flat
}

// isFixed reports whether a package's types behave the same in every cell, and by their contents alone. A user's can
// be edited, and the generators of package bench run other programs. Of other packages, only plain data is listed.
func isFixed(path string) bool {
	if path == library || strings.HasPrefix(path, library+"/") {
		return path != library+"/bench" && !strings.HasSuffix(path, "_test")
	}
	return slices.Contains([]string{
		"", "errors", "fmt", "image/color", "math/big", "math/rand/v2", "time",
		"gonum.org/v1/gonum/blas", "gonum.org/v1/gonum/blas/blas64", "gonum.org/v1/gonum/mat", "gonum.org/v1/plot/vg",
	}, path)
}

// nameOf names the type of a value in an interface.
func nameOf(t reflect.Type) (short, path string) {
	short = t.String()
	for t.Name() == "" && (t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice) {
		t = t.Elem()
	}
	return short, t.PkgPath()
}

// typeNamed undoes [nameOf]. It asks the program's own table of types. A registry would have
// to list every model, and would make each cell link them all.
func typeNamed(short, path string) (reflect.Type, error) {
	descriptors := typesByString(short)
	named := len(descriptors) == 0
	if named {
		descriptors = typesByString("*" + short) // The table lists a named type only by its pointer.
	}
	var found []reflect.Type
	for _, descriptor := range descriptors {
		var value any
		*(*unsafe.Pointer)(unsafe.Pointer(&value)) = descriptor
		t := reflect.TypeOf(value)
		if named {
			t = t.Elem()
		}
		if _, own := nameOf(t); own == path {
			found = append(found, t)
		}
	}
	if len(found) != 1 {
		return nil, fmt.Errorf("the program has %d types called %s", len(found), short)
	}
	return found[0], nil
}

// Go keeps this function for such use: see its comment in package reflect.
//
//go:linkname typesByString reflect.typesByString
func typesByString(name string) []unsafe.Pointer

// fieldOf returns a field of an addressable struct, which can be read and set even if it is unexported.
func fieldOf(v reflect.Value, i int) reflect.Value {
	field := v.Field(i)
	return reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem()
}

// memoryOf returns the bytes of an addressable value.
func memoryOf(v reflect.Value) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(v.UnsafeAddr())), v.Type().Size())
}

// addressable returns a copy of v that is.
func addressable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}
