package columns_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/gen/internal/columns"
	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// The tests here are seeded. Their margins are four standard errors or more, so under another seed each would fail by
// chance less than once in a thousand times.

// An edgeList is some rows among people who each have a few partners, and an age.
type edgeList struct {
	given.Rows
	from, to, pair []int32
	age            []float64 // Of each row's source.
	rng            *rand.Rand
}

func newEdgeList(people, rows int, seed uint64) edgeList {
	e := edgeList{Rows: given.Rows{Count: rows}, rng: random.Seed(seed).Rand()}
	pairs, latest, ages, when := map[[2]int32]int32{}, map[[2]int32]int32{}, e.normals(people), []float64{}
	for row := range int32(rows) {
		u := e.rng.IntN(people)
		ends := [2]int32{int32(u), int32((u + 1 + 7*e.rng.IntN(5)) % people)}
		if e.rng.IntN(3) == 0 {
			slices.Reverse(ends[:])
		}
		if _, seen := pairs[ends]; !seen {
			pairs[ends] = int32(len(pairs))
		}
		e.from, e.to, e.pair = append(e.from, ends[0]), append(e.to, ends[1]), append(e.pair, pairs[ends])
		e.Answers, latest[ends] = append(e.Answers, latest[[2]int32{ends[1], ends[0]}]-1), row+1
		e.age, when = append(e.age, math.Round(45+10*ages[ends[0]])), append(when, float64(row))
	}
	e.Columns = tableOf(reals("@time", when), reals("@from.age", e.age))
	e.Groups = []given.Group{
		{Name: "from", Of: e.from, Count: people},
		{Name: "to", Of: e.to, Count: people},
		{Name: "pair", Of: e.pair, Count: len(pairs)},
	}
	e.People = given.People{e.from, e.to}
	return e
}

func (e edgeList) normals(n int) []float64 {
	return each(n, func(int) float64 { return e.rng.NormFloat64() })
}

func each[T any](n int, value func(row int) T) []T {
	values := make([]T, n)
	for row := range values {
		values[row] = value(row)
	}
	return values
}

func tableOf(all ...table.Column) table.Table { return table.Table{Columns: all} }

func reals(name string, values []float64) table.Column {
	c := table.FromFloats(values)
	c.Name = name
	return c
}

func category(name string, cells []string) table.Column {
	c := table.Column{Name: name, Kind: table.Category}
	var of []int32
	c.Levels, of = table.Column{Kind: table.Text, Texts: cells}.Distinct()
	c.Integers = each(len(of), func(row int) int64 { return int64(of[row]) })
	return c
}

// redraw fits some columns, saves and loads the model, and draws them for other rows. It returns the model's text too.
func redraw(t *testing.T, original, synthetic given.Rows, all ...table.Column) ([]table.Column, string) {
	t.Helper()
	data := check.Must(json.Marshal(check.Must(columns.Options{}.FitRows(t.Context(), tableOf(all...), original))))
	var model columns.Model
	check.OK(t, json.Unmarshal(data, &model))
	check.OK(t, model.Check())
	synthetic.People = nil
	return check.Must(model.Draw(t.Context(), synthetic, random.Seed(1))).Columns, string(data)
}

func spearman(x, y []float64) float64 { return stat.Correlation(num.Midranks(x), num.Midranks(y), nil) }

func distance(a, b table.Column) float64 {
	return stat.KolmogorovSmirnov(a.SortedNumbers(), nil, b.SortedNumbers(), nil)
}

// before returns the row before each in its group, or -1.
func before(groups []int32) []int32 {
	latest := map[int32]int32{}
	return each(len(groups), func(row int) (earlier int32) {
		earlier, latest[groups[row]] = latest[groups[row]]-1, int32(row)+1
		return earlier
	})
}

// likeness returns the rank correlation of the values with those of other rows, and the share that equal them.
func likeness(values []float64, others []int32) (correlation, equal float64) {
	var own, theirs []float64
	for row, other := range others {
		if other >= 0 {
			own, theirs = append(own, values[row]), append(theirs, values[other])
		}
	}
	return spearman(own, theirs), share(len(own), func(i int) bool { return own[i] == theirs[i] })
}

func share(n int, holds func(row int) bool) (sum float64) {
	for row := range n {
		if holds(row) {
			sum += 1 / float64(n)
		}
	}
	return sum
}

func within(t *testing.T, what string, got, want, margin float64) {
	t.Helper()
	if !(math.Abs(got-want) <= margin) {
		t.Errorf("%s is %.3f, and should be within %v of %.3f", what, got, margin, want)
	}
}

