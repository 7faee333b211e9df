// Package prose puts numbers and names into messages for people.
package prose

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/hbollon/go-edlib"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var english = message.NewPrinter(language.English)

// Number writes x with its thousands grouped and a fixed number of decimals.
func Number(x float64, decimals int) string { return english.Sprintf("%.*f", decimals, x) }

// Count writes n and a noun that is plural if need be: "1 edge", "5,278 edges", "7 classes".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return Number(float64(n), 0) + " " + noun
}

// Quote quotes a user's text, cut short if it is long.
func Quote(text string) string {
	const limit = 60
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return strconv.Quote(text)
}

// List quotes and joins names, and counts those after the first dozen.
func List(names []string) string {
	const limit = 12
	quoted := make([]string, min(len(names), limit))
	for i := range quoted {
		quoted[i] = Quote(names[i])
	}
	if len(names) > limit {
		return strings.Join(quoted, ", ") + " and " + Count(len(names)-limit, "other")
	}
	return strings.Join(quoted, ", ")
}

// Joined makes a list in a sentence: "a, b and c".
func Joined(parts []string) string {
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return strings.Join(parts, "")
}

// Unknown returns the error for a name that is not among the known ones, names the
// nearest if one is near, and lists them.
func Unknown(kind, name string, known []string) error {
	if len(known) == 0 {
		return fmt.Errorf("there is no %s %s, nor any other", kind, Quote(name))
	}
	choices := strings.Join(known, ", ")
	if len(known) > 40 || strings.ContainsFunc(choices, unicode.IsControl) {
		choices = List(known)
	}
	return fmt.Errorf("there is no %s %s%s; choose from %s", kind, Quote(name), Suggestion(name, known), choices)
}

// UnknownSource returns the error for a source of a graph that is neither a file nor one of the datasets.
func UnknownSource(source string, datasets []string) error {
	return fmt.Errorf("%q is neither a file nor a dataset%s; lgg list datasets names those", source,
		Suggestion(source, datasets))
}

// Suggestion returns ` (did you mean "sbm"?)` for the known name that is nearest, if it takes
// no more than one slip of the keys in three letters, and otherwise nothing.
func Suggestion(name string, known []string) (suggestion string) {
	const longest = 100
	fewest := (len(name)+1)/3 + 1
	for _, other := range known {
		if len(name) > longest || len(other) > longest {
			continue
		}
		if slips := edlib.OSADamerauLevenshteinDistance(strings.ToLower(name), strings.ToLower(other)); slips < fewest {
			fewest, suggestion = slips, " (did you mean "+Quote(other)+"?)"
		}
	}
	return suggestion
}
