package gnn_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/internal/check"
)

func FuzzSavedSchema(f *testing.F) {
	check.FuzzJSON(f, "testdata/version2/*.json", func(t *testing.T, _, path string) error {
		t.Helper()
		return check.Err(gnn.Load(t.Context(), path, gnn.RGCN{}, gnn.MetapathSGC{}))
	})
}

func FuzzSavedClassifier(f *testing.F) {
	models := []gnn.Model{gnn.APPNP{}, gnn.Cheb{}, gnn.GAT{}, gnn.GCNII{}}
	check.FuzzJSON(f, "testdata/version1/*-options.json", func(t *testing.T, _, path string) error {
		t.Helper()
		return check.Err(gnn.Load(t.Context(), path, models...))
	})
}
