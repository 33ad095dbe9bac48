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

// string reads a string, which may be given as the same as last.
func (d *decoder) string(last string) string {
	n := d.count() - 1
	if n < 0 {
		return last
	}
	s := d.body[:n]
	d.body = d.body[n:]
	return s
}

func (d *decoder) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(d.string(""))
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
	fields := d.layouts.of(v.Type())
	for i := range fields {
		switch f := &fields[i]; f.kind {
		case reflect.String:
			if f.text = d.string(f.text); f.text != "" {
				v.Field(f.index).SetString(f.text)
			}
		case reflect.Pointer:
			if value := v.Field(f.index); d.uint() == 0 {
				value.Set(f.pointer)
			} else {
				d.value(value)
				f.pointer = reflect.ValueOf(value.Interface()) // a map's element is reused
			}
		default:
			d.value(v.Field(f.index))
		}
	}
}
