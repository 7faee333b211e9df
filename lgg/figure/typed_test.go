package figure

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

func opened(t *testing.T, name string, files madeup.Folder) *graph.Graph {
	t.Helper()
	return check.Must(graphio.Read(t.Context(), check.Must(files.Write(t.TempDir())), graphio.Options{})).WithName(name)
}

func TestTypedFiguresCanBeReadInAColumnAndAcrossAPage(t *testing.T) {
	for _, draw := range []func(int, random.Source) madeup.Folder{madeup.Office, madeup.Bank} {
		g, h := opened(t, "first", draw(20, random.Seed(1))), opened(t, "second", draw(20, random.Seed(2)))
		for _, graphs := range [][]*graph.Graph{{g}, {g, h}} {
			for _, f := range []Figure{
				Schema(g), Activity(graphs...), HourByWeekday(graphs...), Gaps(graphs...), InOutDegrees(graphs...),
				TriadCensus(t.Context(), graphs...), TemporalMotifs(t.Context(), 30*24*time.Hour, graphs...),
			} {
				for _, width := range []float64{Column, Page} {
					checkLegible(t, fmt.Sprint(f.Caption, " at ", width), drawn(f.WithWidth(width)))
				}
			}
		}
	}
}

func TestEveryFigureOfAnyTypedGraphIsDrawnOrRefused(t *testing.T) {
	check.Property(t, func(r *rapid.T) {
		g := testgraph.Events(r, 6, rapid.Bool().Draw(r, "directed"))
		if rapid.Bool().Draw(r, "of several sets") {
			g = testgraph.Shop(r)
		}
		for _, f := range []Figure{
			Drawing(g), Activity(g, g), Gaps(g), InOutDegrees(g), TriadCensus(t.Context(), g),
			TemporalMotifs(t.Context(), 0, g), HourByWeekday(g),
		} {
			if f.err == nil {
				svg := string(check.Must(f.Render("svg")))
				check.Equal(r, f.Caption+" has NaN", strings.Contains(svg, "NaN"), false)
			}
		}
	})
}

func TestAPlainGraphIsRefusedAndASkeletonIsNamed(t *testing.T) {
	plain := testgraph.Parse("a-b-c")
	check.Fails(t, Schema(plain).err, "plain graph")
	check.Fails(t, Activity(plain).err, "no times")
	check.Fails(t, InOutDegrees(plain).err, "--directed")
	office := opened(t, "office", madeup.Office(10, random.Seed(1)))
	for _, f := range []func(...*graph.Graph) Figure{Degrees, Adjacency} {
		check.Says(t, drawn(f(office)).text(), "skeleton of office")
		check.Equal(t, "a plain graph's note", strings.Contains(drawn(f(plain)).text(), "skeleton"), false)
	}
	check.Says(t, Overview(office).String(), "skeleton of office")
}

func TestTheContentsOfATypedGraph(t *testing.T) {
	sets, relations := Contents(opened(t, "shop", madeup.Folder{
		"graph.toml": "[tables.u]\n[tables.i]\nfile='i.csv'\nid='id'\nlabel='kind'\n" +
			"[tables.r]\nfile='r.csv'\nlinks={u='u',i='i'}\ntime='at'\n",
		"i.csv": "id,kind\n1,a\n2,b\n3,\n",
		"r.csv": "u,i,at\n1,1,1700000000\n1,2,\n2,2,1600000000\n",
	}))
	check.Says(t, sets.String(), "id, kind", "2 nodes of i, in 2 classes")
	check.Says(t, relations.String(), "u → i", "2020-09-13 to 2023-11-14")
}

func TestNoTableOfASchemaIsCoveredByAnotherOrByALink(t *testing.T) {
	check.Property(t, func(r *rapid.T) {
		boxes := make([]box, rapid.IntRange(1, 12).Draw(r, "tables"))
		links := 0
		for i := range boxes {
			for range rapid.IntRange(0, 5).Draw(r, "columns") {
				target := max(-1, rapid.IntRange(-len(boxes), len(boxes)-1).Draw(r, "target"))
				boxes[i].fields, links = append(boxes[i].fields, field{target: target}), links+either(target < 0, 0, 1)
			}
		}
		width := rapid.SampledFrom([]vg.Length{Column * vg.Inch, Page * vg.Inch}).Draw(r, "width")
		plan := arrangeBoxes(boxes, width)
		var frames []vg.Rectangle
		for i, at := range plan.corners {
			frame := rectangle(at.X, at.Y, at.X+plan.boxWidth, at.Y+boxes[i].height())
			check.Equal(r, "a table covers another", coversAny(frame, frames), false)
			check.Equal(r, "a table is on the page", frame.Max.X <= width+1e-6 && frame.Max.Y <= plan.size.Y, true)
			frames = append(frames, frame)
		}
		for target, routes := range plan.routes {
			for _, route := range routes {
				for i, b := range route[1:] {
					a := route[i]
					piece := rectangle(min(a.X, b.X), min(a.Y, b.Y), max(a.X, b.X), max(a.Y, b.Y))
					check.Equal(r, "a link crosses a table", coversAny(piece, frames), false)
				}
				tip := route[len(route)-1]
				near := rectangle(tip.X-1, tip.Y-1, tip.X+1, tip.Y+1)
				check.Equal(r, "a link reaches its table", coversAny(near, frames[target:target+1]), true)
				links--
			}
		}
		check.Equal(r, "links that are not drawn", links, 0)
	})
}

