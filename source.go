// Package lggbench holds the module's own source, so that the lgg command can
// give notebooks a library to import wherever it runs, and so that a stored
// result can name the code that made it. The library itself is package lgg.
package lggbench

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"io/fs"
	"iter"
	"strings"
	"sync"
)

//go:embed go.mod go.sum source.go lgg kernels
var source embed.FS

// Files yields the path and contents of each file of the library and the
// kernels, less tests, in order of path.
func Files() iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		// Reading an embedded file cannot fail.
		_ = fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, _ error) error {
			if entry.IsDir() || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "/testdata/") {
				return nil
			}
			if contents, _ := source.ReadFile(path); !yield(path, contents) {
				return fs.SkipAll
			}
			return nil
		})
	}
}

// Digest returns the SHA-256 of [Files], in hexadecimal. It serves as lgg's version.
func Digest() string { return digest() }

var digest = sync.OnceValue(func() string {
	hash := sha256.New()
	for path, contents := range Files() {
		hash.Write(fmt.Appendf(nil, "%s %d\n", path, len(contents)))
		hash.Write(contents)
	}
	return hex.EncodeToString(hash.Sum(nil))
})