func TestARatingDependsOnItsEndsAndOnTheOneItAnswers(t *testing.T) {
	e, other := newEdgeList(1500, 15_000, 1), newEdgeList(2000, 20_000, 2)
	harsh, good, latent := e.normals(1500), e.normals(1500), e.normals(e.Count)
	rating := reals("rating", each(e.Count, func(row int) float64 {
		latent[row] += (e.age[row]-45)/20 + 0.7*harsh[e.from[row]] + 0.8*good[e.to[row]]
		if e.Answers[row] >= 0 {
			latent[row] = 0.6*latent[e.Answers[row]] + 0.8*latent[row]
		}
		return []float64{1, 2, 5, 10, 20}[int(max(0, min(latent[row]+2.8, 4)))]
	}))
	made, _ := redraw(t, e.Rows, other.Rows, rating)
	check.Equal(t, "the ratings", slices.Compact(made[0].SortedNumbers()), []float64{1, 2, 5, 10, 20})
	within(t, "the KS distance", distance(made[0], rating), 0, 0.025)
	within(t, "with age", spearman(made[0].Reals, other.age), spearman(rating.Reals, e.age), 0.06)
	for name, kin := range map[string]func(edgeList) []int32{
		"source": func(e edgeList) []int32 { return before(e.from) },
		"target": func(e edgeList) []int32 { return before(e.to) },
		"answer": func(e edgeList) []int32 { return e.Answers },
	} {
		got, _ := likeness(made[0].Reals, kin(other))
		want, _ := likeness(rating.Reals, kin(e))
		check.Equal(t, name+" matters", want > 0.25, true)
		within(t, "the likeness by "+name, got, want, 0.06)
	}
}

// payments are a round rent on some pairs, and bills on the others. Each source has a card.
func payments(e edgeList) []table.Column {
	size := e.normals(e.Count)
	isRent := func(row int) bool { return e.pair[row]%3 == 0 }
	return []table.Column{
		reals("amount", each(e.Count, func(row int) float64 {
			if isRent(row) {
				return 10 * math.Round(70*math.Exp(size[e.pair[row]]/2))
			}
			return math.Round(20_000*math.Exp(size[row])) / 100
		})),
		category("purpose", each(e.Count, func(row int) string {
			return map[bool]string{true: "rent", false: []string{"bill", "gift"}[e.rng.IntN(2)]}[isRent(row)]
		})),
		category("card", each(e.Count, func(row int) string { return fmt.Sprint("4000-", e.from[row]) })),
	}
}

func TestARentRepeatsAndIsRoundAndASourceKeepsItsCard(t *testing.T) {
	e, other := newEdgeList(1000, 20_000, 1), newEdgeList(1000, 20_000, 2)
	original := payments(e)
	made, model := redraw(t, e.Rows, other.Rows, original...)
	within(t, "the KS distance", distance(made[0], original[0]), 0, 0.025)
	for _, purpose := range []string{"rent", "bill"} {
		describe := func(e edgeList, c []table.Column) (size, repeated, round float64) {
			others := before(e.pair)
			has := func(row int) bool { return c[1].Cell(row) == purpose }
			for row := range others {
				others[row] = map[bool]int32{true: others[row], false: -1}[has(row)]
			}
			_, repeated = likeness(c[0].Reals, others)
			size = share(e.Count, has)
			round = share(e.Count, func(row int) bool { return has(row) && math.Mod(c[0].Reals[row], 10) == 0 })
			return size, repeated, round / size
		}
		size, repeated, round := describe(e, original)
		gotSize, gotRepeated, gotRound := describe(other, made)
		within(t, "the share of "+purpose, gotSize, size, 0.04)
		within(t, "the repeats of "+purpose, gotRepeated, repeated, 0.06)
		within(t, "the roundness of "+purpose, gotRound, round, 0.06)
	}
	cards := map[string]int32{}
	for row, card := range made[2].Cells() {
		if owner, seen := cards[card]; seen && owner != other.from[row] {
			t.Fatalf("two sources use the card %s", card)
		}
		cards[card] = other.from[row]
	}
	check.Equal(t, "the cards", len(cards), 1000)
	fitted := check.Must(columns.Options{}.FitRows(t.Context(), tableOf(original[1:]...), e.Rows))
	check.Equal(t, "what is replaced", []bool{fitted.Replaces("purpose"), fitted.Replaces("card")}, []bool{false, true})
	for _, card := range original[2].Levels {
		_, isOut := cards[card]
		check.Equal(t, "the real card "+card, isOut || strings.Contains(model, card), false)
	}
}

