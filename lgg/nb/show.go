package nb

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Show displays each value in order: a figure, a table, a graph (as a summary
// and a picture), results, the first page of a report, measurements, leaders or
// a node table (as a table), or anything else as text.
//
// Prefer it to fmt.Println beside other displays, which prints may overtake.
func Show(values ...any) {
	for _, value := range values {
		switch v := value.(type) {
		case figure.Figure:
			send("", figureBundle(v))
		case interactive:
			send("", widgetBundle(Must(v.Widget(Ctx))))
		case figure.Table:
			page := string(Must(v.Render("html")))
			send("", bundle{protocol.MIMETextHTML: page, protocol.MIMETextPlain: v.String()})
		case *graph.Graph:
			Show(figure.Overview(v), figure.Picture(v))
		case interface{ BySetting() []result.Rows }:
			for _, rows := range v.BySetting() {
				Show(figure.Results(rows))
			}
		case interface{ FrontPage() figure.Table }:
			Show(v.FrontPage())
		case stats.Leaders:
			Show(figure.Leaders(v))
		case table.Table:
			Show(figure.Columns(v))
		case []result.Measurement:
			Show(figure.Measurements(v))
		case result.Tradeoff:
			Show(figure.TradeoffTable(v))
		default:
			send("", bundle{protocol.MIMETextPlain: fmt.Sprint(v)})
		}
	}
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
