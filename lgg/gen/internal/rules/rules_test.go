package rules_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/rules"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
	"github.com/lgg-go/lggbench/lgg/table/rule"
)

// A record has ints, float64s, bools, strings and times, and nil where a value is missing. A name that starts with @
// is that of a given column, and one that starts with # that of a group.
type record map[string]any

func (r record) number(name string) float64 {
	switch x := r[name].(type) {
	case int:
		return float64(x)
	case float64:
		return x
	case time.Time:
		return float64(x.Unix())
	}
	return math.NaN()
}

func (r record) time(name string) time.Time { return r[name].(time.Time) }

func columnOf(name string, records []record) table.Column {
	c, rows := table.Column{Name: name}, slices.Repeat([]int{-1}, len(records))
	for i, r := range records {
		if r[name] != nil {
			rows[i] = c.Len()
		}
		switch x := r[name].(type) {
		case int:
			c.Kind, c.Integers = table.Integer, append(c.Integers, int64(x))
		case float64:
			c.Kind, c.Reals = table.Real, append(c.Reals, x)
		case time.Time:
			c.Kind, c.Integers = table.Date, append(c.Integers, x.UnixMicro())
		case bool:
			c.Kind, c.Levels = table.Boolean, []string{"false", "true"}
			c.Integers = append(c.Integers, map[bool]int64{true: 1}[x])
		case string:
			if strings.HasPrefix(name, "text") {
				c.Kind, c.Texts = table.Text, append(c.Texts, x)
				continue
			}
			if !slices.Contains(c.Levels, x) {
				c.Levels = append(c.Levels, x)
			}
			c.Kind, c.Integers = table.Category, append(c.Integers, int64(slices.Index(c.Levels, x)))
		}
	}
	return c.Rows(rows)
}

// tableOf takes a column called label as the label.
func tableOf(records []record) (t table.Table, known given.Rows) {
	known.Count = len(records)
	for _, name := range slices.Sorted(maps.Keys(records[0])) {
		switch c := columnOf(name, records); name[0] {
		case '@':
			known.Columns.Columns = append(known.Columns.Columns, c)
		case '#':
			g := given.Group{Name: name[1:], Count: int(slices.Max(c.Integers)) + 1}
			for _, group := range c.Integers {
				g.Of = append(g.Of, int32(group))
			}
			known.Groups = append(known.Groups, g)
			if name == "#person" {
				known.People = given.People{g.Of}
			}
		default:
			t.Columns = append(t.Columns, c)
			if name == "label" {
				t.Label = name
			}
		}
	}
	return t, known
}

func valueOf(c table.Column, row int) any {
	switch {
	case !c.Has(row):
		return nil
	case c.Kind == table.Integer:
		return int(c.Integers[row])
	case c.Kind == table.Real:
		return c.Reals[row]
	case c.Kind == table.Date:
		return c.Time(row)
	case c.Kind == table.Boolean:
		return c.Integers[row] == 1
	}
	return c.Cell(row)
}

// A population draws about n records.
type population func(n int, rng *rand.Rand) []record

func each(draw func(rng *rand.Rand) record) population {
	return func(n int, rng *rand.Rand) (records []record) {
		for range n {
			records = append(records, draw(rng))
		}
		return records
	}
}

// fit returns a model that has been through JSON, and that JSON.
func fit(t *testing.T, records []record, declared ...string) (*rules.Model, string) {
	t.Helper()
	own, known := tableOf(records)
	o := rules.Options{MinGroup: 20}
	for _, c := range own.Columns {
		if c.Kind == table.Category {
			o.Coded = append(o.Coded, c.Name)
		}
	}
	for _, text := range declared {
		o.Declared = append(o.Declared, check.Must(rule.Parse(text, own))...)
	}
	saved := check.Must(json.Marshal(check.Must(o.Fit(t.Context(), own, known))))
	var m *rules.Model
	check.OK(t, json.Unmarshal(saved, &m))
	check.OK(t, m.Check())
	return m, string(saved)
}

