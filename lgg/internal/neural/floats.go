package neural

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

// Floats are finite numbers that JSON holds exactly and compactly: as one string,
// the base64 of their little-endian bytes.
type Floats []float32

var errNotFinite = errors.New("a number in the model is not finite")

func notFinite(x float32) bool { return !(math.Abs(float64(x)) <= math.MaxFloat32) }

// MarshalText implements [encoding.TextMarshaler].
func (f Floats) MarshalText() ([]byte, error) {
	if slices.ContainsFunc(f, notFinite) {
		return nil, errNotFinite
	}
	data, err := binary.Append(nil, binary.LittleEndian, []float32(f))
	return base64.StdEncoding.AppendEncode(nil, data), err
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (f *Floats) UnmarshalText(text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil || len(data)%4 != 0 {
		return errors.New("the model's numbers are damaged")
	}
	*f = make(Floats, len(data)/4)
	_, err = binary.Decode(data, binary.LittleEndian, []float32(*f))
	if slices.ContainsFunc(*f, notFinite) {
		return errNotFinite
	}
	return err
}
