package columns

// Made-up e-mail addresses and phone numbers. They come from ranges that are set aside for examples and
// fiction, so none can reach a person. Of the original, they keep only what MinGroup nodes have in common:
// the country of the phone numbers, and how their digits are grouped. No domain is kept.

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/table"
)

// reservedDomain is set aside by RFC 2606.
const reservedDomain = "@example.com"

// A dialingPlan has a country's fictional numbers.
type dialingPlan struct {
	code     string
	trunk    string         // What comes before a number that is dialled inside the country.
	national *regexp.Regexp // A grouping that shows a number without a country code to be of this one.
	mask     string         // The usual grouping, with # for a digit.
	blocks   string         // With # for any digit, and without the code or the trunk.
}

// These are set aside by the NANPA, Ofcom, ARCEP, the Bundesnetzagentur and the ACMA.
var dialingPlans = []dialingPlan{
	{"1", "", regexp.MustCompile(`^(\([2-9]\d\d\) ?|[2-9]\d\d[ .-])\d{3}[ .-]\d{4}`), "+# ###-###-####",
		"2##55501## 3##55501## 4##55501## 6##55501## 7##55501##"},
	{"44", "0", regexp.MustCompile(`^(07\d{3} \d{6}|020 \d{4} \d{4})$`), "+## #### ######",
		"7700900### 1632960### 2079460### 1134960### 1144960### 1154960### 1164960### 1174960### 1184960### " +
			"1214960### 1314960### 1414960### 1514960### 1614960###"},
	{"33", "0", regexp.MustCompile(`^0\d([ .]\d\d){4}$`), "+## # ## ## ## ##",
		"63998#### 19900#### 26191#### 35301#### 46571#### 53649####"},
	{"49", "0", nil, "+## ## ########", "3023125### 4066969###"},
	{"61", "0", nil, "+## # #### ####",
		"25550#### 35550#### 75550#### 85550#### 27010#### 37010#### 77010#### 87010####"},
}

// phones are made-up numbers: those of some blocks and then, when these run out, those of the code +999, which
// no country has.
type phones struct {
	Mask   string   `json:"mask,omitempty"`
	Blocks []string `json:"blocks,omitempty"` // Each with as many digits as the mask has places.
	Spare  int      `json:"spare"`            // The first three digits after +999.

	Integers bool `json:"integers,omitempty"` // They are digits alone.
}

// phonesFor returns numbers like those of a column, from blocks of which none is used. It takes the digits of those.
func phonesFor(used []string, c table.Column, k int) *phones {
	p := &phones{Spare: 100, Integers: c.Kind == table.Integer}
	for p.Spare < 999 && usesBlock(used, "999"+strconv.Itoa(p.Spare)+"#########") {
		p.Spare++
	}
	plan, start, mask := commonPlan(c, k)
	for block := range strings.FieldsSeq(plan.blocks) {
		if usesBlock(used, block) {
			continue
		}
		if strings.Count(mask, "#") != len(start+block) {
			start, mask = plan.code, plan.mask
		}
		p.Mask, p.Blocks = mask, append(p.Blocks, start+block)
	}
	return p
}

// commonPlan returns the plan that most of a column's numbers follow, the digits that they have
// before a block, and their commonest grouping. What under k of them have is left empty.
func commonPlan(c table.Column, k int) (plan dialingPlan, start, mask string) {
	type style struct {
		plan        int
		start, mask string
	}
	counts, plans, present := map[style]int{}, make([]int, len(dialingPlans)), 0
	var best style
	for _, f := range c.Tally() {
		present += f.Count
		for i, plan := range dialingPlans {
			if start, follows := plan.startOf(strings.TrimSpace(f.Value)); follows {
				s := style{i, start, anyDigit.ReplaceAllString(strings.TrimSpace(f.Value), "#")}
				plans[i] += f.Count
				counts[s] += f.Count
				if counts[s] > counts[best] && strings.Trim(s.mask, "#+ ()./-") == "" {
					best = s
				}
			}
		}
	}
	most := slices.Index(plans, slices.Max(plans))
	switch {
	case plans[most] < k || 2*plans[most] < present:
		return dialingPlan{}, "", ""
	case counts[best] < k || best.plan != most:
		return dialingPlans[most], "", ""
	}
	return dialingPlans[most], best.start, best.mask
}

var anyDigit = regexp.MustCompile(`\d`)

// startOf reports whether a number is of the plan's country, and returns its digits before a block would start.
func (p dialingPlan) startOf(number string) (start string, follows bool) {
	digits := table.Digits(number)
	switch {
	case strings.HasPrefix(strings.TrimPrefix(number, "("), "+"):
		return p.code, strings.HasPrefix(digits, p.code)
	case strings.HasPrefix(number, "00"+p.code):
		return "00" + p.code, true
	case p.code == "1" && len(number) > 2 && number[0] == '1' && p.national.MatchString(number[2:]):
		return p.code, true
	}
	return p.trunk, p.national != nil && p.national.MatchString(number)
}

// usesBlock reports whether any of some strings of digits ends in a number of the block.
func usesBlock(numbers []string, block string) bool {
	return slices.ContainsFunc(numbers, func(digits string) bool {
		if len(digits) < len(block) {
			return false
		}
		for i, digit := range []byte(digits[len(digits)-len(block):]) {
			if block[i] != '#' && block[i] != digit {
				return false
			}
		}
		return true
	})
}

// number returns a different number for each serial below a thousand million. The shift changes their order.
func (p *phones) number(serial, shift int64) string {
	const stride = 7919 // It has no factor of ten, so its multiples meet every number of a block.
	scattered := func(places int, size int64) string {
		return fmt.Sprintf("%0*d", places, (serial*stride+shift%size)%size)
	}
	for _, block := range p.Blocks {
		places := strings.Count(block, "#")
		size := int64(math.Pow10(places))
		if serial < size {
			return filled(p.Mask, filled(block, scattered(places, size)))
		}
		serial -= size
	}
	return filled("+999 ### ### ######", strconv.Itoa(p.Spare)+scattered(9, 1e9))
}

// filled puts the digits in the places of a mask, in order.
func filled(mask, digits string) string {
	for _, digit := range digits {
		mask = strings.Replace(mask, "#", string(digit), 1)
	}
	return mask
}

func (p *phones) valid() bool {
	misfits := func(block string) bool {
		places := strings.Count(block, "#")
		return len(block) != strings.Count(p.Mask, "#") || len(block) > 18 || places < 1 || places > 9 ||
			len(table.Digits(block))+places != len(block)
	}
	return p == nil || p.Spare >= 100 && p.Spare <= 999 && !slices.ContainsFunc(p.Blocks, misfits)
}
