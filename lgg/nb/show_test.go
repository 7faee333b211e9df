package nb_test

import (
	"errors"
	"image"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/nb"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

// shown returns the lines that Show prints, joined by bars and with single blanks.
func shown(t *testing.T, values ...any) string {
	t.Helper()
	file, usual := check.Must(os.Create(filepath.Join(t.TempDir(), "shown"))), os.Stdout
	os.Stdout = file
	nb.Show(values...)
	os.Stdout = usual
	check.OK(t, file.Close())
	var lines []string
	for line := range strings.Lines(string(check.Must(os.ReadFile(file.Name())))) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return strings.Join(lines, "|")
}

type place struct{ Town string }

type member struct {
	Name   string
	Age    int
	Home   *place
	secret string
}

type chain struct{ Next *chain }

type card struct{}

func (card) Show() []any    { return []any{"front", 2} }
func (card) String() string { return "not this" }

func TestShowGivesEachValueItsDisplay(t *testing.T) {
	ann, bo := member{"Ann", 31, &place{"Hull"}, "x"}, member{"Bo", 7, &place{"York"}, "y"}
	titled := plot.New()
	titled.Title.Text = "Growth"
	ages := table.Column{
		Name: "age", Kind: table.Integer, Integers: []int64{1, 2, 0, 3, 10}, Missing: []bool{2: true, 4: false},
	}
	for _, c := range []struct {
		value any
		want  string
	}{
		{nil, "nil"},
		{(*graph.Graph)(nil), "nil"},
		{[]result.Trend(nil), "[]"},
		{result.Rows{}, "[]"},
		{card{}, "front|2"},
		{new(2.5), "2.5"},
		{[]string{"a b", "c"}, "[a b, c]"},
		{[]float64{0, 1.5, 2.0 / 3}, "[0 1.5 0.666667]"},
		{[]byte("text"), "text"},
		{[]graph.Role{graph.Train, graph.Test}, "[train, test]"},
		{ann, "Field Value|Name Ann|Age 31|Home.Town Hull"},
		{[]*member{&ann, &bo}, "Name Age Home.Town|0 Ann 31 Hull|1 Bo 7 York"},
		{map[int]string{10: "ten", 9: "nine"}, "Key Value|9 nine|10 ten"},
		{map[string]place{"b": {"York"}, "a": {"Hull"}}, "Key Town|a Hull|b York"},
		{map[string]map[string]int{"a": {"x": 1}, "b": {"y": 2}}, "Key x y|a 1|b 2"},
		{struct{ All []place }{[]place{{"Hull"}}}, "Town|0 Hull"},
		{[][]int{{1, 2}, {3}}, "0 1|0 1 2|1 3"},
		{mat.NewDense(2, 2, []float64{1, 2, 3, 1.0 / 3}), "0 1|0 1 2|1 3 0.333333"},
		{graph.Matrix{Rows: 1, Cols: 2, Data: []float32{0.1, 7}}, "0 1|0 0.1 7"},
		{
			graph.Labels{Of: []int32{1, 1, 0, graph.Unlabeled}, Classes: []string{"a", "b"}},
			"Class Nodes Share|a 1 25.0%|b 2 50.0%|Without a label: 1 node.",
		},
		{ // The quartiles and the deviation are those of pandas's describe.
			ages,
			"Column Kind Missing Distinct|age integer 1 4|" +
				"Count Mean Deviation Least 25% Median 75% Greatest|4 4 4.08248 1 1.75 2.5 4.75 10",
		},
		{titled, "Growth"},
		{[]*plot.Plot{titled, plot.New()}, "Growth|A plot"},
		{image.NewGray(image.Rect(0, 0, 3, 2)), "An image of 3 by 2 pixels"},
		{&figure.Table{Header: []string{"A"}}, "A"},
	} {
		check.Equal(t, "the display", shown(t, c.value), c.want)
	}
	check.Says(t, shown(t, stats.Components(check.Must(graph.Parse("a-b-c d")))),
		"Part Nodes Share|0 3 75.0%|1 1 25.0%")
	check.Says(t, shown(t, []struct{ a int }{{1}}), "1 value", "starts with a capital")
	check.Equal(t, "a call's two results", shown(t, 1, error(nil)), "1")
}

func TestShowSummarisesWhatIsLong(t *testing.T) {
	const n = 100_001
	numbers, names, members, byNumber := make([]float64, n), make([]string, n), make([]member, n), map[int]int{}
	for i := range n {
		numbers[i], names[i], byNumber[i] = float64(n-1-i), []string{"a", "b"}[i%2], i
	}
	for want, value := range map[string]any{
		"100,001 50000 28867.9 0 25000 50000 75000 100000": numbers,
		"a 50,001 50.0%|b 50,000 50.0%":                    names,
		"the first 10 of 100,001 rows":                     members,
		"9 9|These are the first 10 of 100,001 keys":       byNumber,
		"the first 20 of 100,001 columns":                  [][]float64{numbers},
		"… 100,001 in all":                                 struct{ Scores []float64 }{numbers},
		"NaN or infinite: 1 value":                         append(make([]float64, 99), math.NaN()),
	} {
		text := shown(t, value)
		check.Says(t, text, want)
		check.Equal(t, "the display is short", len(text) < 1000, true)
	}
	check.Equal(t, "the numbers after their display", numbers[0], n-1)
}

func TestShowTakesOddValues(t *testing.T) {
	ring, list, lookup := &chain{}, []any{nil}, map[string]any{}
	ring.Next, list[0], lookup["self"] = ring, list, lookup
	type embedding struct {
		*place
		member
		error
	}
	for _, value := range []any{
		ring, list, lookup, struct{ Held embedding }{}, []any{1, nil, place{}, card{}}, []*place{nil}, [0]int{},
		func() {}, make(chan int), map[place]*int{{}: nil}, []*graph.Graph{nil}, []*[]int{nil, {1}}, 2i,
		table.Column{}, graph.Labels{}, graph.Matrix{}, stats.Partition{}, stats.Distribution{}, result.History{},
		struct{ member }{}, struct{ *place }{&place{}}, []struct{ *place }{{}}, []error{nil}, [][]any{{nil}},
		make([]*int, 99), make([]func(), 99), []byte{0, 1}, new(new(1)), map[string]int(nil),
	} {
		check.Equal(t, "there is a display", shown(t, value) != "", true)
	}
}

type holder struct{ err error }

func (h holder) Err() error { return h.err }

func TestAnErrorInShowEndsTheCell(t *testing.T) {
	failure := errors.New("on purpose")
	cells := map[string][]any{"last": {"before", failure}, "held": {holder{failure}}, "figure": {figure.Plot(nil)}}
	if name, isCell := os.LookupEnv("LGG_TEST_CELL"); isCell {
		nb.Show(cells[name]...)
		return
	}
	for name, cause := range map[string]string{
		"last": "on purpose", "held": "on purpose", "figure": "there is no plot",
	} {
		cell := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
		cell.Env = append(os.Environ(), "LGG_TEST_CELL="+name)
		output, err := cell.CombinedOutput()
		check.Fails(t, err, "exit status 1")
		check.Equal(t, "the output starts with the error", strings.HasPrefix(string(output), "lgg: "+cause), true)
	}
}
