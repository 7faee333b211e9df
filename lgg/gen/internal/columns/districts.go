package columns

// Where many codes are rare, as postcodes are, one value for them all would be no use. They are grouped instead by
// their town and by how they start. Each group is drawn as one level, and its rows then get made-up codes.

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/table"
)

// districts say which levels of a column stand for rare codes.
type districts struct {
	All   []district `json:"all"`
	Towns []string   `json:"towns,omitempty"` // The columns in which a code has one value.
}

// A district is the rare codes of k people or more.
type district struct {
	Level  string `json:"level"`
	Prefix string `json:"prefix,omitempty"`
	Shape  string `json:"shape"` // As [patternOf] gives it.
	Codes  int    `json:"codes"` // How many different ones it has.

	rows []int32 // Only fitting knows.
}

var postcodeName = regexp.MustCompile(`(?i)(^|[^a-z])(zip|post(al)?[ _-]?code|postal|plz)([^a-z]|$|code)`)

// patternOf writes 9 for each digit, A for each capital and a for each other Latin letter.
func patternOf(code string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case '0' <= r && r <= '9':
			return '9'
		case 'A' <= r && r <= 'Z':
			return 'A'
		case 'a' <= r && r <= 'z':
			return 'a'
		}
		return r
	}, code)
}

// A zoning holds a column of codes while its districts are found.
type zoning struct {
	quorum
	codes []string
	of    []int32 // Each row's code, or -1.
}

// fitDistricts returns the districts of a column, and the column with their levels for their codes. It returns nil and
// the column as it is unless over a tenth of the rows have rare codes that nothing else repeats.
func (f fitting) fitDistricts(c *column, from table.Column) (*districts, table.Column) {
	if !f.mayHaveDistricts(c, from) {
		return nil, from
	}
	z := zoning{quorum: f.quorum}
	z.codes, z.of = from.Distinct()
	var rare []int32
	common := 0
	for _, rows := range membersOf(z.of, len(z.codes)) {
		if z.met(rows) {
			common++
		} else {
			rare = append(rare, rows...)
		}
	}
	if 10*len(rare) <= from.Len()-missingIn(from) || f.trees && common >= manyLevels || f.repeats(from, z, rare) {
		return nil, from
	}
	towns, names := z.towns(f.table.Without(from.Name), rare)
	d, cells := &districts{Towns: names}, from.Cells()
	for _, town := range towns {
		shapes, _ := z.divide(town, patternOf)
		for _, rows := range shapes {
			d.All = append(d.All, z.byPrefix(rows, 0)...)
		}
	}
	first := beyond(from.AsIntegers().Integers)
	for i := range d.All {
		own := &d.All[i]
		own.Level = strconv.FormatInt(first+int64(i), 10)
		if from.Kind == table.Category {
			own.Level = "district " + own.Level
		}
		for _, row := range own.rows {
			cells[row] = own.Level
		}
	}
	return d, WithCells(from, cells)
}

// mayHaveDistricts reports whether a column has postcodes, or whole numbers that are codes and name nobody.
func (f fitting) mayHaveDistricts(c *column, from table.Column) bool {
	switch {
	case from.Known != nil:
		return false
	case postcodeName.MatchString(from.Name):
		return from.Kind == table.Category || holdsCodes(from)
	}
	return c.Use == table.AsNumber && holdsCodes(from) && !f.namesOnly(c, from)
}

// repeats reports whether a twentieth of some rows have their code in another column too, or in the row before in a
// group. Codes that are made up row by row would lose that.
func (f fitting) repeats(from table.Column, z zoning, rows []int32) bool {
	isOften := func(holds func(row int32) bool) bool {
		return 20*len(slices.DeleteFunc(slices.Clone(rows), holds)) <= 19*len(rows)
	}
	for _, other := range slices.Concat(f.table.Without(from.Name).Columns, f.given.Columns) {
		isEqual := func(row int32) bool { return other.Cell(int(row)) == from.Cell(int(row)) }
		if other.Kind == from.Kind && isOften(isEqual) {
			return true
		}
	}
	return slices.ContainsFunc(f.chains, func(c *chain) bool {
		return c.hasManyGroups() && isOften(func(row int32) bool {
			before := c.earlier(int(row), false, nil)
			return before >= 0 && z.of[before] == z.of[row]
		})
	})
}

// partition returns some rows by a key, in order of its first appearance.
func partition(rows []int32, keyOf func(row int32) string) (parts [][]int32) {
	places := map[string]int{}
	for _, row := range rows {
		key := keyOf(row)
		if _, seen := places[key]; !seen {
			places[key], parts = len(parts), append(parts, nil)
		}
		parts[places[key]] = append(parts[places[key]], row)
	}
	return parts
}

// towns divides some rows by each category that their code fixes, unless that leaves most of them among too few
// people. It returns the names of those categories too.
func (z zoning) towns(t table.Table, rows []int32) (parts [][]int32, names []string) {
	parts = [][]int32{rows}
	for _, c := range t.Columns {
		if c.Kind != table.Category || !z.fixes(c) {
			continue
		}
		var finer [][]int32
		for _, part := range parts {
			finer = append(finer, partition(part, func(row int32) string { return c.Cell(int(row)) })...)
		}
		finer = slices.DeleteFunc(finer, func(part []int32) bool { return !z.met(part) })
		if 2*len(slices.Concat(finer...)) > len(rows) {
			parts, names = finer, append(names, c.Name)
		}
	}
	return parts, names
}