func TestOnePersonsRowsLeaveNoTraceAndTwentyPeoplesAreKept(t *testing.T) {
	e := newEdgeList(300, 30_000, 1)
	odd := map[int32]float64{1: 61.2371, 2: 987_654.5, 3: -4321.5} // Each source has about 100 rows.
	sharers := map[int32]bool{}
	amount := reals("amount", each(e.Count, func(row int) float64 {
		if x, found := odd[e.from[row]]; found {
			return x
		}
		if len(sharers) < 25 && !sharers[e.from[row]] {
			sharers[e.from[row]] = true
			return 77.0707
		}
		return math.Round(1e6*e.rng.Float64()) / 1e4
	}))
	place := category("place", each(e.Count, func(row int) string {
		return map[bool]string{true: "clinic", false: []string{"shop", "cafe"}[row%2]}[e.from[row] == 1]
	}))
	e.Columns.Columns = append(e.Columns.Columns, category("@to.place", place.Cells()))
	made, model := redraw(t, e.Rows, e.Rows, amount, place)
	drawn := made[0].SortedNumbers()
	check.Equal(t, "the tails are trimmed", drawn[0] >= 0 && drawn[len(drawn)-1] <= 100, true)
	check.Equal(t, "the odd amount", slices.Contains(drawn, odd[1]), false)
	check.Equal(t, "a trace", regexp.MustCompile(`61\.237|98765|-4321|clinic`).FindString(model), "")
	check.Equal(t, "the shared amount", slices.Contains(drawn, 77.0707), true)

	place.Known = &table.Known{Levels: place.Levels}
	made, _ = redraw(t, e.Rows, e.Rows, place)
	check.Equal(t, "a declared level", slices.Contains(made[0].Cells(), "clinic"), true)
}

// Each source keeps to two of six shops, except that one goes back and forth between two others, about 100 times.
func TestOnePersonsSequenceOfValuesIsPooled(t *testing.T) {
	e, turn := newEdgeList(300, 30_000, 1), 0
	shop := category("shop", each(e.Count, func(row int) string {
		if e.from[row] == 1 {
			turn++
			return fmt.Sprint(4 * (turn % 2))
		}
		return fmt.Sprint(2*(e.from[row]%3) + e.rng.Int32N(2))
	}))
	_, model := redraw(t, e.Rows, e.Rows, shop)
	var counts []float64
	stored := regexp.MustCompile(`"from from latest","counts":"(.*?)"`).FindStringSubmatch(model)
	check.OK(t, json.Unmarshal([]byte(stored[1]), &counts))
	counts = slices.DeleteFunc(counts, func(count float64) bool { return count < 10 })
	check.Equal(t, "the counts of ten or more", len(counts), 12)
	check.Equal(t, "whether those are of the many", slices.Min(counts) > 2000, true)
}

func TestRareLevelsTakeCommonOnesThatFitTheirRow(t *testing.T) {
	e := newEdgeList(1000, 6000, 1)
	country := category("country", each(e.Count, func(row int) string { return fmt.Sprint(row % 3) }))
	town := category("town", each(e.Count, func(row int) string {
		return fmt.Sprint(row%3, "-", int(math.Exp(7*e.rng.Float64())))
	}))
	made, _ := redraw(t, e.Rows, e.Rows, town, country)
	counts := map[string]int{}
	for _, f := range town.Tally() {
		counts[f.Value] = f.Count
	}
	for row, cell := range made[0].Cells() {
		if counts[cell] < 20 || !strings.HasPrefix(cell, made[1].Cell(row)) {
			t.Fatalf("%s, which %d real rows have, is in country %s", cell, counts[cell], made[1].Cell(row))
		}
	}
}

func TestTimesOfDayAsDigitsStayValid(t *testing.T) {
	e := newEdgeList(1000, 2000, 1)
	departs := table.Column{Name: "departs", Kind: table.Integer}
	departs.Integers = each(e.Count, func(int) int64 { return 100*(5+e.rng.Int64N(18)) + e.rng.Int64N(60) })
	made, _ := redraw(t, e.Rows, e.Rows, departs)
	check.Equal(t, "invalid times", share(e.Count, func(row int) bool { return made[0].Integers[row]%100 >= 60 }), 0)
	within(t, "whole hours", share(e.Count, func(row int) bool { return made[0].Integers[row]%100 == 0 }), 1./60, 0.03)
	within(t, "the KS distance", distance(made[0], departs), 0, 0.04)
}