// enforce shuffles each column of some records by itself, which is the worst that a generator can do, and returns
// them with a model's rules kept.
func enforce(t *testing.T, m *rules.Model, records []record) (made []record, notices string) {
	t.Helper()
	drawn, known := tableOf(records)
	for i, c := range drawn.Columns {
		if c.Name != drawn.Label {
			drawn.Columns[i] = c.Rows(random.Seed(3).At(i).Rand().Perm(c.Len()))
		}
	}
	var told check.Notices
	kept := check.Must(m.Enforce(progress.With(t.Context(), &told), drawn, known, random.Seed(4)))
	check.OK(t, kept.Check(len(records)))
	for row, r := range records {
		made = append(made, maps.Clone(r))
		for _, c := range kept.Columns {
			made[row][c.Name] = valueOf(c, row)
		}
	}
	return made, told.String()
}

// distance is that of Kolmogorov and Smirnov between numbers, and otherwise the total variation.
func distance(name string, a, b []record) (d float64) {
	var numbers [2][]float64
	shares := map[any]float64{}
	for side, records := range [][]record{a, b} {
		for _, r := range records {
			value := r[name]
			if x := r.number(name); !math.IsNaN(x) {
				numbers[side], value = append(numbers[side], x), "a number"
			}
			shares[value] += float64(2*side-1) / float64(len(records))
		}
		slices.Sort(numbers[side])
	}
	for _, share := range shares {
		d += math.Abs(share) / 2
	}
	if numbers[0] == nil {
		return d
	}
	return max(d, stat.KolmogorovSmirnov(numbers[0], nil, numbers[1], nil))
}

func cents(x float64) float64 { return math.Round(100*x) / 100 }

func near(x, y, margin float64) bool { return math.Abs(x-y) <= margin }

func when(condition bool, value any) any { return map[bool]any{true: value}[condition] }

func oneOf[T any](rng *rand.Rand, values ...T) T { return values[rng.IntN(len(values))] }

// moment returns a second of the years 2015 to 2022.
func moment(rng *rand.Rand) time.Time { return time.Unix(1420070400+rng.Int64N(8*365*86400), 0).UTC() }

func day(rng *rand.Rand) time.Time { return moment(rng).Truncate(24 * time.Hour) }

var newYork = check.Must(time.LoadLocation("America/New_York"))

type rowRule struct {
	name     string
	declared []string
	draw     func(rng *rand.Rand) record
	holds    func(r record) bool
}

