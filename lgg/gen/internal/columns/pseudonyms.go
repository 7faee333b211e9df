package columns

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// pseudonyms number the nodes in a way that gives none of the original's ids or names, in any column.
type pseudonyms struct {
	Prefix string `json:"prefix,omitempty"` // Of text.
	First  int64  `json:"first"`
	Suffix string `json:"suffix,omitempty"` // Of an e-mail address.

	// Phones, if set, take the place of the numbers, which only shift them.
	Phones *phones `json:"phones,omitempty"`
	// Form, if set, gives the values until its runs are used up.
	Form *form `json:"form,omitempty"`
	// Among is set if the values are the ids of another table, which has so many rows for each of this one.
	Among float64 `json:"among,omitempty"`
}

func (p *pseudonyms) valid() bool {
	return p.First <= math.MaxInt64-graph.MaxNodes && p.Phones.valid() && (p.Phones == nil || p.First >= 0) &&
		p.Form.valid() && p.Among >= 0 && p.Among <= 1
}

// needsVersion4 reports whether an earlier lgg would misread the pseudonyms, which may be nil.
func (p *pseudonyms) needsVersion4() bool { return p != nil && (p.Form != nil || p.Among > 0) }

// A namer makes up values for the columns of one table.
type namer struct {
	*Taken
	k     int
	crowd *given.Crowd
}