// factorTable has columns that share three factors.
func factorTable(e edgeList, width int) (all []table.Column) {
	first, second := e.normals(e.Count), e.normals(e.Count)
	for j := range width {
		w, noise := e.normals(3), e.normals(e.Count)
		all = append(all, reals(fmt.Sprint("x", j), each(e.Count, func(row int) float64 {
			sum := w[0]*first[row] + w[1]*second[row] + w[2]*(e.age[row]/10-4.5) + noise[row]
			return math.Round(100 * math.Exp(sum/2))
		})))
	}
	return all
}

func TestAWideTableOfFewRowsKeepsItsRankCorrelations(t *testing.T) {
	e, other := newEdgeList(4000, 400, 1), newEdgeList(4000, 4000, 2)
	original := factorTable(e, 30)
	made, _ := redraw(t, e.Rows, other.Rows, original...)
	worst := 0.0
	for i := range made {
		worst = max(worst, math.Abs(spearman(made[i].Reals, other.age)-spearman(original[i].Reals, e.age)))
		for j := range i {
			want := spearman(original[i].Reals, original[j].Reals)
			worst = max(worst, math.Abs(spearman(made[i].Reals, made[j].Reals)-want))
		}
	}
	within(t, "the worst error", worst, 0, 0.1)
}

func TestANodeSetWithEdgesDependsOnWhatIsGiven(t *testing.T) {
	e, other := newEdgeList(4000, 600, 1), newEdgeList(4000, 900, 2)
	pay := factorTable(e, 1)[0]
	for row, age := range e.age {
		pay.Reals[row] += 50 * age
	}
	g := check.Must(testgraph.Planted(600, 1).WithTable(tableOf(pay)))
	model := check.Must(columns.Options{}.Fit(t.Context(), g, e.Rows))
	check.OK(t, model.Check())
	made := check.Must(model.Assign(t.Context(), testgraph.Planted(900, 2), other.Rows, random.Seed(1))).Table()
	within(t, "with age", spearman(made.Columns[0].Reals, other.age), spearman(pay.Reals, e.age), 0.03)
	check.Equal(t, "the version", model.Version(), 4)

	other.Columns = other.Columns.Without("@from.age")
	check.Fails(t, check.Err(model.Draw(t.Context(), other.Rows, random.Seed(1))), "@from.age")
	check.Fails(t, check.Err(model.Assign(t.Context(), g, other.Rows, random.Seed(1))), "does not fit its 600 rows")
}

func TestRowsDoNotDependOnTheNumberOfCores(t *testing.T) {
	e := newEdgeList(1000, 20_000, 1)
	original := payments(e)
	check.SameOnAnyCores(t, "the table", func() []table.Column {
		made, _ := redraw(t, e.Rows, e.Rows, original...)
		return made
	})
}

func TestAnyTableOfRowsComesBackAtAnySize(t *testing.T) {
	ctx := t.Context()
	check.Property(t, func(t *rapid.T) {
		g := testgraph.Rich(t)
		original := tableOf(g.Table().Columns...)
		e, other := newEdgeList(9, g.NumNodes(), 1), newEdgeList(9, rapid.IntRange(0, 40).Draw(t, "rows"), 2)
		model := check.Must(columns.Options{MinGroup: rapid.IntRange(1, 4).Draw(t, "k")}.FitRows(ctx, original, e.Rows))
		check.Must(json.Marshal(model))
		check.OK(t, model.Check())
		made := check.Must(model.Draw(ctx, other.Rows, random.Seed(1)))
		if model != nil {
			check.Equal(t, "columns", made.Names(), original.Names())
			check.OK(t, made.Check(other.Count))
		}
	})
}

