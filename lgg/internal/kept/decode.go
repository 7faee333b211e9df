package kept

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// A decoder undoes an [encoder]. It panics if the data is not for the type.
type decoder struct {
	data     []byte
	at       int
	pointers []pointer
}

// decode sets the zero value that into points to. Its strings and flat slices share data's memory.
func decode(data []byte, into reflect.Value, known []pointer) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("%v", problem)
		}
	}()
	d := &decoder{data: slices.Clip(data), pointers: slices.Clip(known)}
	d.value(into.Elem())
	if d.at != len(data) {
		return fmt.Errorf("%d bytes are left over", len(data)-d.at)
	}
	return nil
}

func (d *decoder) bytes(count int) []byte {
	d.at += count
	return d.data[d.at-count : d.at]
}

func (d *decoder) number() int {
	n, size := binary.Varint(d.data[d.at:])
	if size <= 0 {
		panic("a number is cut short")
	}
	d.at += size
	return int(n)
}

func (d *decoder) text() string {
	text := d.bytes(d.number())
	return unsafe.String(unsafe.SliceData(text), len(text))
}

func (d *decoder) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case classOf(v.Type()) == flat:
		copy(memoryOf(v), d.bytes(int(v.Type().Size())))
	case kind == reflect.String:
		v.SetString(d.text())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			d.value(fieldOf(v, i))
		}
	case kind == reflect.Array:
		d.elements(v)
	default:
		if n := d.number(); n != isNil {
			d.reference(v, n)
		}
	}
}

// reference sets a slice or a map of length n, a pointer with that place, or an interface.
func (d *decoder) reference(v reflect.Value, n int) {
	switch t := v.Type(); {
	case n == isKeys:
		p := d.pointers[d.number()]
		v.Set(reflect.SliceAt(p.to, p.address, p.length))
	case t.Kind() == reflect.Slice:
		d.slice(v, n)
	case t.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(t))
		for range n {
			key := d.newValue(t.Key())
			v.SetMapIndex(key, d.newValue(t.Elem()))
		}
	case t.Kind() == reflect.Interface:
		short := d.text()
		held, err := typeNamed(short, d.text())
		if err != nil {
			panic(err)
		}
		v.Set(d.newValue(held))
	case n == isNew:
		v.Set(reflect.New(t.Elem()))
		d.pointers = append(d.pointers, pointer{t.Elem(), v.UnsafePointer(), 0})
		d.value(v.Elem())
	default:
		v.Set(reflect.NewAt(d.pointers[n].to, d.pointers[n].address))
	}
}

func (d *decoder) newValue(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	d.value(v)
	return v
}

func (d *decoder) elements(v reflect.Value) {
	for i := range v.Len() {
		d.value(v.Index(i))
	}
}

func (d *decoder) slice(v reflect.Value, n int) {
	element := v.Type().Elem()
	if classOf(element) == flat {
		d.bytes(-d.at & 7)
		if memory := d.bytes(n * int(element.Size())); len(memory) > 0 {
			v.Set(reflect.SliceAt(element, unsafe.Pointer(&memory[0]), n))
		} else {
			v.Set(reflect.MakeSlice(v.Type(), n, n))
		}
		return
	}
	if n > len(d.data)-d.at {
		panic("a slice is cut short")
	}
	v.Set(reflect.MakeSlice(v.Type(), n, n))
	if texts, ok := reflect.TypeAssert[[]string](v); ok {
		for i := range texts {
			texts[i] = d.text()
		}
	} else {
		d.elements(v)
	}
}
