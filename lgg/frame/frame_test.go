package frame_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/frame"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// The friends are a triangle a-b-c with a tail c-d-e, and f alone.
const (
	friends = "source,target,weight\na,b,1\nb,c,2\na,c,3\nc,d,4\nd,e,5\n"
	members = `name,town,age,net worth,paid,joined,account,plan
a,Oslo,30,1.5,yes,2020-01-31,9007199254740993,gold
b,Oslo,41,-2.5,no,2021-06-01,9007199254740992,free
c,Bergen,,4,yes,2021-12-25,-5,free
d,Bergen,18,,,2019-03-04,7,gold
e,,52,0,no,,8,free
f,Oslo,30,10,yes,2023-07-01,9,gold
`
)

func load(tb testing.TB, edges, nodes, label string) *graph.Graph {
	tb.Helper()
	folder := tb.TempDir()
	tb.Setenv("LGG_HOME", tb.TempDir())
	check.OK(tb, os.WriteFile(filepath.Join(folder, "edges.csv"), []byte(edges), 0o600))
	check.OK(tb, os.WriteFile(filepath.Join(folder, "nodes.csv"), []byte(nodes), 0o600))
	options := graphio.Options{NodeTable: filepath.Join(folder, "nodes.csv"), Label: label}
	return check.Must(graphio.Read(tb.Context(), filepath.Join(folder, "edges.csv"), options))
}

func club(tb testing.TB) *graph.Graph {
	tb.Helper()
	return load(tb, friends, members, "plan").WithName("club")
}

func people(t *testing.T) frame.Frame {
	t.Helper()
	return frame.Nodes(club(t)).Sort("name")
}

// cells returns a column's values between blanks, or the error.
func cells(f frame.Frame, column string) string {
	values, err := f.Strings(column)
	if err != nil {
		return err.Error()
	}
	return strings.Join(values, " ")
}

// outline returns the header and the rows between bars, or the error.
func outline(f frame.Frame) string {
	t, err := f.Table()
	if err != nil {
		return err.Error()
	}
	lines := []string{strings.Join(t.Names(), ",")}
	for row := range check.Must(f.Len()) {
		var line []string
		for _, c := range t.Columns {
			line = append(line, c.Cell(row))
		}
		lines = append(lines, strings.Join(line, ","))
	}
	return strings.Join(lines, "|")
}

func TestWhereKeepsTheRowsThatPandasWould(t *testing.T) {
	f := people(t)
	for condition, want := range map[string]string{
		"age >= 30 and town == 'Oslo'": "a b f", `age > 40 | town = "Bergen"`: "b c d e", "18 < age <= 41": "a b f",
		"age != 30": "b c d e", "not age > 30": "a c d f", "~(age > 30) & notna(age)": "a d f", "isna(town)": "e",
		"town != 'Oslo'": "c d e", "town in ['Bergen']": "c d", "town not in ('Bergen',)": "a b e f", "age in []": "",
		"age in [18, 30.0, -1]": "a d f", "id in ['a', 'e']": "a e", "label == 'gold'": "a d f", "'Oslo' > town": "c d",
		"paid": "a c f", "not paid": "b e", "paid == 'no'": "b e", "paid == True": "a c f",
		"paid or age < 20": "a c d f",
		"paid in ['yes']":  "a c f", "not (paid and age > 20)": "b c d e",
		"net worth < 0": "b", "`net worth` ** 2 > 6": "b c f", "-net worth > 2": "b",
		"joined >= '2021'": "b c f", "joined == '2020-01-31'": "a", "year(joined) == 2021": "b c",
		"joined in ['2019-03-04']": "d", "'2021-06-02' - joined == 1": "b", "weekday(joined) == 0": "d",
		"account == 9007199254740993": "a", "account == '9007199254740992'": "b", "account in [9007199254740993]": "a",
		"account % 2 == 1": "a c d f", "account - 1 == 9_007_199_254_740_992": "a",
		"age > mean(age)": "b e", "age >= quantile(age, 0.75)": "b e", "town == mode(town)": "a b f",
		"contains(town, 'sl|rg')": "a b c d f", "startswith(lower(town), 'o')": "a b f", "endswith(town, '.')": "",
		"age > 100": "", "1 < 2": "a b c d e f",
	} {
		check.Equal(t, condition, cells(f.Where(condition), "id"), want)
	}
	check.Equal(t, "a value that was left out", cells(f.Where("age > 50").Where("town == 'Oslo'"), "id"), "")
}

