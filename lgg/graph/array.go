package graph

import (
	"bufio"
	"encoding/binary"
	"unsafe"
)

// An array is a slice that can be written to a snapshot, and read from the start of the rest of one.
// It is stored as its length, or -1 for nil, and then its memory, padded to a multiple of 8 bytes.
type array struct {
	write func(*bufio.Writer)
	read  func(rest *[]byte) (ok bool)
}

// plain is the array of a slice whose elements hold no pointer.
func plain[T any](values *[]T) array {
	size := int(unsafe.Sizeof(*new(T)))
	padded := func(count int) int { return (count*size + 7) &^ 7 }
	return array{
		write: func(w *bufio.Writer) {
			count := len(*values)
			length := count
			if *values == nil {
				length = -1
			}
			_, _ = w.Write(binary.NativeEndian.AppendUint64(nil, uint64(length)))
			_, _ = w.Write(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*values))), count*size))
			_, _ = w.Write(make([]byte, padded(count)-count*size))
		},
		read: func(rest *[]byte) bool {
			if len(*rest) < 8 {
				return false
			}
			count, body := int(binary.NativeEndian.Uint64(*rest)), (*rest)[8:]
			switch {
			case count < -1 || count > len(body)/size || padded(max(0, count)) > len(body):
				return false
			case count == 0:
				*values = []T{}
			case count > 0:
				*values = unsafe.Slice((*T)(unsafe.Pointer(&body[0])), count)
			}
			*rest = body[padded(max(0, count)):]
			return true
		},
	}
}

// texts is the array of a slice of strings: where each ends, and then all their bytes.
func texts(values *[]string) array {
	var ends []int
	var joined []byte
	return array{
		write: func(w *bufio.Writer) {
			if *values != nil {
				ends = make([]int, 0, len(*values))
			}
			for _, text := range *values {
				joined = append(joined, text...)
				ends = append(ends, len(joined))
			}
			plain(&ends).write(w)
			plain(&joined).write(w)
		},
		read: func(rest *[]byte) bool {
			if !plain(&ends).read(rest) || !plain(&joined).read(rest) {
				return false
			}
			if ends != nil {
				*values = make([]string, len(ends))
			}
			all, start := string(joined), 0
			for i, end := range ends {
				if end < start || end > len(all) {
					return false
				}
				(*values)[i] = all[start:end]
				start = end
			}
			return true
		},
	}
}
