package kept_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

func inKernel(t *testing.T) (folder string) {
	t.Helper()
	folder = t.TempDir()
	t.Setenv(kept.Variable, folder)
	return folder
}

// slowly returns value by way of work that is worth keeping, and whether that work was done.
func slowly[T any](ctx context.Context, key kept.Key, value T) (_ T, worked bool) {
	return check.Must(kept.Do(ctx, key, func(context.Context) (T, error) {
		worked = true
		time.Sleep(10 * time.Millisecond)
		return value, nil
	})), worked
}

func works(ctx context.Context, key ...any) bool {
	_, worked := slowly(ctx, key, 1)
	return worked
}

func TestAKeptValueIsWhole(t *testing.T) {
	inKernel(t)
	g := check.Must(graph.Parse("a-b b-c")).WithNotes("\xff is no UTF-8").WithName("path")
	for i, value := range []any{
		nil, 3, "", []float64(nil), []float64{}, []float64{math.Inf(1), 5e-324}, []string{"", "a"}, []byte{1, 2, 3},
		[][]int32{nil, {}, {1}}, map[string][]int{"a": {1}, "b": nil}, map[int]bool{}, [2]string{"a", "b"},
		make([]struct{}, 3), slices.Repeat([]float32{1, 2, 3}, 100_000), big.NewInt(-7), result.Undefined("so"),
		result.Bounded(1, 0, 2), g, []gen.Model{gen.RingModel{}, &gen.RingModel{}, nil}, random.Seed(1).Rand(),
	} {
		slowly(t.Context(), kept.Key{i}, value)
		got, worked := slowly[any](t.Context(), kept.Key{i}, "fresh")
		if worked || !reflect.DeepEqual(got, value) {
			t.Errorf("%T came back as %.100v", value, got)
		}
	}
}

func TestAKeptValuePointsIntoItsKeyAndCanBeChanged(t *testing.T) {
	inKernel(t)
	type scores = struct {
		of     *graph.Graph
		values []int32
	}
	first, second := check.Must(graph.Parse("a-b")), check.Must(graph.Parse("a-b"))
	slowly(t.Context(), kept.Key{first}, scores{first, make([]int32, 300_000)})
	for range 70 { // More than are mapped.
		got, _ := slowly(t.Context(), kept.Key{second}, scores{})
		check.Equal(t, "the caller's graph", got.of == second, true)
		check.Equal(t, "a value", got.values[7], 0)
		got.values[7] = 1
	}
}

func TestALongSliceOfTheKeyIsNotStoredAgain(t *testing.T) {
	folder := inKernel(t)
	first, second := make([]int, 1000), make([]int, 1000)
	slowly(t.Context(), kept.Key{first, first}, [][]int{first, first[:300]})
	got, _ := slowly(t.Context(), kept.Key{slices.Clone(second), second}, [][]int(nil))
	check.Equal(t, "value", got, [][]int{first, first[:300]})
	check.Equal(t, "small", check.Must(check.Must(os.ReadDir(folder))[0].Info()).Size() < 8*400, true)
}

func TestKeysThatDifferAnywhereAreDifferentWork(t *testing.T) {
	inKernel(t)
	g, long := check.Must(graph.Parse("a-b b-c")), make([]float32, 100_000)
	keys := []kept.Key{
		{}, {nil}, {1}, {int32(1)}, {0.0}, {math.Copysign(0, -1)}, {"ab", "c"}, {"a", "bc"}, {[]int(nil)}, {[]int{}},
		{g}, {g.WithName("h")}, {g.WithPublic(false)}, {g.WithNotes("n")}, {check.Must(graph.Parse("a-b b-d"))},
		{gen.SBM{}}, {gen.DCSBM{}}, {random.Seed(1)}, {random.Seed(2)}, {long},
		{map[int]int{1: 2, 3: 4, 5: 6, 7: 8}}, {map[int]int{1: 4, 3: 2, 5: 6, 7: 8}},
	}
	for _, i := range []int{0, 16_383, 16_384, 99_999} {
		keys = append(keys, kept.Key{slices.Replace(slices.Clone(long), i, i+1, 1)})
	}
	for _, first := range []bool{true, false} {
		for i, key := range keys {
			check.Equal(t, fmt.Sprint("work for key ", i), works(t.Context(), key...), first)
		}
	}
	check.Equal(t, "with a setting", works(kept.Given(t.Context(), "go"), 1), true)
	t.Setenv("XLA_FLAGS", "added")
	t.Setenv("PJRT_NPROC", "3")
	check.Equal(t, "once a device has been opened", works(t.Context(), 1), false)
	t.Setenv("LGG_DEVICE", "another")
	check.Equal(t, "on another device", works(t.Context(), 1), true)
	home := t.TempDir()
	t.Setenv("LGG_HOME", home)
	works(t.Context(), 1)
	check.OK(t, os.Mkdir(filepath.Join(home, "installed"), 0o777))
	check.OK(t, os.WriteFile(filepath.Join(home, "installed", "library"), []byte("new"), 0o666))
	check.Equal(t, "with another library", works(t.Context(), 1), true)
}