func TestNoDamagedModelPanics(t *testing.T) {
	e, other := newEdgeList(150, 1500, 1), newEdgeList(20, 100, 2)
	original := payments(e)
	original[0].Missing = each(e.Count, func(row int) bool { return row%9 == 0 })
	_, text := redraw(t, e.Rows, other.Rows, original...)
	// One number, list or object is damaged after each key, at the first few places where that key is.
	tried, refused := map[string]int{}, 0
	entry := regexp.MustCompile(`("\w+":"?)(\[[^]\[{]*\]|\{[^{}]*\}|[-\d.e]+)`)
	for _, at := range entry.FindAllStringSubmatchIndex(text, -1) {
		key, value := text[at[2]:at[3]], text[at[4]:at[5]]
		tried[key]++
		if tried[key] > 2 {
			continue
		}
		for _, damage := range []string{"null", "-1", "0", "250", "1e300", "-1e300", "2000000000"} {
			first := regexp.MustCompile(`[-\d.]+`).FindString(value)
			damaged := map[bool]string{true: damage, false: strings.Replace(value, first, damage, 1)}[damage == "null"]
			var model columns.Model
			if json.Unmarshal([]byte(text[:at[4]]+damaged+text[at[5]:]), &model) != nil || model.Check() != nil {
				refused++
				continue
			}
			_, _ = model.Draw(t.Context(), other.Rows, random.Seed(1))
		}
	}
	check.Equal(t, "many are refused", refused > 50, true)
}

func BenchmarkRows(b *testing.B) {
	e := newEdgeList(50_000, 1_000_000, 1)
	original := tableOf(append(payments(e)[:2], factorTable(e, 3)...)...)
	for i := range 12 {
		of := e.normals(50_000)
		end := each(e.Count, func(row int) float64 { return of[e.Groups[i%2].Of[row]] })
		e.Columns.Columns = append(e.Columns.Columns, reals(fmt.Sprint("@end.x", i), end))
	}
	for b.Loop() {
		model := check.Must(columns.Options{}.FitRows(b.Context(), original, e.Rows))
		check.Must(model.Draw(b.Context(), e.Rows, random.Seed(1)))
	}
}

// reverses returns for each row the first on its reverse pair, or -1 if that comes after it.
func (e edgeList) reverses() []int32 {
	first := map[[2]int32]int32{}
	for row := range slices.Backward(e.from) {
		first[[2]int32{e.from[row], e.to[row]}] = int32(row)
	}
	return each(e.Count, func(row int) int32 {
		return map[bool]int32{true: first[[2]int32{e.to[row], e.from[row]}], false: -1}[e.Answers[row] >= 0]
	})
}

// newRoutes returns rows with no times, among places that each have a few routes both ways.
func newRoutes(places, rows int, seed uint64) edgeList {
	e := newEdgeList(places, rows, seed)
	pairs, latest := map[[2]int32]int32{}, map[[2]int32]int32{}
	for row := range e.from {
		step := []int{1, 7, places - 1, places - 7}[e.rng.IntN(4)]
		ends := [2]int32{e.from[row], int32((int(e.from[row]) + step) % places)}
		if _, seen := pairs[ends]; !seen {
			pairs[ends] = int32(len(pairs))
		}
		e.to[row], e.pair[row] = ends[1], pairs[ends]
		e.Answers[row], latest[ends] = latest[[2]int32{ends[1], ends[0]}]-1, int32(row)+1
	}
	e.Columns, e.Groups[2].Count = e.Columns.Without("@time"), len(pairs)
	return e
}

func TestARouteHasTheCarriersAndFaresOfItsReverse(t *testing.T) {
	e, other := newRoutes(1000, 16_000, 1), newRoutes(1000, 16_000, 2)
	route := func(row int) int { return int(1000*min(e.from[row], e.to[row]) + max(e.from[row], e.to[row])) }
	usual := e.normals(1000 * 1000)
	carrier := category("carrier", each(e.Count, func(row int) string {
		return fmt.Sprint(random.Seed(1).At(route(row)).At(e.rng.IntN(2)).Rand().IntN(15))
	}))
	fare := reals("fare", each(e.Count, func(row int) float64 { return usual[route(row)] + e.rng.NormFloat64() }))
	made, _ := redraw(t, e.Rows, other.Rows, carrier, fare)
	levels := func(c table.Column) []float64 {
		return each(c.Len(), func(row int) float64 { return float64(c.Integers[row]) })
	}
	_, want := likeness(levels(carrier), e.reverses())
	_, got := likeness(levels(made[0]), other.reverses())
	within(t, "the carriers in common", got, want, 0.08)
	want, _ = likeness(fare.Reals, e.reverses())
	got, _ = likeness(made[1].Reals, other.reverses())
	within(t, "the likeness of fares", got, want, 0.07)
}

