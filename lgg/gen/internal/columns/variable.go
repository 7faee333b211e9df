package columns

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/gen/internal/cart"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// A variable is a column as the scores whose covariances are matched. A category's are indicators of its
// groups. A number's are its rank, the square of that, and whether it is missing.
// Each is scaled to a mean square of about 1, and at most two of a node's are not 0.
type variable struct {
	cells   []cell
	width   int
	ordered bool // Whether it is a number.
}

type cell struct {
	scores [2]score
	shared float32 // Its factor in the autocorrelation, with a neighbour whose first score has the same index.
	value  float64 // A number or a level, or absent.
}

type score struct {
	index int32
	value float32
}

const (
	rankScore = iota
	spreadScore
	missingScore
)

// levelVariable takes each node's level, or -1 for the one that is last in groups.
func levelVariable(of []int32, groups []int32) *variable {
	v := &variable{cells: make([]cell, len(of)), width: int(slices.Max(groups)) + 1}
	sizes := make([]float64, v.width)
	for i, level := range of {
		c := &v.cells[i]
		c.value, c.shared = float64(level), 1
		if level < 0 {
			c.value, level = absent, int32(len(groups)-1)
		}
		c.scores[0].index = groups[level]
		sizes[groups[level]]++
	}
	for i := range v.cells {
		s := &v.cells[i].scores[0]
		s.value = float32(math.Sqrt(float64(len(of)) / sizes[s.index]))
	}
	return v
}

// rankVariable scores missing values only if they have a group of their own.
func rankVariable(values []float64, groups []int32) *variable {
	v := &variable{cells: make([]cell, len(values)), width: missingScore + 1, ordered: true}
	var present []int
	for i, x := range values {
		v.cells[i].value = x
		if !math.IsNaN(x) {
			present = append(present, i)
		}
	}
	slices.SortFunc(present, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	ranks, squares := make([]float64, len(present)), make([]float64, len(present))
	for lo, hi := 0, 0; lo < len(present); lo = hi {
		for hi < len(present) && values[present[hi]] == values[present[lo]] {
			hi++
		}
		for i := lo; i < hi; i++ {
			ranks[i] = float64(lo+hi-len(present)) / float64(len(present))
			squares[i] = ranks[i] * ranks[i]
		}
	}
	share := float64(len(present)) / float64(len(values))
	standardize(ranks, share)
	standardize(squares, share)
	for i := range v.cells {
		if groups[0] != groups[1] && share < 1 {
			v.cells[i].scores[0] = score{missingScore, float32(1 / math.Sqrt(1-share))}
		}
	}
	for i, node := range present {
		c := &v.cells[node]
		c.shared = float32(ranks[i])
		c.scores = [2]score{{rankScore, c.shared}, {spreadScore, float32(squares[i])}}
	}
	return v
}

// standardize gives values that a share of the nodes have a mean of 0, and a mean square of 1 over all nodes.
func standardize(values []float64, share float64) {
	if len(values) == 0 {
		return
	}
	mean, deviation := stat.PopMeanStdDev(values, nil)
	for i, x := range values {
		values[i] = 0
		if deviation > 1e-9 {
			values[i] = (x - mean) / deviation / math.Sqrt(share)
		}
	}
}

// covariates returns the variables that every column is associated with. That with the degree itself, beside its rank,
// fixes a column's mean over the ends of edges, without which the autocorrelation would not fix their correlation.
func (m *Model) covariates(g *graph.Graph, features []cart.Feature) map[int]*variable {
	degrees := make([]float64, g.NumNodes())
	for v := range degrees {
		degrees[v] = float64(g.Degree(v))
	}
	ranks := rankVariable(degrees, []int32{0, 0})
	standardize(degrees, 1)
	linear := &variable{cells: make([]cell, len(degrees)), width: 1, ordered: true}
	for v, degree := range degrees {
		linear.cells[v].scores[0].value = float32(degree)
	}
	all := map[int]*variable{toDegreeRank: ranks, toLabel: levelVariable(m.classesOf(g), m.Groups), toDegree: linear}
	for i, p := range m.Given {
		all[toGiven-i] = p.variable(features[i].Codes)
	}
	return all
}

// width returns how many scores a given column has.
func (p predictor) width() int {
	if p.Category {
		return max(1, min(len(p.Levels), mostGroups))
	}
	return missingScore + 1
}

// variable puts a category's further levels and its missing values in its last group.
func (p predictor) variable(codes []uint8) *variable {
	values, groups := make([]float64, len(codes)), make([]int32, missingCode+1)
	for v, code := range codes {
		values[v] = float64(code)
		if code == missingCode {
			values[v] = absent
		}
	}
	if !p.Category {
		return rankVariable(values, groups)
	}
	for code := range groups {
		groups[code] = int32(min(code, p.width()-1))
	}
	return levelVariable(levelsOf(values), groups)
}

// variable takes the column's numbers or levels.
func (c column) variable(values []float64) *variable {
	if c.Curve != nil {
		return rankVariable(values, c.Groups)
	}
	return levelVariable(levelsOf(values), c.Groups)
}

func (v *variable) values() []float64 {
	values := make([]float64, len(v.cells))
	for node, c := range v.cells {
		values[node] = c.value
	}
	return values
}

// means returns the mean of each score.
func (v *variable) means() []float64 {
	means := make([]float64, v.width)
	for _, c := range v.cells {
		for _, s := range c.scores {
			means[s.index] += float64(s.value) / float64(len(v.cells))
		}
	}
	return means
}

// covariances returns that of each of v's scores with each of the other's, row after row. If k > 1 and both are
// indicators, a joint count of under k nodes is first rounded to a multiple of k/2.
func (v *variable) covariances(other *variable, k int) []float64 {
	n, products := float64(len(v.cells)), make([]float64, v.width*other.width)
	for i, c := range v.cells {
		for _, a := range c.scores {
			for _, b := range other.cells[i].scores {
				products[int(a.index)*other.width+int(b.index)] += float64(a.value*b.value) / n
			}
		}
	}
	indicator := func(v *variable, index int) bool { return !v.ordered || index == missingScore }
	own, theirs, step := v.means(), other.means(), float64(k)/2
	for i := range products {
		a, b := i/other.width, i%other.width
		perNode := 1 / (n * own[a] * theirs[b])
		if k > 1 && indicator(v, a) && indicator(other, b) && products[i] > 0 && products[i] < float64(k)*perNode {
			products[i] = math.Round(products[i]/perNode/step) * step * perNode
		}
		products[i] -= own[a] * theirs[b]
	}
	return products
}

// times returns the product of two scores that have one index, and otherwise 0.
func (s score) times(other score) float32 {
	if s.index != other.index {
		return 0
	}
	return s.value * other.value
}

// edgeScore returns the cell's factor in the autocorrelation.
func (c cell) edgeScore() score { return score{c.scores[0].index, c.shared} }

// autocorrelation returns the mean over edges of the product of their ends' ranks, or of whether those share a group.
func (v *variable) autocorrelation(g *graph.Graph) (mean float64) {
	for e := range g.Edges() {
		mean += float64(v.cells[e.U].edgeScore().times(v.cells[e.V].edgeScore())) / float64(g.NumEdges())
	}
	return mean
}
