package graphio

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"codeberg.org/sbinet/npyio/npy"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// An array is a NumPy array. Package npy parses its header. The elements are
// decoded here, in bulk and from any width, after checking that all are present.
type array struct {
	name    string
	shape   []int
	kind    byte // NumPy's code: b, i, u, f, S or U.
	width   int  // Bytes in an element.
	order   binary.ByteOrder
	fortran bool
	data    []byte
}

func parseArray(name string, data []byte) (*array, error) {
	header, body, err := parseHeader(data)
	if err != nil {
		return nil, fmt.Errorf("%s is not a NumPy array: %w", name, err)
	}
	a := &array{name: name, shape: header.Descr.Shape, fortran: header.Descr.Fortran, data: body}
	a.order = binary.LittleEndian
	dtype := strings.Trim(header.Descr.Type, "'")
	if len(dtype) > 2 {
		if dtype[0] == '>' {
			a.order = binary.BigEndian
		}
		a.kind = dtype[1]
		a.width, _ = strconv.Atoi(dtype[2:])
	}
	switch code := string(a.kind) + strconv.Itoa(a.width); {
	case slices.Contains(strings.Fields("b1 i1 i2 i4 i8 u1 u2 u4 u8 f4 f8"), code):
	case a.kind == 'S' && a.width > 0:
	case a.kind == 'U' && a.width > 0 && a.width < 1<<28:
		a.width *= 4
	case dtype == "|O":
		return nil, fmt.Errorf("%s holds pickled Python objects, which lgg does not run; "+
			"save it as plain numbers or strings", name)
	default:
		return nil, fmt.Errorf("%s has the type %s; save it as integers, float32, float64, booleans or strings",
			name, dtype)
	}
	size := float64(a.width)
	for _, length := range a.shape {
		size *= float64(length)
		if length < 0 || length > math.MaxInt32 {
			size = math.NaN()
		}
	}
	if size != float64(len(body)) {
		return nil, fmt.Errorf("%s is %w: its shape %v does not match its %d bytes",
			name, ErrDamaged, a.shape, len(body))
	}
	return a, nil
}

func parseHeader(data []byte) (header npy.Header, body []byte, err error) {
	defer func() { // Package npy indexes past the end of a malformed header.
		if recover() != nil {
			err = errors.New("its header is damaged")
		}
	}()
	if data[6] > 1 && int(binary.LittleEndian.Uint32(data[8:])) > len(data) {
		return header, nil, errors.New("its header is longer than the file")
	}
	rest := bytes.NewReader(data)
	r, err := npy.NewReader(rest)
	if err != nil {
		return header, nil, err
	}
	return r.Header, data[len(data)-rest.Len():], nil
}

func (a *array) len() int { return len(a.data) / a.width }

func (a *array) isText() bool { return a.kind == 'S' || a.kind == 'U' }

// matrix returns the array as features. A vector is one column.
func (a *array) matrix() (graph.Matrix, error) {
	if len(a.shape) != 1 && len(a.shape) != 2 {
		return graph.Matrix{}, fmt.Errorf("%s has the shape %v, and should have one or two dimensions", a.name, a.shape)
	}
	shape := append(slices.Clone(a.shape), 1)
	data, err := numbers[float32](a)
	return graph.Matrix{Rows: shape[0], Cols: shape[1], Data: data}, err
}

// numbers returns the elements as T, row after row.
func numbers[T int64 | float32 | float64](a *array) ([]T, error) {
	if a.isText() {
		return nil, fmt.Errorf("%s holds text, and should hold numbers", a.name)
	}
	values := make([]T, a.len())
	for i := range values {
		var bits uint64
		switch b := a.data[i*a.width:]; a.width {
		case 1:
			bits = uint64(b[0])
		case 2:
			bits = uint64(a.order.Uint16(b))
		case 4:
			bits = uint64(a.order.Uint32(b))
		default:
			bits = a.order.Uint64(b)
		}
		switch unused := 64 - 8*a.width; {
		case a.kind == 'i':
			values[i] = T(int64(bits<<unused) >> unused)
		case a.kind != 'f':
			values[i] = T(bits)
		case a.width == 4:
			values[i] = T(math.Float32frombits(uint32(bits)))
		default:
			values[i] = T(math.Float64frombits(bits))
		}
	}
	if !a.fortran || len(a.shape) != 2 {
		return values, nil
	}
	rows, cols := a.shape[0], a.shape[1]
	byRow := make([]T, len(values))
	for i, value := range values {
		byRow[i%rows*cols+i/rows] = value
	}
	return byRow, nil
}

// integers is [numbers] for an array that may be stored as floats but must be whole.
func (a *array) integers() ([]int64, error) {
	if a.kind == 'f' {
		reals, _ := numbers[float64](a)
		for i, x := range reals {
			if x != float64(int64(x)) {
				return nil, fmt.Errorf("%s should hold whole numbers, but element %d is %v", a.name, i, x)
			}
		}
	}
	return numbers[int64](a)
}

// strings returns the elements as text. A number that is NaN becomes "".
func (a *array) strings() []string {
	texts := make([]string, a.len())
	switch a.kind {
	case 'S', 'U':
		for i := range texts {
			texts[i] = strings.TrimRight(a.decode(a.data[i*a.width:(i+1)*a.width]), "\x00")
		}
	case 'f':
		reals, _ := numbers[float64](a)
		for i, x := range reals {
			if !math.IsNaN(x) {
				texts[i] = strconv.FormatFloat(x, 'f', -1, 8*a.width)
			}
		}
	default:
		integers, _ := numbers[int64](a)
		for i, x := range integers {
			texts[i] = strconv.FormatInt(x, 10)
		}
	}
	return texts
}

func (a *array) decode(element []byte) string {
	if a.kind == 'S' {
		return string(element)
	}
	runes := make([]rune, len(element)/4)
	for i := range runes {
		runes[i] = rune(a.order.Uint32(element[4*i:]))
	}
	return string(runes)
}

// writeArray writes data, a slice of fixed-size values, as a NumPy array.
// Package npy cannot: its only matrix is of float64.
func writeArray(w io.Writer, dtype string, data any, shape ...int) error {
	var dimensions []byte
	for _, length := range shape {
		dimensions = fmt.Append(dimensions, length, ",")
	}
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", dtype, dimensions)
	const prefix, alignment = 10, 64
	header += strings.Repeat(" ", alignment-1-(prefix+len(header))%alignment) + "\n"
	for _, part := range []any{npy.Magic[:], []byte{1, 0}, uint16(len(header)), []byte(header), data} {
		if err := binary.Write(w, binary.LittleEndian, part); err != nil {
			return err
		}
	}
	return nil
}

// fixedWidth lays texts out as NumPy does: in UTF-32, each padded to the longest.
func fixedWidth(texts []string) (dtype string, data []rune, err error) {
	width := 1
	for _, text := range texts {
		width = max(width, utf8.RuneCountInString(text))
	}
	if err := sys.CheckMemory("an array of texts, each as wide as the longest,",
		8*float64(width)*float64(len(texts))); err != nil {
		return "", nil, err
	}
	data = make([]rune, width*len(texts))
	for i, text := range texts {
		copy(data[i*width:], []rune(text))
	}
	return "<U" + strconv.Itoa(width), data, nil
}
