package gnn

import (
	"os"
	"runtime"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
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
