package graphio

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// Numbers with their thousands grouped, for each decimal mark.
var groupedNumber = map[byte]*regexp.Regexp{
	'.': regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([,' \x{a0}\x{202f}’]\d{3})+(\.\d+)?$`),
	',': regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([.' \x{a0}\x{202f}’]\d{3})+(,\d+)?$`),
}

// plainSpelling rewrites a number with a decimal point, no grouping and an ASCII minus.
func plainSpelling(text string, decimal byte) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return (r < '0' || r > '9') && r != '-' && (r != '.' || decimal != '.') }) {
		return text
	}
	text = strings.ReplaceAll(text, "−", "-")
	if groupedNumber[decimal].MatchString(text) {
		text = strings.Map(func(r rune) rune {
			if r == rune(decimal) || r == '-' || '0' <= r && r <= '9' {
				return r
			}
			return -1
		}, text)
	}
	if decimal == ',' {
		return swapMarks.Replace(text) // A point left over becomes a comma, which no number has.
	}
	return text
}

var swapMarks = strings.NewReplacer(",", ".", ".", ",")

// parseReal reads a finite decimal number. It refuses what only Go would take for one: 0x1p3, 1_000, inf.
func parseReal(text string, decimal byte) (float64, bool) {
	text = plainSpelling(text, decimal)
	if strings.ContainsAny(text, "xX_nN") {
		return 0, false
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil
}

func isNumber(text string) bool {
	_, withPoint := parseReal(text, '.')
	_, withComma := parseReal(text, ',')
	return withPoint || withComma
}

// parseFeature reads one number of a feature matrix.
func parseFeature(cell string) (float32, error) {
	x, err := strconv.ParseFloat(cell, 32)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("the feature %s is not a finite number", prose.Quote(cell))
	}
	return float32(x), nil
}

// A cellError blames one cell of a column.
type cellError struct {
	row           int
	text, problem string
	final         bool // The column is of this kind all the same, so no other should be tried.
	nearMiss      bool // Other cells suggest that it was meant to be of this kind.
}

func (e *cellError) Error() string { return prose.Quote(e.text) + " " + e.problem }

// decimalMark returns the mark under which all of a column's non-empty cells
// are numbers. If both marks serve and disagree, as for 1,234, that is an error;
// only in a file without semicolons is 1.234 taken at its word.
func decimalMark(cells []string, separator byte, option string) (byte, *cellError) {
	firstBad := func(decimal byte) int {
		for i, cell := range cells {
			if _, ok := parseReal(cell, decimal); !ok && cell != "" {
				return i
			}
		}
		return len(cells)
	}
	marks := []byte{'.', ','}
	if option != "" {
		marks = []byte{option[0]}
	}
	var fitting []byte
	worst := 0
	for _, mark := range marks {
		bad := firstBad(mark)
		if worst = max(worst, bad); bad == len(cells) {
			fitting = append(fitting, mark)
		}
	}
	if len(fitting) == 0 {
		return 0, &cellError{row: worst, text: cells[worst], problem: "is not a finite number"}
	}
	for i, cell := range cells {
		if len(fitting) == 2 && (strings.Contains(cell, ",") || separator == ';' && strings.Contains(cell, ".")) {
			return 0, &cellError{row: i, text: cell, final: true, problem: `could have a decimal mark or a thousands mark; set the option decimal to "." or ","`}
		}
	}
	return fitting[0], nil
}
