// Package lggbench holds the module's own source, so that the lgg command can
// give notebooks a library to import wherever it runs, and so that a stored
// result can name the code that made it. The library itself is package lgg.
package lggbench

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"go/scanner"
	"go/token"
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
			contents, _ := source.ReadFile(path)
			if !yield(path, contents) {
				return fs.SkipAll
			}
			return nil
		})
	}
}

// Digest returns the SHA-256 of [Files], in hexadecimal. It tells whether two installations are the same.
func Digest() string { return digest() }

// Version is [Digest] without the comments and the layout of Go files. Results are stored
// under it, so that only a change that could alter them has them computed again.
func Version() string { return version() }

var (
	digest  = sync.OnceValue(func() string { return hashOf(Files(), false) })
	version = sync.OnceValue(func() string { return hashOf(Files(), true) })
)

func hashOf(files iter.Seq2[string, []byte], codeOnly bool) string {
	hash := sha256.New()
	for path, contents := range files {
		if codeOnly && strings.HasSuffix(path, ".go") {
			contents = tokensOf(contents)
		}
		hash.Write(fmt.Appendf(nil, "%s %d\n", path, len(contents)))
		hash.Write(contents)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// tokensOf encodes the tokens of Go source. Of its comments it keeps only directives, such as go:embed.
func tokensOf(source []byte) []byte {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, scanner.ScanComments)
	encoded := make([]byte, 0, len(source))
	for {
		_, kind, text := s.Scan()
		if kind == token.EOF {
			return encoded
		}
		if kind != token.COMMENT || strings.HasPrefix(text, "//go:") {
			encoded = append(encoded, byte(kind))
			encoded = append(encoded, text...)
			encoded = append(encoded, 0) // No Go source holds this byte.
		}
	}
}
