package graphmaker

import (
	"bytes"
	"context"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

const maxBins = 32

// A column is a feature as categories.
type column struct {
	Values []float32 `json:"values"` // What a sample holds for each: the mean of its bin.
	Shares []float64 `json:"shares"` // π.
}

type columns []column

// codes has each node's category in each column, and columns of zeros up to its width.
type codes struct {
	width int
	data  []uint8
}

func newCodes(rows, width int) codes { return codes{width, make([]uint8, rows*width)} }

func (x codes) rows() int         { return len(x.data) / x.width }
func (x codes) row(v int) []uint8 { return x.data[v*x.width:][:x.width] }

// pick returns some of the rows.
func (x codes) pick(rows []int32) codes {
	picked := newCodes(len(rows), x.width)
	for i, v := range rows {
		copy(picked.row(i), x.row(int(v)))
	}
	return picked
}

// eachOne visits the columns in which a row has 1.
func (x codes) eachOne(v int, visit func(j int)) {
	row := x.row(v)
	for j := 0; ; j++ {
		gap := bytes.IndexByte(row[j:], 1)
		if gap < 0 {
			return
		}
		j += gap
		visit(j)
	}
}

// ones returns codes that are bits as a sparse matrix.
func (x codes) ones() *neural.Sparse {
	m := neural.NewSparse(x.rows(), 0)
	for v := range x.rows() {
		x.eachOne(v, func(j int) { m.Add(int32(j), 1) })
		m.EndRow()
	}
	return m
}

// width is that of the columns' codes. It is padded, so that similar models share compiled programs.
func (c columns) width() int { return neural.RoundUp(max(1, len(c)), 8) }

// categories returns the most that any column has, and at least 2.
func (c columns) categories() int {
	most := 2
	for _, column := range c {
		most = max(most, len(column.Values))
	}
	return most
}

// sparse reports whether the columns are many bits that are mostly 0, as a bag of words is.
func (c columns) sparse() bool {
	zeros := 0.0
	for _, column := range c {
		zeros += column.Shares[0]
	}
	return len(c) >= 256 && c.categories() == 2 && zeros > 0.95*float64(len(c))
}

// binned cuts each column of x into at most so many bins.
func binned(ctx context.Context, x graph.Matrix, n, bins int) (columns, codes, error) {
	c := make(columns, x.Cols)
	coded := newCodes(n, c.width())
	err := parallel.For(ctx, x.Cols, 4, func(b parallel.Block) {
		sorted := make([]float32, n)
		for j := b.Lo; j < b.Hi; j++ {
			for v := range sorted {
				sorted[v] = x.Row(v)[j]
			}
			slices.Sort(sorted)
			var tops []float32
			for _, bin := range cut(sorted, bins) {
				sum := 0.0
				for _, value := range bin {
					sum += float64(value)
				}
				c[j].Values = append(c[j].Values, float32(sum/float64(len(bin))))
				c[j].Shares = append(c[j].Shares, float64(len(bin))/float64(n))
				tops = append(tops, bin[len(bin)-1])
			}
			for v := range n {
				code, _ := slices.BinarySearch(tops, x.Row(v)[j])
				coded.row(v)[j] = uint8(code)
			}
		}
	})
	return c, coded, err
}

// cut returns at most so many bins of about equal size, which do not part equal
// values. If there are enough bins, each value has its own.
func cut(sorted []float32, bins int) (parts [][]float32) {
	var ends []int // Of the runs of equal values.
	for i := range sorted {
		if i+1 == len(sorted) || sorted[i+1] != sorted[i] {
			ends = append(ends, i+1)
		}
	}
	start := 0
	for i, end := range ends {
		left, runsLeft := bins-len(parts), len(ends)-1-i
		fair := (len(sorted) - start) / left
		// A common value, such as the zero of a sparse column, starts a bin.
		if runsLeft == 0 || left > 1 && (runsLeft < left || end-start >= fair || ends[i+1]-end >= fair) {
			parts = append(parts, sorted[start:end])
			start = end
		}
	}
	return parts
}

// inputs returns what a denoiser reads for each code: a bit as it is, and the number of a bin standardised.
func (c columns) inputs() [][]float32 {
	inputs := make([][]float32, len(c))
	for j, column := range c {
		numbers := make([]float64, len(column.Shares))
		for code := range numbers {
			numbers[code] = float64(code)
		}
		mean, deviation := 0.0, 1.0
		if len(numbers) > 2 {
			mean, deviation = stat.PopMeanStdDev(numbers, column.Shares)
		}
		for _, number := range numbers {
			inputs[j] = append(inputs[j], float32((number-mean)/deviation))
		}
	}
	return inputs
}

// decoded returns the features that codes stand for.
func (c columns) decoded(x codes) graph.Matrix {
	features := graph.NewMatrix(x.rows(), len(c))
	for v := range features.Rows {
		for j, column := range c {
			features.Row(v)[j] = column.Values[x.row(v)[j]]
		}
	}
	return features
}

// table lays out something that each category of each column has, as categories ×
// width. Padding has one category, and categories that do not exist get absent.
func (c columns) table(absent float32, of func(share float64) float64) []float32 {
	table := slices.Repeat([]float32{absent}, c.categories()*c.width())
	clear(table[:c.width()])
	for j, column := range c {
		for code, share := range column.Shares {
			table[code*c.width()+j] = float32(of(share))
		}
	}
	return table
}
