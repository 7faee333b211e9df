package madeup

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// A Folder is the text of a graph.toml and of the files that it names, by their names.
type Folder map[string]string

// Write saves the files that differ from those in a folder, and returns the path of graph.toml there.
func (f Folder) Write(dir string) (string, error) {
	for name, text := range f {
		path := filepath.Join(dir, name)
		if saved, _ := os.ReadFile(path); bytes.Equal(saved, []byte(text)) {
			continue
		}
		if err := sys.WriteBytes(path, 0o666, []byte(text)); err != nil {
			return "", err
		}
	}
	return filepath.Join(dir, "graph.toml"), nil
}

// The events of a folder fall in the 26 weeks from firstDay, which is a Monday.
const (
	daysCovered = 182
	wholeDay    = 24 * time.Hour
)

var firstDay = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)

// An event is a line of a file, whose time is counted from firstDay.
type event struct {
	at     time.Duration
	before string // The cells before its time,
	after  string // and those after it.
}

// eventFile lists the events of the days covered, from the earliest.
func eventFile(header string, events []event) string {
	slices.SortStableFunc(events, func(a, b event) int { return int(a.at - b.at) })
	text := []byte(header + "\n")
	for _, e := range events {
		if 0 <= e.at && e.at < daysCovered*wholeDay {
			text = firstDay.Add(e.at).AppendFormat(append(text, e.before+","...), time.DateTime)
			text = append(text, ","+e.after+"\n"...)
		}
	}
	return string(text)
}

func isWeekend(at time.Duration) bool { return at/wholeDay%7 >= 5 }

// dateBefore writes the day that is so many before firstDay.
func dateBefore(days int) string { return firstDay.AddDate(0, 0, -days).Format(time.DateOnly) }

// dice draws from the laws that made-up tables need.
type dice struct{ *rand.Rand }

func (d dice) chance(p float64) bool { return d.Float64() < p }

// around draws from a log-normal law.
func (d dice) around(median, spread float64) float64 {
	return median * math.Exp(spread*d.NormFloat64())
}

// poisson takes time in proportion to the mean.
func (d dice) poisson(mean float64) (count int) {
	for sum := d.ExpFloat64(); sum < mean; sum += d.ExpFloat64() {
		count++
	}
	return count
}

// weighted draws an index, with a chance in proportion to its weight.
func (d dice) weighted(weights ...float64) int {
	chosen, total := 0, 0.0
	for i, weight := range weights {
		total += weight
		if d.Float64()*total < weight {
			chosen = i
		}
	}
	return chosen
}

func (d dice) oneOf(values []int) int { return values[d.IntN(len(values))] }

// favourite draws one of some values, and most often one of the first.
func (d dice) favourite(values []int) int {
	return values[int(float64(len(values))*math.Pow(d.Float64(), 2.2))]
}

// timeOn draws a moment of a day, given the weight of each hour.
func (d dice) timeOn(day int, hours *[24]float64) time.Duration {
	hour := time.Duration(d.weighted(hours[:]...))
	return time.Duration(day)*wholeDay + hour*time.Hour + time.Duration(d.IntN(3600))*time.Second
}

// wait draws a time of about so many minutes, which is at least a second.
func (d dice) wait(minutes, spread float64) time.Duration {
	return time.Duration(1+60*d.around(minutes, spread)) * time.Second
}
