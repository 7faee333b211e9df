package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/lgg-go/lggbench/lgg/random"
)

// A schemaPlan places boxes and arrows, measured right and down from its corner.
type schemaPlan struct {
	size     vg.Point
	boxWidth vg.Length
	corners  []vg.Point
	routes   [][][]vg.Point // Those that lead to each box.
}

// A gridCell is a box's place in the grid.
type gridCell struct{ column, row int }

// arrangeBoxes takes as many columns as leave the boxes wide enough to read.
func arrangeBoxes(boxes []box, width vg.Length) schemaPlan {
	const leastWidth = 84
	for columns := min(len(boxes), max(1, int(width/leastWidth))); ; columns-- {
		if plan := routeLinks(boxes, placeBoxes(boxes, columns), width); plan.boxWidth >= leastWidth || columns == 1 {
			return plan
		}
	}
}

// placeBoxes searches by simulated annealing for a grid that is low and has short links. No column or row is empty.
func placeBoxes(boxes []box, columns int) []gridCell {
	const restarts, steps = 6, 1500
	rng := random.Seed(1).Rand()
	cells := make([]gridCell, columns*(2+(len(boxes)-1)/columns)) // The boxes have the first.
	for i := range cells {
		cells[i] = gridCell{i % columns, i / columns}
	}
	cost := untidiness(boxes, cells)
	best, least := slices.Clone(cells[:len(boxes)]), cost
	for step := range restarts * steps {
		heat := 1 - float64(step%steps)/steps
		i, j := rng.IntN(len(boxes)), rng.IntN(len(cells))
		cells[i], cells[j] = cells[j], cells[i]
		if next := untidiness(boxes, cells); next <= cost+heat*heat*rng.ExpFloat64() {
			cost = next
		} else {
			cells[i], cells[j] = cells[j], cells[i]
		}
		if cost < least-1e-9 {
			best, least = slices.Clone(cells[:len(boxes)]), cost
		}
	}
	return packed(best)
}

// packed closes up the empty columns and rows.
func packed(cells []gridCell) []gridCell {
	taken := func(of func(gridCell) int) []int {
		return slices.Compact(slices.Sorted(slices.Values(mapped(cells, of))))
	}
	columns, rows := taken(func(c gridCell) int { return c.column }), taken(func(c gridCell) int { return c.row })
	return mapped(cells, func(c gridCell) gridCell {
		return gridCell{slices.Index(columns, c.column), slices.Index(rows, c.row)}
	})
}

// untidiness is least for a low grid whose links each lead to the next box on the right.
func untidiness(boxes []box, cells []gridCell) (cost float64) {
	heights := make([]vg.Length, len(cells))
	for i, b := range boxes {
		heights[cells[i].row] = max(heights[cells[i].row], b.height())
		for _, f := range b.fields {
			if f.target < 0 || f.target == i {
				continue
			}
			across, down := float64(cells[f.target].column-cells[i].column), float64(cells[f.target].row-cells[i].row)
			cost += math.Abs(down) + either(math.Abs(across) > 1, 1+math.Abs(across), 0.15*math.Abs(across-1))
			cost += either(across == 0, 0.2, 0)
		}
	}
	for _, height := range heights {
		cost += float64(height) / 80
	}
	return cost
}

// A track is a line in the gap before a column or a row. Links to one table share it.
type track struct{ gap, place int }

// gaps list the targets whose tracks lie in the gap before each column or row, and in one after the last.
type gaps [][]int

func (g gaps) trackTo(gap, target int) track {
	if !slices.Contains(g[gap], target) {
		g[gap] = append(g[gap], target)
	}
	return track{gap, slices.Index(g[gap], target)}
}

const trackPitch = 5 // In points.

// width returns a gap's, with a margin beside each box that it touches.
func (g gaps) width(gap int, margin vg.Length) vg.Length {
	tracks := vg.Length(trackPitch * max(0, len(g[gap])-1))
	if gap == 0 || gap == len(g)-1 {
		return either(g[gap] == nil, 0, tracks+margin+1)
	}
	return tracks + 2*margin
}

