package recall

import (
	"encoding/binary"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/sluice/sluice/internal/disk"
	"github.com/sluice/sluice/internal/workspace"
)

// A saved segment is two caches. Its postings are in a file of their own, in
// buckets by term, so that a query reads only a few. A bucket has, for each term,
// its key, the length of its postings, and those.
const (
	postingsSuffix = "-postings"
	buckets        = 1024
)

type savedSegment struct {
	Segment segment
	// Bucket i runs from Offsets[i] to Offsets[i+1]. Its checksum also shows
	// that the two files belong together.
	Offsets [buckets + 1]int64
	Sums    [buckets]uint32
}

func saveSegment(ws *workspace.Workspace, name, cacheKey string, s *segment) error {
	if ws.CacheDir() == "" {
		return nil
	}
	var terms [buckets][]key
	for _, term := range slices.Sorted(maps.Keys(s.postings)) {
		terms[term%buckets] = append(terms[term%buckets], term)
	}
	saved := savedSegment{Segment: *s}
	var data []byte
	for i := range terms {
		for _, term := range terms[i] {
			data = binary.AppendUvarint(binary.LittleEndian.AppendUint64(data, term), uint64(len(s.postings[term].data)))
			data = append(data, s.postings[term].data...)
		}
		saved.Offsets[i+1], saved.Sums[i] = int64(len(data)), crc32.ChecksumIEEE(data[saved.Offsets[i]:])
	}
	if err := workspace.SaveCache(ws, name, cacheKey, saved); err != nil {
		return err
	}
	return disk.Replace(filepath.Join(ws.CacheDir(), name+postingsSuffix), data, 0o600)
}

// loadSegment returns a segment that has the postings of the given terms only. If
// it is missing or damaged, it has no groups.
func loadSegment(ws *workspace.Workspace, name, cacheKey string, terms []term) *segment {
	saved, ok := workspace.LoadCache[savedSegment](ws, name, cacheKey)
	if !ok {
		return &segment{}
	}
	file, err := os.Open(filepath.Join(ws.CacheDir(), name+postingsSuffix))
	if err != nil {
		return &segment{}
	}
	defer file.Close()
	s := &saved.Segment
	s.postings = map[key]*postings{}
	for _, t := range terms {
		if s.postings[t.key] != nil {
			continue
		}
		i := t.key % buckets
		bucket := make([]byte, saved.Offsets[i+1]-saved.Offsets[i])
		if _, err := file.ReadAt(bucket, saved.Offsets[i]); err != nil || crc32.ChecksumIEEE(bucket) != saved.Sums[i] {
			return &segment{}
		}
		s.postings[t.key] = &postings{data: findInBucket(bucket, t.key)}
	}
	return s
}

func findInBucket(bucket []byte, term key) []byte {
	for len(bucket) > 0 {
		size, n := binary.Uvarint(bucket[keySize:])
		rest := bucket[keySize+n:]
		if binary.LittleEndian.Uint64(bucket) == term {
			return rest[:size]
		}
		bucket = rest[size:]
	}
	return nil
}