func TestExpressionsHavePythonsArithmetic(t *testing.T) {
	f := people(t).Head(3)
	for expression, want := range map[string]string{
		"age // 7": "4 5 ", "-age // 7": "-5 -6 ", "-age % 7": "5 1 ", "age / 4": "7.5 10.25 ", "age // 0": "  ",
		"net worth % 2": "1.5 1.5 0.0", "-2 ** 2": "-4.0 -4.0 -4.0", "2 ** 3 ** 2": "512.0 512.0 512.0",
		"2 ** -1": "0.5 0.5 0.5", "10 - 3 - 2 * 2": "3 3 3", "age ** 0": "1.0 1.0 ", "paid + 1": "2 1 2",
		"round(net worth)": "2 -2 4", "round(age / 7, 1)": "4.3 5.9 ", "round(age, -1)": "30.0 40.0 ",
		"abs(net worth)": "1.5 2.5 4.0", "sqrt(net worth - 4)": "  0.0", "floor(log10(1e15))": "15 15 15",
		"fillna(age, 0)": "30 41 0", "fillna(age, mean(age))": "30.0 41.0 35.5", "len(town)": "4 4 6",
		"if(paid, town, 'none')": "Oslo none Bergen", "joined + 1": "2020-02-01 2021-06-02 2021-12-26",
		"account * 2048": "1.8446744073709552e+19 1.8446744073709552e+19 -10240.0", "rank(town)": "2.5 2.5 1.0",
	} {
		check.Equal(t, expression, cells(f, expression), want)
	}
	check.Equal(t, "a column named by a formula", cells(f.Derive("age + 1"), "2 * age + 1"), "61 83 ")
	check.Equal(t, "a name with a digit first", cells(f.Derive("3P% = age"), "3P% % 3"), "0 2 ")
	check.Equal(t, "a missing date", cells(people(t).Tail(2), "fillna(joined, '2000')"), "2000-01-01 2023-07-01")
}

func TestAMistakeIsNamed(t *testing.T) {
	f := people(t)
	for phrase, wrong := range map[string]frame.Frame{
		`no column "twon" (did you mean "town"?)`:  f.Where("twon == 'Oslo'"),
		`(did you mean "net worth"?)`:              f.Sort("net wroth"),
		`no column "agee" (did you mean "age"?)`:   f.Sort("-agee"),
		`no town "oslo" (did you mean "Oslo"?)`:    f.Where("town == 'oslo'"),
		`no town "Bergn" (did you mean "Bergen"?)`: f.Where("town not in ['Oslo', 'Bergn']"),
		`no paid "y"`:      f.Where("paid == 'y'"),
		`no column "2020"`: f.Sort("2020"),
		`no function "maen" (did you mean "mean"?)`: f.Summarize("maen(age)"),
		`no town "berg" (did you mean "Bergen"?)`:   f.Where("town == 'berg'"),
		"sum(condition)":                        f.Summarize("count(age > 30)"),
		"as in 'Oslo'":                          f.Where("town == Oslo"),
		"as in isna(age)":                       f.Where("age.isna()"),
		"isna(x) and notna(x)":                  f.Where("age is None"),
		"With(nb.Ctx, frame.PageRank)":          f.Sort("-pagerank"),
		"not true or false":                     f.Where("age"),
		"dates cannot be compared with numbers": f.Where("joined > 2020"),
		`"soon" is no date`:                     f.Where("joined > 'soon'"),
		`"town" holds text`:                     f.Derive("x = town * 2"),
		"a closing ' is missing":                f.Where("town == 'Oslo"),
		"missing at the end":                    f.Where("age >"),
		"quantile(x, share)":                    f.Summarize("quantile(age)"),
		"from 0 to 1":                           f.Summarize("quantile(age, 90)"),
		"as by mean(age)":                       f.GroupBy("town").Summarize("age"),
		"selected twice":                        f.Select("id", "name"),
		"cannot keep -1 rows":                   f.Head(-1),
		"comes before Edges":                    f.Edges().With(t.Context(), frame.Degree),
		"this is a summary":                     f.Counts("town").Neighbors("a"),
		"has 6 rows, and was given 1 value":     f.With(t.Context(), frame.Values("x", []int{1})),
		"no graph":                              frame.Nodes(nil),
	} {
		check.Fails(t, wrong.Err(), phrase)
	}
}