// layOut returns where each column or row starts, where a track lies, and the whole length.
func (g gaps) layOut(sizes []vg.Length, margin vg.Length) ([]vg.Length, func(track) vg.Length, vg.Length) {
	var starts, firstTracks []vg.Length
	var end vg.Length
	for gap := range g {
		firstTracks = append(firstTracks, end+either(gap == 0, 1, margin))
		end += g.width(gap, margin)
		if gap < len(sizes) {
			starts, end = append(starts, end), end+sizes[gap]
		}
	}
	return starts, func(t track) vg.Length { return firstTracks[t.gap] + vg.Length(trackPitch*t.place) }, end
}

// A schemaLink leaves a field for a track beside it. If its target is not beside that too, it crosses to another.
type schemaLink struct {
	from, field, to      int
	leave, cross, arrive track
}

func routeLinks(boxes []box, cells []gridCell, width vg.Length) (plan schemaPlan) {
	const sideMargin, topMargin, usualWidth = 12, 7, 100
	const stagger = boxLine / 2.0 // Of every second column, so that lines from two sides of a gap never meet.
	var columns int
	var heights []vg.Length
	for i, cell := range cells {
		heights = append(heights, make([]vg.Length, max(0, cell.row+1-len(heights)))...)
		columns, heights[cell.row] = max(columns, cell.column+1), max(heights[cell.row], boxes[i].height()+stagger)
	}
	upright, level := make(gaps, columns+1), make(gaps, len(heights)+1)
	links := linksOf(boxes, cells, upright, level)
	_, _, taken := upright.layOut(make([]vg.Length, columns), sideMargin)
	plan.boxWidth = max(40, min(usualWidth, (width-taken)/vg.Length(columns)))
	lefts, x, right := upright.layOut(slices.Repeat([]vg.Length{plan.boxWidth}, columns), sideMargin)
	tops, y, bottom := level.layOut(heights, topMargin)
	plan.size, plan.routes = vg.Point{X: right, Y: bottom}, make([][][]vg.Point, len(boxes))
	for _, cell := range cells {
		corner := vg.Point{X: lefts[cell.column], Y: tops[cell.row] + stagger*vg.Length(cell.column%2)}
		plan.corners = append(plan.corners, corner)
	}
	side := func(box int, beside track, down vg.Length) vg.Point {
		return plan.corners[box].Add(vg.Point{X: either(beside.gap > cells[box].column, plan.boxWidth, 0), Y: down})
	}
	for _, l := range links {
		start, end := side(l.from, l.leave, middleOf(l.field)), side(l.to, l.arrive, middleOf(-2))
		route := []vg.Point{start, {X: x(l.leave), Y: start.Y}}
		if l.leave != l.arrive {
			route = append(route, vg.Point{X: x(l.leave), Y: y(l.cross)}, vg.Point{X: x(l.arrive), Y: y(l.cross)})
		}
		plan.routes[l.to] = append(plan.routes[l.to], append(route, vg.Point{X: x(l.arrive), Y: end.Y}, end))
	}
	return plan
}

// linksOf gives each link its tracks. One within a column takes the side that has fewer.
func linksOf(boxes []box, cells []gridCell, upright, level gaps) (links []schemaLink) {
	for _, withinColumn := range []bool{false, true} {
		for from, b := range boxes {
			for i, f := range b.fields {
				if f.target < 0 || (cells[from].column == cells[f.target].column) != withinColumn {
					continue
				}
				here, there := cells[from], cells[f.target]
				leave, arrive := here.column+1, there.column
				if withinColumn {
					others := func(gap int) int {
						return len(upright[gap]) - either(slices.Contains(upright[gap], f.target), 2, 0)
					}
					leave = either(others(here.column) <= others(leave), here.column, leave)
					arrive = leave
				} else if there.column < here.column {
					leave, arrive = here.column, there.column+1
				}
				l := schemaLink{from: from, field: i, to: f.target}
				l.leave, l.arrive = upright.trackTo(leave, l.to), upright.trackTo(arrive, l.to)
				if leave != arrive {
					l.cross = level.trackTo(there.row+either(here.row > there.row, 1, 0), f.target)
				}
				links = append(links, l)
			}
		}
	}
	return links
}