// fixes reports whether no code goes with two values of a category.
func (z zoning) fixes(c table.Column) bool {
	values := slices.Repeat([]int64{-1}, len(z.codes))
	for row, code := range z.of {
		if code < 0 || !c.Has(row) {
			continue
		}
		if values[code] >= 0 && values[code] != c.Integers[row] {
			return false
		}
		values[code] = c.Integers[row]
	}
	return true
}

// divide returns the rows of k people or more that share something of their code, from the most down, and the rest.
func (z zoning) divide(rows []int32, shared func(code string) string) (parts [][]int32, rest []int32) {
	for _, part := range partition(rows, func(row int32) string { return shared(z.codes[z.of[row]]) }) {
		if z.met(part) {
			parts = append(parts, part)
		} else {
			rest = append(rest, part...)
		}
	}
	slices.SortStableFunc(parts, func(a, b []int32) int { return len(b) - len(a) })
	return parts, rest
}

// byPrefix returns the districts of k people or more whose rare codes have one shape, and share so many bytes.
func (z zoning) byPrefix(rows []int32, shared int) (all []district) {
	parts, rest := z.divide(rows, func(code string) string { return code[:shared+1] })
	if rest != nil && !z.met(rest) {
		parts, rest = parts[:len(parts)-1], append(rest, parts[len(parts)-1]...)
	}
	for _, part := range parts {
		all = append(all, z.byPrefix(part, shared+1)...)
	}
	if rest != nil {
		all = append(all, z.district(rest, shared))
	}
	return all
}

func (z zoning) district(rows []int32, shared int) district {
	codes, code := partition(rows, func(row int32) string { return z.codes[z.of[row]] }), z.codes[z.of[rows[0]]]
	return district{Prefix: code[:shared], Shape: patternOf(code), Codes: len(codes), rows: rows}
}

// addPool makes a district of the codes that were in none, if they have a level and k people share their shape. It
// takes each row's level. It returns nil if there is then no district.
func (d *districts) addPool(from table.Column, l *levels, of []int32, q quorum) *districts {
	if d == nil {
		return nil
	}
	z, pool := zoning{quorum: q}, len(l.Counts)-1
	z.codes, z.of = from.Distinct()
	if shapes, _ := z.divide(membersOf(of, len(l.Counts))[pool], patternOf); l.pooled && shapes != nil {
		last := z.district(shapes[0], 0)
		last.Level = l.Values.AsIntegers().Cell(pool)
		d.All = append(d.All, last)
	}
	if d.All == nil {
		return nil
	}
	return d
}

// spell returns one of a finished table's columns with made-up codes for the levels of its districts. No code is in
// two districts or towns, or is a common one, unless its shape allows too few.
func (d *districts) spell(c table.Column, t table.Table, rng *rand.Rand) table.Column {
	values, of := c.Distinct()
	members, cells, used := membersOf(of, len(values)), c.Cells(), map[string]bool{}
	for _, value := range values {
		used[value] = true
	}
	towns := slices.DeleteFunc(slices.Clone(t.Columns), func(c table.Column) bool {
		return !slices.Contains(d.Towns, c.Name)
	})
	townOf := func(row int32) (town string) {
		for _, c := range towns {
			town += fmt.Sprintf("%q", c.Cell(int(row)))
		}
		return town
	}
	for _, own := range d.All {
		level := slices.Index(values, own.Level)
		if level < 0 {
			continue
		}
		for _, rows := range partition(members[level], townOf) {
			codes := make([]string, max(1, min(len(rows), own.Codes*len(rows)/len(members[level]))))
			for i := range codes {
				codes[i] = own.unusedCode(used, c.Kind != table.Category, rng)
			}
			for i, place := range rng.Perm(len(rows)) {
				cells[rows[place]] = codes[i%len(codes)]
			}
		}
	}
	return WithCells(c, cells)
}

// unusedCode draws a code, and marks it as used. The prefix shrinks for as long as it leaves no room.
func (d district) unusedCode(used map[string]bool, isNumber bool, rng *rand.Rand) string {
	const tries = 50
	alphabets := map[byte]string{'9': decimal, 'A': strings.ToUpper(lowerCase), 'a': lowerCase}
	code := []byte(d.Prefix + d.Shape[len(d.Prefix):])
	for try := range tries * (len(d.Prefix) + 1) {
		for i := len(d.Prefix) - try/tries; i < len(code); i++ {
			alphabet := alphabets[d.Shape[i]]
			if i == 0 && isNumber && alphabet == decimal {
				alphabet = decimal[1:]
			}
			if alphabet != "" {
				code[i] = alphabet[rng.IntN(len(alphabet))]
			}
		}
		if !used[string(code)] {
			break
		}
	}
	used[string(code)] = true
	return string(code)
}

func (d *districts) valid() bool {
	return d == nil || !slices.ContainsFunc(d.All, func(own district) bool {
		return own.Shape == "" || len(own.Prefix) > len(own.Shape) || own.Codes < 1 || own.Codes > 1<<31
	})
}