// everything applies each method that gives a frame, and each that gives a figure.
func everything(t *testing.T, f frame.Frame) ([]frame.Frame, []figure.Figure) {
	t.Helper()
	byTown := f.GroupBy("town")
	summaries := strings.Fields(`count sum(age) mean(joined) median(age) std(age) min(town) max(age) first(age)
		mode(town) nunique(town) corr(age,age)`)
	return []frame.Frame{
			f.Where("age in [1] or town == 'Oslo'"), f.Sort("-town"), f.Head(1), f.Tail(1), f.Sample(1, random.Seed(1)),
			f.Select("age"), f.Drop("age"), f.Derive("x = if(paid, rank(age), 0)"), f.Summarize(summaries...),
			byTown.Summarize(summaries...), byTown.Head(1), byTown.Where("count > 1"), byTown.Derive("x = mean(age)"),
			f.Counts("town"), f.Crosstab("town", "plan"), f.Describe(), f.Correlation(), f.Assortativity("age", "town"),
			f.EdgeCounts("town"), f.Edges().Where("weight > 1").Derive("x = 1"), f.Neighbors("a"), f.ColorBy("age"),
			f.With(t.Context(), frame.Degree, frame.OfNeighbors("mean(age)")), f.Bins(3).LogX().LogY().Shares(),
		}, []figure.Figure{
			f.Histogram("age"), f.Scatter("age", "joined"), f.Boxes("age", "town"), f.Bars("town"), f.Mixing("town"),
			f.ColorBy("paid").Shares().Bars("town"), f.ColorBy("town").Bars("town", "mean(age)"), f.Histogram("paid"),
		}
}

func TestTheFirstErrorReachesTheEndOfEveryChain(t *testing.T) {
	wrong := people(t).Where("twon == 1")
	frames, figures := everything(t, wrong)
	for _, f := range append(frames, wrong.Path("a", "b")) {
		check.Is(t, f.Err(), wrong.Err())
	}
	for _, f := range append(figures, wrong.Show()[0].(figure.Figure)) {
		check.Is(t, check.Err(f.Render("svg")), wrong.Err())
	}
	for _, err := range []error{
		check.Err(wrong.Graph()), check.Err(wrong.Len()), check.Err(wrong.Table()), check.Err(wrong.Floats("age")),
		check.Err(wrong.Ints("age")), check.Err(wrong.Strings("age")), check.Err(wrong.Number("count")),
		wrong.Save(filepath.Join(t.TempDir(), "x.csv")), wrong.GroupBy().Err(),
	} {
		check.Is(t, err, wrong.Err())
	}
}

func TestNoMethodChangesAFrameAndAllTakeAnEmptyOne(t *testing.T) {
	f := people(t)
	before := outline(f)
	_, figures := everything(t, f)
	for _, drawing := range figures {
		check.OK(t, check.Err(drawing.Render("svg")))
	}
	check.Equal(t, "the frame", outline(f), before)
	none := f.Where("age > 100")
	frames, figures := everything(t, none)
	for _, result := range frames {
		check.OK(t, result.Err())
		check.Says(t, result.String(), " × ")
	}
	for _, drawing := range figures {
		check.Fails(t, check.Err(drawing.Render("svg")), "there is no", "to draw")
	}
	check.Equal(t, "summaries", outline(none.Summarize("count", "sum(age)", "mean(age)")),
		"count,sum(age),mean(age)|0,0,")
	check.Fails(t, check.Err(none.Number("mean(age)")), "no value for 0 nodes")
	check.Fails(t, check.Err(none.Graph()), "no node is left")
}

func TestSortIsStableAndPutsMissingValuesLast(t *testing.T) {
	f := people(t)
	for keys, want := range map[string]string{
		"age": "d a f b e c", "-age": "e b a f d c", "-town": "a b f c d e", "town,-age": "d c b a f e",
		"-joined": "f c b a d e", "-account": "a b f e d c", "-net worth": "f c a e b d",
		"-age + 2 * age": "d a f b e c",
	} {
		check.Equal(t, keys, cells(f.Sort(strings.Split(keys, ",")...), "id"), want)
	}
}

