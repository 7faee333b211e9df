package lgg_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	keptwork "github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/random"
)

// An impatient user watches a cell, and interrupts each loop of training once, when it is over half done.
type impatient struct {
	check.Notices

	mu        sync.Mutex
	interrupt func()
	stopped   map[string]bool // The loops that were interrupted.
	starts    map[string]int  // The first step that each reported after that.
}

func (u *impatient) Update(s progress.State) {
	u.mu.Lock()
	defer u.mu.Unlock()
	loop, epoch, inEpochs := strings.Cut(s.Task, ", epoch ")
	if inEpochs { // GraphMaker's own schedule has a task for each epoch.
		s.Done, s.Total = slices.Index([]string{"1", "2", "3", "4"}, epoch)+1, 4
	}
	switch {
	case s.Ended || !strings.HasPrefix(loop, "Training"):
	case u.stopped[loop] && u.starts[loop] == 0:
		u.starts[loop] = s.Done
	case u.stopped[loop]:
	case s.Done == s.Total/2+1:
		time.Sleep(300 * time.Millisecond) // So that a checkpoint is due.
	case s.Done == s.Total/2+2:
		u.stopped[loop] = true
		u.interrupt()
	}
}

// withInterrupts runs a cell until it ends, and checks that so many loops were interrupted and none began again.
func withInterrupts[T any](t *testing.T, loops int, cell func(context.Context) (T, error)) T {
	t.Helper()
	startKernel(t)
	user := &impatient{stopped: map[string]bool{}, starts: map[string]int{}}
	for {
		ctx, cancel := context.WithCancel(progress.With(t.Context(), user))
		user.mu.Lock()
		user.interrupt = cancel
		user.mu.Unlock()
		value, err := cell(ctx)
		cancel()
		if errors.Is(err, context.Canceled) {
			continue
		}
		check.OK(t, err)
		check.Equal(t, "loops that went on", len(user.starts), loops)
		check.Equal(t, "any that began again", slices.Contains(slices.Collect(maps.Values(user.starts)), 1), false)
		return value
	}
}

func TestAnInterruptedGNNEndsAsIfItWereNot(t *testing.T) {
	g, src, outside := testgraph.Planted(300, 1), random.Seed(1), keptwork.Off(t.Context())
	for _, options := range []gnn.Options{{Epochs: 30}, {Epochs: 8, Batch: 50, Fanout: 2}} {
		train := func(ctx context.Context) (lgg.Trained, error) {
			return lgg.Train(ctx, g, gnn.GCN{}, lgg.Training(options))
		}
		resumed := withInterrupts(t, 1, train)
		checkWhole(t, untimed(resumed), untimed(check.Must(train(outside))))
		check.Equal(t, "times", len(resumed.Training.Times), options.Epochs)
		check.Equal(t, "any below zero", slices.Min(resumed.Training.Times) < 0, false)
	}

	options, heldOut := gnn.Options{Epochs: 12}, []graph.Edge{{U: 0, V: g.Neighbors(0)[0]}}
	for _, train := range []func(context.Context) (any, error){
		func(ctx context.Context) (any, error) {
			linker, err := gnn.TrainLinker(ctx, gnn.GCN{}, g, heldOut, nil, options, src)
			if err == nil {
				linker.Training = gnn.Training{History: linker.Training.History}
			}
			return linker, err
		},
		func(ctx context.Context) (any, error) {
			imputer, err := gnn.TrainImputer(ctx, gnn.GCN{}, g, options, src)
			if err == nil {
				imputer.Training = gnn.Training{History: imputer.Training.History}
			}
			return imputer, err
		},
	} {
		checkWhole(t, withInterrupts(t, 1, train), check.Must(train(outside)))
	}
}

func TestAnInterruptedRGCNEndsAsIfItWereNot(t *testing.T) {
	g := testgraph.Market(60, 1)
	for _, options := range []gnn.Options{{Epochs: 20}, {Epochs: 8, Batch: 20, Fanout: 2}} {
		train := func(ctx context.Context) (lgg.Trained, error) {
			return lgg.Train(ctx, g, gnn.RGCN{}, lgg.Training(options))
		}
		checkWhole(t, untimed(withInterrupts(t, 1, train)), untimed(check.Must(train(keptwork.Off(t.Context())))))
	}
}

func TestAnInterruptedGeneratorEndsAsIfItWereNot(t *testing.T) {
	g := testgraph.Planted(150, 1)
	for line, loops := range map[string]int{
		"cgt updates=8": 1, "graphmaker updates=60": 2, "graphmaker-sparse updates=60": 2,
		"graphmaker preset=paper steps=1 hidden=16 layers=1 pairs=1024 dropout=0 learning_rate=0.3": 2,
		"gcond epochs=8": 1, "gcond-sparse epochs=110": 1, "simgc": 2, "simgc-sparse steps=210": 2,
		"graphrnn+patches updates=8": 1, "deepgmg+patches updates=8": 1,
		"graphvae+patches updates=8": 1, "ile+patches updates=8": 1,
	} {
		t.Run(line, func(t *testing.T) {
			words := strings.Fields(line)
			if !strings.Contains(line, "preset") {
				words = append(words, "preset=test")
			}
			generator := check.Must(lgg.Generator(words[0], words[1:]...))
			fit := func(ctx context.Context) (gen.Model, error) { return lgg.Fit(ctx, g, generator, lgg.Seed(1)) }
			checkWhole(t, withInterrupts(t, loops, fit), check.Must(fit(keptwork.Off(t.Context()))))
		})
	}
}
