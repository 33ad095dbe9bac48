package recall

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/workspace"
)

// RestoreVectors saves again those of the workspace's dropped vectors whose turns
// are still stored. They are deleted first and restored last, so a crash in between
// costs time, and never leaves a vector of what was forgotten.
func RestoreVectors(ws *workspace.Workspace) error {
	if len(ws.DroppedVectors) == 0 {
		return nil
	}
	result, err := Search(context.Background(), ws, Query{Turns: true, Limit: 1})
	return cmp.Or(err, result.Unsaved)
}

func (s *search) restoreVectors(turns []source) {
	if len(s.ws.DroppedVectors) == 0 {
		return
	}
	stored := map[key]bool{}
	for e := range newCorpus(turns, "", time.Time{}).entries() {
		stored[e.passages()] = true
	}
	for _, file := range s.ws.DroppedVectors {
		var tombstones string
		var model key
		var dimensions uint16
		if _, err := fmt.Sscanf(file.Name, vectorsName, &tombstones, &model, &dimensions); err != nil {
			continue // another version's
		}
		size, kept := vectorSize(int(dimensions)), file.Data[:0]
		for row := range slices.Chunk(file.Data, size) {
			if len(row) == size && isIntact(row) && stored[binary.LittleEndian.Uint64(row)] {
				kept = append(kept, row...)
			}
		}
		path := filepath.Join(s.ws.CacheDir(), fmt.Sprintf(vectorsName, s.forgotten, model, dimensions))
		s.saved(cmp.Or(createVectors(path), appendVectors(path, kept, size)))
	}
	s.ws.DroppedVectors = nil
}

// hasOutdatedVectors reports whether any were saved under other tombstones, or by another version.
func (s *search) hasOutdatedVectors() bool {
	entries, _ := os.ReadDir(s.ws.CacheDir()) // there may be no cache
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		return strings.HasPrefix(e.Name(), workspace.VectorsPrefix) && !strings.HasPrefix(e.Name(), vectorsCache+s.forgotten)
	})
}
