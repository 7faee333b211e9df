package main

import (
	"fmt"
	"maps"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

const secondsInADay = 24 * 60 * 60

// parseWindow takes a length of time such as "90m" or "7d", or a number of seconds or steps. "" is the default, 0.
func parseWindow(text string) (time.Duration, error) {
	if text == "" {
		return 0, nil
	}
	unit := time.Second
	number, inDays := strings.CutSuffix(text, "d")
	if inDays {
		unit *= secondsInADay
	}
	window, _ := time.ParseDuration(text) // It is 0 after an error.
	if count, err := strconv.ParseFloat(number, 64); err == nil && count*float64(unit) < math.MaxInt64 {
		window = time.Duration(math.Round(count * float64(unit)))
	}
	if window < time.Microsecond {
		return 0, fmt.Errorf("a window is a length of time such as 90s, 1h or 7d, or a number of steps, "+
			"from a microsecond to 292 years; %s is not", prose.Quote(text))
	}
	return window.Round(time.Microsecond), nil
}

// countBy counts the rows of each timed relation by a period of the user's, and tabulates them.
func countBy(d stats.Description, period stats.Period) (tables []figure.Table, err error) {
	for _, summary := range d.Relations {
		if summary.Times == nil {
			continue
		}
		r, err := stats.Of(d.Graph, summary.Name)
		if err != nil {
			return nil, err
		}
		if summary.Times.Activity, err = r.Activity(period); err != nil {
			return nil, err
		}
		t := figure.Periods(summary.Times.Activity)
		t.Caption = summary.Heading
		tables = append(tables, t)
	}
	return tables, nil
}

func measurementObject(measurements []result.Measurement) object {
	values := object{}
	for _, m := range measurements {
		values.setValue(m.Metric.Key, m.Value)
	}
	return values
}

// descriptionObject has each relation under its name. The keys of an only relation are at the top level too.
func descriptionObject(d stats.Description) object {
	if !d.Graph.Typed() {
		return measurementObject(d.Skeleton)
	}
	sets, relations := object{}, object{}
	for _, s := range d.Graph.NodeSets() {
		sets[s.Name] = stats.TableRows(s)
	}
	top := object{"node_sets": sets, "relations": relations}
	for i, r := range d.Graph.Relations() {
		values := relationObject(r, d.Relations[i])
		relations[r.Name] = values
		if len(d.Relations) == 1 {
			maps.Copy(top, values)
		}
	}
	if d.Skeleton != nil {
		top["skeleton"] = measurementObject(d.Skeleton)
	}
	return top
}

func relationObject(r graph.Relation, s stats.RelationSummary) object {
	values := object{"from": r.From, "to": r.To, "directed": r.Directed, "columns": r.Ends}
	if r.Link {
		values["columns"] = []string{"(row)", r.Ends[1]}
	}
	for _, section := range s.Sections {
		switch section.Title {
		case stats.TriadSection:
			values["triad_census"] = countObject(stats.TriadNames[:], new(s.Triads.Counts())[:])
			values["triad_census_nodes_with_an_edge"] = countObject(stats.TriadNames[:],
				new(s.TriadsWithAnEdge.Counts())[:])
		case stats.TimeSection:
			values["time"] = timeObject(r.Clock, section, s.Times)
		default:
			for _, m := range section.Measurements {
				values.setValue(m.Metric.Key, m.Value)
			}
		}
	}
	return values
}

func countObject(names []string, counts []*big.Int) object {
	values := object{}
	for i, name := range names {
		values[name] = counts[i]
	}
	return values
}

// timeObject gives all times and their lengths in one unit, which it names.
func timeObject(clock graph.Clock, section stats.Section, t *stats.Times) object {
	unit, seconds := "seconds", 1.0
	switch {
	case t != nil && t.WholeDays:
		unit, seconds = "days since 1970", secondsInADay
	case clock.Dated:
		unit = "seconds since 1970, UTC"
	case clock.Unit == 0:
		unit = "steps"
	}
	values := object{"column": clock.Column, "unit": unit}
	for _, m := range section.Measurements {
		if length, defined := m.Value.Float(); defined && m.Metric.Unit == stats.Seconds {
			m.Value = result.Number(length / seconds)
		}
		values.setValue(m.Metric.Key, m.Value)
	}
	if t == nil {
		return values
	}
	values["first"], values["last"] = float64(t.First)/1e6/seconds, float64(t.Last)/1e6/seconds
	values["rows_in_time_order"] = t.InOrder
	values["motifs"] = countObject(t.Motifs.Names(), t.Motifs.Counts())
	periods := []object{}
	for i, rows := range t.Activity.Rows {
		periods = append(periods, object{"from": t.Activity.Name(i), "rows": rows, "new_pairs": t.Activity.NewPairs[i]})
	}
	values["period"], values["periods"] = t.Activity.Period, periods
	if clock.Dated {
		values["first_as_date"], values["last_as_date"] = t.Format(t.First), t.Format(t.Last)
		values["rows_by_hour"], values["rows_by_weekday"] = t.ByHour, t.ByWeekday
	}
	return values
}