func TestGroupsAndTheirSummaries(t *testing.T) {
	f := people(t)
	byTown := f.GroupBy("town")
	for want, got := range map[string]frame.Frame{
		"town,count,count(age),median(age),range,mean(paid)|Bergen,2,1,18.0,0,1.0|" +
			"Oslo,3,3,30.0,11,0.6666666666666666|,1,1,52.0,0,0.0": byTown.Summarize(
			"count", "count(age)", "median(age)", "range = max(age) - min(age)", "mean(paid)"),
		"sum(account),nunique(age),mode(age),median(joined)|18014398509482004,4,30,2021-06-01": f.Summarize(
			"sum(account)", "nunique(age)", "mode(age)", "median(joined)"),
		"town,mean(age)|Bergen,18.0":  byTown.Summarize("mean(age)").Where("mean(age) < 20"),
		"name|d|b|e":                  f.Sort("-age").GroupBy("town").Head(1).Select("id"),
		"name|b|d|e":                  byTown.Where("age == max(age)").Select("id"),
		"gap|0|11||0|0|0":             byTown.Derive("gap = age - min(age)").Select("gap"),
		"old,count,share|false,4,1.0": f.Where("not age > 40").Counts("old = age > 40"),
		"plan,Bergen,Oslo,missing|free,1,1,1|gold,1,2,0": f.Crosstab("plan", "town"),
		"count,count_2,share|1,1,0.5|3,1,0.5": f.Counts(
			"town").Where("count != 2").Sort("count").Counts("count"),
		"count,missing,nunique,q1,max|5,1,4,30.0,52.0": f.Describe("age").Select("count", "missing", "nunique",
			"q1", "max"),
		"values|commonest: Oslo (3)|2019-03-04 to 2023-07-01": f.Describe("town", "joined").Select("values"),
	} {
		check.Equal(t, "summary", outline(got), want)
	}
	check.Near(t, "std", check.Must(f.Number("std(age)")), math.Sqrt(165.2), 1e-12)
	check.Near(t, "correlation", check.Must(f.Correlation("age", "-age").Floats("age")), []float64{1, -1}, 1e-12)
	check.Equal(t, "of a constant", cells(f.Derive("c = 0.1").Correlation("c", "age"), "c"), " ")
}

func TestAQuantileIsThatOfTheSortedValues(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		most := rapid.SampledFrom([]int{1, 5, 1000}).Draw(t, "most")
		values := rapid.SliceOfN(rapid.IntRange(0, most), 17, 300).Draw(t, "values")
		f := frame.Nodes(check.Must(graph.New(len(values), nil))).With(t.Context(), frame.Values("x", values))
		sorted := slices.Sorted(slices.Values(check.Must(f.Floats("x"))))
		for step := range 21 {
			share := float64(step) / 20
			check.Equal(t, "quantile", check.Must(f.Number(fmt.Sprintf("quantile(x, %v)", share))),
				table.Quantile(sorted, share))
		}
	})
}

func TestStatisticsAreThoseOfTheWholeGraph(t *testing.T) {
	f := people(t).Where("name != 'b'")
	for want, statistic := range map[string]frame.Statistic{
		"2 3 2 1 0": frame.Degree, "4.0 9.0 9.0 5.0 0.0": frame.Strength, "1 1 0 0 0": frame.Triangles,
		"2 2 1 1 0": frame.Core, "0 0 0 0 1": frame.Component, "0 0 1 1 2": frame.Community,
		"1.0 0.3333333333333333 0.0 0.0 0.0": frame.Clustering,
		"0 1 2 3 ":                           frame.DistanceFrom("a"), "41 41 52 18 ": frame.OfNeighbors("max(age)"),
		"1 2 0 0 0": frame.OfNeighbors("n = sum(town == 'Oslo')"),
	} {
		check.Equal(t, statistic.String(), cells(f.With(t.Context(), statistic.As("x")), "x"), want)
	}
	between := check.Must(f.With(t.Context(), frame.Betweenness).Floats("betweenness"))
	check.Near(t, "betweenness", between, []float64{0, 0.4, 0.3, 0, 0}, 1e-12)
	check.Equal(t, "by number", cells(f.With(t.Context(), frame.Community).Where("community >= 1"), "id"), "d e f")
	check.Equal(t, "one", cells(f.With(t.Context(), frame.Community).Where("community == 1"), "id"), "d e")
}