type own struct{ gen.SBM }

func TestWhatAUserCanEditIsNeverKept(t *testing.T) {
	folder := inKernel(t)
	for _, value := range []any{
		own{}, &own{}, (*own)(nil), []gen.Generator{own{}}, struct{ own }{}, gen.Job{Generator: own{}},
		gen.Job{Emit: func([]graph.Edge) error { return nil }}, bench.Command{}, make(chan int),
	} {
		works(t.Context(), value)
		slowly(t.Context(), kept.Key{}, value)
		check.Equal(t, fmt.Sprintf("entries after %T", value), len(check.Must(os.ReadDir(folder))), 0)
	}
}

func TestNothingIsKeptOutsideAKernelOrOfAFailure(t *testing.T) {
	folder := inKernel(t)
	ctx, cancel := context.WithCancel(t.Context())
	for _, end := range []func() error{
		func() error { return errors.New("no") }, func() error { cancel(); return nil },
	} {
		_, _ = kept.Do(ctx, kept.Key{}, func(context.Context) (int, error) {
			time.Sleep(10 * time.Millisecond)
			return 1, end()
		})
	}
	works(kept.Off(t.Context()))
	t.Setenv(kept.Variable, "")
	works(t.Context())
	t.Setenv(kept.Variable, filepath.Join(folder, "ended"))
	works(t.Context())
	check.Equal(t, "entries", len(check.Must(os.ReadDir(folder))), 0)
}

func TestADamagedEntryIsDoneAgain(t *testing.T) {
	folder := inKernel(t)
	want := []int16{1, 2, 3}
	slowly(t.Context(), kept.Key{}, want)
	path := filepath.Join(folder, check.Must(os.ReadDir(folder))[0].Name())
	check.Equal(t, "mode", check.Must(os.Stat(path)).Mode(), 0o600)
	whole := check.Must(os.ReadFile(path))
	for i := range whole {
		for _, damaged := range [][]byte{whole[:i], slices.Replace(slices.Clone(whole), i, i+1, whole[i]^4)} {
			check.OK(t, os.WriteFile(path, damaged, 0o600))
			_, worked := slowly(t.Context(), kept.Key{}, want)
			check.Equal(t, "worked", worked, true)
			check.Equal(t, "mended", check.Must(os.ReadFile(path)), whole)
		}
	}
}

func TestTheLeastRecentlyUsedIsDropped(t *testing.T) {
	folder := inKernel(t)
	kept.Limit(t, 3500)
	other := filepath.Join(folder, "not an entry")
	check.OK(t, os.WriteFile(other, make([]byte, 5000), 0o600))
	var worked []bool
	for _, key := range []int{1, 2, 3, 1, 4, 1, 3, 4, 2} {
		time.Sleep(10 * time.Millisecond)
		_, did := slowly(t.Context(), kept.Key{key}, make([]byte, 1000))
		worked = append(worked, did)
	}
	check.Equal(t, "work", worked, []bool{true, true, true, false, true, false, false, false, true})
	slowly(t.Context(), kept.Key{"too large"}, make([]byte, 4000))
	check.Equal(t, "files", len(check.Must(os.ReadDir(folder))), 4)
	check.OK(t, check.Err(os.Stat(other)))
}

func TestWhatIsQuickerToRedoIsNotKept(t *testing.T) {
	folder := inKernel(t)
	zeros := make([]byte, 2<<30) // Untouched, it takes no memory. It would be kept only after a stall of two seconds.
	check.Must(kept.Do(t.Context(), kept.Key{}, func(context.Context) ([]byte, error) { return zeros, nil }))
	check.Equal(t, "entries", len(check.Must(os.ReadDir(folder))), 0)
}

