// Package settings lists and sets the fields of a struct of options by name.
// A field is an option if it has a json tag, and its help tag describes it.
package settings

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// An Option describes one field.
type Option struct {
	Name string `json:"name"`
	Type string `json:"type"` // "integer", "number", "boolean", "text" or "list", which is written as JSON.
	Help string `json:"help"`

	index []int
}

// List returns the options of a struct.
func List(options any) []Option {
	list := []Option{}
	for _, field := range reflect.VisibleFields(reflect.TypeOf(options)) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		kind := field.Type.Kind()
		if kind == reflect.Pointer {
			kind = field.Type.Elem().Kind()
		}
		if name != "" && typeNames[kind] != "" {
			list = append(list, Option{name, typeNames[kind], field.Tag.Get("help"), field.Index})
		}
	}
	return list
}

var typeNames = map[reflect.Kind]string{
	reflect.Int: "integer", reflect.Float64: "number", reflect.Bool: "boolean", reflect.String: "text",
	reflect.Slice: "list",
}

// With returns a copy of options, a struct or an interface that holds one, with
// each assignment "name=value" made.
func With[T any](options T, assignments []string) (T, error) {
	changed := reflect.New(reflect.TypeOf(options)).Elem()
	changed.Set(reflect.ValueOf(options))
	byName, names := map[string]Option{}, []string{}
	for _, option := range List(options) {
		byName[option.Name] = option
		names = append(names, option.Name)
	}
	for _, assignment := range assignments {
		name, text, found := strings.Cut(assignment, "=")
		if !found {
			return options, fmt.Errorf("%s should be name=value", prose.Quote(assignment))
		}
		option, known := byName[strings.TrimSpace(name)]
		if !known {
			return options, prose.Unknown("option", name, names)
		}
		if err := set(changed.FieldByIndex(option.index), option, strings.TrimSpace(text)); err != nil {
			return options, err
		}
	}
	result, _ := reflect.TypeAssert[T](changed)
	return result, nil
}

func set(field reflect.Value, option Option, text string) error {
	zeroMeansDefault := field.Kind() != reflect.Pointer && field.Kind() != reflect.Bool && field.IsZero()
	if field.Kind() == reflect.Pointer {
		field.Set(reflect.New(field.Type().Elem()))
		field = field.Elem()
	}
	var value any = text
	var err error
	switch option.Type {
	case "integer":
		value, err = strconv.Atoi(text)
	case "boolean":
		value, err = strconv.ParseBool(text)
	case "number":
		var x float64
		if x, err = strconv.ParseFloat(text, 64); math.IsNaN(x) || math.IsInf(x, 0) {
			err = strconv.ErrRange
		}
		value = x
	case "list":
		list, decoder := reflect.New(field.Type()), json.NewDecoder(strings.NewReader(text))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(list.Interface())
		if decoder.InputOffset() < int64(len(text)) {
			err = strconv.ErrSyntax
		}
		value = list.Elem().Interface()
	}
	if err != nil {
		return fmt.Errorf("%s is not a valid %s for the option %s", prose.Quote(text), option.Type, option.Name)
	}
	field.Set(reflect.ValueOf(value).Convert(field.Type()))
	if zeroMeansDefault && field.IsZero() {
		return fmt.Errorf("the option %s cannot be %s; leave it out for the default", option.Name, prose.Quote(text))
	}
	return nil
}

// Assignments returns "name=value" for each option that is set, so that [With] would restore them.
func Assignments(options any) []string {
	value := reflect.Indirect(reflect.ValueOf(options))
	if value.Kind() != reflect.Struct {
		return nil
	}
	var assignments []string
	for _, option := range List(value.Interface()) {
		field := value.FieldByIndex(option.index)
		if field.IsZero() {
			continue
		}
		text := fmt.Sprint(reflect.Indirect(field))
		if list, err := json.Marshal(field.Interface()); option.Type == "list" && err == nil {
			text = string(list)
		}
		assignments = append(assignments, option.Name+"="+text)
	}
	return assignments
}

// Label returns a method's name, and the options that are set: "sw", or "sw(rewire=0.1)".
func Label(method interface{ Name() string }) string {
	if options := Assignments(method); options != nil {
		return method.Name() + "(" + strings.Join(options, ", ") + ")"
	}
	return method.Name()
}
