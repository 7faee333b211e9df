package testgraph

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

// Data returns a path in $LGG_DATA, and skips the test if that is not set.
func Data(tb testing.TB, elements ...string) string {
	tb.Helper()
	folder := os.Getenv("LGG_DATA")
	if folder == "" {
		tb.Skip("LGG_DATA does not name a folder of real graphs")
	}
	return filepath.Join(append([]string{folder}, elements...)...)
}

// Python returns the Python that has the peers, and skips the test if $LGG_PEERS is not set.
func Python(tb testing.TB) string {
	tb.Helper()
	if os.Getenv("LGG_PEERS") == "" {
		tb.Skip("LGG_PEERS does not name the folder that .ci/peers filled")
	}
	return filepath.Join(os.Getenv("LGG_PEERS"), "bin", "python")
}

// Reference returns, for each real graph, the values that igraph, NetworKit and NetworkX give.
func Reference(tb testing.TB) map[string]map[string]any {
	tb.Helper()
	var reference struct{ Datasets map[string]map[string]any }
	ReadJSON(tb, Data(tb, "reference.json"), &reference)
	return reference.Datasets
}

// ReadJSON fills value from a file.
func ReadJSON(tb testing.TB, path string, value any) {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, value)
	}
	if err != nil {
		tb.Fatal(err)
	}
}
