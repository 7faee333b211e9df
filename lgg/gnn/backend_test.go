package gnn

import (
	"os"
	"runtime"
	"testing"

	ops "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

func TestTheBackendIsXLA(t *testing.T) {
	if runtime.GOOS != "linux" || os.Getenv("GOMLX_BACKEND")+os.Getenv("LGG_DEVICE") != "" {
		t.Skip("the default is XLA only on Linux, and only if no other is chosen")
	}
	check.Equal(t, "backend", check.Must(Backend(t.Context())), "xla:cpu")
}

func TestWithoutAPluginTheCPUFallsBackAndCUDARefuses(t *testing.T) {
	g, options := testgraph.Planted(60, 1), Options{Epochs: 3}
	usual := check.Must(Train(t.Context(), GCN{}, g, options, random.Seed(1)))

	check.Fails(t, check.Err(Open("cuda", check.Must(sys.FindHome()).Plugin("cpu"))), `does not have "cuda"`)
	t.Setenv("LGG_HOME", t.TempDir())
	check.Fails(t, check.Err(Open("cuda", "")), "lgg setup --cuda")

	ctx := On(t.Context(), check.Must(Open("cpu", "")))
	var heard check.Notices
	slow := check.Must(Train(progress.With(ctx, &heard), GCN{}, g, options, random.Seed(1)))
	check.Equal(t, "backend", slow.Training.Backend, "go")
	check.Says(t, heard.String(), "pure-Go backend", "lgg setup")
	check.Near(t, "losses", slow.Training.Epochs, usual.Training.Epochs, 1e-4)
}

// With XNNPACK on, XLA's CPU plugin would go on multiplying by the first matrix that lay at an address.
// It picks XNNPACK only on some processors, unless XLA_FLAGS has
// --xla_cpu_experimental_xnn_graph_fusion_mode=XNN_GRAPH_FUSION_MODE_BYPASS_COST_MODEL.
func TestAProductUsesTheArgumentThatItIsGiven(t *testing.T) {
	const rows, inner, width = 2700, 1400, 64
	r := newRig(t, MLP{}, testgraph.Planted(60, 1), plainFeatures, Options{})
	left, right := input{name: "left"}, input{name: "right"}
	r.f.set(left, upload(r.f, []float32{1}, rows, inner))
	r.f.set(right, upload[float32](r.f, nil, inner, width))
	for value := float32(1); value <= 3; value++ {
		tensors.MustMutableFlatData(r.f.tensor(right), func(data []float32) { data[0] = value })
		product := r.run(t.Name(), r.f, func(b *builder) []Tensor { return []Tensor{ops.MatMul(b.input(left), b.input(right))} })
		check.Equal(t, "corner", neural.Download(product[0])[0], value)
	}
}