func TestAStatisticDoesNotReplaceTheGraphsOwnColumn(t *testing.T) {
	f := frame.Nodes(load(t, "source,target\na,b\n", "id,degree\na,PhD\nb,MSc\n", ""))
	check.Fails(t, f.With(t.Context(), frame.Degree).Err(), `column "degree" already`, `.As("degree_2")`)
	links := frame.Degree.As("links")
	check.Equal(t, "renamed", outline(f.With(t.Context(), links, links)), "id,degree,links|a,PhD,1|b,MSc,1")
}

func TestValuesGoInAndComeOut(t *testing.T) {
	f := people(t).Sort("-name").Head(2).Select("id").With(t.Context(),
		frame.Values("x", []float64{math.NaN(), 2}), frame.Values("word", []string{"u", ""}),
		frame.Values("at", []time.Time{time.Unix(0, 0), time.Unix(60, 0)})).Sort("name")
	check.Equal(t, "values", outline(f), "name,x,word,at|e,2.0,,1970-01-01T00:01:00Z|f,,u,1970-01-01T00:00:00Z")
	check.Equal(t, "NaN", math.IsNaN(check.Must(f.Floats("x"))[1]), true)
	check.Fails(t, check.Err(f.Ints("x")), "missing values")
	check.Fails(t, check.Err(f.Floats("word")), "holds text")
	check.Equal(t, "64 bits", check.Must(people(t).Head(1).Ints("account")), []int64{1<<53 + 1})
	check.Equal(t, "a cell", check.Must(people(t).Where("id == 'b'").Number("age")), 41)
	check.Fails(t, frame.From(table.Table{Columns: []table.Column{{Name: "x"}}}).Err(), "unknown kind")
}

func TestNeighborsAndPaths(t *testing.T) {
	f := people(t)
	check.Equal(t, "neighbours", cells(f.Sort("-name").Neighbors("c"), "id"), "d b a")
	check.Equal(t, "path", cells(f.Path("e", "a"), "id"), "e d c a")
	check.Equal(t, "to itself", cells(f.Path("f", "f"), "id"), "f")
	check.Fails(t, f.Where("id != 'c'").Path("a", "e").Err(), "no path")
	check.Fails(t, f.Head(1).Path("a", "e").Err(), `"e" is not among`)
	check.Fails(t, frame.Nodes(testgraph.Parse("anna-bert")).Neighbors("ana").Err(), `did you mean "anna"`)
}

func TestAnEdgeMeetsAConditionEitherWayRound(t *testing.T) {
	edges := people(t).Edges().Derive("gap = source_age - target_age")
	pairs := func(f frame.Frame) string {
		return strings.TrimPrefix(outline(f.Sort("weight").Select("source", "target", "gap")), "source,target,gap|")
	}
	check.Equal(t, "of a node", pairs(edges.Where("source == 'c'")), "c,b,|c,a,|c,d,")
	check.Equal(t, "between towns", pairs(edges.Where("source_town == 'Bergen' and target_town == 'Oslo'")),
		"c,b,|c,a,")
	check.Equal(t, "a derived column turns too", pairs(edges.Where("gap > 0")), "b,a,11|e,d,34")
	check.Equal(t, "an earlier condition still holds",
		pairs(edges.Where("source_town == 'Oslo'").Where("source == 'c' or target == 'a'")), "b,a,11")
	check.Equal(t, "among some nodes", outline(people(t).Where("town == 'Oslo'").Select("age").Edges()),
		"source,target,weight,source_age,target_age|a,b,1.0,30,41")
}

func TestMixingByAColumn(t *testing.T) {
	f := people(t)
	check.Equal(t, "edges", outline(f.EdgeCounts("town")),
		"town,other_town,edges|Bergen,Oslo,2|Bergen,Bergen,1|Bergen,,1|Oslo,Oslo,1")
	// Of five edges, one lies within a plan, and gold has four of the ten ends: (0.2 − 0.52)/(1 − 0.52).
	check.Near(t, "assortativity",
		check.Must(f.Assortativity("plan", "plan == 'gold'", "town").Floats("assortativity")),
		[]float64{-2.0 / 3, -2.0 / 3, 0}, 1e-12)
	check.Equal(t, "all alike", cells(f.Where("town == 'Oslo'").Assortativity("town"), "assortativity"), "")
}

