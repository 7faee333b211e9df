package mosaic

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
)

// mostGuessed is the most classes among which a guess is worth its time and memory.
const mostGuessed = 64

// guessKinds divides the kind without a label by the class that each node is likely to have. As one kind, such nodes
// would have neither the features nor the neighbours of any class, and would blur those of the nodes around them.
// The parts stay without a label, and those of under MinGroup nodes join the smallest other one.
//
// It changes kinds, which are those of [parameters.fitKinds], and returns each node's known or likely class.
// The nodes are the first of g's, whose others only lie between them.
func (c *parameters) guessKinds(ctx context.Context, g *graph.Graph, kinds []int32, src random.Source) []int32 {
	classes := len(c.Classes)
	if len(c.Kinds) == classes || classes < 2 || classes > mostGuessed || g.Features().Cols == 0 {
		return kinds
	}
	unlabelled := groupsOf(kinds)[classes]
	others := slices.Repeat([]int32{int32(classes)}, g.NumNodes()-len(kinds))
	guesses := guessClasses(ctx, g, slices.Concat(kinds, others), classes, src)[:len(kinds)]
	parts := given.SortedInto(classes, unlabelled, guesses)
	slices.SortStableFunc(parts, longestFirst)
	parts = slices.DeleteFunc(parts, func(part []int32) bool { return len(part) < c.MinGroup })
	if len(parts) < 2 {
		return guesses
	}
	c.Kinds = append(c.Kinds[:classes], slices.Repeat([]kind{{Guessed: true}}, len(parts))...)
	for _, v := range unlabelled {
		kinds[v] = int32(len(c.Kinds) - 1)
	}
	for i, part := range parts {
		for _, v := range part {
			kinds[v] = int32(classes + i)
		}
	}
	return guesses
}

// guessClasses returns each node's class, or the likeliest one if its kind is not a class. It regresses the known
// classes on [clues] that were found without them, fold by fold, so it learns what each clue is worth, also where
// neighbours tend to differ. Time O((nF + m)C + nC²) for F features and C classes.
func guessClasses(ctx context.Context, g *graph.Graph, kinds []int32, classes int, src random.Source) []int32 {
	const folds, enough = 4, 2500 // Nodes of a fold that the regression learns from.
	var known []int32
	for _, v := range src.Shuffled(len(kinds)) {
		if int(kinds[v]) < classes {
			known = append(known, v)
		}
	}
	s := standardize(g.Features())
	width := cluesPerClass*classes + 1
	mean := graph.NewMatrix(len(kinds), width)
	gram, cross := graph.NewMatrix(width, width), graph.NewMatrix(classes, width)
	for fold := 0; fold < folds && ctx.Err() == nil; fold++ {
		hidden, shown := known[fold*len(known)/folds:(fold+1)*len(known)/folds], slices.Clone(kinds)
		for _, v := range hidden {
			shown[v] = int32(classes)
		}
		found := clues(g, s, shown, classes)
		addScaled(mean.Data, 1.0/folds, found.Data)
		for _, v := range hidden[:min(enough, len(hidden))] {
			row := found.Row(int(v))
			addScaled(cross.Row(int(kinds[v])), 1, row)
			for i, x := range row {
				addScaled(gram.Row(i), x, row)
			}
		}
	}
	weights, guesses, scores := ridge(gram, cross), slices.Clone(kinds), make([]float64, classes)
	for v, kind := range kinds {
		if int(kind) == classes {
			for class := range scores {
				scores[class] = dot(weights.Row(class), mean.Row(v))
			}
			guesses[v] = int32(floats.MaxIdx(scores))
		}
	}
	return guesses
}

const cluesPerClass = 4

// clues returns a row for each node: how much its features resemble each class's, and the same for the nodes within two
// steps; the share of each class among its neighbours, and among the nodes within four steps; and a 1.
func clues(g *graph.Graph, s standardized, shown []int32, classes int) graph.Matrix {
	n := g.NumNodes()
	likeness, labels := s.likeness(shown, classes), graph.NewMatrix(n, classes)
	for v, kind := range shown {
		if int(kind) < classes {
			labels.Row(v)[kind] = 1
		}
	}
	near := neighborMeans(g, labels)
	far := clone(near)
	for range 3 {
		addScaled(far.Data, 1, neighborMeans(g, far).Data)
	}
	for v := range n {
		sum := float32(1e-9)
		for _, x := range far.Row(v) {
			sum += x
		}
		scale(far.Row(v), 1/sum)
	}
	around := neighborMeans(g, likeness)
	addScaled(around.Data, 1, neighborMeans(g, around).Data)
	all := graph.Matrix{Rows: n, Cols: cluesPerClass*classes + 1}
	all.Data = make([]float32, 0, n*all.Cols)
	for v := range n {
		for _, clue := range []graph.Matrix{likeness, near, around, far} {
			all.Data = append(all.Data, clue.Row(v)...)
		}
		all.Data = append(all.Data, 1)
	}
	return all
}

// likeness returns the product of each standardized row with each class's mean, on a scale of about 1.
func (s standardized) likeness(kinds []int32, classes int) graph.Matrix {
	means, directions := meansBy(s.y, kinds, classes+1), graph.NewMatrix(s.y.Cols, classes)
	for class := range classes {
		for j, mean := range means.Row(class) {
			directions.Row(j)[class] = float32((float64(mean) - s.means[j]) * s.weights[j])
		}
	}
	scale(directions.Data, float32(float64(classes)/(dot(directions.Data, directions.Data)+1e-9)))
	project, z := s.projector(directions), graph.NewMatrix(s.y.Rows, classes)
	parallel.Each(z.Rows, 256, func(b parallel.Block) {
		for v := b.Lo; v < b.Hi; v++ {
			project(z.Row(v), v)
		}
	})
	return z
}

// neighborMeans returns the mean row of each node's neighbours, or zeros if it has none.
func neighborMeans(g *graph.Graph, x graph.Matrix) graph.Matrix {
	means := graph.NewMatrix(x.Rows, x.Cols)
	parallel.Each(x.Rows, 1024, func(b parallel.Block) {
		for v := b.Lo; v < b.Hi; v++ {
			for _, u := range g.Neighbors(v) {
				addScaled(means.Row(v), 1/float32(g.Degree(v)), x.Row(int(u)))
			}
		}
	})
	return means
}

// ridge returns the rows w that solve (XᵀX + λ)w = Xᵀy, given XᵀX and the rows Xᵀy. λ is 1% of each diagonal entry.
func ridge(gram, cross graph.Matrix) graph.Matrix {
	a, b := mat.NewDense(gram.Rows, gram.Cols, nil), mat.NewDense(cross.Cols, cross.Rows, nil)
	a.Apply(func(i, j int, _ float64) float64 { return float64(gram.Row(i)[j]) }, a)
	b.Apply(func(i, j int, _ float64) float64 { return float64(cross.Row(j)[i]) }, b)
	for i := range gram.Rows {
		a.Set(i, i, 1.01*a.At(i, i)+1e-6)
	}
	var w mat.Dense
	_ = w.Solve(a, b) // The matrix is positive definite.
	weights := graph.NewMatrix(cross.Rows, cross.Cols)
	for i := range weights.Data {
		weights.Data[i] = float32(w.At(i%cross.Cols, i/cross.Cols))
	}
	return weights
}
