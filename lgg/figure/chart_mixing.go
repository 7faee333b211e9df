package figure

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Mixing draws a mixing matrix for each of some graphs: of the edges that leave a row's group, the percentage that
// reach each column's. An edge leaves both its ends. A graph is a title, and the rows of groups at the ends of its
// edges, two after two. Beyond the 12 groups with the most edges, the rest are one.
//
// Reference: Newman, Physical Review E 67, 2003.
func Mixing(groups table.Column, titles []string, ends [][]int) Figure {
	return mixing(groups, titles, ends, false)
}

// DirectedMixing is [Mixing] for edges that leave only the first of their ends.
func DirectedMixing(groups table.Column, titles []string, ends [][]int) Figure {
	return mixing(groups, titles, ends, true)
}

func mixing(groups table.Column, titles []string, ends [][]int, directed bool) Figure {
	if err := (Chart{}).check(groups); err != nil {
		return Failed(err)
	}
	all := slices.Concat(ends...)
	if len(all) == 0 {
		return failed("there is no edge to draw")
	}
	isUneven := slices.ContainsFunc(ends, func(own []int) bool { return len(own)%2 == 1 })
	if isUneven || len(titles) != len(ends) || slices.Min(all) < 0 || slices.Max(all) >= groups.Len() {
		return failed("each graph needs a title, and each edge two rows of the column")
	}
	names, groupOf := mixingGroups(groups, all)
	const label = 12   // The room for that of an axis,
	var side vg.Length // and for the names.
	for i, name := range names {
		names[i] = smallLeft.shorten(name, 0.7*vg.Inch)
		side = max(side, smallLeft.Width(names[i])+4)
	}
	headAt := func(width vg.Length) (head vg.Length) {
		for i := 0; i < len(titles) && len(titles) > 1; i++ {
			head = max(head, titleHeight+labelAbove.extraHeight(labelAbove.wrap(titles[i], width-label-side-4)))
		}
		return head
	}
	size := func(room, columns vg.Length) vg.Point {
		width := min(room/columns, side+vg.Length(36*max(3, len(names)))+30)
		return vg.Point{X: width, Y: width + headAt(width) - 4}
	}
	var matrices [][][]float64
	for _, own := range ends {
		matrices = append(matrices, mixingShares(own, groupOf, len(names), directed))
	}
	drawCell := func(c draw.Canvas, i int, _ bool) {
		head := headAt(c.Size().X)
		square := draw.Crop(c, label+side, -4, label+side, -head)
		if head > 0 {
			labelAbove.write(c, square.Center().X, square.Max.Y+2, labelAbove.wrap(titles[i], c.Size().X-label-side-4))
		}
		down := either(directed, "Source's ", "") + groups.Name
		writeUpright(c, labelBelow.shorten(down, c.Size().Y), square.Center().Y)
		across := either(directed, "Target's ", "Neighbour's ") + groups.Name + " (% of row)"
		across = labelAbove.shorten(across, c.Size().X)
		labelAbove.write(c, inside(square.Center().X, labelAbove.Width(across), c.Min.X, c.Max.X), c.Min.Y+2, across)
		drawMixing(square, matrices[i], names)
	}
	inches := either[vg.Length](len(ends) == 1, Column, Page)
	return grid{len(ends), 3 * vg.Inch, legend{}, size, drawCell}.figure("Mixing by "+groups.Name, inches)
}

// mixingGroups names the groups of a matrix, and returns each row's.
func mixingGroups(c table.Column, ends []int) (names []string, groupOf []int) {
	const most = 12
	degrees := make([]int, c.Len())
	for _, end := range ends {
		degrees[end]++
	}
	groups := table.Groups(c)
	sizes := make([]int, len(groups))
	for i, rows := range groups {
		sizes[i] = num.Sum(num.Pick(degrees, rows, 0))
	}
	kept := sortedIndices(len(groups), func(a, b int) int { return sizes[b] - sizes[a] })
	kept = slices.DeleteFunc(kept, func(i int) bool { return sizes[i] == 0 })
	others := max(0, len(kept)-most)
	kept = kept[:len(kept)-others]
	slices.Sort(kept)
	groupOf = slices.Repeat([]int{len(kept)}, c.Len())
	for place, i := range kept {
		names = append(names, groupName(c, groups[i][0]))
		for _, row := range groups[i] {
			groupOf[row] = place
		}
	}
	if others > 0 {
		names = append(names, prose.Count(others, "other"))
	}
	return names, groupOf
}

// mixingShares is NaN in the row of a group without edges.
func mixingShares(ends, groupOf []int, groups int, directed bool) [][]float64 {
	shares := make([][]float64, groups)
	for i := range shares {
		shares[i] = make([]float64, groups)
	}
	for i, end := range ends {
		if !directed || i%2 == 0 {
			shares[groupOf[end]][groupOf[ends[i^1]]]++
		}
	}
	for _, row := range shares {
		floats.Scale(1/floats.Sum(row), row)
	}
	return shares
}

// drawMixing fills c with the cells, and writes the names to its left and below it.
func drawMixing(c draw.Canvas, shares [][]float64, names []string) {
	pitch := c.Size().X / vg.Length(len(names))
	centred, upright := newText(tickSize, draw.XCenter, draw.YCenter), smallLeft
	upright.Rotation = math.Pi / 2
	for i, row := range shares {
		y := c.Max.Y - (vg.Length(i)+0.5)*pitch
		smallLeft.write(c, c.Min.X-2, y, names[i])
		upright.write(c, c.Min.X+(vg.Length(i)+0.5)*pitch, c.Min.Y-2, names[i])
		for j, share := range row {
			if !(share > 0) {
				continue
			}
			x := c.Min.X + (vg.Length(j)+0.5)*pitch
			fill(c, rectangle(x-pitch/2, y-pitch/2, x+pitch/2, y+pitch/2), rampAt(share))
			text := either(share < 0.005, "<1", strconv.Itoa(int(math.Round(100*share))))
			if centred.Width(text) <= pitch {
				centred.in(either[color.Color](share > 0.45, color.White, ink)).write(c, x, y, text)
			}
		}
	}
	c.SetLineStyle(solid(ink, 0.5))
	c.Stroke(c.Path())
}
