package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

func gpuCommand() *cobra.Command {
	cmd := newCommand("gpu [MODEL…]", 0, math.MaxInt,
		"Check the GPU's results against the CPU's, and time the models on it")
	out, flags, e := newPrinter(cmd), cmd.Flags(), deviceTest{}
	flags.StringVar(&e.device, "device", "cuda", "the device to examine: `cuda|cpu|go`")
	flags.StringVar(&e.plugin, "plugin", "",
		"the `path` of its XLA plugin, such as JAX's, in place of the one that lgg setup installs")
	flags.IntSliceVar(&e.widths, "widths", []int{64, 256}, "the hidden widths to time")
	flags.IntVar(&e.epochs, "epochs", 100, "the epochs of each timing")
	flags.Float64Var(&e.scale, "scale", 1,
		"the size of the timed graphs, as a share of Amazon Photo's and ogbn-arxiv's")
	cmd.RunE = func(cmd *cobra.Command, models []string) error {
		if !(0.01 <= e.scale && e.scale <= 10) {
			return fmt.Errorf("scale must be between 0.01 and 10, not %v", e.scale)
		}
		e.models = models
		if len(models) == 0 {
			for _, entry := range lgg.Models() {
				if !gnn.ReadsTypes(entry.Method) { // Its graphs are plain.
					e.models = append(e.models, entry.Method.Name())
				}
			}
		}
		folder, remove, err := sys.TempDir(os.TempDir())
		if err != nil {
			return err
		}
		defer remove()
		e.folder = folder
		checks, err := e.check(cmd.Context())
		if err != nil {
			return err
		}
		timings, err := e.time(cmd.Context())
		if err != nil {
			return err
		}
		return out.print(object{"checks": checks, "timings": timings},
			checkTable(checks).String()+"\n"+timingTable(timings).String())
	}
	return cmd
}

// A deviceTest trains on graphs that it makes up. Each training is a process of
// its own, which has one plugin and its own peak memory.
type deviceTest struct {
	device, plugin string
	models         []string
	widths         []int
	epochs         int
	scale          float64
	folder         string
}

// A trainingReport is part of what lgg train prints.
type trainingReport struct {
	Backend   string            `json:"backend"`
	Losses    []float64         `json:"training_losses,omitempty"`
	Seconds   float64           `json:"seconds"`
	PerEpoch  float64           `json:"seconds_per_epoch"`
	Megabytes *float64          `json:"peak_megabytes"`
	OnGPU     *float64          `json:"gpu_megabytes"`
	Undefined map[string]string `json:"undefined,omitempty"`
}

func (e deviceTest) train(
	ctx context.Context, device, plugin, model, graph string, width, epochs int,
) (r trainingReport, err error) {
	self, err := os.Executable()
	if err != nil {
		return r, err
	}
	cmd := sys.Command(ctx, self, "train", model, graph, "--json", "--device", device, "--plugin", plugin,
		fmt.Sprint("--set=hidden=", width), fmt.Sprint("--set=epochs=", epochs), fmt.Sprint("--set=patience=", epochs))
	text, err := sys.Output(ctx, cmd)
	if failure, ok := errors.AsType[*sys.CommandError](err); ok {
		cause := strings.TrimPrefix(failure.Error(), failure.Program+": ")
		return r, fmt.Errorf("%s on %s: %s", model, device, strings.TrimPrefix(cause, "lgg: "))
	} else if err != nil {
		return r, err
	}
	return r, json.Unmarshal([]byte(text), &r)
}

func (e deviceTest) write(ctx context.Context, size madeup.Size) (path string, err error) {
	g, err := size.Graph()
	if err != nil {
		return "", err
	}
	path = filepath.Join(e.folder, size.Name+".npz")
	return path, lgg.Save(ctx, g, path)
}