func TestStrandsCountTheRowsBetweenEachTwoNodes(t *testing.T) {
	check.Property(t, func(r *rapid.T) {
		directed := rapid.Bool().Draw(r, "directed")
		g := testgraph.Events(r, 5, directed)
		want, got := map[graph.Edge]int{}, map[graph.Edge]int{}
		for _, e := range g.Relations()[0].Edges {
			want[either(directed, e, graph.Edge{U: min(e.U, e.V), V: max(e.U, e.V)})]++
		}
		for _, s := range Strands(g) {
			got[s.Edge] = s.Rows
			isReturned := directed && s.U != s.V && want[graph.Edge{U: s.V, V: s.U}] > 0
			check.Equal(r, "directed, and bent", []bool{s.Directed, s.Bent}, []bool{directed, isReturned})
		}
		check.Equal(r, "rows", got, want)
	})
}

func related(n int, directed bool, edges ...graph.Edge) *graph.Graph {
	r := graph.Relation{Name: "rows", Directed: directed, Edges: edges}
	return check.Must(check.Must(graph.New(n, nil)).WithRelations(nil, r))
}

func TestAnArrowheadIsAtItsTarget(t *testing.T) {
	heads := func(directed bool, edges ...graph.Edge) (nearest []string) {
		s := drawn(Drawing(related(2, directed, edges...)))
		for _, f := range slices.DeleteFunc(s.fills, func(f filling) bool { return f.paint != grey }) {
			distance := func(w word) vg.Length { return w.box.Min.Sub(f.at).Dot(w.box.Min.Sub(f.at)) }
			nearest = append(nearest, slices.MinFunc(s.words, func(a, b word) int {
				return int(distance(a) - distance(b))
			}).text)
		}
		return nearest
	}
	check.Equal(t, "one way", heads(true, graph.Edge{U: 1, V: 0}), []string{"0"})
	check.Equal(t, "both ways", heads(true, graph.Edge{U: 1, V: 0}, graph.Edge{U: 0, V: 1}), []string{"1", "0"})
	check.Equal(t, "no way", len(heads(false, graph.Edge{U: 1, V: 0})), 0)
}

func TestAnArrowThatAnotherVersionLacksIsHighlighted(t *testing.T) {
	there, back := graph.Edge{U: 0, V: 1}, graph.Edge{U: 1, V: 0}
	s := drawn(Drawing(related(2, true, there, back), related(2, true, there, there)))
	marked := slices.DeleteFunc(s.fills, func(f filling) bool { return f.paint != highlight })
	check.Equal(t, "highlighted arrowheads", len(marked), 1)
}

func TestThePictureOfATriadIsOfItsClass(t *testing.T) {
	for class, name := range stats.TriadNames[3:] {
		edges := mapped(strings.Fields(triadArcs[name]), func(arc string) graph.Edge {
			return graph.Edge{U: int32(arc[0] - 'a'), V: int32(arc[1] - 'a')}
		})
		census := check.Must(check.Must(stats.Of(related(3, true, edges...), "")).Triads(t.Context()))
		check.Equal(t, name, census.Floats()[3+class], 1)
	}
}

func TestNodesAreColouredByTheirSetOrByOneOfItsColumns(t *testing.T) {
	check.Property(t, func(r *rapid.T) {
		g := testgraph.Shop(r)
		sets, _ := g.Places()
		check.Equal(r, "by set", check.Must(NewColoring("", g)).Of[0], sets)
		c := check.Must(nodeColumns("about items", []*graph.Graph{g}))[0]
		items := g.NodeSets()[1]
		want := make([]string, g.NumNodes())
		for row, v := range items.Nodes {
			want[v] = items.Table.Columns[1].Cell(row)
		}
		check.Equal(r, "cells", c.Cells(), want)
	})
}

func datesAt(offset int, texts ...string) table.Column {
	c := table.Column{Name: "at", Kind: table.Date, Notation: &table.Notation{Offset: offset}}
	for _, text := range texts {
		c.Integers = append(c.Integers, check.Must(time.ParseInLocation(time.DateTime, text, c.Zone())).UnixMicro())
	}
	return c
}

func TestPeriodsAndWeeksAreInTheDatesOwnZone(t *testing.T) {
	for _, offset := range []int{0, -5 * 3600, 9*3600 + 1800} {
		c := datesAt(offset, "2024-01-03 09:00:00", "2024-01-07 23:59:59", "2024-01-08 00:00:00", "2024-01-28 23:00:00")
		rows := table.AllRows(c.Len())
		s := check.Must(periodsOf(c, rows, stats.Week, 0))
		check.Equal(t, "weeks", s.groups(newChartAxis(c, false), [][]int{rows}), [][]int{{0, 1}, {2}, nil, {3}})
		check.Equal(t, "partial", s.partial, [2]bool{true, false})
		var want [hoursPerWeek]int
		want[2*24+9], want[6*24+23], want[0] = 1, 2, 1
		check.Equal(t, "hours", weekOf(c, rows).rows, want)
	}
}

func TestTheUsualPeriodSuitsTheDates(t *testing.T) {
	per := func(most int, last string) string {
		return check.Must(periodsOf(datesAt(0, "2024-01-01 00:00:00", last), []int{0, 1}, "", most)).per
	}
	check.Equal(t, "three days", per(200, "2024-01-03 10:00:00"), " per hour")
	check.Equal(t, "whole days", per(200, "2024-01-03 00:00:00"), " per day")
	check.Equal(t, "half a year", per(200, "2024-06-30 10:00:00"), " per day")
	check.Equal(t, "with few rows", per(10, "2024-06-30 10:00:00"), " per week")
}
