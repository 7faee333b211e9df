// Package catalog lists each of lgg's methods once, with its name, title, source and summary: the [Generators], the
// [Models] and the [Mechanisms]. A method that is listed can be named in the command and in a spec, has its results
// stored, and can run in a child process or on a cluster.
package catalog

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
)

// A Method is a generator, a GNN model or a private mechanism. It is a struct of options.
type Method interface{ Name() string }

// An Entry is a method with its default options.
type Entry[T Method] struct {
	Method  T
	Title   string // In figures and tables.
	Source  string // The keys of its entries in references.bib, separated by spaces.
	Summary string

	family family // Of a generator.
}

// A List is the entries of one kind, in the order in which they are shown.
type List[T Method] []Entry[T]

// Methods returns the entries' methods.
func (l List[T]) Methods() (methods []T) {
	for _, entry := range l {
		methods = append(methods, entry.Method)
	}
	return methods
}

// Has reports whether a method is listed, with any options. A user's own method of the same name is not.
func (l List[T]) Has(method T) bool {
	return slices.ContainsFunc(l, func(e Entry[T]) bool { return reflect.TypeOf(e.Method) == reflect.TypeOf(method) })
}

func (l List[T]) names() (names []string) {
	for _, entry := range l {
		names = append(names, entry.Method.Name())
	}
	return names
}

// find returns the method of that name with the options. The kind is for the error.
func (l List[T]) find(kind, name string, options []string) (method T, err error) {
	i := slices.Index(l.names(), name)
	if i < 0 {
		return method, prose.Unknown(kind, name, l.names())
	}
	if method, err = settings.With(l[i].Method, options); err != nil {
		return method, fmt.Errorf("%s: %w", name, err)
	}
	return method, nil
}
