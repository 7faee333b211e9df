package table_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/table"
)

func TestSortedAgreesWithAStableSort(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		whole := rapid.OneOf(rapid.Int64(), rapid.Int64Range(-2, 2))
		reals := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, math.Copysign(0, -1), -1}))
		for _, c := range []table.Column{
			{Kind: table.Integer, Integers: rapid.SliceOf(whole).Draw(t, "integers")},
			{Kind: table.Real, Reals: rapid.SliceOf(reals).Draw(t, "reals")},
			{Kind: table.Text, Texts: rapid.SliceOf(rapid.StringN(0, 2, -1)).Draw(t, "texts")},
		} {
			c = c.Rows(rapid.SliceOf(rapid.IntRange(-1, c.Len()-1)).Draw(t, "rows"))
			rows := rapid.Permutation(table.AllRows(c.Len())).Draw(t, "order")
			for _, sign := range []int{1, -1} {
				want := slices.SortedStableFunc(slices.Values(rows), func(a, b int) int {
					return compareRows(c, a, b, sign)
				})
				check.Equal(t, string(c.Kind), c.Sorted(rows, sign < 0), want)
			}
		}
	})
}

func compareRows(c table.Column, a, b, sign int) int {
	switch {
	case !c.Has(a) && !c.Has(b):
		return 0
	case !c.Has(a):
		return 1
	case !c.Has(b):
		return -1
	case c.Kind == table.Integer:
		return sign * cmp.Compare(c.Integers[a], c.Integers[b])
	case c.Kind == table.Real:
		return sign * cmp.Compare(c.Reals[a], c.Reals[b])
	}
	return sign * cmp.Compare(c.Texts[a], c.Texts[b])
}

func TestCategoriesAreInTheOrderOfTheirNumbersOnlyIfAllHaveOne(t *testing.T) {
	c := table.Column{Kind: table.Category, Integers: []int64{0, 1, 2}, Levels: []string{"10 to 19", "2", "-3.5"}}
	check.Equal(t, "numbers", c.Sorted([]int{0, 1, 2}, false), []int{2, 1, 0})
	c.Levels = []string{"10", "2", "other"}
	check.Equal(t, "words", c.Sorted([]int{0, 1, 2}, false), []int{0, 1, 2})
}

func TestGroupsKeepMissingValuesApartFromZero(t *testing.T) {
	a := table.FromFloats([]float64{0, math.NaN(), 0, -1, math.Inf(1), 0})
	b := table.Column{Kind: table.Text, Texts: []string{"y", "x", "x", "x", "x", "y"}}
	check.Equal(t, "by one", table.Groups(a), [][]int{{3}, {0, 2, 5}, {1, 4}})
	check.Equal(t, "by two", table.Groups(a, b), [][]int{{3}, {2}, {0, 5}, {1, 4}})
	c := table.Column{Kind: table.Category, Levels: []string{"z", "unused", "a"}, Integers: []int64{0, 2}}
	check.Equal(t, "by a category", table.Groups(c.Rows([]int{-1, 0, 1, 0})), [][]int{{2}, {1, 3}, {0}})
	check.Equal(t, "of no rows", len(table.Groups(a.Rows(nil))), 0)
}

func TestQuantilesAreThoseOfNumPy(t *testing.T) {
	for share, want := range map[float64]float64{0: 1, 0.25: 1.75, 0.5: 3, 0.9: 8.2, 1: 10} {
		check.Near(t, "quantile", table.Quantile([]float64{1, 2, 4, 10}, share), want, 1e-12)
	}
}
