package table

import (
	"cmp"
	"math"
	"regexp"
	"slices"
)

// A Use says what becomes of a column when features are derived from a table.
type Use string

// The uses of a column. Only the first two give features.
const (
	AsNumber     Use = "number"  // As [Column.Number] gives it. If any is missing: the mean there, and a second feature that is 1 there.
	AsOneHot     Use = "one-hot" // A feature for each of the commonest [MaxLevels] values, which is 1 where the node has it.
	AsID         Use = "id"
	AsLabel      Use = "label"
	AsSplit      Use = "split"
	AsIdentifier Use = "identifier" // Integers that name the nodes, and say nothing of them.
	AsFreeText   Use = "free text"
)

// MaxLevels is the most features that one column gives.
const MaxLevels = 256

// identifierName matches id, user_id, "Page ID", userId and the like, but not paid.
var identifierName = regexp.MustCompile(`(?i:(^|[^a-z])(id|uid|key)$)|[a-z]I[dD]$`)

// Use returns the use of one of the table's columns. Integers are an identifier
// if they number 20 or more rows in order, or if their name ends in the word id,
// uid or key and most of them differ; with such a name and repeats, they are codes
// and go one-hot.
func (t Table) Use(c Column) Use {
	switch {
	case c.Name == t.ID:
		return AsID
	case c.Name == t.Label:
		return AsLabel
	case c.Name == t.Split:
		return AsSplit
	case c.Kind == Text:
		return AsFreeText
	case c.Kind == Category:
		return AsOneHot
	case c.Kind != Integer:
		return AsNumber
	case numbersRows(c):
		return AsIdentifier
	case !identifierName.MatchString(c.Name):
		return AsNumber
	case 2*len(c.Tally()) > c.Len():
		return AsIdentifier
	}
	return AsOneHot
}

func numbersRows(c Column) bool {
	for v, x := range c.Integers {
		if x != c.Integers[0]+int64(v) {
			return false
		}
	}
	return c.Len() >= 20
}

// A Frequency is a value, as [Column.Cell] writes it, and how many nodes have it.
type Frequency struct {
	Value string
	Count int
}

// Tally returns the distinct values, commonest first and then in order of their text.
func (c Column) Tally() []Frequency {
	counts := map[string]int{}
	for v := range c.Len() {
		if c.Has(v) {
			counts[c.Cell(v)]++
		}
	}
	tally := make([]Frequency, 0, len(counts))
	for value, count := range counts {
		tally = append(tally, Frequency{value, count})
	}
	slices.SortFunc(tally, func(a, b Frequency) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Value, b.Value)) })
	return tally
}

// An encoder turns a column into features, by what it has learnt from one of that name.
type encoder struct {
	column string
	names  []string
	write  func(c Column, v int, features []float32)
}

func (t Table) encoders() []encoder {
	var encoders []encoder
	for _, c := range t.Columns {
		switch t.Use(c) {
		case AsNumber:
			encoders = append(encoders, numberEncoder(c))
		case AsOneHot:
			encoders = append(encoders, oneHotEncoder(c))
		default:
		}
	}
	return encoders
}

func numberEncoder(c Column) encoder {
	clamp := func(x float64) float64 { return max(-math.MaxFloat32, min(x, math.MaxFloat32)) }
	sum, count := 0.0, 0
	for v := range c.Len() {
		if x, ok := c.Number(v); ok {
			sum, count = sum+clamp(x), count+1
		}
	}
	e := encoder{column: c.Name, names: []string{c.Name}}
	if count < c.Len() {
		e.names = append(e.names, c.Name+" is missing")
	}
	e.write = func(c Column, v int, features []float32) {
		x, ok := c.Number(v)
		if !ok {
			x, features[len(e.names)-1] = sum/float64(max(1, count)), 1
		}
		features[0] = float32(clamp(x))
	}
	return e
}

func oneHotEncoder(c Column) encoder {
	tally := c.Tally()
	tally = tally[:min(len(tally), MaxLevels)]
	slices.SortFunc(tally, func(a, b Frequency) int { return cmp.Compare(a.Value, b.Value) })
	e, place := encoder{column: c.Name}, map[string]int{}
	for i, f := range tally {
		e.names, place[f.Value] = append(e.names, c.Name+" = "+f.Value), i
	}
	e.write = func(c Column, v int, features []float32) {
		if i, common := place[c.Cell(v)]; common && c.Has(v) {
			features[i] = 1
		}
	}
	return e
}

// FeatureNames names the features that [Table.Encoder] derives, in
// order: "age", "age is missing", "city = Oslo".
func (t Table) FeatureNames() []string {
	var names []string
	for _, e := range t.encoders() {
		names = append(names, e.names...)
	}
	return names
}

// Encoder returns a function that writes the features of one of t's rows, as many as like has [Table.FeatureNames].
// The levels and means are those of like, whose columns t must include.
func (t Table) Encoder(like Table) (encode func(row int, features []float32), width int, err error) {
	encoders := like.encoders()
	columns := make([]Column, len(encoders))
	for i, e := range encoders {
		if columns[i], err = t.Column(e.column); err != nil {
			return nil, 0, err
		}
		width += len(e.names)
	}
	return func(row int, features []float32) {
		for i, e := range encoders {
			e.write(columns[i], row, features)
			features = features[len(e.names):]
		}
	}, width, nil
}
