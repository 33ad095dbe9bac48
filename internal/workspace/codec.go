package workspace

import (
	"errors"
	"fmt"
	"math"
	"reflect"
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

type encoder struct {
	body    []byte
	index   map[string]uint64
	strings []string
}

// encode appends value to out. It panics on an interface, a channel or a function.
func encode[T any](out []byte, value T) []byte {
	e := encoder{index: map[string]uint64{"": 0}, strings: []string{""}}
	e.value(reflect.ValueOf(&value).Elem())
	out = appendNumber(out, uint64(len(e.strings)))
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

func (e *encoder) string(s string) {
	var i uint64
	if s != "" {
		if i = e.index[s]; i == 0 {
			i = uint64(len(e.strings))
			e.index[s], e.strings = i, append(e.strings, s)
		}
	}
	e.uint(i)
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
	for i := range v.NumField() {
		if field := v.Field(i); field.CanInterface() {
			e.value(field)
		}
	}
}

type decoder struct {
	body    string
	strings []string
}

var errDamaged = errors.New("the cache is damaged")

// decode reads what encode wrote. The value's strings share data's memory.
func decode[T any](data string) (value T, err error) {
	defer func() {
		// Any index or length may be out of range, and checking each would only repeat the runtime.
		if recover() != nil {
			value, err = *new(T), errDamaged
		}
	}()
	d := decoder{body: data}
	lengths := make([]int, d.count())
	for i := range lengths {
		lengths[i] = d.count()
	}
	d.strings = make([]string, len(lengths))
	for i, n := range lengths {
		d.strings[i], d.body = d.body[:n], d.body[n:]
	}
	d.value(reflect.ValueOf(&value).Elem())
	return value, nil
}

func (d *decoder) uint() (n uint64) {
	for i := 0; ; i++ {
		b := d.body[i]
		if b < 0x80 {
			d.body = d.body[i+1:]
			return n | uint64(b-1)<<(7*i)
		}
		n |= uint64(b&0x7f) << (7 * i)
	}
}

// count reads a length. Each element takes at least a byte, which bounds what is allocated.
func (d *decoder) count() int {
	n := d.uint()
	if n > uint64(len(d.body))+1 {
		panic(errDamaged)
	}
	return int(n)
}

func (d *decoder) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(d.strings[d.uint()])
	case reflect.Bool:
		v.SetBool(d.uint() == 1)
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		v.SetInt(int64(d.uint()))
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		v.SetUint(d.uint())
	case reflect.Float32, reflect.Float64:
		v.SetFloat(math.Float64frombits(d.uint()))
	case reflect.Struct:
		d.fields(v)
	case reflect.Slice:
		if n := d.count() - 1; n > 0 {
			v.Grow(n)
			v.SetLen(n)
			v.SetCap(n)
		} else if n == 0 {
			v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		}
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			d.value(v.Index(i))
		}
	case reflect.Pointer:
		if d.count() > 0 {
			v.Set(reflect.New(v.Type().Elem()))
			d.value(v.Elem())
		}
	case reflect.Map:
		d.entries(v)
	}
}

func (d *decoder) entries(v reflect.Value) {
	n := d.count() - 1
	if n < 0 {
		return
	}
	v.Set(reflect.MakeMapWithSize(v.Type(), n))
	key, element := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
	for range n {
		key.SetZero()
		element.SetZero()
		d.value(key)
		d.value(element)
		v.SetMapIndex(key, element)
	}
}

func (d *decoder) fields(v reflect.Value) {
	if v.Type() == timeType {
		t := time.Unix(int64(d.uint()), int64(d.uint())).UTC()
		if offset := int(d.uint()); offset != 0 {
			t = t.In(time.FixedZone("", offset))
		}
		at, _ := reflect.TypeAssert[*time.Time](v.Addr())
		*at = t
		return
	}
	for i := range v.NumField() {
		if field := v.Field(i); field.CanInterface() {
			d.value(field)
		}
	}
}
