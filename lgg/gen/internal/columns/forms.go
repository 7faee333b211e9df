package columns

// Made-up values have the form that most of the real ones share, if those belong to MinGroup people or more.

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A form spells serial numbers: as a number between a prefix and a suffix, as in ACC-000123, or else with one
// character in each of its places, as in a UUID.
type form struct {
	Prefix string `json:"prefix,omitempty"`
	Width  int    `json:"width,omitempty"` // Zeros fill the number up to so many digits.
	Suffix string `json:"suffix,omitempty"`

	Places []string `json:"places,omitempty"` // The characters that each may have.

	Runs []run `json:"runs"` // The serial numbers to use, none of which gives a real value.
}

const (
	longestForm = 80
	decimal     = "0123456789"
	lowerCase   = "abcdefghijklmnopqrstuvwxyz"
)

func (f *form) valid() bool {
	if f == nil {
		return true
	}
	space, _ := f.space()
	isDamaged := func(r run) bool {
		return r[0] < 0 || r[1] < 1 || r.end() < 0 || r[1] > 1e12 || f.Places != nil && r.end() > space
	}
	return f.Width >= 0 && f.Width <= longestForm && len(f.Places) <= longestForm && !slices.Contains(f.Places, "") &&
		!slices.ContainsFunc(f.Runs, isDamaged)
}

// space returns how many serial numbers the places can spell, and the first place that a number determines.
// Any before that are filled at random.
func (f *form) space() (size int64, first int) {
	size, first = 1, len(f.Places)
	for first > 0 && size <= largestPower/int64(max(1, len(f.Places[first-1]))) {
		first--
		size *= int64(len(f.Places[first]))
	}
	return size, first
}

// scrambler returns a factor whose multiples meet every number below a size, and lie far apart.
func scrambler(size int64) int64 {
	factor := int64(float64(size) / math.Phi)
	for new(big.Int).GCD(nil, nil, big.NewInt(factor), big.NewInt(size)).Int64() != 1 {
		factor++
	}
	return factor
}

func timesModulo(a, b, modulus int64) int64 {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return int64(bits.Rem64(high, low, uint64(modulus)))
}

// speller returns the function that spells a serial number.
func (f *form) speller() func(serial int64) string {
	if f.Places == nil {
		return func(serial int64) string { return fmt.Sprintf("%s%0*d%s", f.Prefix, f.Width, serial, f.Suffix) }
	}
	space, first := f.space()
	factor := scrambler(space)
	return func(serial int64) string {
		text, rest := make([]byte, len(f.Places)), uint64(timesModulo(serial, factor, space))
		filler := rand.NewPCG(rest, uint64(serial))
		for i, place := range slices.Backward(f.Places) {
			if i < first {
				rest = filler.Uint64()
			}
			text[i], rest = place[rest%uint64(len(place))], rest/uint64(len(place))
		}
		return string(text)
	}
}

// family is the same for two forms that could spell one value with one serial number.
func (f *form) family() string {
	return unspelled(f.Prefix) + " " + strings.ToLower(f.Suffix+strings.Join(f.Places, " "))
}

