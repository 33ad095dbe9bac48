package workspace

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"reflect"
	"time"
)

// The caches' encoding. Most of a store is short strings, and encoding/gob
// allocates each of them, which took most of a command's time. Here they are all
// slices of the one buffer that was read.
//
// A value is its exported fields in order, as variable-length numbers. A string is
// one more than its length and then its bytes. A string or a pointer that its field
// held last time too is just 0. There is no zero byte, so that text tools can search a
// cache for what must not be there, and no type information, since only one build reads it.

var timeType = reflect.TypeFor[time.Time]()

// layouts holds the exported fields of each struct type. There are few, so a search beats a map.
type layouts []layout

type layout struct {
	of     reflect.Type
	fields []field
}

type field struct {
	index int
	kind  reflect.Kind
	// text or pointer is what the field last held.
	text    string
	pointer reflect.Value
}

func (l *layouts) of(t reflect.Type) []field {
	for i := range *l {
		if known := &(*l)[i]; known.of == t {
			return known.fields
		}
	}
	var fields []field
	for f := range t.Fields() {
		if f.IsExported() {
			fields = append(fields, field{index: f.Index[0], kind: f.Type.Kind()})
		}
	}
	*l = append(*l, layout{t, fields})
	return fields
}

type encoder struct {
	out     *bufio.Writer
	layouts layouts
}

// encode writes value to w. It panics on an interface, a channel or a function.
func encode[T any](w io.Writer, value T) error {
	e := encoder{out: bufio.NewWriterSize(w, 1<<16)}
	e.value(reflect.ValueOf(&value).Elem())
	return e.out.Flush()
}

// uint writes seven bits a byte, lowest first, with the high bit set while more
// follow. The last byte holds one more than its bits. Flush reports any error.
func (e *encoder) uint(n uint64) {
	for ; n >= 0x7f; n >>= 7 {
		_ = e.out.WriteByte(byte(n) | 0x80)
	}
	_ = e.out.WriteByte(byte(n) + 1)
}

// length writes 0 for nil, and else one more than the length.
func (e *encoder) length(v reflect.Value, n int) {
	if v.IsNil() {
		n = -1
	}
	e.uint(uint64(n + 1))
}

func (e *encoder) string(s string) {
	e.uint(uint64(len(s) + 1))
	_, _ = e.out.WriteString(s)
}

func (e *encoder) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		e.string(v.String())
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
		switch f, value := &fields[i], v.Field(fields[i].index); f.kind {
		case reflect.String:
			if s := value.String(); s != f.text {
				f.text = s
				e.string(s)
			} else {
				e.uint(0)
			}
		case reflect.Pointer:
			if f.pointer.IsValid() && f.pointer.UnsafePointer() == value.UnsafePointer() {
				e.uint(0)
			} else {
				e.uint(1)
				e.value(value)
				f.pointer = value
			}
		default:
			e.value(value)
		}
	}
}