// namer adds a table's own values to those that are taken, which may be nil. What it makes up
// shows nothing that under k of the people in the table have in common.
func (t *Taken) namer(own table.Table, k int, people given.People) namer {
	if t == nil {
		t = NewTaken()
		t.shared = false
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.addTable(own)
	return namer{t, k, people.Crowd()}
}

// pseudonyms returns names for a column's rows. If it holds the values of an earlier column, it gets that one's.
func (n namer) pseudonyms(c table.Column) *pseudonyms {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	own := n.add(c, false)
	from := n.origin(own)
	if from.made == nil {
		from.isID = from.isID || own.isID
		if from != own {
			n.crowd = given.People(nil).Crowd() // Its rows are another table's.
		}
		from.made = n.makeUp(from)
	}
	p := *from.made
	if from.Len() < own.Len() && from.unique() && !own.unique() {
		p.Among = float64(from.Len()) / float64(own.Len())
	}
	return &p
}

// origin returns the first source whose values another holds, which may be that one itself.
func (t *Taken) origin(s *source) *source {
	among := len(t.sources)
	if s.place >= 0 {
		among = s.place
	}
	if s.whole != nil {
		return t.origin(s.whole)
	}
	if i := t.keys.Holding(s.Column, among); i >= 0 && (t.sources[i].Len() >= s.Len() || !s.unique()) {
		return t.origin(t.sources[i])
	}
	return s
}

// holdsKeys reports whether a column that would be kept holds ids, names or addresses that are taken.
func (n namer) holdsKeys(c table.Column) bool {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	i := n.keys.Holding(differentOf(c), len(n.sources))
	if i < 0 {
		return n.keys.AreMentionedIn(n.commonWords(c))
	}
	return n.sources[i] != n.seen[digestOf(c.AsIntegers().Cells())]
}

// commonWords returns the values of a category that k people have. No other is kept.
func (n namer) commonWords(c table.Column) table.Column {
	common := table.Column{Kind: table.Text}
	if c.Kind != table.Category {
		return common
	}
	rows := make([][]int32, len(c.Levels))
	for row, level := range c.Integers {
		if c.Has(row) {
			rows[level] = append(rows[level], int32(row))
		}
	}
	for level, value := range c.Levels {
		if n.crowd.Reaches(n.k, rows[level]) {
			common.Texts = append(common.Texts, value)
		}
	}
	return common
}

// differentOf returns the first row with each of a column's first thousand values.
func differentOf(c table.Column) table.Column {
	var rows []int
	seen := map[int64]bool{}
	c = c.AsIntegers()
	for row := 0; row < len(c.Integers) && len(rows) < 1000; row++ {
		if x := c.Integers[row]; c.Has(row) && !seen[x] {
			rows, seen[x] = append(rows, row), true
		}
	}
	return c.Rows(rows)
}

// isKey reports whether a column of whole numbers is one of those that were given as ids.
func (n namer) isKey(c table.Column) bool {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return c.Kind == table.Integer && slices.ContainsFunc(n.sources, func(s *source) bool {
		return s.Kind == c.Kind && s.Name == c.Name && slices.Equal(s.Integers, c.Integers) && s.unique()
	})
}

// groupedDigits matches what may be a phone number or a date. One that is made up might reach someone, or be invalid.
var groupedDigits = regexp.MustCompile(`^[(+]*\d+([ ()./:-]+\d+){2,}$|^\d{3,5}[ -]\d{4,8}$`)

func (n namer) makeUp(s *source) *pseudonyms {
	switch {
	case s.HoldsPhones():
		return &pseudonyms{First: 37 * int64(max(0, s.place)), Phones: phonesFor(n.phones, s.Column, n.k)}
	case s.HoldsEmails():
		return &pseudonyms{Prefix: n.freshPrefix("user"), First: n.firstSerial(s), Suffix: reservedDomain}
	}
	f, members := n.formOf(s.Column)
	if f != nil && !s.isID && !s.Identifier && groupedDigits.MatchString(members[0].text) {
		f = nil
	}
	if s.Kind != table.Integer {
		return &pseudonyms{
			Prefix: n.freshPrefix(prefixFor(s)), First: n.firstSerial(s), Form: n.withRuns(f, members, s),
		}
	}
	if f == nil || f.Places != nil || f.Prefix != "" {
		f, members = &form{}, nil
	}
	f = n.withRuns(f, members, s)
	first, taken := f.Runs[0][0], n.serials(f).taken
	if isLast := len(taken) == 0 || first > slices.Max(taken); !n.shared && isLast && first == beyond(s.Integers) {
		return &pseudonyms{First: first} // It can go on for ever, and any version of lgg can read it.
	}
	return &pseudonyms{Form: f}
}

// firstSerial returns the power of ten from which made-up text is numbered, so that no number in it is a real id.
// Real ids that merely count their rows do not matter.
func (t *Taken) firstSerial(s *source) int64 {
	taken, first := t.serials(&form{}).taken, int64(1)
	if len(taken) == 0 || taken[len(taken)-1] <= 2*int64(len(taken)) {
		return first
	}
	for ; first < largestPower; first *= 10 {
		if at, _ := slices.BinarySearch(taken, first); at == len(taken) || taken[at]-first > ampleScale*int64(s.Len()) {
			break
		}
	}
	return first
}

func (n namer) formOf(c table.Column) (*form, []specimen) {
	var all []specimen
	seen := map[string]bool{}
	for _, row := range spread(c) {
		if text := c.Cell(int(row)); !seen[text] {
			all, seen[text] = append(all, specimen{text, row}), true
		}
	}
	return formOf(all, func(some []specimen) bool {
		rows := make([]int32, len(some))
		for i, s := range some {
			rows[i] = s.row
		}
		return n.crowd.Reaches(n.k, rows)
	})
}

// withRuns reserves serial numbers for a form that some of a column's values have. It returns nil if there are none.
func (t *Taken) withRuns(f *form, members []specimen, s *source) *form {
	if f == nil {
		return nil
	}
	avoided, count := t.serials(f), int64(max(1, s.different()))
	var fixed run
	if f.Places != nil {
		space, _ := f.space()
		f.Runs = avoided.find(run{0, space}, space/3, count)
	} else {
		var greatest int64
		fixed, greatest = f.numberRange(members)
		if s.Kind == table.Integer {
			greatest = slices.Max(append([]int64{0}, s.Integers...))
		}
		f.Runs = t.numberRuns(avoided, fixed, greatest, count)
	}
	if f.Runs == nil {
		return nil
	}
	if s.isID || s.Kind != table.Integer || fixed[1] > 0 { // A mere count of the rows leaves its numbers to others.
		t.reserved[f.family()] = avoided.with(f.Runs).reserved
	}
	return f
}

// numberRuns returns numbers of the real ones' fixed width while there are any, then of their type, and then larger.
// It prefers those that are no real id by themselves either.
func (t *Taken) numberRuns(avoided serials, fixed run, greatest, count int64) (runs []run) {
	strict := avoided
	strict.taken = slices.Sorted(slices.Values(slices.Concat(avoided.taken, t.serials(&form{}).taken)))
	find := func(within run, start, count int64) []run {
		if found := strict.with(runs).find(within, start, count); found != nil {
			return found
		}
		return avoided.with(runs).find(within, start, count)
	}
	if fixed[1] > 0 {
		runs = find(fixed, roundAbove(greatest), count)
	}
	if capacity(runs) < ampleScale*count {
		runs = append(runs, find(run{1, limitOf(greatest) - 1}, beyond([]int64{greatest}), count)...)
	}
	return append(runs, avoided.with(runs).endless())
}

// serials returns those with which a form would spell a real value, or one that has been made up.
func (t *Taken) serials(f *form) serials {
	s, serialOf := serials{reserved: t.reserved[f.family()]}, f.serialOf()
	for spelling := range t.each {
		if serial, fits := serialOf(spelling); fits {
			s.taken = append(s.taken, serial)
		}
	}
	slices.Sort(s.taken)
	if f.Places == nil && unspelled(f.Prefix+f.Suffix) == "" {
		return s.asNumerals()
	}
	return s
}

// prefixFor returns the words of a column's name, less the "id" that ends a column of ids.
func prefixFor(s *source) string {
	words := slices.DeleteFunc(table.Words(s.Name), isNumeral)
	if s.isID {
		words = slices.DeleteFunc(words, func(word string) bool { return word == "id" })
		return cmp.Or(strings.Join(words, "-"), "node")
	}
	return cmp.Or(strings.Join(words, "-"), "text")
}

// freshPrefix adds letters to a prefix until no real or made-up value is that and a number. It ends it with a hyphen.
func (t *Taken) freshPrefix(prefix string) string {
	isUsed := func() bool {
		start := unspelled(prefix)
		for spelling := range t.each {
			if rest, found := strings.CutPrefix(spelling, start); found && rest != "" && isNumeral(rest[:1]) {
				return true
			}
		}
		return t.prefixes[start]
	}
	for isUsed() {
		prefix += "x"
	}
	t.prefixes[unspelled(prefix)] = true
	return prefix + "-"
}

const largestPower = 1e18

// beyond returns the first power of ten above the numbers. Those of 19 digits are hashes, and too sparse to meet.
func beyond(numbers []int64) int64 {
	power := int64(10)
	for most := slices.Max(numbers); power <= most && power < largestPower; {
		power *= 10
	}
	return power
}

// column returns n values, all present.
func (p *pseudonyms) column(n int) table.Column {
	if different := max(1, int(p.Among*float64(n))); p.Among > 0 && different < n {
		all, rows := *p, make([]int, n)
		for row := range rows {
			rows[row] = row % different
		}
		all.Among = 0
		return all.column(different).Rows(rows)
	}
	c := p.formed(n)
	for v := range int64(n - c.Len()) {
		switch {
		case p.Phones != nil && p.Phones.Integers:
			digits, _ := strconv.ParseInt(table.Digits(p.Phones.number(v, p.First)), 10, 64) // At most 18 fit.
			c.Integers = append(c.Integers, digits)
		case p.Phones != nil:
			c.Texts = append(c.Texts, p.Phones.number(v, p.First))
		case p.Prefix == "":
			c.Integers = append(c.Integers, p.First+v)
		default:
			c.Texts = append(c.Texts, p.Prefix+strconv.FormatInt(p.First+v, 10)+p.Suffix)
		}
	}
	if c.Texts != nil {
		c.Kind = table.Text
	}
	return c
}

// formed returns as many of n values as the form has.
func (p *pseudonyms) formed(n int) table.Column {
	c := table.Column{Kind: table.Integer}
	if p.Form == nil || p.Phones != nil {
		return c
	}
	spell := p.Form.speller()
	for _, r := range p.Form.Runs {
		for serial := r[0]; serial < r.end() && c.Len() < n; serial++ {
			if p.Prefix == "" {
				c.Integers = append(c.Integers, serial)
			} else {
				c.Texts = append(c.Texts, spell(serial))
			}
		}
	}
	return c
}