var rowRules = []rowRule{
	{"a chain of orders with a gap", nil, func(rng *rand.Rand) record {
		whole := 20 + rng.IntN(200)
		part := int(float64(whole) * math.Sqrt(rng.Float64()))
		return record{"served": whole, "in": when(rng.IntN(4) > 0, part), "won": rng.IntN(part + 1)}
	}, func(r record) bool {
		return !(r.number("won") > r.number("in") || r.number("in") > r.number("served")) &&
			r.number("won") <= r.number("served")
	}},
	{"a tax and a total", nil, func(rng *rand.Rand) record {
		net, post := cents(math.Exp(3+rng.NormFloat64())), oneOf(rng, 0, 2.5, 4.95)
		tax := cents(0.19 * net)
		return record{"net": net, "post": post, "tax": tax, "total": cents(net + tax + post)}
	}, func(r record) bool {
		return near(r.number("total"), r.number("net")+r.number("tax")+r.number("post"), 1e-9) &&
			near(r.number("tax"), 0.19*r.number("net"), 0.00501)
	}},
	{"a price list, a product and a limit", nil, func(rng *rand.Rand) record {
		item, count := rng.IntN(12), 1+rng.IntN(9)
		price := cents(2.99 + float64(item*item%17))
		cost := cents(price * float64(count))
		return record{
			"item": fmt.Sprint("item ", item), "price": price, "count": count, "cost": cost,
			"refund": cents(cost * math.Sqrt(rng.Float64())),
		}
	}, func(r record) bool {
		var item int
		_, _ = fmt.Sscanf(r["item"].(string), "item %d", &item)
		return r["price"] == cents(2.99+float64(item*item%17)) &&
			r["cost"] == cents(r.number("price")*r.number("count")) && r.number("refund") <= r.number("cost")
	}},
	{"shares of a hundred", nil, func(rng *rand.Rand) record {
		a := rng.IntN(70)
		b := rng.IntN(101 - a)
		return record{"a": a, "b": b, "c": 100 - a - b}
	}, func(r record) bool {
		return r.number("a")+r.number("b")+r.number("c") == 100 && min(r.number("a"), r.number("b"), r.number("c")) >= 0
	}},
	{"towns in regions in countries", nil, func(rng *rand.Rand) record {
		town := rng.IntN(36)
		return record{
			"town": fmt.Sprint("t", town), "region": fmt.Sprint("r", town/3), "land": fmt.Sprint("l", town/12),
		}
	}, func(r record) bool {
		var town int
		_, _ = fmt.Sscanf(r["town"].(string), "t%d", &town)
		return r["region"] == fmt.Sprint("r", town/3) && r["land"] == fmt.Sprint("l", town/12)
	}},
	{"a column that fixes the label", nil, func(rng *rand.Rand) record {
		job := rng.IntN(8)
		return record{"job": fmt.Sprint(job), "label": fmt.Sprint("grade ", job/3)}
	}, func(r record) bool { return r["label"] == fmt.Sprint("grade ", (r["job"].(string)[0]-'0')/3) }},
	{"ranges", nil, func(rng *rand.Rand) record {
		age, balance := 18+rng.IntN(70), cents(300+500*rng.NormFloat64())
		return record{"age": age, "band": fmt.Sprint("from ", age/30*30), "balance": balance, "overdrawn": balance < 0}
	}, func(r record) bool {
		return r["band"] == fmt.Sprint("from ", r["age"].(int)/30*30) && r["overdrawn"] == (r.number("balance") < 0)
	}},
	{"values that go with a status", nil, func(rng *rand.Rand) record {
		opened, status := day(rng), oneOf(rng, "open", "closed", "paused")
		closed := status == "closed"
		return record{
			"opened": opened, "status": status, "ended": when(closed, opened.AddDate(0, 0, rng.IntN(2000))),
			"text": when(closed && rng.IntN(2) == 0, "why"), "owed": map[bool]int{true: 1 + rng.IntN(90)}[!closed],
		}
	}, func(r record) bool {
		closed := r["status"] == "closed"
		return closed == (r["ended"] != nil) && (closed || r["text"] == nil) && closed == (r["owed"] == 0) &&
			!(r.number("ended") < r.number("opened"))
	}},
	{"dates as digits, with 0 for none", nil, func(rng *rand.Rand) record {
		digits := func(t time.Time) int { return 10_000*t.Year() + 100*int(t.Month()) + t.Day() }
		billed, paid := day(rng), rng.IntN(4) > 0
		return record{
			"billed": digits(billed), "paid": paid,
			"paid on": map[bool]int{true: digits(billed.AddDate(0, 0, rng.IntN(40)))}[paid],
		}
	}, func(r record) bool {
		_, invalid := time.Parse("20060102", fmt.Sprint(r["paid on"]))
		return r["paid"] == false && r["paid on"] == 0 ||
			r["paid"] == true && invalid == nil && r.number("paid on") >= r.number("billed")
	}},
	{"one-hot flags", nil, func(rng *rand.Rand) record {
		r := record{"is a": 0, "is b": 0, "is c": 0, "is d": 0}
		r[oneOf(rng, "is a", "is b", "is b", "is c", "is c", "is c", "is d")] = 1
		return r
	}, func(r record) bool {
		flags := []float64{r.number("is a"), r.number("is b"), r.number("is c"), r.number("is d")}
		slices.Sort(flags)
		return slices.Equal(flags, []float64{0, 0, 0, 1})
	}},
	{"two currencies", nil, func(rng *rand.Rand) record {
		order, names := rng.Perm(4), []string{"EUR", "USD", "GBP", "JPY"}
		return record{"sold": names[order[0]], "bought": names[order[1]]}
	}, func(r record) bool { return r["sold"] != r["bought"] }},
	{"a date between two that are given", nil, func(rng *rand.Rand) record {
		joined := day(rng)
		opened := joined.AddDate(0, 0, rng.IntN(900))
		first := opened.Add(time.Duration(rng.IntN(3e7)) * time.Second)
		return record{"@joined": joined, "opened": opened, "@first": first}
	}, func(r record) bool {
		return r.number("@joined") <= r.number("opened") && r.number("opened") <= r.number("@first")
	}},
	{"parts of a time in summer and winter", nil, func(rng *rand.Rand) record {
		at := moment(rng)
		local, minute := at.In(newYork), rng.IntN(60)
		return record{
			"@time": at, "year": local.Year(), "month": int(local.Month()), "day": local.Day(), "hour": local.Hour(),
			"weekday": local.Weekday().String(), "minute": minute, "hhmm": 100*local.Hour() + minute,
		}
	}, func(r record) bool {
		local := r.time("@time").In(newYork)
		return r["year"] == local.Year() && r["month"] == int(local.Month()) && r["day"] == local.Day() &&
			r["hour"] == local.Hour() && r["weekday"] == local.Weekday().String() &&
			r["hhmm"] == 100*local.Hour()+r["minute"].(int)
	}},
	{"a time plus a duration", nil, func(rng *rand.Rand) record {
		at, minutes := moment(rng), 1+int(20*rng.ExpFloat64())
		return record{"@time": at, "minutes": minutes, "ended": at.Add(time.Duration(minutes) * time.Minute)}
	}, func(r record) bool { return r.number("ended") == r.number("@time")+60*r.number("minutes") }},
	{"an age at the time", nil, func(rng *rand.Rand) record {
		at, born := day(rng), day(rng).AddDate(-18-rng.IntN(30), 0, 0)
		return record{"@time": at, "@born": born, "age": math.Round(at.Sub(born).Hours()/24/36.525) / 10}
	}, func(r record) bool {
		return near(r.number("age"), (r.number("@time")-r.number("@born"))/86400/365.25, 0.0501)
	}},
	{"events that each have one day", nil, func(rng *rand.Rand) record {
		event := rng.IntN(60)
		return record{"@time": time.Unix(int64(event/2)*7*86400, 0).UTC(), "event": fmt.Sprintf("%02d", event)}
	}, func(r record) bool {
		first := 2 * r.time("@time").Unix() / (7 * 86400)
		return r["event"] == fmt.Sprintf("%02d", first) || r["event"] == fmt.Sprintf("%02d", first+1)
	}},
	{"a total of parts that go together", nil, func(rng *rand.Rand) record {
		skill := rng.IntN(150)
		won, drawn := skill+rng.IntN(60), skill+rng.IntN(60)
		return record{"won": won, "drawn": drawn, "points": 3*won + 2*drawn}
	}, func(r record) bool { return r["points"] == 3*r["won"].(int)+2*r["drawn"].(int) }},
	{"columns of the ends", nil, func(rng *rand.Rand) record {
		from, to, height := rng.IntN(3), rng.IntN(9), when(rng.IntN(9) > 0, 150+rng.IntN(50))
		return record{
			"@from.id": fmt.Sprint(from), "@to.id": fmt.Sprint(to), "@from.height": height, "height": height,
			"miles": 100 + (7*from+3)*(to+2)%23*10, "gate": fmt.Sprint(to),
		}
	}, func(r record) bool {
		from, to := int(r["@from.id"].(string)[0]-'0'), int(r["@to.id"].(string)[0]-'0')
		return r["height"] == r["@from.height"] && r["gate"] == r["@to.id"] && r["miles"] == 100+(7*from+3)*(to+2)%23*10
	}},
	{"declared rules", []string{"paid + `written off` <= due", "due - 3 > 2 * `written off` and paid >= 1"},
		func(rng *rand.Rand) record {
			due := 40 + rng.IntN(100)
			return record{"due": due, "paid": 1 + rng.IntN(due/2), "written off": rng.IntN(due / 3)}
		}, func(r record) bool {
			return r.number("paid")+r.number("written off") <= r.number("due") &&
				r.number("due")-3 > 2*r.number("written off")
		}},
}

