package workspace

import (
	"errors"
	"math"
	"reflect"
	"time"
)

type decoder struct {
	layouts layouts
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
	d := decoder{layouts{}, data, make([]string, 1, tableSize(len(data)))} // the first string is the empty one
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

func (d *decoder) string() string {
	if i := d.uint(); i != uint64(len(d.strings)) {
		return d.strings[i]
	}
	if len(d.strings) == maxStrings {
		d.strings = d.strings[:1]
	}
	n := d.count()
	s := d.body[:n]
	d.strings, d.body = append(d.strings, s), d.body[n:]
	return s
}

func (d *decoder) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(d.string())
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
	for _, f := range d.layouts.of(v.Type()) {
		d.value(v.Field(f.index))
	}
}
