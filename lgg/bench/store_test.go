package bench_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/result"
)

func TestAKeptSyntheticGraphIsTheOneThatWasMeasured(t *testing.T) {
	r, e := newRunner(t), experiment("a", "fail")
	e.Seeds, e.Keep = []uint64{4, 5}, true
	outcome := check.Must(r.Run(t.Context(), e))
	check.Equal(t, "kept", len(outcome.Kept), 1)
	kept := outcome.Kept[0]
	synthetic := check.Must(graphio.Read(t.Context(), kept.Path, graphio.Options{}))
	measured := outcome.Where(func(r result.Row) bool { return r.Seed == 4 }).Summary(kept.Method, "edges").Mean
	check.Equal(t, "edges", fmt.Sprint(synthetic.NumEdges()), measured.String())
	check.Equal(t, "mode", check.Must(os.Stat(kept.Path)).Mode().Perm(), 0o600)
	check.Equal(t, "computed again", check.Must(r.Run(t.Context(), e)).Computed, 0)

	check.OK(t, os.Remove(kept.Path))
	check.Equal(t, "computed once it is lost", check.Must(r.Run(t.Context(), e)).Computed, 1)
	check.Equal(t, "digest", check.Must(graphio.Read(t.Context(), kept.Path, graphio.Options{})).Digest(),
		synthetic.Digest())

	check.Must(r.Store.Prune(func(bench.Record) bool { return true }))
	check.Equal(t, "files left", check.Must(filepath.Glob(filepath.Join(r.Store.Dir, "??", "*"))), []string(nil))
}

// The store in testdata was written by the first release, and is never written again.
func TestAStoreOfVersion1Opens(t *testing.T) {
	store := bench.Store{Dir: "testdata/store-v1"}
	record, found := store.Get(bench.Cell{
		Source: "code", Graph: "data", Method: "sw", MethodOptions: []string{"rewire=0.5"}, Command: "script",
		Nodes: 50, Seed: 7, Concealed: true,
		Backend: "xla:cpu", Limits: bench.Limits{Seconds: 1, Gigabytes: 2, GPUGigabytes: 3, Shrink: true},
		Measure: "mine", MeasureOptions: []byte(`{"k":2}`),
	})
	check.Equal(t, "found", found, true)
	check.Equal(t, "run", []any{record.GraphName, record.Machine, record.Status, record.Reduced},
		[]any{"toy", "2 cores", result.OutOfTime, 25})
	check.Equal(t, "measurements", fmt.Sprintf("%#v", record.Measurements), fmt.Sprintf("%#v", []result.Measurement{
		{Metric: result.Metric{Key: "x", Title: "X", Aspect: result.Fidelity, Goal: result.Lower, Unit: "s",
			Decimals: 2}, Value: result.Number(1.5)},
		{Metric: result.Metric{Key: "y", Title: "Y", Aspect: result.Privacy}, Value: result.Undefined("no edges")},
	}))
	check.Equal(t, "method listed", check.Must(store.List())[0].Method, "sw")
}

func TestARecordWithFieldsOfALaterReleaseIsNotTakenForDamage(t *testing.T) {
	store, cell, rest := bench.Store{Dir: t.TempDir()}, `{"method":"sw","novel":1}`, `{"graph_name":"toy","novel":2}`
	name := fmt.Sprintf("%x", sha256.Sum256([]byte(cell)))
	check.OK(t, os.Mkdir(filepath.Join(store.Dir, name[:2]), 0o777))
	for checksum, want := range map[[32]byte]string{sha256.Sum256([]byte(rest)): "sw", {}: bench.Damaged} {
		text := fmt.Appendf(nil, `{"version": 1, "cell": %s, "result": %s, "checksum": "%x"}`, cell, rest, checksum)
		check.OK(t, os.WriteFile(filepath.Join(store.Dir, name[:2], name+".json"), text, 0o666))
		check.Equal(t, "method", check.Must(store.List())[0].Method, want)
	}
}
