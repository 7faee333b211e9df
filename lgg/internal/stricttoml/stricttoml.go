// Package stricttoml decodes TOML that users write. It refuses unknown keys, and its errors name no type of Go's.
package stricttoml

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// goTypes rewords the names that the parser's errors give to TOML's values.
var goTypes = strings.NewReplacer("[]map[string]any", "array of tables", "map[string]any", "table", "[]any", "array",
	"[]map[string]interface {}", "array of tables", "map[string]interface {}", "table", "[]interface {}", "array",
	"type slice", "type array", "type int64", "type integer", "type float64", "type float", "time.Time", "date")

// Decode fills in a struct from TOML, and refuses a key that it has no field for.
func Decode(text []byte, target any) error {
	found, err := toml.Decode(string(text), target)
	if err != nil {
		return errors.New(goTypes.Replace(strings.TrimPrefix(err.Error(), "toml: ")))
	}
	for _, key := range found.Undecoded() {
		if err := checkKey(reflect.TypeOf(target).Elem(), key); err != nil {
			return err
		}
	}
	return nil
}

// DecodeTable is Decode for a table that has been parsed.
func DecodeTable(table map[string]any, target any) error {
	text, err := toml.Marshal(table)
	if err != nil {
		return err
	}
	err = Decode(text, target)
	if _, cause, found := strings.Cut(fmt.Sprint(err), "(last key "); found { // The line before it is not the user's.
		return errors.New(strings.Replace(cause, "):", ":", 1))
	}
	return err
}

// checkKey follows a key through nested structs. Any key suits what is not a struct.
func checkKey(table reflect.Type, key toml.Key) error {
	if table.Kind() == reflect.Pointer {
		table = table.Elem()
	}
	if table.Kind() != reflect.Struct || len(key) == 0 {
		return nil
	}
	var names []string
	for _, field := range reflect.VisibleFields(table) {
		name, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
		if name == "" || name == "-" {
			continue
		}
		if name != key[0] {
			names = append(names, name)
			continue
		}
		if err := checkKey(field.Type, key[1:]); err != nil {
			return fmt.Errorf("in [%s], %w", name, err)
		}
		return nil
	}
	return prose.Unknown("key", key[0], names)
}
