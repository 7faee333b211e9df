package nb

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"iter"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/plot"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Show displays each value in order, as a figure, a table or text. Any value will do: a struct shows its
// exported fields, a map or a slice is a table, and a long one is summarised. A type chooses its own
// display with a method Show() []any, whose values are shown in its place, or else with String.
//
// An error ends the cell as [Check] does, and so does a value whose method Err returns one. A last nil is
// left out, so that Show can take both results of a call.
//
// Prefer it to fmt.Println beside other displays, which prints may overtake.
func Show(values ...any) {
	for _, value := range values {
		Check(errorIn(value))
	}
	if n := len(values); n > 1 && values[n-1] == nil {
		values = values[:n-1]
	}
	for _, value := range values {
		show(value)
	}
}

func errorIn(value any) error {
	if isNil(reflect.ValueOf(value)) {
		return nil
	}
	switch v := value.(type) {
	case error:
		return v
	case interface{ Err() error }:
		return v.Err()
	}
	return nil
}

func show(value any) {
	if isNil(reflect.ValueOf(value)) {
		value = "nil"
	}
	switch v := value.(type) {
	case interface{ Show() []any }:
		Show(v.Show()...)
	case string:
		send("", bundle{protocol.MIMETextPlain: v})
	case figure.Figure:
		send("", figureBundle(v))
	case interactive:
		send("", widgetBundle(Must(v.Widget(Ctx))))
	case figure.Table:
		page := string(Must(v.Render("html")))
		send("", bundle{protocol.MIMETextHTML: page, protocol.MIMETextPlain: v.String()})
	case image.Image:
		send("", imageBundle(v))
	default:
		Show(standIns(value)...)
	}
}

// standIns returns what to show in a value's place.
func standIns(value any) []any {
	v := reflect.ValueOf(value)
	if v.Kind() == reflect.Slice && v.Len() == 0 {
		return []any{"[]"}
	}
	if own := ownDisplay(value); own != nil {
		return own
	}
	if v.Kind() == reflect.Pointer && isDisplay(v.Elem()) { // A table has a String too.
		return []any{v.Elem().Interface()}
	}
	if text, ok := ownText(v); ok {
		return []any{text}
	}
	if v.Kind() == reflect.Pointer && v.Elem().Kind() != reflect.Pointer && v.Elem().Kind() != reflect.Interface {
		return []any{v.Elem().Interface()}
	}
	return byShape(indirect(v))
}

// A model is a generator's, as package gen defines it.
type model interface {
	Sample(context.Context, int, random.Source) (*graph.Graph, error)
}

// ownDisplay returns the figures and tables for the types of lgg's lower layers and of gonum, or nil for any other.
func ownDisplay(value any) []any {
	switch v := value.(type) {
	case *graph.Graph:
		return graphDisplay(v)
	case graph.NodeSet:
		return tableDisplay(figure.NodeSets(v), v.Table)
	case []graph.NodeSet:
		return []any{figure.NodeSets(v...)}
	case graph.Relation:
		return tableDisplay(figure.Relations(v), v.Table)
	case []graph.Relation:
		return []any{figure.Relations(v...)}
	case gonum.Graph:
		return []any{Must(graph.FromGonum(v))}
	case []*graph.Graph:
		return []any{overview(v)}
	case iter.Seq2[graph.Edge, float64]:
		return []any{edgeTable(v)}
	case graph.Labels:
		return []any{labelTable(v)}
	case graph.Matrix:
		return []any{matrixTable(v.Rows, v.Cols, func(i, j int) any { return v.Data[i*v.Cols+j] })}
	case denseMatrix:
		rows, columns := v.Dims()
		return []any{matrixTable(rows, columns, func(i, j int) any { return v.At(i, j) })}
	case table.Table:
		return []any{figure.Columns(v)}
	case []table.Column:
		return []any{table.Table{Columns: v}}
	case table.Column:
		return columnTables(v)
	case stats.Leaders:
		return []any{figure.Leaders(v)}
	case stats.Partition:
		return []any{partitionTable(v)}
	case stats.Distribution:
		return distributionSummary(v)
	case stats.Distributions:
		return []any{figure.Distributions(v)}
	case []stats.Distributions:
		return []any{figure.Distributions(v...)}
	case *plot.Plot:
		return []any{figure.Plot(v)}
	case interface{ FrontPage() figure.Table }:
		return []any{v.FrontPage()}
	case interface{ Losses() []result.LossCurve }:
		return append([]any{modelText(v)}, lossFigures(v.Losses())...)
	}
	return relationDisplay(value)
}

