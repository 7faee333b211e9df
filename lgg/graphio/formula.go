package graphio

// This file says which files have the apostrophes that package cell puts before text that starts like a formula.

import (
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/cell"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// apostrophesVersion is the first of the schema in whose folder text has such apostrophes.
const apostrophesVersion = 2

// quotesNeedlessly reports whether a text starts with a word in quotation marks that needs none. R writes so and lgg
// never does, so any apostrophe there is the user's own.
func quotesNeedlessly(text string) bool {
	rest, quoted := strings.CutPrefix(text, `"`)
	word, after, _ := strings.Cut(rest, `"`)
	return quoted && !strings.HasPrefix(after, `"`) && !cell.NeedsQuotes(word) && strings.IndexAny(word, "'(") != 0
}

// holdsWords reports whether a column's cells are the user's text, and not numbers or dates that lgg spells.
func holdsWords(c table.Column) bool { return c.Texts != nil || c.Levels != nil }

// formulaNotes says so if writing the columns adds an apostrophe, which other programs will see.
func (f tableForm) formulaNotes(columns []table.Column) []string {
	if f.separator == "" {
		return nil
	}
	for _, c := range columns {
		texts := slices.Concat([]string{c.Name}, c.Texts, c.Levels)
		isMarked := func(text string) bool { return needsApostrophe(text, f.Cells[c.Name]) }
		if i := slices.IndexFunc(texts, isMarked); i >= 0 {
			return []string{"Wrote an apostrophe before text such as " + prose.Quote(texts[i]) + ", so that no " +
				"spreadsheet runs it. lgg drops that on reading; for other programs, Parquet holds the text as it is."}
		}
	}
	return nil
}
