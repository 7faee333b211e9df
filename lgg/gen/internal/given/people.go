package given

import "slices"

// People says whom each row is about. It has a list for each private end or link, such as the payer's owner and the
// payee's, with a number from 0 or [None] for each row. If it has no list, each row is a person of its own.
//
// Some rows are about as many people as the list with the fewest has for them. So twenty payments from one customer
// are about one person, and so are twenty to one. A row with None counts as a person of its own in that list.
type People [][]int32

// A Crowd counts the people whom some rows are about.
type Crowd struct {
	people People
	round  int32
	seen   [][]int32 // The last round in which each person of each list was counted.
	counts []int
	rows   int
}

// Crowd returns an empty one. Time O(rows).
func (p People) Crowd() *Crowd {
	c := &Crowd{people: p, round: 1, counts: make([]int, len(p))}
	for _, list := range p {
		most := int32(None)
		if len(list) > 0 {
			most = slices.Max(list)
		}
		c.seen = append(c.seen, make([]int32, most+1))
	}
	return c
}

// Add counts one more row.
func (c *Crowd) Add(row int) {
	c.rows++
	for i, list := range c.people {
		if person := list[row]; person == None {
			c.counts[i]++
		} else if c.seen[i][person] != c.round {
			c.seen[i][person] = c.round
			c.counts[i]++
		}
	}
}

// Size returns the number of people.
func (c *Crowd) Size() int {
	size := c.rows
	for _, count := range c.counts {
		size = min(size, count)
	}
	return size
}

// Clear empties the crowd, in constant time.
func (c *Crowd) Clear() {
	c.round++
	c.rows = 0
	clear(c.counts)
}

// Reaches reports whether some rows are about k people or more. It clears the crowd first.
func (c *Crowd) Reaches(k int, rows []int32) bool {
	c.Clear()
	for _, row := range rows {
		c.Add(int(row))
		if c.rows >= k && c.Size() >= k {
			return true
		}
	}
	return k <= 0
}