func TestRulesHoldInEveryRowAndColumnsKeepTheirDistributions(t *testing.T) {
	for _, c := range rowRules {
		t.Run(c.name, func(t *testing.T) {
			m, _ := fit(t, each(c.draw)(2000, random.Seed(1).Rand()), c.declared...)
			second := each(c.draw)(3000, random.Seed(2).Rand())
			shuffled, _ := enforce(t, nil, second)
			check.Equal(t, "shuffling breaks a rule", slices.ContainsFunc(shuffled, func(r record) bool {
				return !c.holds(r)
			}), true)
			made, notices := enforce(t, m, second)
			check.Equal(t, "notices", notices, "")
			check.Equal(t, "rows that break a rule", slices.DeleteFunc(slices.Clone(made), c.holds), []record{})
			for name := range second[0] {
				check.Near(t, "the distance of "+name, distance(name, second, made), 0, 0.05)
			}
		})
	}
}

func TestCloseDatesKeepTheirGaps(t *testing.T) {
	orders := each(func(rng *rand.Rand) record {
		ordered, gap := moment(rng), time.Duration(3600*(1+30*rng.ExpFloat64()))*time.Second
		return record{"ordered": ordered, "sent": ordered.Add(gap)}
	})
	withGaps := func(records []record) []record {
		for _, r := range records {
			r["gap"] = r.number("sent") - r.number("ordered")
		}
		return records
	}
	m, _ := fit(t, orders(3000, random.Seed(1).Rand()))
	second := orders(3000, random.Seed(2).Rand())
	made, _ := enforce(t, m, second)
	for _, name := range []string{"ordered", "sent", "gap"} {
		check.Near(t, "the distance of "+name, distance(name, withGaps(second), withGaps(made)), 0, 0.05)
	}
}