func TestAColumnEqualsAnotherAsOftenAsItDidAndInTheSameRows(t *testing.T) {
	accounts := func(seed uint64) (edgeList, []table.Column) {
		e := newEdgeList(3000, 6000, seed)
		joined := each(e.Count, func(int) float64 { return float64(e.rng.IntN(5000)) })
		town := func(int) string { return fmt.Sprint("town ", e.rng.IntN(60)) }
		homes := each(e.Count, town)
		e.Columns.Columns = append(e.Columns.Columns, reals("@from.joined", joined), category("@from.town", homes))
		kinds := each(e.Count, func(int) string { return []string{"current", "savings"}[e.rng.IntN(2)] })
		opened := each(e.Count, func(row int) float64 {
			return joined[row] + map[string]float64{"savings": float64(1 + e.rng.IntN(3000))}[kinds[row]]
		})
		closed := each(e.Count, func(row int) float64 {
			return opened[row] + float64(min(1, e.rng.IntN(3))*(1+e.rng.IntN(900)))
		})
		towns := each(e.Count, func(row int) string {
			return map[bool]string{true: town(row), false: homes[row]}[e.rng.IntN(20) == 0]
		})
		return e, []table.Column{
			category("kind", kinds), reals("opened", opened), reals("closed", closed), category("town", towns),
		}
	}
	describe := func(e edgeList, own []table.Column) map[string]float64 {
		joined, home := e.Columns.Columns[2].Reals, e.Columns.Columns[3]
		atOnce := func(kind string) float64 {
			return share(e.Count, func(row int) bool {
				return own[0].Cell(row) == kind && own[1].Reals[row] == joined[row]
			})
		}
		return map[string]float64{
			"current at once": atOnce("current"), "savings at once": atOnce("savings"),
			"closed at once": share(e.Count, func(row int) bool { return own[1].Reals[row] == own[2].Reals[row] }),
			"at home":        share(e.Count, func(row int) bool { return own[3].Cell(row) == home.Cell(row) }),
		}
	}
	e, original := accounts(1)
	other, _ := accounts(2)
	drawn, _ := redraw(t, e.Rows, other.Rows, original...)
	g := check.Must(testgraph.Planted(e.Count, 1).WithTable(tableOf(original...)))
	model := check.Must(columns.Options{}.Fit(t.Context(), g, e.Rows))
	check.OK(t, model.Check())
	arranged := check.Must(model.Assign(t.Context(), g, other.Rows, random.Seed(1))).Table().Columns
	margins := map[string]float64{"by trees, ": 0.04, "among edges, ": 0.08} // Orders move more rows there.
	for how, made := range map[string][]table.Column{"by trees, ": drawn, "among edges, ": arranged} {
		got := describe(other, made)
		for what, want := range describe(e, original) {
			within(t, how+what, got[what], want, margins[how])
		}
		within(t, how+"the KS distance", distance(made[1], original[1]), 0, 0.05)
	}
}

func TestAColumnThatARareKeyFixesKeepsItsDistribution(t *testing.T) {
	e := newEdgeList(2000, 6000, 1)
	events := each(e.Count, func(row int) int { return map[bool]int{true: row / 100, false: 100 + row/5}[row < 2500] })
	event := category("event", each(e.Count, func(row int) string { return fmt.Sprint("cup ", events[row]) }))
	size := reals("size", each(e.Count, func(row int) float64 {
		return map[bool]float64{true: 64, false: 4}[events[row] < 100] * float64(1+events[row]%2)
	}))
	made, _ := redraw(t, e.Rows, e.Rows, event, size)
	within(t, "the KS distance", distance(made[1], size), 0, 0.04)
}

func TestColumnsSuitTheOneRowOfItsKindThatEachOwnerHas(t *testing.T) {
	e := newEdgeList(2000, 4000, 1)
	e.Groups, e.Answers, e.People = e.Groups[:1], nil, e.People[:1]
	earlier := before(e.from)
	kind := category("kind", each(e.Count, func(row int) string {
		return map[bool]string{true: "current", false: "savings"}[earlier[row] < 0]
	}))
	balance := reals("balance", each(e.Count, func(row int) float64 {
		return 2*float64(kind.Integers[row]) + e.rng.NormFloat64()
	}))
	e.Columns = e.Columns.Without("@time")
	made, _ := redraw(t, e.Rows, e.Rows, kind, balance)
	likeness := func(kind, balance table.Column) float64 {
		saves := func(row int) float64 { return map[string]float64{"savings": 1}[kind.Cell(row)] }
		return spearman(each(e.Count, saves), balance.Reals)
	}
	within(t, "kind with balance", likeness(made[0], made[1]), likeness(kind, balance), 0.05)
}
