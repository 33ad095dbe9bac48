package workspace

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/sluice/sluice/internal/observe"
	"github.com/sluice/sluice/internal/rules"
)

const analysesCache = "analyses"

// analysisCache holds the analyses of turns by a hash of their text.
type analysisCache struct {
	// saved is what the cache on disk holds, and used what the latest rules were derived from.
	saved, used map[uint64]observe.Analysis
	// missed counts those of used that saved lacks.
	missed int
}

// analyze is [rules.AnalyzeAll], but works only on the texts that it has not seen.
func (c *analysisCache) analyze(w *Workspace, texts []string) []observe.Analysis {
	if c.saved == nil {
		c.saved, _ = LoadCache[map[uint64]observe.Analysis](w, analysesCache, "")
	}
	analyses, keys := make([]observe.Analysis, len(texts)), make([]uint64, len(texts))
	var fresh []string
	var places []int
	c.missed = 0
	for i, text := range texts {
		sum, known := sha256.Sum256([]byte(text)), false
		keys[i] = binary.BigEndian.Uint64(sum[:])
		if analyses[i], known = c.saved[keys[i]]; known {
			continue
		}
		c.missed++
		if analyses[i], known = c.used[keys[i]]; !known {
			fresh, places = append(fresh, text), append(places, i)
		}
	}
	for i, analysis := range rules.AnalyzeAll(fresh) {
		analyses[places[i]] = analysis
	}
	c.used = make(map[uint64]observe.Analysis, len(texts))
	for i, key := range keys {
		c.used[key] = analyses[i]
	}
	return analyses
}

func (c *analysisCache) save(w *Workspace) error {
	// As for the files' caches, a few missing entries cost less than a rewrite, but a stale one must go.
	if stale := len(c.saved) > len(c.used)-c.missed; c.used == nil || !stale && c.missed*rewriteShare <= len(c.saved) {
		return nil
	}
	c.saved, c.missed = c.used, 0
	return SaveCache(w, analysesCache, "", c.saved)
}
