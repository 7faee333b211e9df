package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/internal/child"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

func gpuCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "gpu [MODEL…]", Short: "Check the GPU's results against the CPU's, and time the models on it", Args: operands(0, math.MaxInt)}
	out, flags, e := newPrinter(cmd), cmd.Flags(), examiner{}
	flags.StringVar(&e.device, "device", "cuda", "the device to examine: `cuda|cpu|go`")
	flags.StringVar(&e.plugin, "plugin", "", "the `path` of its XLA plugin, such as JAX's, in place of the one that lgg setup installs")
	flags.IntSliceVar(&e.widths, "widths", []int{64, 256}, "the hidden widths to time")
	flags.IntVar(&e.epochs, "epochs", 100, "the epochs of each timing")
	flags.Float64Var(&e.scale, "scale", 1, "the size of the timed graphs, as a share of Amazon Photo's and ogbn-arxiv's")
	cmd.RunE = func(cmd *cobra.Command, models []string) (err error) {
		if !(0.01 <= e.scale && e.scale <= 10) {
			return fmt.Errorf("scale must be between 0.01 and 10, not %v", e.scale)
		}
		if e.models = models; len(models) == 0 {
			for _, entry := range lgg.Models() {
				e.models = append(e.models, entry.Method.Name())
			}
		}
		if e.folder, err = os.MkdirTemp("", "lgg-"); err != nil {
			return err
		}
		defer os.RemoveAll(e.folder)
		checks, err := e.check(cmd.Context())
		if err != nil {
			return err
		}
		timings, err := e.time(cmd.Context())
		if err != nil {
			return err
		}
		return out.print(object{"checks": checks, "timings": timings}, checkTable(checks).String()+"\n"+timingTable(timings).String())
	}
	return cmd
}

// An examiner trains on graphs that it makes up. Each training is a process of
// its own, which has one plugin and its own peak memory.
type examiner struct {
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

func (e examiner) train(ctx context.Context, device, plugin, model, graph string, width, epochs int) (r trainingReport, err error) {
	self, err := os.Executable()
	if err != nil {
		return r, err
	}
	text, err := child.Output(ctx, child.Command(ctx, self, "train", model, graph, "--json", "--device", device, "--plugin", plugin,
		"--set", fmt.Sprint("hidden=", width), "--set", fmt.Sprint("epochs=", epochs), "--set", fmt.Sprint("patience=", epochs)))
	if failure, ok := errors.AsType[*child.Failure](err); ok {
		return r, fmt.Errorf("%s on %s: %s", model, device, strings.TrimPrefix(strings.TrimPrefix(failure.Error(), failure.Program+": "), "lgg: "))
	} else if err != nil {
		return r, err
	}
	return r, json.Unmarshal([]byte(text), &r)
}

func (e examiner) write(ctx context.Context, size madeup.Size) (path string, err error) {
	g, err := size.Graph()
	if err != nil {
		return "", err
	}
	path = filepath.Join(e.folder, size.Name+".npz")
	return path, lgg.Save(ctx, g, path)
}

// Initial weights and dropout are the same on any device, so over a few epochs losses differ only by rounding.
const checkEpochs, checkTolerance = 5, 1e-3

// An agreement says how far a model's losses on a backend lie from those on the CPU.
type agreement struct {
	Model      string  `json:"model"`
	Backend    string  `json:"backend"`
	Reference  string  `json:"reference"`
	Difference float64 `json:"difference"`
}

func (e examiner) check(ctx context.Context) (checks []agreement, err error) {
	ctx, task := progress.Start(ctx, "Checking against the CPU", len(e.models))
	defer task.End()
	path, err := e.write(ctx, madeup.Size{Name: "small", Nodes: 1000, Edges: 4000, Features: 32, Classes: 5})
	if err != nil {
		return nil, err
	}
	for i, model := range e.models {
		task.Report(i, model)
		got, err := e.train(ctx, e.device, e.plugin, model, path, 32, checkEpochs)
		if err != nil {
			return nil, err
		}
		want, err := e.train(ctx, "cpu", "", model, path, 32, checkEpochs)
		if err != nil {
			return nil, err
		}
		a, err := compareLosses(model, got, want)
		if err != nil {
			return nil, err
		}
		checks = append(checks, a)
	}
	return checks, nil
}

func compareLosses(model string, got, want trainingReport) (agreement, error) {
	a := agreement{Model: model, Backend: got.Backend, Reference: want.Backend}
	for i, loss := range want.Losses {
		a.Difference = max(a.Difference, math.Abs(got.Losses[i]-loss)/loss)
	}
	if !(a.Difference <= checkTolerance) {
		return a, fmt.Errorf("the losses of %s are %.6g on %s, but %.6g on %s", model, got.Losses, got.Backend, want.Losses, want.Backend)
	}
	return a, nil
}

type timing struct {
	Graph string `json:"graph"`
	Model string `json:"model"`
	Width int    `json:"width"`
	trainingReport
}

func (e examiner) time(ctx context.Context) (timings []timing, err error) {
	sizes := []madeup.Size{madeup.Photo, madeup.Arxiv}
	ctx, task := progress.Start(ctx, "Timing", len(sizes)*len(e.widths)*len(e.models))
	defer task.End()
	for _, size := range sizes {
		size.Nodes, size.Edges = int(e.scale*float64(size.Nodes)), int(e.scale*float64(size.Edges))
		path, err := e.write(ctx, size)
		if err != nil {
			return nil, err
		}
		for _, width := range e.widths {
			for _, model := range e.models {
				task.Report(len(timings), fmt.Sprintf("%s, width %d, %s", size.Name, width, model))
				report, err := e.train(ctx, e.device, e.plugin, model, path, width, e.epochs)
				if err != nil {
					return nil, err
				}
				report.Losses = nil
				timings = append(timings, timing{size.Name, model, width, report})
			}
		}
	}
	return timings, nil
}

func checkTable(checks []agreement) figure.Table {
	t := figure.Table{
		Caption: fmt.Sprintf("%s agrees with %s over %d epochs, within %g", checks[0].Backend, checks[0].Reference, checkEpochs, checkTolerance),
		Header:  []string{"Model", "Largest relative difference in loss"},
	}
	for _, a := range checks {
		t.Rows = append(t.Rows, []figure.Cell{{Text: a.Model}, {Text: fmt.Sprintf("%.1e", a.Difference), Numeric: true}})
	}
	return t
}

func timingTable(timings []timing) figure.Table {
	t := figure.Table{Header: []string{"Graph's size", "Model", "Width", "Epoch (ms)", "In all (s)", "Memory (MB)", "GPU memory (MB)"}}
	number := func(x *float64, decimals int) figure.Cell {
		if x == nil {
			return figure.Cell{Text: "–", Numeric: true}
		}
		return figure.Cell{Text: prose.Number(*x, decimals), Numeric: true}
	}
	for _, r := range timings {
		t.Rows = append(t.Rows, []figure.Cell{
			{Text: r.Graph}, {Text: r.Model}, number(new(float64(r.Width)), 0),
			number(new(1000*r.PerEpoch), 1), number(&r.Seconds, 1), number(r.Megabytes, 0), number(r.OnGPU, 0),
		})
		if note := "– Undefined, because " + r.Undefined["gpu_megabytes"] + "."; r.OnGPU == nil && !slices.Contains(t.Notes, note) {
			t.Notes = append(t.Notes, note)
		}
	}
	return t
}
