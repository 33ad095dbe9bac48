package workspace

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"
)

// The caches' encoding. Most of a store is short strings that repeat, such as
// repositories, commits and session ids. encoding/gob allocates each of them
// again, which took most of a command's time. Here each distinct string is
// written once, and all are slices of one allocation when read.
//
// The layout is the number of strings, their lengths, their bytes, and then the
// value as varints: exported fields in order, with an index for each string. It
// has no zero byte, so that text tools can search it for what must not be there,
// and no type information, since a cache is read only by the build that wrote it.

var timeType = reflect.TypeFor[time.Time]()

// layouts holds the exported fields of each struct type.
type layouts map[reflect.Type][]field

type field struct {
	index int
	// last is the string that the field last held, and lastIndex its place in the
	// table. Neighbours mostly agree, which spares the encoder a look-up.
	last      string
	lastIndex uint64
}

func (l layouts) of(t reflect.Type) []field {
	fields, known := l[t]
	if !known {
		for f := range t.Fields() {
			if f.IsExported() {
				fields = append(fields, field{index: f.Index[0]})
			}
		}
		l[t] = fields
	}
	return fields
}

type encoder struct {
	layouts layouts
	body    []byte
	index   map[string]uint64
	strings []string
}

// encode appends value to out. It panics on an interface, a channel or a function.
func encode[T any](out []byte, value T) []byte {
	e := encoder{layouts: layouts{}, index: map[string]uint64{"": 0}, strings: []string{""}}
	e.value(reflect.ValueOf(&value).Elem())
	size := len(e.body) + 2*len(e.strings)
	for _, s := range e.strings {
		size += len(s)
	}
	out = appendNumber(slices.Grow(out, size), uint64(len(e.strings)))
	for _, s := range e.strings {
		out = appendNumber(out, uint64(len(s)))
	}
	for _, s := range e.strings {
		out = append(out, s...)
	}
	return append(out, e.body...)
}

// appendNumber writes seven bits a byte, lowest first, with the high bit set while
// more follow. The last byte holds one more than its bits.
func appendNumber(out []byte, n uint64) []byte {
	for ; n >= 0x7f; n >>= 7 {
		out = append(out, byte(n)|0x80)
	}
	return append(out, byte(n)+1)
}

func (e *encoder) uint(n uint64) { e.body = appendNumber(e.body, n) }

// length writes 0 for nil, and else one more than the length.
func (e *encoder) length(v reflect.Value, n int) {
	if v.IsNil() {
		n = -1
	}
	e.uint(uint64(n + 1))
}

// intern returns the place of s in the table.
func (e *encoder) intern(s string) uint64 {
	i, known := e.index[s]
	if !known {
		i = uint64(len(e.strings))
		e.index[s], e.strings = i, append(e.strings, s)
	}
	return i
}

func (e *encoder) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		e.uint(e.intern(v.String()))
	case reflect.Bool:
		if v.Bool() {
			e.uint(1)
		} else {
			e.uint(0)
		}
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		e.uint(uint64(v.Int()))
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		e.uint(v.Uint())
	case reflect.Float32, reflect.Float64:
		e.uint(math.Float64bits(v.Float()))
	case reflect.Struct:
		e.fields(v)
	case reflect.Slice:
		e.length(v, v.Len())
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			e.value(v.Index(i))
		}
	case reflect.Pointer:
		if e.length(v, 0); !v.IsNil() {
			e.value(v.Elem())
		}
	case reflect.Map:
		e.length(v, v.Len())
		for key, element := range v.Seq2() {
			e.value(key)
			e.value(element)
		}
	default:
		panic(fmt.Sprintf("a cache cannot hold a %s", v.Type()))
	}
}

func (e *encoder) fields(v reflect.Value) {
	if v.Type() == timeType {
		t, _ := reflect.TypeAssert[time.Time](v)
		_, offset := t.Zone()
		e.uint(uint64(t.Unix()))
		e.uint(uint64(t.Nanosecond()))
		e.uint(uint64(offset))
		return
	}
	fields := e.layouts.of(v.Type())
	for i := range fields {
		f, value := &fields[i], v.Field(fields[i].index)
		if value.Kind() != reflect.String {
			e.value(value)
			continue
		}
		if s := value.String(); s != f.last {
			f.last, f.lastIndex = s, e.intern(s)
		}
		e.uint(f.lastIndex)
	}
}
