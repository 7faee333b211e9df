package graph

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/lgg-go/lggbench/lgg/table"
)

// Keys are columns of ids, names or addresses, of which any other column may hold values that no schema declares.
// They are safe for concurrent use.
type Keys struct {
	stems    []string // What each names, such as "customer".
	keys     []func() *key
	shortest []int // Of each one's values. A column with only shorter ones needs no look-up.

	arePeople []func() bool
}

// With adds columns whose names say what they name, as customer_id and "customers id" do.
func (k Keys) With(columns ...table.Column) Keys {
	k.stems, k.keys, k.shortest = slices.Clip(k.stems), slices.Clip(k.keys), slices.Clip(k.shortest)
	k.arePeople = slices.Clip(k.arePeople)
	for _, c := range columns {
		k.arePeople = append(k.arePeople, sync.OnceValue(func() bool { return NamesPeople(c) }))
		shortest := 0
		for _, text := range c.Texts {
			if length := len(spelling(text)); length > 0 {
				shortest = min(length, cmp.Or(shortest, length))
			}
		}
		k.shortest = append(k.shortest, shortest)
		k.stems = append(k.stems, strings.TrimSuffix(stemOf(c.Name), "s"))
		k.keys = append(k.keys, sync.OnceValue(func() *key { return newKey(c.AsIntegers(), true, table.AsID) }))
	}
	return k
}

// IDsOf returns a set's ids as a column for [Keys.With].
func (g *Graph) IDsOf(s NodeSet) table.Column {
	name := s.Table.ID
	if stemOf(name) == "" {
		name = s.Name + " id"
	}
	return table.Column{Name: name, Kind: table.Text, Texts: g.LocalIDs(s)}
}

// Holding returns the place of the first among so many keys whose values a column holds, or -1.
//
// The evidence is that of [Graph.References], but small serial numbers count only in a column that is called after
// the key. One value is enough if it is an address, or a code of letters and digits.
//
// Time O(n log n) for each key once, and then O(rows) and at most a thousand steps for each.
func (k Keys) Holding(c table.Column, among int) int {
	if c = c.AsIntegers(); !canName(c) {
		return -1
	}
	own, stem := newCandidate(c, table.AsNumber), stemOf(c.Name)
	for i, lookUp := range k.keys[:among] {
		if !slices.ContainsFunc(own.values, func(value string) bool { return len(value) >= k.shortest[i] }) {
			continue
		}
		endsAlike := own.hint.coded && strings.HasSuffix(stem, " "+k.stems[i])
		own.hint.names = k.stems[i] != "" && (stem == k.stems[i] || endsAlike)
		isKey := func(value string) bool {
			_, found := lookUp().rows[value]
			return found && isUnmistakable(value)
		}
		if slices.ContainsFunc(own.values, isKey) || own.refersTo(lookUp(), nil) {
			return i
		}
	}
	return -1
}

// AreMentionedIn reports whether a column's values have keys of two to four words within them, as "Rent to Ann Lee"
// has a name. One value is enough if the key names people, and otherwise most must. It reads a thousand at most.
func (k Keys) AreMentionedIn(c table.Column) bool {
	values, phrases := firstWords(c), map[string][]string{}
	for _, value := range values {
		if all := phrasesIn(value); all != nil {
			phrases[value] = all
		}
	}
	for i := 0; i < len(k.keys) && len(phrases) > 0; i++ {
		isKey := func(phrase string) bool {
			_, found := k.keys[i]().rows[phrase]
			return found
		}
		share := shareOf(values, func(value string) bool { return slices.ContainsFunc(phrases[value], isKey) })
		if share > 0.5 || share > 0 && k.arePeople[i]() {
			return true
		}
	}
	return false
}

// phrasesIn returns each run of two to four words, in lower case.
func phrasesIn(text string) (phrases []string) {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M) && !strings.ContainsRune("'’-", r)
	})
	for first := range words {
		for end := first + 2; end <= min(first+4, len(words)); end++ {
			phrases = append(phrases, strings.Join(words[first:end], " "))
		}
	}
	return phrases
}

// isUnmistakable reports whether a value is no ordinary word, number or date.
func isUnmistakable(value string) bool {
	_, notNumber := strconv.ParseFloat(value, 64)
	isCode := len(table.Digits(value)) >= 3 && strings.ContainsFunc(value, unicode.IsLetter) && notNumber != nil
	return isCode && !strings.Contains(value, " ") || strings.Contains(value, "@")
}

// labeledSet returns the place of the set whose table has the column of labels, or -1 unless there are several sets.
func (g *Graph) labeledSet() int {
	return slices.IndexFunc(g.sets, func(s NodeSet) bool { return s.Table.Label != "" })
}

// holdsPrivateIDs reports whether a column holds the ids of a set that is not public.
func (g *Graph) holdsPrivateIDs(c table.Column) bool {
	var ids []table.Column
	for _, s := range g.sets {
		if !s.Public {
			ids = append(ids, g.IDsOf(s))
		}
	}
	return Keys{}.With(ids...).Holding(c, len(ids)) >= 0
}
