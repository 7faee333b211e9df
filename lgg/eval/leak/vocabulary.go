package leak

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A vocabulary holds the distinct values of one column.
type vocabulary struct {
	table.Column
	terms []term
	byKey map[string]int32 // The index of each term.
	usage map[string]int   // In how many terms each word is, if the column holds text.

	sought []term // Those that are one node's, or name or reach a person, unless they are serial.
	decoys func() decoys

	measure  bool // Whether it holds numbers or dates that describe the nodes.
	contacts bool // Whether it holds e-mail addresses or phone numbers.
	people   bool // Whether it names people who have many rows each, as doctors do.
	keys     bool // Whether it holds ids, which no two people share.
	serial   bool // Whether it only counts the nodes, as any other table of its size might.
}

// A term is a value, with the first row that has it and the number of rows that do.
type term struct {
	words      []string
	row, count int32
}

func newVocabulary(t table.Table, c table.Column) *vocabulary {
	v := &vocabulary{Column: c, byKey: map[string]int32{}, usage: map[string]int{}}
	for row := range c.Len() {
		words := wordsOf(c, row)
		key := keyOf(words)
		if i, seen := v.byKey[key]; seen {
			v.terms[i].count++
		} else if len(key) >= shortestValue {
			v.byKey[key] = int32(len(v.terms))
			v.terms = append(v.terms, term{words, int32(row), 1})
		}
	}
	for _, t := range v.terms {
		for i := 0; i < len(t.words) && len(t.words) > 1; i++ {
			v.usage[t.words[i]]++
		}
	}
	v.contacts = c.HoldsEmails() || c.HoldsPhones()
	v.measure = t.Use(c) == table.AsNumber && !v.contacts
	v.keys = t.Use(c) == table.AsID || t.Use(c) == table.AsIdentifier
	if v.measure {
		v.serial = isGrid(c.SortedNumbers())
	} else {
		v.serial = !v.contacts && v.countsNodes(c.Name == t.ID || strings.HasSuffix(c.Name, mailbox))
	}
	v.people = !v.contacts && c.HoldsWords() && !v.identifies() && graph.NamesPeople(c)
	for _, t := range v.terms {
		if !v.serial && (t.count == 1 || v.contacts || v.people && !graph.MeansNobody(c.Cell(int(t.row)))) {
			v.sought = append(v.sought, t)
		}
	}
	v.decoys = sync.OnceValue(v.makeDecoys)
	return v
}

// eachKey calls visit with every key that the column's cells may hide. A cell is also read without the words at its
// ends that nearly all have, as "urn:" or the rest of a stock sentence.
func (v *vocabulary) eachKey(visit func(key string)) {
	varies := func(word string) bool { return 10*v.usage[word] < 9*len(v.terms) || len(v.terms) < 20 }
	for _, t := range v.terms {
		inner := t.words[max(0, slices.IndexFunc(t.words, varies)):]
		for len(inner) > 0 && !varies(inner[len(inner)-1]) {
			inner = inner[:len(inner)-1]
		}
		if len(inner) < len(t.words) && !isNumeral(keyOf(inner)) { // A bare number would be a mere serial one.
			for _, key := range spellings(inner) {
				visit(key)
			}
		}
		eachKey(v.Column, int(t.row), t.words, visit)
	}
}

// countsNodes reports whether the values are numbers that start from about 0, or from a round number such as 100000,
// as a fresh numbering does. Ids and mailboxes may also have a prefix.
func (v *vocabulary) countsNodes(mayHavePrefix bool) bool {
	least, most := math.MaxInt, 0
	for _, t := range v.terms {
		last, first := len(t.words)-1, v.terms[0].words
		number, err := strconv.Atoi(t.words[last])
		prefixed := mayHavePrefix && slices.Equal(t.words[:last], first[:len(first)-1])
		if err != nil || last > 0 && !prefixed {
			return false
		}
		least, most = min(least, number), max(most, number)
	}
	round := len(strings.TrimRight(strconv.Itoa(least-least%2), "0")) == 1 && most-least < 2*v.Len()
	return most < 10*v.Len() || round
}

// isGrid reports whether many sorted numbers are evenly spaced, as weekly dates are, so that their range tells them
// all. Of the gaps between random numbers, a quarter are over twice the median.
func isGrid(sorted []float64) bool {
	gaps := slices.Sorted(slices.Values(num.Differences(slices.Compact(slices.Clone(sorted)))))
	return len(gaps) >= 50 && gaps[len(gaps)*95/100] <= 2*gaps[len(gaps)/2]
}

// isRun reports whether most values are whole numbers that follow another of them, as fresh ids do.
func (v *vocabulary) isRun() bool {
	following := 0
	for key := range v.byKey {
		number, err := strconv.Atoi(key)
		if _, follows := v.byKey[strconv.Itoa(number-1)]; follows && err == nil {
			following++
		}
	}
	return 10*following > 9*len(v.byKey)
}

// identifies reports whether the values are names of the nodes: nine in ten are unique, and they measure nothing.
// A few numbers or categories could be unique by chance.
func (v *vocabulary) identifies() bool {
	rows := 0
	for _, t := range v.terms {
		rows += int(t.count)
	}
	return !v.measure && (v.Kind == table.Text || len(v.terms) >= 20) && 10*len(v.terms) >= 9*rows
}

// refersTo reports whether four fifths of the values are names in another column, as managers' ids are.
func (v *vocabulary) refersTo(other *vocabulary) bool {
	shared := 0
	for key := range v.byKey {
		if _, found := other.byKey[key]; found {
			shared++
		}
	}
	return other.identifies() && 5*shared >= 4*len(v.terms)
}

// surprise estimates, in bits, how unlikely a fresh value is to be these words. A word that other terms use has their
// frequency. Any other has three bits for each letter or digit, less the zeros at the ends of a number.
func (v *vocabulary) surprise(words []string) (bits float64) {
	for _, word := range words {
		if others := v.usage[word] - 1; others > 0 {
			bits += max(0, math.Log2(float64(len(v.terms))/float64(others)))
		} else {
			bits += 3 * float64(utf8.RuneCountInString(strings.Trim(word, "0")))
		}
	}
	return bits
}
