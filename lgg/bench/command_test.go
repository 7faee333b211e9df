package bench_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
)

func TestACommandAlsoWorksOutsideAnExperiment(t *testing.T) {
	g := testgraph.Planted(40, 1)
	synthetic := check.Must(lgg.Generate(t.Context(), g,
		bench.Command{Method: "copy", Args: []string{"cp", "{input}", "{output}"}}))
	check.Equal(t, "edges and method", []any{synthetic.NumEdges(), synthetic.Origin().Method},
		[]any{g.NumEdges(), "copy"})
	check.Fails(t, check.Err(lgg.Generate(t.Context(), g, bench.Command{Method: "idle", Args: []string{"true"}})),
		"{output}")
}
