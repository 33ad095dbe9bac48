package embed

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
)

// tensors is an open safetensors file: the length of a JSON header, the header, and data.
type tensors struct {
	data    *io.SectionReader
	entries map[string]tensorEntry
}

type tensorEntry struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

const floatSize = 4

var errNotTensors = errors.New(weightsFile + " is cut short, or is not a safetensors file")

func readTensors(file *os.File) (*tensors, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	var headerSize int64
	if binary.Read(file, binary.LittleEndian, &headerSize) != nil || headerSize < 0 || headerSize > info.Size() {
		return nil, errNotTensors
	}
	start := int64(binary.Size(headerSize)) + headerSize
	t := &tensors{data: io.NewSectionReader(file, start, info.Size()-start)}
	if json.NewDecoder(io.LimitReader(file, headerSize)).Decode(&t.entries) != nil {
		return nil, errNotTensors
	}
	return t, nil
}

// tensor is a vector or a matrix of 32-bit floats that is still in its file.
type tensor struct {
	data *io.SectionReader
	cols int
}

// find returns the named tensor, which must have the given shape.
func (t *tensors) find(name string, shape ...int) (tensor, error) {
	e, ok := t.entries[name]
	if !ok {
		e, ok = t.entries["bert."+name]
	}
	size := int64(floatSize)
	for _, n := range shape {
		size *= int64(n)
	}
	switch start := e.Offsets[0]; {
	case !ok:
		return tensor{}, fmt.Errorf("%s lacks %s", weightsFile, name)
	case e.Type != "F32":
		return tensor{}, fmt.Errorf("%s holds %s numbers, and only F32 is supported", weightsFile, e.Type)
	case !slices.Equal(e.Shape, shape):
		return tensor{}, fmt.Errorf("%s has the shape %v, but %s calls for %v", name, e.Shape, configFile, shape)
	case start < 0 || e.Offsets[1]-start != size || e.Offsets[1] > t.data.Size():
		return tensor{}, errNotTensors
	default:
		return tensor{io.NewSectionReader(t.data, start, size), shape[len(shape)-1]}, nil
	}
}

// read fills values from the given row on. It returns their bytes, for which it reuses buffer.
func (t tensor) read(values []float32, row int, buffer []byte) ([]byte, error) {
	buffer = slices.Grow(buffer[:0], len(values)*floatSize)[:len(values)*floatSize]
	if _, err := t.data.ReadAt(buffer, int64(row)*int64(t.cols)*floatSize); err != nil {
		return buffer, fmt.Errorf("reading %s: %w", weightsFile, err)
	}
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(buffer[i*floatSize:]))
	}
	return buffer, nil
}