// holders draws those of accounts, of whom one is the owner and at most one signs.
func holders(n int, rng *rand.Rand) (records []record) {
	for account := 0; len(records) < n; account++ {
		size, rent, signs := 1+rng.IntN(5), cents(400+900*rng.Float64()), rng.IntN(2) == 0
		current := rng.IntN(size)
		for i, line := range rng.Perm(size) {
			role := cmp.Or(when(i == 0, "owner"), when(i == 1 && signs, "signer"), any(oneOf(rng, "user", "viewer")))
			records = append(records, record{
				"#account": account, "role": role, "rent": rent, "line": line + 1, "left": when(i != current, day(rng)),
			})
		}
	}
	return records
}

func TestEachParentHasOneOwnerOneRentAndNumberedLines(t *testing.T) {
	m, _ := fit(t, holders(1500, random.Seed(1).Rand()))
	second := holders(4000, random.Seed(2).Rand())
	made, notices := enforce(t, m, second)
	check.Equal(t, "notices", notices, "")
	accounts := map[any][]record{}
	for _, r := range made {
		accounts[r["#account"]] = append(accounts[r["#account"]], r)
	}
	for _, rows := range accounts {
		counts := map[any]int{}
		for _, r := range rows {
			for _, name := range []string{"role", "rent", "line", "left"} {
				counts[r[name]]++
			}
		}
		check.Equal(t, "owners, holders who have not left, and those with the first's rent",
			[]int{counts["owner"], counts[nil], counts[rows[0]["rent"]]}, []int{1, 1, len(rows)})
		check.Equal(t, "at most one signs", counts["signer"] <= 1, true)
		for line := range rows {
			check.Equal(t, "rows with one line", counts[line+1], 1)
		}
	}
	for name := range second[0] {
		check.Near(t, "the distance of "+name, distance(name, second, made), 0, 0.05)
	}
}

