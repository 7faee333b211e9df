package settings

import (
	"fmt"
	"reflect"
)

// WithDefaults returns a struct of options in which each zero field, also of an
// embedded struct, is taken from the first of the defaults that sets it.
func WithDefaults[T any](options T, defaults ...T) T {
	to := reflect.ValueOf(&options).Elem()
	for _, from := range defaults {
		for _, field := range reflect.VisibleFields(to.Type()) {
			if value := to.FieldByIndex(field.Index); value.IsZero() {
				value.Set(reflect.ValueOf(from).FieldByIndex(field.Index))
			}
		}
	}
	return options
}

// CheckRange refuses an option that is NaN or outside [low, high].
func CheckRange[T int | float64](name string, value, low, high T) error {
	if low <= value && value <= high {
		return nil
	}
	return fmt.Errorf("%s must be between %v and %v, not %v", name, low, high, value)
}
