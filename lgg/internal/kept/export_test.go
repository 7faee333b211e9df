package kept

import "testing"

// Limit bounds the folder's bytes for the rest of a test.
func Limit(t *testing.T, bytes int64) {
	t.Helper()
	before := mostBytes
	t.Cleanup(func() { mostBytes = before })
	mostBytes = bytes
}
