package spec

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/catalog"
	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/internal/stricttoml"
)

// A methodSpec is a generator, model or mechanism in a spec, with one value for each option.
type methodSpec struct {
	name    string
	options []string // As "name=value".
	command *commandSpec
}

// A commandSpec is the part of a generator's table that makes it a [bench.Command].
type commandSpec struct {
	Command   []string `toml:"command"`
	Dir       string   `toml:"dir"`
	Files     []string `toml:"files"`
	Format    string   `toml:"format"`
	Predicted bool     `toml:"predicted"`
	BibTeX    string   `toml:"bibtex"`
	SameNodes bool     `toml:"same_nodes"`
}

var commandKeys = []string{"command", "dir", "files", "format", "predicted", "bibtex", "same_nodes"}

func (m methodSpec) model() (gnn.Model, error) { return catalog.Model(m.name, m.options...) }

func (m methodSpec) mechanism() (dp.Mechanism, error) { return catalog.Mechanism(m.name, m.options...) }

func (m methodSpec) generator(dir string) (gen.Generator, error) {
	c := m.command
	if c == nil {
		return catalog.Generator(m.name, m.options...)
	}
	if ours, err := catalog.Generator(m.name); err == nil && ours.Name() == m.name {
		return nil, fmt.Errorf("a command cannot be called %s, as one of lgg's generators is", prose.Quote(m.name))
	}
	for _, option := range m.options {
		name, _, _ := strings.Cut(option, "=")
		if !strings.Contains(strings.Join(c.Command, " "), "{"+name+"}") {
			return nil, fmt.Errorf("%s: %s is neither a key of a command%s nor a placeholder in it", m.name,
				prose.Quote(name), prose.Suggestion(name, commandKeys))
		}
	}
	return bench.Command{
		Method: m.name, Args: c.Command, Dir: Within(dir, c.Dir), Files: c.Files,
		Options: m.options, Format: c.Format, Predicted: c.Predicted, BibTeX: c.BibTeX, SameNodes: c.SameNodes,
	}, nil
}

// readMethods builds the methods that the entries stand for.
func readMethods[T any](entries []any, build func(methodSpec) (T, error)) (methods []T, err error) {
	var all []methodSpec
	for _, entry := range entries {
		specs, err := expand(entry)
		if err != nil {
			return nil, err
		}
		if all = append(all, specs...); len(all) > mostMethods {
			return nil, fmt.Errorf("a list may make at most %s", prose.Count(mostMethods, "method"))
		}
	}
	for _, m := range all {
		method, err := build(m)
		if err != nil {
			return nil, err
		}
		if _, external := any(method).(bench.Command); m.command != nil && !external {
			return nil, fmt.Errorf("%s: only a generator can be a command", m.name)
		}
		methods = append(methods, method)
	}
	return methods, nil
}

// The most methods of one list, and the most methods and options of one entry.
const mostMethods, mostVariants, mostOptions = 100_000, 10_000, 100

// expand reads "sw", "sw(rewire=0.1)" or a table. Where that gives a list for an option, there is a method for each
// value.
func expand(entry any) ([]methodSpec, error) {
	if label, ok := entry.(string); ok {
		name, inside, hasOptions := strings.Cut(label, "(")
		m := methodSpec{name: strings.TrimSpace(name)}
		if hasOptions {
			m.options = strings.Split(strings.TrimSuffix(strings.TrimSpace(inside), ")"), ",")
		}
		return []methodSpec{m}, nil
	}
	table, _ := entry.(map[string]any)
	name, named := table["name"].(string)
	if !named {
		return nil, errors.New(`a method should be a name, or a table such as {name = "sw", rewire = 0.1}`)
	}
	if len(table) > mostOptions {
		return nil, fmt.Errorf("%s: a method may have at most %d keys", prose.Quote(name), mostOptions)
	}
	table = maps.Clone(table)
	delete(table, "name")
	specs := []methodSpec{{name: name}}
	if table["command"] != nil {
		own := maps.Clone(table)
		maps.DeleteFunc(own, func(key string, _ any) bool { return !slices.Contains(commandKeys, key) })
		maps.DeleteFunc(table, func(key string, _ any) bool { return slices.Contains(commandKeys, key) })
		specs[0].command = new(commandSpec)
		if err := stricttoml.DecodeTable(own, specs[0].command); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	for _, option := range slices.Sorted(maps.Keys(table)) {
		values, isList := table[option].([]any)
		if !isList {
			values = []any{table[option]}
		}
		if count := len(values) * len(specs); count == 0 || count > mostVariants {
			return nil, fmt.Errorf("%s: its lists should make from 1 to %d methods, not %d", name, mostVariants, count)
		}
		var choices []string
		for _, value := range values {
			choices = append(choices, fmt.Sprint(option, "=", value))
		}
		var varied []methodSpec
		for _, m := range specs {
			for _, choice := range choices {
				variant := m
				variant.options = append(slices.Clip(m.options), choice)
				varied = append(varied, variant)
			}
		}
		specs = varied
	}
	return specs, nil
}

// writeMethods returns entries that readMethods would read as these methods.
func writeMethods[T catalog.Method](methods []T, relocate func(path string) string) (entries []any) {
	for _, method := range methods {
		c, external := any(method).(bench.Command)
		if !external {
			entries = append(entries, settings.Label(method))
			continue
		}
		dir, _ := filepath.Abs(c.Dir) // The command has run there.
		table := map[string]any{"name": c.Method, "command": c.Args, "dir": relocate(dir)}
		for _, option := range c.Options {
			name, value, _ := strings.Cut(option, "=")
			table[name] = value
		}
		for key, value := range map[string]any{
			"files": c.Files, "predicted": c.Predicted, "bibtex": c.BibTeX, "same_nodes": c.SameNodes,
			"format": c.Format,
		} {
			if text := fmt.Sprint(value); text != "" && text != "[]" && text != "false" {
				table[key] = value
			}
		}
		entries = append(entries, table)
	}
	return entries
}

// assignments returns a table as "name=value", in order of name.
func assignments(table map[string]any) (options []string) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		options = append(options, fmt.Sprint(name, "=", table[name]))
	}
	return options
}

// tableOf undoes assignments.
func tableOf(options []string) map[string]any {
	table := map[string]any{}
	for _, option := range options {
		name, text, _ := strings.Cut(option, "=")
		if n, err := strconv.Atoi(text); err == nil {
			table[name] = n
		} else if x, err := strconv.ParseFloat(text, 64); err == nil {
			table[name] = x
		} else {
			table[name] = text
		}
	}
	return table
}
