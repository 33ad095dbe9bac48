package serve

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/contextrepo"
)

// Tokens is a folder with one file for each caller. A token holds its caller's
// name, and the file is read for every request, so a revocation is immediate.
type Tokens struct{ Dir string }

// Caller is the holder of a token.
type Caller struct {
	Name    string           `json:"name"`
	Tier    contextrepo.Tier `json:"tier"`
	Created time.Time        `json:"created"`
}

// tokenFile has a plain hash: a token has 130 random bits, so none can be guessed from it.
type tokenFile struct {
	Caller
	SHA256 string `json:"sha256"`
}

const (
	tokenPrefix  = "sluice_"
	maxNameBytes = 64
)

// The errors of [Tokens.Create] and [Tokens.Revoke].
var (
	ErrTokenExists = errors.New("there is already a token with that name")
	ErrNoToken     = errors.New("there is no token with that name")
)

func (t Tokens) path(name string) (string, error) {
	if name == "" || len(name) > maxNameBytes || name[0] == '.' || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" {
		return "", fmt.Errorf("a token's name has 1 to %d letters (a to z), digits, hyphens, underscores or inner dots", maxNameBytes)
	}
	return filepath.Join(t.Dir, name+".json"), nil
}

func hash(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// Create returns a new token, which is stored nowhere. Its name is kept in lower case.
func (t Tokens) Create(c Caller) (string, error) {
	c.Name = strings.ToLower(c.Name)
	path, err := t.path(c.Name)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(t.Dir, 0o700); err != nil {
		return "", err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return "", ErrTokenExists
	} else if err != nil {
		return "", err
	}
	token := tokenPrefix + c.Name + "_" + rand.Text()
	if err := errors.Join(json.NewEncoder(file).Encode(tokenFile{c, hash(token)}), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(path))
	}
	return token, nil
}

// Revoke deletes a caller's token.
func (t Tokens) Revoke(name string) error {
	path, err := t.path(strings.ToLower(name))
	if err != nil {
		return err
	}
	if err = os.Remove(path); errors.Is(err, fs.ErrNotExist) {
		return ErrNoToken
	}
	return err
}

// List returns the callers by name. A damaged file is an error, and costs only itself.
func (t Tokens) List() ([]Caller, error) {
	entries, err := os.ReadDir(t.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	callers := []Caller{}
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".json"); ok {
			stored, readErr := t.read(name)
			if err = errors.Join(err, readErr); readErr == nil {
				callers = append(callers, stored.Caller)
			}
		}
	}
	return callers, err
}

// Authenticate returns the caller that holds a token.
func (t Tokens) Authenticate(token string) (Caller, bool) {
	name := strings.TrimPrefix(token[:max(0, strings.LastIndexByte(token, '_'))], tokenPrefix)
	stored, err := t.read(name)
	if err != nil || subtle.ConstantTimeCompare([]byte(hash(token)), []byte(stored.SHA256)) == 0 {
		return Caller{}, false
	}
	return stored.Caller, true
}

func (t Tokens) read(name string) (stored tokenFile, err error) {
	path, err := t.path(name)
	if err != nil {
		return stored, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return stored, err
	}
	if json.Unmarshal(data, &stored) != nil || stored.Name != name || !slices.Contains(contextrepo.Tiers(), stored.Tier) {
		return stored, fmt.Errorf("%s is damaged, so its token is refused; revoke it", path)
	}
	return stored, nil
}
