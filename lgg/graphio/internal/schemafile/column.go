package schemafile

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/stricttoml"
	"github.com/lgg-go/lggbench/lgg/table"
)

// The kinds that a schema has beyond those of package table.
const (
	Identifier table.Kind = "identifier" // Numbers or text that name something, and measure nothing.
	Drop       table.Kind = "drop"       // Never read.
)

var kinds = strings.Fields("integer real boolean category date identifier text drop")

const microsecondsPerDay = 24 * 60 * 60 * 1e6

// A Column is what a schema says of one. All is optional.
type Column struct {
	Kind  table.Kind
	Known *table.Known

	// These say how lgg spelled the values.
	Layout   string
	Truths   []string // False and true.
	Notation *table.Notation
}

// parseColumn takes a kind, or the long form.
func parseColumn(value any) (Column, error) {
	var long struct {
		Kind     table.Kind     `toml:"kind"`
		Range    []any          `toml:"range"`
		Levels   []Word         `toml:"levels"`
		Public   bool           `toml:"public"`
		Layout   string         `toml:"layout"`
		Truths   []string       `toml:"truths"`
		Notation map[string]any `toml:"notation"`
	}
	keys, isLong := value.(map[string]any)
	if !isLong {
		keys = map[string]any{"kind": value}
	}
	if err := stricttoml.DecodeTable(keys, &long); err != nil {
		return Column{}, err
	}
	if (long.Kind != "" || !isLong) && !slices.Contains(kinds, string(long.Kind)) {
		return Column{}, prose.Unknown("kind", string(long.Kind), kinds)
	}
	c := Column{Kind: long.Kind, Layout: long.Layout, Truths: long.Truths}
	if c.Truths != nil && (c.Kind != table.Boolean || len(c.Truths) != 2) {
		return c, errors.New("truths are how a boolean spells false and true")
	}
	bounds, rangeErr := parseRange(long.Range, c.Kind)
	levels, levelsErr := parseLevels(long.Levels, c.Kind)
	if bounds != nil || levels != nil || long.Public {
		c.Known = &table.Known{Range: bounds, Levels: levels, Public: long.Public}
	}
	var notationErr error
	if long.Notation != nil {
		text, _ := json.Marshal(long.Notation) // What cannot be encoded fails to be decoded.
		notationErr = errors.Join(prose.JSONError(json.Unmarshal(text, &c.Notation)), c.Notation.Check())
	}
	return c, errors.Join(rangeErr, levelsErr, notationErr)
}

func parseRange(values []any, kind table.Kind) (bounds []float64, err error) {
	if values == nil {
		return nil, nil
	}
	if kind != table.Integer && kind != table.Real && kind != table.Date {
		return nil, errors.New("a range needs the kind integer, real or date")
	}
	for _, value := range values {
		bounds = append(bounds, parseBound(value, kind))
	}
	if len(bounds) != 2 || !(bounds[0] <= bounds[1]) || math.IsInf(bounds[1]-bounds[0], 0) {
		return nil, errors.New(`a range is the least and the greatest value, as [0, 120] or ["1900", "2030-06-30"]`)
	}
	return bounds, nil
}

// parseBound returns NaN for what is no value of the kind.
func parseBound(value any, kind table.Kind) float64 {
	if moment, isDate := value.(time.Time); isDate {
		value = moment.Format(time.RFC3339Nano)
		if strings.HasSuffix(moment.Location().String(), "-local") { // TOML's name for a time without a zone.
			value = moment.Format("2006-01-02T15:04:05.999999Z")
		}
	}
	switch value := value.(type) {
	case string:
		if microseconds, err := (graph.Clock{Dated: true}).Parse(value); err == nil && kind == table.Date {
			return float64(microseconds) / microsecondsPerDay
		}
	case int64:
		return parseBound(float64(value), kind)
	case float64:
		if kind != table.Date {
			return value
		}
	}
	return math.NaN()
}

func parseLevels(words []Word, kind table.Kind) (levels []string, err error) {
	if words != nil && (kind != table.Category || len(words) == 0) {
		return nil, errors.New("levels list the values of a column whose kind is category")
	}
	seen := map[Word]bool{"": true}
	for _, word := range words {
		if seen[word] {
			return nil, fmt.Errorf("the level %s is empty, or is listed twice", prose.Quote(string(word)))
		}
		seen[word] = true
		levels = append(levels, string(word))
	}
	return levels, nil
}
