package table_test

import (
	"math"
	"strconv"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/table"
)

func people() table.Table {
	const day = 24 * 60 * 60 * 1e6
	return table.Table{ID: "name", Label: "team", Columns: []table.Column{
		{Name: "name", Kind: table.Text, Texts: []string{"a", "b", "c", "d"}},
		{Name: "age", Kind: table.Integer, Integers: []int64{20, 0, 30, 40}, Missing: []bool{1: true, 3: false}},
		{Name: "userId", Kind: table.Integer, Integers: []int64{901, 902, 907, 903}},
		{Name: "shop_id", Kind: table.Integer, Integers: []int64{7, 7, 3, 7}},
		{Name: "paid", Kind: table.Boolean, Integers: []int64{1, 0, 0, 1}, Levels: []string{"no", "yes"}},
		{
			Name: "city", Kind: table.Category, Integers: []int64{1, 0, 0, 0},
			Levels: []string{"Oslo", "Rome"}, Missing: []bool{3: true},
		},
		{Name: "joined", Kind: table.Date, Integers: []int64{0, day, 2 * day, -day}},
		{Name: "bio", Kind: table.Text, Texts: []string{"w", "x", "y", "z"}},
		{Name: "team", Kind: table.Category, Integers: []int64{0, 0, 1, 1}, Levels: []string{"red", "blue"}},
	}}
}

func of(columns ...table.Column) table.Table { return table.Table{Columns: columns} }

// encode returns the features of each of t's rows.
func encode(t, fitted table.Table) [][]float32 {
	encoder := check.Must(t.Encoder(fitted))
	features := make([][]float32, t.Columns[0].Len())
	for row := range features {
		features[row] = make([]float32, encoder.Width)
		encoder.Encode(row, features[row])
	}
	return features
}

// A ledger knows a release by its features, so this encoding may never change.
func TestFeaturesFollowTheStatedEncoding(t *testing.T) {
	check.Equal(t, "features", encode(people(), people()), [][]float32{
		// Age, age is missing, shop 3, shop 7, paid, Oslo, Rome, joined.
		{20, 0, 0, 1, 1, 0, 1, 0},
		{30, 1, 0, 1, 0, 1, 0, 1},
		{30, 0, 1, 0, 0, 1, 0, 2},
		{40, 0, 0, 1, 1, 0, 0, -1},
	})
}

func TestAnEncoderKeepsTheLevelsAndMeansThatItWasFittedTo(t *testing.T) {
	fitted := people().Rows([]int{0, 0, 0, 2}) // No age is missing, their mean is 22.5, and userId repeats.
	check.Equal(t, "features", encode(people().Rows([]int{1}), fitted), [][]float32{{22.5, 0, 0, 0, 1, 0, 1, 0, 1}})
	check.Fails(t, check.Err(people().Without("age").Encoder(fitted)), `no column "age"`)
}

func TestOnlyTheCommonestLevelsHaveAFeature(t *testing.T) {
	c := table.Column{Name: "x", Kind: table.Category}
	for level := range table.MaxLevels + 1 {
		c.Levels = append(c.Levels, strconv.Itoa(level))
		c.Integers = append(c.Integers, int64(level), int64(max(1, level)))
	}
	check.Equal(t, "the rarest", encode(of(c), of(c))[0], make([]float32, table.MaxLevels))
}

func TestTheUseOfEachColumn(t *testing.T) {
	var uses []table.Use
	for _, c := range people().Columns {
		uses = append(uses, people().Use(c))
	}
	check.Equal(t, "uses", uses, []table.Use{
		table.AsID, table.AsNumber, table.AsIdentifier, table.AsOneHot, table.AsNumber,
		table.AsOneHot, table.AsNumber, table.AsFreeText, table.AsLabel,
	})
	counter := table.Column{Name: "n", Kind: table.Integer}
	for row := range int64(20) {
		check.Equal(t, "a short count", people().Use(counter), table.AsNumber)
		counter.Integers = append(counter.Integers, 5+row)
	}
	check.Equal(t, "a count of 20 rows", people().Use(counter), table.AsIdentifier)
}

func TestRowsAndWithoutLeaveTheTableAsItWas(t *testing.T) {
	whole := people()
	part := whole.Rows([]int{3, -1, 1})
	check.OK(t, part.Check(3))
	check.Equal(t, "names", part.Columns[0].Cells(), []string{"d", "", "b"})
	check.Equal(t, "ages", part.Columns[1].Cells(), []string{"40", "", ""})
	check.Equal(t, "none is missing", whole.Rows([]int{0}).Columns[1].Missing == nil, true)
	unnamed := whole.Without("name")
	check.Equal(t, "columns", unnamed.Names(), whole.Names()[1:])
	check.Equal(t, "roles", []string{unnamed.ID, unnamed.Label}, []string{"", "team"})
	check.Equal(t, "the table", whole, people())
}

func TestTallyIsCommonestFirstAndSkipsMissingValues(t *testing.T) {
	city := check.Must(people().Column("city"))
	check.Equal(t, "tally", city.Tally(), []table.Frequency{{Value: "Oslo", Count: 2}, {Value: "Rome", Count: 1}})
}

func TestRealCellsNeverLookLikeIntegers(t *testing.T) {
	c := table.Column{Kind: table.Real, Reals: []float64{0, 2, -0.25, 1e21, 1e-7}}
	check.Equal(t, "cells", c.Cells(), []string{"0.0", "2.0", "-0.25", "1e+21", "1e-07"})
}

func TestCheckNamesWhatIsWrong(t *testing.T) {
	fine := table.Column{Name: "x", Kind: table.Text, Texts: []string{"", ""}}
	two, one := []int64{0, 1}, []string{"a"}
	check.OK(t, of(fine).Check(2))
	for phrase, wrong := range map[string]table.Table{
		"name of its own":       of(fine, fine),
		"unknown kind":          of(table.Column{Name: "x", Integers: two}),
		"for each of the 2":     of(table.Column{Name: "x", Kind: table.Real, Integers: two}),
		"has level 1 of 1":      of(table.Column{Name: "x", Kind: table.Category, Integers: two, Levels: one}),
		"needs 2 levels":        of(table.Column{Name: "x", Kind: table.Boolean, Integers: two, Levels: one}),
		"has NaN in row 0":      of(table.Column{Name: "x", Kind: table.Real, Reals: []float64{math.NaN(), 0}}),
		`no column "y"; choose`: {Columns: []table.Column{fine}, Label: "y"},
	} {
		check.Fails(t, wrong.Check(2), phrase)
	}
}
