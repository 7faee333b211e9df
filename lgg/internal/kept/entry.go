package kept

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// An entry is the file for a key. It holds an encoded value, and then a checksum of that and its own name.
// The zero entry, which is that of a key that cannot be encoded, reads and writes nothing.
type entry struct {
	path string
	// pointers are those in the key. A result that holds one of them gets it back, and no copy of what it points to.
	pointers []pointer
}

func newEntry(key Key) entry {
	d := newDigest()
	pointers, err := encodeKey(d, key)
	if err != nil {
		return entry{}
	}
	return entry{filepath.Join(os.Getenv(Variable), hex.EncodeToString(d.Sum(nil))), pointers}
}

// A digest is a SHA-256 in which each long block is replaced by its two CRCs, which are five times as quick.
// They miss a change with a chance of 2⁻⁶⁴, unless it was made to deceive them. It depends on how writes are cut up.
type digest struct{ hash.Hash }

func newDigest() digest { return digest{sha256.New()} }

func (d digest) Write(data []byte) (int, error) {
	for block := range slices.Chunk(data, 1<<16) { // It stays in the processor's cache.
		if len(block) > 1<<10 {
			sums := [3]uint32{uint32(len(block)), crc32.ChecksumIEEE(block), crc32.Checksum(block, castagnoli())}
			block, _ = binary.Append(nil, binary.NativeEndian, sums[:]) // Its size is fixed.
		}
		d.Hash.Write(block)
	}
	return len(data), nil
}

// castagnoli builds its table at first use, which most programs never reach.
func castagnoli() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) }

func (e entry) newChecksum() hash.Hash32 {
	checksum := crc32.New(castagnoli())
	checksum.Write([]byte(filepath.Base(e.path)))
	return checksum
}

// read sets what into points to, unless the entry is missing or damaged.
func (e entry) read(into any) bool {
	data := e.contents()
	if len(data) < crc32.Size {
		return false
	}
	body, checksum := data[:len(data)-crc32.Size], e.newChecksum()
	checksum.Write(body)
	if !bytes.Equal(checksum.Sum(nil), data[len(body):]) || decode(body, reflect.ValueOf(into), e.pointers) != nil {
		return false
	}
	_ = os.Chtimes(e.path, time.Time{}, time.Now()) // At worst it is dropped too early.
	return true
}

// mappings counts the entries that this process has mapped. No mapping is ever undone, so only a few are made.
var mappings atomic.Int32

func (e entry) contents() (data []byte) {
	info, err := os.Stat(e.path)
	if err != nil {
		return nil
	}
	if info.Size() > 1<<20 && mappings.Add(1) <= 64 {
		data, _ = sys.MapFile(e.path)
	} else {
		data, _ = os.ReadFile(e.path)
	}
	return data
}

// write stores what value points to, if that would take less time to write and read than it is worth.
// Nobody is told of a failure, which costs only the work.
func (e entry) write(value any, worth time.Duration) {
	const overhead, perByte = 2 * time.Millisecond, time.Nanosecond
	if e.path == "" || worth < overhead {
		return
	}
	var size counter
	if encode(&size, value, e.pointers) != nil || worth < overhead+time.Duration(size)*perByte {
		return
	}
	folder := filepath.Dir(e.path)
	if !makeRoom(folder, int64(size)) {
		return
	}
	file, err := os.CreateTemp(folder, "unfinished-") // It does not make the folder again if the kernel has ended.
	if err != nil {
		return
	}
	checksum := e.newChecksum()
	if err = encode(io.MultiWriter(file, checksum), value, e.pointers); err == nil {
		_, err = file.Write(checksum.Sum(nil))
	}
	if errors.Join(err, file.Close()) != nil || os.Rename(file.Name(), e.path) != nil {
		_ = os.Remove(file.Name())
	}
}

func (e entry) remove() { _ = os.Remove(e.path) }

type counter int64

func (c *counter) Write(data []byte) (int, error) {
	*c += counter(len(data))
	return len(data), nil
}

// The folder holds at most so many bytes and entries, and at most half of the room that its disk has for it.
var (
	mostBytes   int64 = 8 << 30
	mostEntries       = 2000
)

// makeRoom drops the entries that were used longest ago until one of that size fits, and reports whether it does.
func makeRoom(folder string, size int64) bool {
	var disk syscall.Statfs_t
	listed, err := os.ReadDir(folder)
	if err != nil || syscall.Statfs(folder, &disk) != nil {
		return false
	}
	var files []fs.FileInfo
	var taken int64
	for _, file := range listed {
		if info, err := file.Info(); err == nil && isOurs(info) {
			files = append(files, info)
			taken += info.Size()
		}
	}
	limit := min(mostBytes, (taken+int64(disk.Bavail)*int64(disk.Bsize))/2) //nolint:unconvert // It differs on macOS.
	if size > limit {
		return false
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for ; taken+size > limit || len(files) >= mostEntries; files = files[1:] {
		_ = os.Remove(filepath.Join(folder, files[0].Name())) // Another process may have.
		taken -= files[0].Size()
	}
	return true
}

// isOurs reports whether this package named a file, so that nothing else in the folder is ever dropped.
func isOurs(info fs.FileInfo) bool {
	sum, err := hex.DecodeString(info.Name())
	unfinished, _ := filepath.Match("unfinished-[0-9]*", info.Name()) // The pattern is well formed.
	return info.Mode().IsRegular() && (unfinished || err == nil && len(sum) == sha256.Size)
}
