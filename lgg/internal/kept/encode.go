package kept

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"reflect"
	"slices"
	"unsafe"
)

// A pointer is one that an encoding has met, or a long slice of a key.
// Its place among those stands for it when it is met again.
type pointer struct {
	to      reflect.Type
	address unsafe.Pointer
	length  int // Of a slice.
}

// These stand where a length or a pointer's place would.
const (
	isNil  = -1
	isNew  = -2
	isKeys = -3 // The slice is one of the key's, whose place follows.
)

// An encoder writes a value for the same library on the same machine. Equal values give equal
// bytes, unless they differ in which of their pointers are one. The elements of a flat
// slice start at a multiple of 8 bytes, so that a decoder can use them where they lie.
type encoder struct {
	out      *bufio.Writer // It keeps the first error.
	isKey    bool
	written  int
	pointers []pointer
	places   map[pointer]int
	refusal  error
}

// encodeKey writes a key, and returns its pointers.
func encodeKey(w io.Writer, key Key) ([]pointer, error) {
	e := &encoder{isKey: true, places: map[pointer]int{}}
	err := e.all(w, &key)
	return e.pointers, err
}

// encode writes what value points to. It does not follow the pointers of its key.
func encode(w io.Writer, value any, ofKey []pointer) error {
	e := &encoder{pointers: slices.Clip(ofKey), places: map[pointer]int{}}
	for i, p := range ofKey {
		e.places[p] = i
	}
	return e.all(w, value)
}

func (e *encoder) all(w io.Writer, value any) error {
	e.out = bufio.NewWriterSize(w, 1<<14)
	e.value(reflect.ValueOf(value).Elem())
	if e.refusal != nil {
		return e.refusal
	}
	return e.out.Flush()
}

func (e *encoder) bytes(data []byte) {
	_, _ = e.out.Write(data)
	e.written += len(data)
}

func (e *encoder) number(n int) { e.bytes(binary.AppendVarint(e.out.AvailableBuffer(), int64(n))) }

func (e *encoder) text(s string) {
	e.number(len(s))
	e.bytes(unsafe.Slice(unsafe.StringData(s), len(s)))
}

// value takes an addressable value.
func (e *encoder) value(v reflect.Value) {
	switch class, kind := classOf(v.Type()), v.Kind(); {
	case e.refusal != nil:
	case class == foreign:
		e.refusal = fmt.Errorf("%v is not lgg's", v.Type())
	case class == flat:
		e.bytes(memoryOf(v))
	case kind == reflect.String:
		e.text(v.String())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			e.value(fieldOf(v, i))
		}
	case kind == reflect.Array:
		e.elements(v)
	case v.IsZero():
		e.number(isNil)
	case kind == reflect.Slice:
		e.slice(v)
	case kind == reflect.Map:
		e.entries(v)
	case kind == reflect.Pointer:
		e.pointer(v)
	case kind == reflect.Interface:
		e.held(v.Elem())
	default:
		e.refusal = fmt.Errorf("a %v has no contents to compare", v.Type())
	}
}

func (e *encoder) elements(v reflect.Value) {
	for i := range v.Len() {
		e.value(v.Index(i))
	}
}

func (e *encoder) slice(v reflect.Value) {
	if v.Len() >= 256 {
		p := pointer{v.Type().Elem(), v.UnsafePointer(), v.Len()}
		if e.isKey {
			e.pointers = append(e.pointers, p)
		} else if place, met := e.places[p]; met {
			e.number(isKeys)
			e.number(place)
			return
		}
	}
	e.number(v.Len())
	if texts, ok := reflect.TypeAssert[[]string](v); ok {
		for _, text := range texts {
			e.text(text)
		}
	} else if element := v.Type().Elem(); classOf(element) == flat {
		e.bytes(make([]byte, -e.written&7))
		e.bytes(unsafe.Slice((*byte)(v.UnsafePointer()), v.Len()*int(element.Size())))
	} else {
		e.elements(v)
	}
}

// entries writes a map in the order of its keys' encodings.
func (e *encoder) entries(v reflect.Value) {
	type pair struct {
		order      []byte
		key, value reflect.Value
	}
	var pairs []pair
	var order bytes.Buffer
	apart := encoder{out: bufio.NewWriter(&order)}
	for each := v.MapRange(); each.Next(); {
		p := pair{key: addressable(each.Key()), value: addressable(each.Value())}
		apart.places, apart.pointers = map[pointer]int{}, nil
		apart.value(p.key)
		_ = apart.out.Flush() // A buffer never fails to write.
		p.order = bytes.Clone(order.Next(order.Len()))
		pairs = append(pairs, p)
	}
	slices.SortFunc(pairs, func(a, b pair) int { return bytes.Compare(a.order, b.order) })
	e.number(len(pairs))
	for _, p := range pairs {
		e.value(p.key)
		e.value(p.value)
	}
}

func (e *encoder) pointer(v reflect.Value) {
	p := pointer{v.Type().Elem(), v.UnsafePointer(), 0}
	if place, met := e.places[p]; met {
		e.number(place)
		return
	}
	e.places[p] = len(e.pointers)
	e.pointers = append(e.pointers, p)
	e.number(isNew)
	e.value(v.Elem())
}

// held writes the value in an interface, after the name of its type.
func (e *encoder) held(v reflect.Value) {
	short, path := nameOf(v.Type())
	if !isFixed(path) { // Even a nil pointer has methods.
		e.refusal = fmt.Errorf("%s is not lgg's", short)
	}
	e.number(isNew)
	e.text(short)
	e.text(path)
	e.value(addressable(v))
}
