package recall

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/sluice/sluice/internal/workspace"
)

// vectors compares a query with the saved vectors of one model.
//
// Their file is rows of one size: a text's key, a scale, a signed byte for each
// dimension, and a checksum. Rows are only ever appended, so two writers can at
// worst save a text twice, and a damaged row costs only its own text. Unlike the
// other caches, it outlives an upgrade of the program.
type vectors struct {
	// path is empty if there is no cache.
	path string
	// query has the length 1.
	query []float32
	// nearest has, for each text, the cosine of its nearest passage.
	nearest map[key]float32
}

const (
	// vectorsCache has the version of the rows, and of the splitting into passages.
	vectorsCache = workspace.VectorsPrefix + "1-"
	// vectorsName adds the keys of the tombstones and of the model, and the number of dimensions.
	vectorsName = vectorsCache + "%16s-%016x-%d"

	keySize      = 8
	vectorHeader = keySize + 4
)

func newVectors(dir, forgotten, model string, query []float32, texts int) *vectors {
	v := &vectors{nearest: make(map[key]float32, texts)}
	if dir != "" {
		v.path = filepath.Join(dir, fmt.Sprintf(vectorsName, forgotten, keyOf(model), len(query)))
	}
	length, _ := measure(query)
	for _, x := range query {
		v.query = append(v.query, float32(float64(x)/length))
	}
	return v
}

// measure returns a vector's length and its largest magnitude. Neither is zero.
func measure(vector []float32) (length, largest float64) {
	for _, x := range vector {
		length, largest = length+float64(x)*float64(x), max(largest, math.Abs(float64(x)))
	}
	if largest == 0 {
		return 1, 1
	}
	return math.Sqrt(length), largest
}

func vectorSize(dimensions int) int { return vectorHeader + dimensions + crc32.Size }

func appendRow(rows []byte, text key, vector []float32) []byte {
	start := len(rows)
	length, largest := measure(vector)
	step := largest / math.MaxInt8
	rows = binary.LittleEndian.AppendUint64(rows, text)
	rows = binary.LittleEndian.AppendUint32(rows, math.Float32bits(float32(step/length)))
	for _, x := range vector {
		rows = append(rows, byte(int8(math.Round(float64(x)/step))))
	}
	return binary.LittleEndian.AppendUint32(rows, crc32.ChecksumIEEE(rows[start:]))
}

// load compares the query with every saved row. What cannot be read is embedded again.
func (v *vectors) load() {
	file, err := os.Open(v.path)
	if err != nil {
		return
	}
	defer file.Close()
	reader, row := bufio.NewReaderSize(file, 1<<18), make([]byte, vectorSize(len(v.query)))
	for {
		if _, err := io.ReadFull(reader, row); err != nil {
			return
		}
		v.compare(row)
	}
}

func isIntact(row []byte) bool {
	end := len(row) - crc32.Size
	return crc32.ChecksumIEEE(row[:end]) == binary.LittleEndian.Uint32(row[end:])
}

func (v *vectors) compare(row []byte) {
	if !isIntact(row) {
		return
	}
	text, scale := binary.LittleEndian.Uint64(row), math.Float32frombits(binary.LittleEndian.Uint32(row[keySize:]))
	cosine := scale * dot(v.query, row[vectorHeader:])
	if best, known := v.nearest[text]; !known || cosine > best {
		v.nearest[text] = cosine
	}
}

// dot keeps four sums, so that an addition need not wait for the one before.
func dot(a []float32, b []byte) float32 {
	var s0, s1, s2, s3 float32
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0 += a[0] * float32(int8(b[0]))
		s1 += a[1] * float32(int8(b[1]))
		s2 += a[2] * float32(int8(b[2]))
		s3 += a[3] * float32(int8(b[3]))
	}
	for i, x := range a {
		s0 += x * float32(int8(b[i]))
	}
	return s0 + s1 + s2 + s3
}

// createVectors makes a file of vectors if need be.
func createVectors(path string) error {
	if path == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

// appendVectors saves rows of the given size. It does not bring back a file that
// was deleted meanwhile, as happens when a session is forgotten.
func appendVectors(path string, rows []byte, size int) error {
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err == nil {
		// A row that a crash cut short is padded, so that the next ones are aligned.
		_, err = file.Write(append(make([]byte, (size-int(info.Size()%int64(size)))%size), rows...))
	}
	return errors.Join(err, file.Close())
}