func TestAGraphWithoutATableHasIDsAndLabels(t *testing.T) {
	g := check.Must(graph.New(2, []graph.Edge{{U: 0, V: 1}}))
	g = check.Must(g.WithLabels(graph.Labels{Of: []int32{graph.Unlabeled, 0}, Classes: []string{"7"}}))
	check.Equal(t, "frame", outline(frame.Nodes(g)), "id,label|0,|1,7")
	check.Equal(t, "by number", cells(frame.Nodes(g).Where("label == 7 and id == '1'"), "id"), "1")
}

func TestSeveralGraphsShareAFrame(t *testing.T) {
	other := load(t, "source,target\n1,2\n", "id,age,town\n1,0.5,Bodø\n2,7,Oslo\n", "").WithName("club")
	both := frame.Nodes(club(t), other).With(t.Context(), frame.Degree, frame.OfNeighbors("next = max(age)"))
	check.Equal(t, "rows",
		outline(both.Sort("graph", "id").Tail(3).Select("graph", "id", "town", "age", "plan", "next")),
		"graph,name,town,age,plan,next|club,f,Oslo,30.0,gold,|club_2,1,Bodø,0.5,,7.0|club_2,2,Oslo,7.0,,0.5")
	check.Equal(t, "edges", cells(both.Edges().Counts("graph"), "count"), "5 1")
	check.Equal(t, "apart", cells(both.Assortativity("age").Tail(1), "round(assortativity)"), "-1")
	check.Says(t, string(check.Must(both.Histogram("degree").Render("svg"))), "club_2", "Share of nodes")
	check.Fails(t, check.Err(both.Graph()), "one graph")
}

func TestChartsGroupNumbersByQuartileAndOrderTheirBars(t *testing.T) {
	f := frame.Nodes(check.Must(graph.New(100, nil))).Derive("word = if(id < 10, 'few', 'many')")
	svg := string(check.Must(f.ColorBy("id").Bars("word").Render("svg")))
	check.Says(t, svg, "id: 0 to 24", "25 to 49", "75 to 99", "Number of nodes")
	top := func(word string) float64 {
		before, _, _ := strings.Cut(svg, ">"+word+"<")
		_, y, _ := strings.Cut(before[strings.LastIndex(before, "<text"):], `y="`)
		y, _, _ = strings.Cut(y, `"`)
		return check.Must(strconv.ParseFloat(y, 64))
	}
	check.Equal(t, "the longest is on top", top("many") < top("few"), true)
	check.Says(t, string(check.Must(f.LogX().Histogram("id").Render("svg"))), "1 node at or below 0")
}

func TestAFrameShowsItsFirstAndLastRowsAndItsSize(t *testing.T) {
	f := frame.Nodes(check.Must(graph.New(2000, nil))).Derive("third = id / 3", "none = 1 / id", "text = '<b>'")
	lines := strings.Split(f.String(), "\n")
	check.Equal(t, "lines", len(lines), 14)
	check.Equal(t, "first, gap and last", strings.Fields(lines[1]+" "+lines[6]+" "+lines[11]),
		strings.Fields("0 0.00 – <b> … … … … 1999 666.33 0.0005 <b>"))
	check.Equal(t, "size", lines[12], "2,000 nodes × 4 columns")
	check.Says(t, string(check.Must(f.Show()[0].(figure.Table).Render("html"))), "&lt;b&gt;")
	check.Says(t, f.Head(40).Crosstab("text", "id").String(), "1 row × 41 columns", `Not shown: "9"`)
	check.Fails(t, f.Crosstab("text", "id").Err(), "2,000 columns is too large")
}

func FuzzExpressions(f *testing.F) {
	for _, seed := range []string{
		"age >= 30 and town in ['Oslo']", "if(paid, joined - 1, '2020')", "x = -round(net worth // 0, 2)", "not", "((",
		"mean(rank(town)) < count", "paid in [1, 'no']", "`", "contains(name, '(')", "1e999", "fillna('a', 1) == 'a'",
	} {
		f.Add(seed)
	}
	nodes := frame.Nodes(club(f))
	f.Fuzz(func(t *testing.T, text string) {
		for _, rows := range []frame.Frame{nodes, nodes.Head(1), nodes.Head(0)} {
			for _, result := range []frame.Frame{
				rows.Where(text), rows.Sort(text), rows.GroupBy("town").Derive(text),
				rows.GroupBy("paid").Summarize(text),
			} {
				check.Plain(t, result.Err(), []byte(text))
				if columns, err := result.Table(); err == nil {
					check.OK(t, columns.Check(check.Must(result.Len())))
				}
			}
		}
	})
}