func TestNoticesComeOnlyWithTheWork(t *testing.T) {
	inKernel(t)
	var notices check.Notices
	for range 2 {
		ctx := progress.With(t.Context(), &notices)
		check.Must(kept.Do(ctx, kept.Key{"quick"}, func(ctx context.Context) (int, error) {
			progress.Notice(ctx, "Pooled.")
			return 1, nil
		}))
		ctx = kept.Announcing(ctx, "Seeded.")
		for step := range 2 {
			check.Must(kept.Do(ctx, kept.Key{step}, func(context.Context) (int, error) { return 1, nil }))
		}
	}
	check.Equal(t, "notices", notices.String(), "Pooled.\nSeeded.")
}

func TestWorkIsDoneAgainWhenAFileThatAPartOfItReadChanges(t *testing.T) {
	inKernel(t)
	path := filepath.Join(t.TempDir(), "file")
	worked := false
	read := func(outer int) string {
		worked = false
		return check.Must(kept.Do(t.Context(), kept.Key{outer}, func(ctx context.Context) (string, error) {
			defer time.Sleep(10 * time.Millisecond)
			return kept.Do(ctx, kept.Key{"inner"}, func(ctx context.Context) (string, error) {
				worked = true
				kept.Reads(ctx, path)
				time.Sleep(10 * time.Millisecond)
				text, _ := os.ReadFile(path)
				return string(text), nil
			})
		}))
	}
	check.Equal(t, "before it exists", read(1), "")
	for i, text := range []string{"one", "two", "two", "three"} {
		check.OK(t, os.WriteFile(path, []byte(text), 0o666))
		check.OK(t, os.Chtimes(path, time.Unix(1, 0), time.Unix(1, 0)))
		check.Equal(t, "text", read(1), text)
		check.Equal(t, "worked", worked, i != 2)
		check.Equal(t, "text, by way of a kept part", read(2), text)
	}
}

func TestWhatCameFromAPipeIsNotKept(t *testing.T) {
	folder, pipe := inKernel(t), filepath.Join(t.TempDir(), "pipe")
	check.OK(t, syscall.Mkfifo(pipe, 0o600))
	check.Must(kept.Do(t.Context(), kept.Key{}, func(ctx context.Context) (int, error) {
		kept.Reads(ctx, pipe)
		time.Sleep(10 * time.Millisecond)
		return 1, nil
	}))
	check.Equal(t, "entries", len(check.Must(os.ReadDir(folder))), 0)
}

func TestCallsAtOnceAgree(t *testing.T) {
	inKernel(t)
	var all sync.WaitGroup
	for i := range 32 {
		all.Go(func() {
			for key := range 4 {
				got, _ := slowly(t.Context(), kept.Key{(i + key) % 4}, []int{(i + key) % 4})
				check.Equal(t, "value", got, []int{(i + key) % 4})
			}
		})
	}
	all.Wait()
}

func TestAFailureToWriteCostsOnlyTheWork(t *testing.T) {
	folder := inKernel(t)
	var before syscall.Rlimit
	check.OK(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &before))
	check.OK(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: before.Max}))
	got, _ := slowly(t.Context(), kept.Key{}, make([]byte, 2<<20))
	check.OK(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &before))
	check.Equal(t, "bytes", len(got), 2<<20)
	check.Equal(t, "files", len(check.Must(os.ReadDir(folder))), 0)
}

func TestALoopGoesOnFromItsCheckpointWhichGoesWhenTheWorkIsDone(t *testing.T) {
	folder := inKernel(t)
	count := func(key any, end error) (from int) {
		_, _ = kept.Do(t.Context(), kept.Key{key}, func(ctx context.Context) (int, error) {
			var done int
			checkpoint, _ := kept.Resume(ctx, kept.Key{"loop"}, &done)
			from = done
			time.Sleep(300 * time.Millisecond)
			checkpoint.Pass(func() { done++ })
			return done, end
		})
		return from
	}
	stop := errors.New("stopped")
	starts := []int{count(1, stop), count(1, stop), count(2, nil), count(1, nil), count(own{}, stop), count(own{}, nil)}
	check.Equal(t, "starts", starts, []int{0, 1, 0, 2, 0, 0})
	check.Equal(t, "files, which are the two results", len(check.Must(os.ReadDir(folder))), 2)
}
