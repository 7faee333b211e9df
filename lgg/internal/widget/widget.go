// Package widget writes HTML that works in a browser with no kernel and no network, and is a picture where its
// script may not run. The scripts never vary, so a page can allow them by their hashes and forbid all others.
package widget

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	_ "embed" // For the scripts.
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
)

var (
	//go:embed element.js
	elementScript string
	//go:embed slider.js
	sliderScript string
	//go:embed raster.js
	rasterScript string
	//go:embed strands.js
	strandsScript string
	//go:embed panel.js
	panelScript string
	//go:embed view.js
	viewScript string
)

// A Kind is what a widget does with its data.
type Kind string

// The kinds of widget. Each one's script describes its data.
const (
	Slider Kind = "slider"
	View   Kind = "view"
)

// script returns the name of the kind's element, and the script that defines it. The name changes with the script,
// because one JupyterLab may show notebooks that several versions of lgg have run.
func (k Kind) script() (element, script string) {
	parts := elementScript + sliderScript
	if k == View {
		parts = elementScript + rasterScript + strandsScript + panelScript + viewScript
	}
	element = fmt.Sprintf("lgg-%s-%.4x", k, sha256.Sum256([]byte(parts)))
	return element, fmt.Sprintf("(() => {\n\"use strict\";\n%sdefine(%q, build);\n})();", parts, element)
}

func (k Kind) hash() string {
	_, script := k.script()
	sum := sha256.Sum256([]byte(script))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// Hashes names all the scripts as a Content-Security-Policy does.
func Hashes() string { return Slider.hash() + " " + View.hash() }

// A Widget is data for a script, and what to show in its place.
type Widget struct {
	Kind    Kind
	Data    any    // The script gets it as JSON.
	Picture []byte // A PNG.
	Caption string // It stands below the picture.
}

// HTML returns the widget as part of a page. Its data are packed, so nothing in them can be taken for markup.
func (w Widget) HTML() (string, error) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if err := json.NewEncoder(packer).Encode(w.Data); err != nil {
		return "", err
	}
	if err := packer.Close(); err != nil {
		return "", err
	}
	// MathJax skips these classes, and JupyterLab's shortcuts skip keys that are typed below this attribute.
	const form = `<div class="tex2jax_ignore mathjax_ignore" data-lm-suppress-shortcuts="true">` +
		`<%[1]s data-packed="%[2]s"><img src="data:image/png;base64,%[3]s" alt="A static picture">` +
		"<p>%[4]s</p></%[1]s></div>\n<script>%[5]s</script>\n"
	element, script := w.Kind.script()
	encode, caption := base64.StdEncoding.EncodeToString, html.EscapeString(w.Caption)
	return fmt.Sprintf(form, element, encode(packed.Bytes()), encode(w.Picture), caption, script), nil
}

// Page returns the widget as a page of its own, which contacts nobody.
func (w Widget) Page(title string) ([]byte, error) {
	const form = `<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; ` +
		`style-src 'unsafe-inline'; script-src %s">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title></head>
<body style="--lgg-height: calc(100vh - 170px)">
%s</body></html>
`
	body, err := w.HTML()
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, form, w.Kind.hash(), html.EscapeString(title), body), nil
}
