package graphio

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// Reading the fields of formats that number their nodes from 1 and mark comments with %.

// nextData moves to the next record that is no comment.
func (s *scanner) nextData() bool {
	for s.next() {
		if !strings.HasPrefix(s.fields[0], "%") {
			return true
		}
	}
	return false
}

// nextCounts reads a header of so many whole numbers. Those that it leaves out are 0.
func (s *scanner) nextCounts(least, most int, what string) ([]int64, error) {
	if !s.nextData() && s.err == nil {
		return nil, fmt.Errorf("the file ends before %s", what)
	}
	counts := make([]int64, max(most, len(s.fields)))
	for i, field := range s.fields {
		count, err := strconv.ParseUint(field, 10, 62)
		if err != nil || len(s.fields) < least || len(s.fields) > most {
			s.fail("this should give %s, and is %s", what, s.quoted())
		}
		counts[i] = int64(count)
	}
	return counts, s.err
}

// nodeNumber returns the i-th field. The scan fails unless it is from 1 to n.
func (s *scanner) nodeNumber(i int, n int64) int32 {
	number, ok := plainNumber(s.field(i))
	if !ok || number < 1 || int64(number) > n {
		s.fail("field %d should be a node from 1 to %d, and is %s", i+1, n, prose.Quote(s.field(i)))
	}
	return number
}

// weight returns the i-th field. The scan fails unless it is a finite number.
func (s *scanner) weight(i int) float64 {
	weight, ok := parseReal(s.field(i), '.')
	if !ok {
		s.fail("the weight %s is not a finite number", prose.Quote(s.field(i)))
	}
	return weight
}

// countError is for a file that holds more or less than it declares.
func countError(declared int64, found int, noun string) error {
	return fmt.Errorf("the header promises %s and the file holds %s, so it is %w",
		prose.Count(int(declared), noun), prose.Number(float64(found), 0), ErrDamaged)
}
