package sys

import (
	"crypto/sha256"
	"io"
	"os"
)

// FileDigest returns the SHA-256 of a file's contents.
func FileDigest(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hash.Sum(nil), err
}