// relationDisplay is [ownDisplay] for the statistics of typed graphs.
func relationDisplay(value any) []any {
	switch v := value.(type) {
	case stats.Description:
		return []any{figure.Description(v)}
	case stats.RelationSummary:
		return []any{figure.RelationSummary(v)}
	case stats.Triads:
		return []any{figure.Triads(v)}
	case stats.Motifs:
		return []any{figure.Motifs(v)}
	case stats.Activity:
		return []any{figure.Periods(v)}
	}
	return resultDisplay(value)
}

// resultDisplay is [ownDisplay] for the types of package result.
func resultDisplay(value any) []any {
	switch v := value.(type) {
	case interface{ BySetting() []result.Rows }:
		return resultTables(v.BySetting())
	case []result.Row:
		return []any{result.Rows(v)}
	case result.Measurement:
		return []any{figure.Measurements([]result.Measurement{v})}
	case []result.Measurement:
		return []any{figure.Measurements(v)}
	case result.Tradeoff:
		return []any{figure.TradeoffTable(v)}
	case []result.Tradeoff:
		return []any{figure.Tradeoffs(v...)}
	case result.History:
		return []any{[]result.History{v}}
	case []result.History:
		return learningCurves(v)
	case result.LossCurve:
		return []any{figure.Losses(v)}
	case []result.LossCurve:
		return []any{figure.Losses(v...)}
	case result.Trend:
		return []any{figure.Trends(v)}
	case []result.Trend:
		return []any{figure.Trends(v...)}
	}
	return nil
}

// screenZoom enlarges a figure from its size in print to that of a notebook's text. JupyterLab
// does not shrink an SVG, so one as wide as a page must fit beside the file browser on a laptop.
const screenZoom = 1.25

var svgSize = regexp.MustCompile(`<svg width="([\d.]+)pt" height="([\d.]+)pt"`)

// figureBundle holds an image, since JupyterLab strips drawings from the HTML of a notebook that it does not trust.
func figureBundle(f figure.Figure) bundle {
	Check(f.Prepare(Ctx))
	svg := string(Must(f.Render("svg")))
	size := svgSize.FindStringSubmatch(svg)
	width, height := Must(strconv.ParseFloat(size[1], 64)), Must(strconv.ParseFloat(size[2], 64))
	zoomed := fmt.Sprintf(`<svg width="%.0fpt" height="%.0fpt"`, screenZoom*width, screenZoom*height)
	return bundle{
		protocol.MIMEImageSVG:  strings.Replace(svg, size[0], zoomed, 1),
		protocol.MIMEImagePNG:  Must(f.WithResolution(140).Render("png")),
		protocol.MIMETextPlain: f.Caption,
	}
}

func imageBundle(picture image.Image) bundle {
	var file bytes.Buffer
	Check(png.Encode(&file, picture))
	size := picture.Bounds().Size()
	caption := fmt.Sprintf("An image of %d by %d pixels", size.X, size.Y)
	return bundle{protocol.MIMEImagePNG: file.Bytes(), protocol.MIMETextPlain: caption}
}

// A bundle is one output in several forms, of which the viewer picks one.
type bundle = map[protocol.MIMEType]any

// send displays data, in place of the earlier output with the same id if it has one.
func send(id string, data bundle) {
	if !gonbui.IsNotebook {
		fmt.Println(data[protocol.MIMETextPlain])
		return
	}
	gonbui.SendData(&protocol.DisplayData{Data: data, DisplayID: id})
	gonbui.Sync() // Or the output is lost if the cell ends now.
}