func TestNoValueOfFewPeopleIsStored(t *testing.T) {
	rng := random.Seed(1).Rand()
	var records []record
	for row := range 3000 {
		person, town, status := row%300, rng.IntN(10), oneOf(rng, "open", "closed")
		r := record{"#person": person, "town": fmt.Sprint("town ", town), "land": fmt.Sprint("land ", town/2)}
		r["status"], r["ended"] = status, when(status == "closed", day(rng))
		r["@shop"], r["fee"] = fmt.Sprint("shop ", row/7%5), float64(11+row/7%5)
		if row%10 == 0 && row < 1000 { // A hundred rows, of three people.
			r["#person"], r["town"], r["land"] = 300+row%3, "secret town", "secret land"
			r["@shop"], r["fee"] = "own", 7777.0
			r["status"], r["ended"] = "secret status", nil
		}
		records = append(records, r)
	}
	m, saved := fit(t, records)
	check.Says(t, saved, `"town 3":"land 1"`, `"shop 2":"13"`, `"closed":true`)
	check.Equal(t, "a secret is stored", strings.Contains(saved, "secret") || strings.Contains(saved, "7777"), false)

	for i, r := range records { // As a generator would draw them.
		if r["@shop"] == "own" {
			r["town"], r["land"], r["fee"] = "other", fmt.Sprint("land ", i%3), float64(20+i%7)
		}
	}
	made, _ := enforce(t, m, records)
	fees, lands := map[any]bool{}, map[any]bool{}
	for _, r := range made {
		fees[when(r["@shop"] == "own", r["fee"])], lands[when(r["town"] == "other", r["land"])] = true, true
	}
	check.Equal(t, "the rare shop has one fee", len(fees), 2)
	check.Equal(t, "the pooled towns lie in several lands", len(lands) > 2, true)
}

func TestCountriesKeepTheirSharesWhereCommonTownsStandInForRareOnes(t *testing.T) {
	towns := func(villages bool) population {
		return each(func(rng *rand.Rand) record {
			land := rng.IntN(4)
			town := fmt.Sprint(land, " city ", rng.IntN(3))
			if land == 0 && rng.IntN(4) > 0 {
				town = fmt.Sprint(0, " village ", rng.IntN(100))
			}
			if !villages && strings.Contains(town, "village") {
				town = fmt.Sprint(rng.IntN(4), " city 0")
			}
			boss := fmt.Sprint(land, "boss@firm.test")
			return record{"town": town, "land": fmt.Sprint(land), "@owner.manager_email": boss}
		})
	}
	m, saved := fit(t, towns(true)(2000, random.Seed(1).Rand()))
	check.Equal(t, "a parent's address is stored", strings.Contains(saved, "firm.test"), false)
	second := towns(false)(2000, random.Seed(2).Rand())
	made, _ := enforce(t, m, second)
	check.Near(t, "the distance of the countries", distance("land", second, made), 0, 0.01)
	for _, r := range made {
		check.Equal(t, "the town's country", r["town"].(string)[:1], r["land"].(string))
	}
}

func TestRowsThatTheGivenColumnsLeaveNoRoomInAreCounted(t *testing.T) {
	i := slices.IndexFunc(rowRules, func(c rowRule) bool { return c.name == "a date between two that are given" })
	accounts := each(rowRules[i].draw)
	m, _ := fit(t, accounts(1000, random.Seed(1).Rand()))
	second := accounts(1000, random.Seed(2).Rand())
	for _, r := range second[:7] {
		r["@first"] = r.time("@joined").AddDate(0, 0, -5)
	}
	made, notices := enforce(t, m, second)
	check.Says(t, notices, `"opened"`, "in 7 rows")
	check.Equal(t, "other rows that break a rule", slices.DeleteFunc(made[7:], rowRules[i].holds), []record{})
}

