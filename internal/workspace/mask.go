package workspace

import (
	"reflect"
	"slices"

	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/redact"
)

// View returns a rule as it may be shown or published: a copy in which today's
// secret rules have masked every string.
func (w *Workspace) View(r rules.Rule) (rules.Rule, error) { return Masked(w.Scanner, r) }

// Masked returns a deep copy of value with every exported string cleaned and
// scanned, so that a field which is added later is masked too. A map's keys are not.
func Masked[T any](scanner *redact.Scanner, value T) (T, error) {
	m := masker{texts: map[string]*string{}}
	m.collect(reflect.ValueOf(&value).Elem())
	before := make([]string, len(m.distinct))
	for i, text := range m.distinct {
		before[i] = *text
	}
	if err := scanner.Mask(m.distinct...); err != nil {
		var nothing T
		return nothing, err
	}
	// Mostly nothing is found, and then no field need be set.
	if !slices.EqualFunc(before, m.distinct, func(a string, b *string) bool { return a == *b }) {
		for _, field := range m.fields {
			field.SetString(*m.texts[field.String()])
		}
	}
	for _, store := range m.stores {
		store()
	}
	return value, nil
}

// masker gathers the strings of a value. Equal strings are scanned once.
type masker struct {
	fields   []reflect.Value
	texts    map[string]*string
	distinct []*string
	// stores put back the copies of values that cannot be changed in place, innermost first.
	stores []func()
}

// collect notes the strings in v, and replaces whatever v shares with a copy.
func (m *masker) collect(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.String && v.Len() > 0:
		m.fields = append(m.fields, v)
		if m.texts[v.String()] == nil {
			text := v.String()
			m.texts[text], m.distinct = &text, append(m.distinct, &text)
		}
	case kind == reflect.Struct && v.Type() != timeType:
		for i := range v.NumField() {
			// The exported fields of an embedded struct can be set, whatever its own name.
			if field := v.Field(i); field.CanSet() || field.Kind() == reflect.Struct && v.Type().Field(i).Anonymous {
				m.collect(field)
			}
		}
	case kind == reflect.Slice && !v.IsNil():
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		fallthrough
	case kind == reflect.Array:
		for i := range v.Len() {
			m.collect(v.Index(i))
		}
	case kind == reflect.Pointer && !v.IsNil():
		v.Set(m.copyOf(v.Elem()).Addr())
	case kind == reflect.Interface && !v.IsNil():
		inner := m.copyOf(v.Elem())
		m.stores = append(m.stores, func() { v.Set(inner) })
	case kind == reflect.Map && !v.IsNil():
		next := reflect.MakeMap(v.Type())
		for key, element := range v.Seq2() {
			inner := m.copyOf(element)
			m.stores = append(m.stores, func() { next.SetMapIndex(key, inner) })
		}
		v.Set(next)
	}
}

func (m *masker) copyOf(v reflect.Value) reflect.Value {
	inner := reflect.New(v.Type()).Elem()
	inner.Set(v)
	m.collect(inner)
	return inner
}