// serialOf returns a function that gives the serial number which could spell a value, once that is unspelled.
func (f *form) serialOf() func(spelling string) (int64, bool) {
	if f.Places == nil {
		prefix, suffix := unspelled(f.Prefix), strings.TrimPrefix(unspelled("x"+f.Suffix), "x")
		return func(spelling string) (int64, bool) {
			rest, starts := strings.CutPrefix(spelling, prefix)
			digits, ends := strings.CutSuffix(rest, suffix)
			if !starts || !ends || !isNumeral(digits) {
				return 0, false
			}
			serial, err := strconv.ParseInt(cmp.Or(digits, "0"), 10, 64)
			return serial, err == nil
		}
	}
	space, first := f.space()
	unscrambler := new(big.Int).ModInverse(big.NewInt(scrambler(space)), big.NewInt(space)).Int64()
	var places []string
	for _, place := range f.Places[first:] {
		if isAlphanumeric(rune(place[0])) {
			places = append(places, strings.ToLower(place))
		}
	}
	return func(spelling string) (serial int64, fits bool) {
		if len(spelling) > len(f.Places) {
			return 0, false
		}
		for i, place := range places {
			character := byte('0')
			if at := len(spelling) - len(places) + i; at >= 0 {
				character = spelling[at]
			}
			digit := strings.IndexByte(place, character)
			if digit < 0 {
				return 0, false
			}
			serial = serial*int64(len(place)) + int64(digit)
		}
		return timesModulo(serial, unscrambler, space), true
	}
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// A specimen is a value, and a row that has it.
type specimen struct {
	text string
	row  int32
}

// A sharing reports whether some specimens belong to MinGroup people.
type sharing func([]specimen) bool

// commonest returns the largest group of specimens to which a function gives one pattern, other than "".
func commonest(all []specimen, patternOf func(text string) string) (best []specimen) {
	groups := map[string][]specimen{}
	for _, s := range all {
		if pattern := patternOf(s.text); pattern != "" {
			if groups[pattern] = append(groups[pattern], s); len(groups[pattern]) > len(best) {
				best = groups[pattern]
			}
		}
	}
	return best
}

var numbered = regexp.MustCompile(`^(.*\D)??(\d{1,19})(\D*)$`)

// formOf returns the form of most of some different values, without runs, and those that have it. It may return nil.
func formOf(all []specimen, shared sharing) (*form, []specimen) {
	counted := commonest(all, func(text string) string {
		parts := numbered.FindStringSubmatch(text)
		if parts == nil || len(text) > longestForm || len(parts[2]) > 18 && parts[2] >= "9" {
			return ""
		}
		return parts[1] + "\x00" + parts[3]
	})
	shaped := commonest(all, shapeOf)
	switch {
	case 10*len(counted) < 9*len(shaped) && 2*len(shaped) > len(all) && shared(shaped):
		f := &form{Places: placesOf(shaped, shared)}
		if space, _ := f.space(); space > 1 {
			return f, shaped
		}
	case 2*len(counted) > len(all) && shared(counted):
		parts := numbered.FindStringSubmatch(counted[0].text)
		return &form{Prefix: parts[1], Suffix: parts[3]}, counted
	}
	return nil, nil
}

// shapeOf returns a code's punctuation and length, or "" for what may be a name or a phrase.
func shapeOf(text string) string {
	hasLower, hasDigit := strings.ContainsAny(text, lowerCase), strings.ContainsAny(text, decimal)
	isOther := func(r rune) bool { return r < ' ' || r > '~' }
	if len(text) > longestForm || strings.ContainsFunc(text, isOther) || hasLower && !hasDigit ||
		strings.Contains(text, " ") && (hasLower || !hasDigit) {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if isAlphanumeric(r) {
			return 'x'
		}
		return r
	}, text)
}

// alphabets have one case each, since values that differ only in case count as the same.
var alphabets = []string{
	decimal[1:], decimal, decimal + "abcdef", decimal + "ABCDEF", strings.ToUpper(lowerCase), lowerCase,
	decimal + strings.ToUpper(lowerCase), decimal + lowerCase,
}

// placesOf gives each place of one shape the few characters that enough people have there, if nearly all have those,
// and otherwise the first alphabet that covers it. It narrows a place of digits only in a long code, such as a UUID.
func placesOf(shaped []specimen, shared sharing) (places []string) {
	const few, long = 4, 16
	for i := range len(shaped[0].text) {
		var groups [unicode.MaxASCII][]specimen
		for _, s := range shaped {
			groups[s.text[i]] = append(groups[s.text[i]], s)
		}
		seen, common, covered := "", "", 0
		for character, group := range groups {
			if group != nil {
				seen += string(rune(character))
			}
			if group != nil && shared(group) {
				common, covered = common+string(rune(character)), covered+len(group)
			}
		}
		oneCase := common == strings.ToLower(common) || common == strings.ToUpper(common)
		mayNarrow := !isNumeral(common) || len(shaped[0].text) >= long
		if len(common) <= few && 20*covered >= 19*len(shaped) && oneCase && mayNarrow {
			places = append(places, common)
			continue
		}
		covers := func(alphabet string) bool { return strings.Trim(seen, alphabet) == "" }
		at := slices.IndexFunc(alphabets[min(i, 1):len(alphabets)-1], covers)
		places = append(places, alphabets[len(alphabets)-1])
		if at >= 0 {
			places[i] = alphabets[min(i, 1)+at]
		}
	}
	return places
}

// numberRange returns where the numbers of a form lie if nearly all have one width, and the greatest of them.
// It sets the form's Width if zeros fill them.
func (f *form) numberRange(counted []specimen) (fixed run, greatest int64) {
	digitsOf := func(text string) string { return text[len(f.Prefix) : len(text)-len(f.Suffix)] }
	for _, s := range counted {
		x, _ := strconv.ParseInt(digitsOf(s.text), 10, 64) // They were chosen to fit.
		greatest = max(greatest, x)
	}
	usual := commonest(counted, func(text string) string { return strconv.Itoa(len(text)) })
	if len(usual) == 0 {
		return run{}, greatest
	}
	width := len(digitsOf(usual[0].text))
	if slices.ContainsFunc(usual, func(s specimen) bool { return width > 1 && digitsOf(s.text)[0] == '0' }) {
		f.Width = width
	}
	if 50*len(usual) < 49*len(counted) {
		return run{}, greatest
	}
	least, _ := strconv.ParseInt("1"+strings.Repeat("0", width-1), 10, 64)
	end := limitOf(greatest)
	if least < largestPower {
		end = min(end, 10*least)
	}
	if f.Width > 0 {
		least = 1
	}
	return run{least, end - least}, greatest
}