func TestUnrelatedColumnsHaveNoModel(t *testing.T) {
	m, _ := fit(t, each(func(rng *rand.Rand) record {
		return record{
			"@time": moment(rng), "#payer": rng.IntN(300), "amount": cents(100 * rng.Float64()), "count": rng.IntN(9),
			"due": when(rng.IntN(2) == 0, day(rng)), "kind": oneOf(rng, "a", "b"), "rare": rng.IntN(100) == 0,
		}
	})(1000, random.Seed(1).Rand()))
	check.Equal(t, "the model", m, nil)
}

func FuzzModel(f *testing.F) {
	for i, c := range rowRules {
		own, known := tableOf(each(c.draw)(400, random.Seed(1).Rand()))
		f.Add(uint8(i), check.Must(json.Marshal(check.Must(rules.Options{MinGroup: 5}.Fit(f.Context(), own, known)))))
	}
	f.Fuzz(func(t *testing.T, i uint8, saved []byte) {
		var m *rules.Model
		if json.Unmarshal(saved, &m) == nil && m.Check() == nil {
			drawn, known := tableOf(each(rowRules[int(i)%len(rowRules)].draw)(60, random.Seed(2).Rand()))
			check.OK(t, check.Must(m.Enforce(t.Context(), drawn, known, random.Seed(1))).Check(60))
		}
	})
}

// BenchmarkMillionRows times five columns with a sum, an order, a lookup and a presence, as those of an edge list.
func BenchmarkMillionRows(b *testing.B) {
	own, known := tableOf(each(func(rng *rand.Rand) record {
		at, amount, kind := moment(rng), cents(math.Exp(4+rng.NormFloat64())), rng.IntN(12)
		fee := cents(amount * rng.Float64() * rng.Float64())
		return record{
			"@time": at, "@rows": rng.IntN(5), "@age": 18 + rng.IntN(60), "@income": rng.IntN(90_000),
			"#from": rng.IntN(50_000), "#to": rng.IntN(50_000), "#pair": rng.IntN(400_000),
			"amount": amount, "fee": fee, "total": cents(amount + fee), "kind": fmt.Sprint("k", kind),
			"booked": when(kind > 2, at.Add(time.Duration(rng.IntN(300_000))*time.Second)),
		}
	})(1_000_000, random.Seed(1).Rand()))
	drawn := table.Table{}
	for i, c := range own.Columns {
		drawn.Columns = append(drawn.Columns, c.Rows(random.Seed(3).At(i).Rand().Perm(c.Len())))
	}
	var m *rules.Model
	b.Run("fit", func(b *testing.B) {
		for b.Loop() {
			m = check.Must(rules.Options{MinGroup: 20}.Fit(b.Context(), own, known))
		}
	})
	b.Run("enforce", func(b *testing.B) {
		for b.Loop() {
			check.Must(m.Enforce(b.Context(), drawn, known, random.Seed(1)))
		}
	})
}

func TestATendencyYieldsWhereItWouldWreckAColumnAndADeclaredRuleDoesNot(t *testing.T) {
	seats := func(least int) population {
		return each(func(rng *rand.Rand) record {
			room := 10 + rng.IntN(40)
			return record{"room": room, "seat": least + rng.IntN(room)}
		})
	}
	original, second := seats(0)(2000, random.Seed(1).Rand()), seats(40)(2000, random.Seed(2).Rand())
	m, _ := fit(t, original)
	check.Equal(t, "the rules", len(m.Rules), 1)
	m.Rules[0].Firm = false
	made, _ := enforce(t, m, second)
	for name := range second[0] {
		check.Near(t, "the distance of "+name, distance(name, second, made), 0, 0.01)
	}
	m, _ = fit(t, original, "seat<=room")
	made, _ = enforce(t, m, second)
	isBeyond := func(r record) bool { return r.number("seat") > r.number("room") }
	check.Equal(t, "a seat is beyond its room", slices.ContainsFunc(made, isBeyond), false)
}
