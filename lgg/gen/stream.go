package gen

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A Streamer is a model whose edges come in independent parts, so that a graph
// too large for memory can go to a file, or to many machines.
type Streamer interface {
	Model
	// Parts plans the edges of the graph that Sample would draw from the same n and src.
	Parts(ctx context.Context, n int, src random.Source) (Parts, error)
}

// Parts are the edges of one graph, without loops or repeats, within a part or between two.
type Parts struct {
	Count int
	// Draw appends the i-th part to edges, and counts what it kept and dropped. It
	// gives the same part whenever it is called, and is safe for concurrent use.
	Draw func(edges []graph.Edge, i int) ([]graph.Edge, Tally)
}

// A Shard is one of Count consecutive stretches of a stream, numbered from 0.
// The zero value is the whole stream.
type Shard struct{ Index, Count int }

// ParseShard reads "i/k".
func ParseShard(text string) (s Shard, err error) {
	index, count, _ := strings.Cut(text, "/")
	if s.Index, err = strconv.Atoi(index); err == nil {
		s.Count, err = strconv.Atoi(count)
	}
	if err != nil || s.Count == 0 {
		return Shard{},
			fmt.Errorf("a shard is written i/k, such as 0/4 for the first of four, not %s", prose.Quote(text))
	}
	return s, s.check()
}

func (s Shard) check() error {
	if s != (Shard{}) && (s.Index < 0 || s.Index >= s.Count || s.Count > graph.MaxNodes) {
		return fmt.Errorf("there is no shard %d/%d: k shards are numbered from 0/k to (k−1)/k", s.Index, s.Count)
	}
	return nil
}

// stream emits the edges that the model's Sample would draw from the same source.
func (job Job) stream(ctx context.Context, src random.Source) (Tally, error) {
	streamer, ok := job.Model.(Streamer)
	if !ok {
		return Tally{}, errors.New("this model cannot stream its edges; that of trilliong can")
	}
	parts, err := streamer.Parts(ctx, job.Nodes, src)
	if err != nil {
		return Tally{}, err
	}
	return parts.each(ctx, job.Shard, job.Emit)
}

func (p Parts) each(ctx context.Context, shard Shard, emit func([]graph.Edge) error) (total Tally, err error) {
	shards := max(1, shard.Count)
	mine := span{shard.Index * p.Count / shards, (shard.Index + 1) * p.Count / shards}
	ctx, task := progress.Start(ctx, "Streaming", mine.size())
	defer task.End()
	wave := 8 * parallel.Workers()
	edges, tallies := make([][]graph.Edge, wave), make([]Tally, wave)
	for next := mine.lo; next < mine.hi && err == nil; next += wave {
		task.Report(next-mine.lo, prose.Count(total.Edges, "edge"))
		count := min(wave, mine.hi-next)
		err = parallel.For(ctx, count, 1, func(b parallel.Block) {
			edges[b.Index], tallies[b.Index] = p.Draw(edges[b.Index][:0], next+b.Index)
		})
		for i := 0; i < count && err == nil; i++ {
			total.add(tallies[i])
			err = emit(edges[i])
		}
	}
	return total, err
}
