package graphio

import (
	"slices"
	"strings"
	"unicode"
)

// sampleSize is how many records decide a file's dialect.
const sampleSize = 200

// A record is a row kept from a scanner.
type record struct {
	fields []string
	before scanner // Its next record is this one.
	after  scanner
}

func (r record) isSplit() bool { return len(r.fields) > 1 }

// sample returns the first records, less plain comments.
func (s scanner) sample() []record {
	var records []record
	for before := s; len(records) < sampleSize && s.next(); before = s {
		fields := slices.Clone(s.fields)
		s.fields = nil
		if !isComment(s.raw) {
			records = append(records, record{fields, before, s})
		}
	}
	return records
}

// newScanner returns a scanner with the separator that splits most of the first
// records. Where several do, the rarer in ordinary text wins: so semicolons beat
// decimal commas, and commas the spaces in names.
func newScanner(text string) scanner {
	first, rest, _ := strings.Cut(text, "\n")
	if len(strings.TrimSpace(first)) == len("sep=;") && strings.HasPrefix(first, "sep=") {
		return scanner{rest: rest, separator: first[len("sep=")], consumed: 1} // Excel's declaration.
	}
	text = strings.TrimRight(text, "\x1a") // The end-of-file mark of DOS.
	best, bestShare := scanner{rest: text, separator: ','}, 0.0
	for _, separator := range []byte{'\t', ';', '|', ',', blanks} {
		s := scanner{rest: text, separator: separator}
		records, split := s.sample(), 0
		for _, r := range records {
			if r.isSplit() && !isPythonDict(r.fields[0]) {
				split++
			}
		}
		// Blanks split titles too, so they have to win by more than those.
		share := float64(split) / float64(max(1, len(records)))
		if share > bestShare && (bestShare < 0.5 || separator != blanks && share == 1) {
			best, bestShare = s, share
		}
	}
	return best
}

// isPythonDict recognises the attributes that NetworkX writes after an edge.
func isPythonDict(field string) bool { return strings.Contains(field, "{'") }

// normalName reduces a column's name to its lower-case letters and digits.
func normalName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// findColumn returns the position of a name in a header, exactly or else
// ignoring case and punctuation, or -1.
func findColumn(header []string, name string) int {
	if i := slices.Index(header, name); i >= 0 || normalName(name) == "" {
		return i
	}
	return slices.IndexFunc(header, func(h string) bool { return normalName(h) == normalName(name) })
}
