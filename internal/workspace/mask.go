package workspace

import (
	"cmp"
	"maps"
	"reflect"

	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/redact"
)

// View returns a rule as it may be shown or published: a copy in which today's
// secret rules have masked every string.
func (w *Workspace) View(r rules.Rule) (rules.Rule, error) { return Masked(w.Scanner, r) }

// Masked returns a deep copy of value with every exported string cleaned and
// scanned, so that a field which is added later is masked too. A map's keys are not.
func Masked[T any](scanner *redact.Scanner, value T) (T, error) {
	texts := map[string]*string{}
	var distinct []*string
	rewrite(reflect.ValueOf(&value).Elem(), func(s string) string {
		if texts[s] == nil {
			text := s
			texts[s], distinct = &text, append(distinct, &text)
		}
		return s
	})
	// All at once, since what gives a value away may stand in another field.
	if err := scanner.Mask(distinct...); err != nil {
		var nothing T
		return nothing, err
	}
	if maps.DeleteFunc(texts, func(s string, masked *string) bool { return s == *masked }); len(texts) > 0 {
		rewrite(reflect.ValueOf(&value).Elem(), func(s string) string { return *cmp.Or(texts[s], &s) })
	}
	return value, nil
}

// rewrite applies change to each string in v, and replaces whatever v shares with a copy.
func rewrite(v reflect.Value, change func(string) string) {
	switch kind := v.Kind(); {
	case kind == reflect.String && v.Len() > 0:
		v.SetString(change(v.String()))
	case kind == reflect.Struct && v.Type() != timeType:
		for i := range v.NumField() {
			// The exported fields of an embedded struct can be set, whatever its own name.
			if field := v.Field(i); field.CanSet() || field.Kind() == reflect.Struct && v.Type().Field(i).Anonymous {
				rewrite(field, change)
			}
		}
	case kind == reflect.Slice && !v.IsNil():
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		fallthrough
	case kind == reflect.Array:
		for i := range v.Len() {
			rewrite(v.Index(i), change)
		}
	case kind == reflect.Pointer && !v.IsNil():
		v.Set(rewritten(v.Elem(), change).Addr())
	case kind == reflect.Interface && !v.IsNil():
		v.Set(rewritten(v.Elem(), change))
	case kind == reflect.Map && !v.IsNil():
		next := reflect.MakeMap(v.Type())
		for key, element := range v.Seq2() {
			next.SetMapIndex(key, rewritten(element, change))
		}
		v.Set(next)
	}
}

func rewritten(v reflect.Value, change func(string) string) reflect.Value {
	next := reflect.New(v.Type()).Elem()
	next.Set(v)
	rewrite(next, change)
	return next
}
