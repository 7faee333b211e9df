package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg/result"
)

// A printer writes a command's result, for people or with --json for programs.
type printer struct {
	cmd  *cobra.Command
	json bool
}

func newPrinter(cmd *cobra.Command) *printer {
	p := &printer{cmd: cmd}
	cmd.Flags().BoolVar(&p.json, "json", false, "print one JSON value")
	return p
}

func (p *printer) print(value any, text string) error {
	if !p.json {
		_, err := fmt.Fprintln(p.cmd.OutOrStdout(), strings.TrimSuffix(text, "\n"))
		return err
	}
	encoder := json.NewEncoder(p.cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// An object is a JSON object.
type object map[string]any

// setValue stores a number under key. An undefined one is null, with its reason
// under "undefined"; an inexact one has its interval under "bounds".
func (o object) setValue(key string, value result.Value) {
	detail := func(group string, v any) {
		details, _ := o[group].(object)
		if details == nil {
			details = object{}
		}
		details[key] = v
		o[group] = details
	}
	x, defined := value.Float()
	o[key] = x
	if !defined {
		o[key] = nil
		detail("undefined", value.Reason())
	}
	if low, high := value.Bounds(); low != high {
		detail("bounds", []float64{low, high})
	}
}
