package embed

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/disk"
)

// Pinned names a model's files on a hub, byte for byte.
type Pinned struct {
	Repository, Revision string
	Files                []PinnedFile
}

// PinnedFile is a file's path within a model's folder, its size and its SHA-256.
type PinnedFile struct {
	Name   string
	Size   int64
	SHA256 string
}

// Size is the bytes of all the files.
func (p Pinned) Size() (size int64) {
	for _, f := range p.Files {
		size += f.Size
	}
	return size
}

// Hub is a server that lays out models as huggingface.co does.
type Hub struct {
	base *url.URL
	// idleTimeout is how long it may send nothing.
	idleTimeout time.Duration
	offline     bool
}

// NewHub reads HF_ENDPOINT, HF_HUB_OFFLINE and HF_HUB_DOWNLOAD_TIMEOUT. It sends no
// token, since the default model is public.
func NewHub(getenv func(string) string) (*Hub, error) {
	base, err := url.Parse(cmp.Or(strings.TrimSpace(getenv("HF_ENDPOINT")), "https://huggingface.co"))
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" {
		return nil, errors.New("HF_ENDPOINT is not a URL that starts with http:// or https://")
	}
	offline := slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(getenv("HF_HUB_OFFLINE"))))
	h := &Hub{base, time.Minute, offline}
	if seconds, err := strconv.ParseInt(strings.TrimSpace(getenv("HF_HUB_DOWNLOAD_TIMEOUT")), 10, 32); err == nil && seconds > 0 {
		h.idleTimeout = time.Duration(seconds) * time.Second
	}
	return h, nil
}

// Download puts a model into dir, and tells progress of each so many bytes. A file
// that is there already is kept, and one gets its name only if its checksum holds.
func (h *Hub) Download(ctx context.Context, p Pinned, dir string, progress func(bytes int64)) error {
	for _, f := range p.Files {
		path := filepath.Join(dir, filepath.FromSlash(f.Name))
		if f.isAt(path) {
			progress(f.Size)
			continue
		}
		if h.offline {
			return fmt.Errorf("%s is missing or damaged, and HF_HUB_OFFLINE is set", path)
		}
		if err := h.fetch(ctx, h.base.JoinPath(p.Repository, "resolve", p.Revision, f.Name), f, path, progress); err != nil {
			return fmt.Errorf("downloading %s from %s: %w", f.Name, h.base.Host, err)
		}
	}
	return nil
}

// CheckNoOverwrite fails if a download into dir would replace a file with another.
func (p Pinned) CheckNoOverwrite(dir string) error {
	for _, f := range p.Files {
		path := filepath.Join(dir, filepath.FromSlash(f.Name))
		if _, err := os.Lstat(path); err == nil && !f.isAt(path) {
			return fmt.Errorf("%s exists, and is not the file of %s", path, p.Repository)
		}
	}
	return nil
}

func (f PinnedFile) isAt(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return f.copy(io.Discard, file) == nil
}

// copy fails unless what it copies is the file.
func (f PinnedFile) copy(to io.Writer, from io.Reader) error {
	hash := sha256.New()
	if _, err := io.Copy(io.MultiWriter(to, hash), io.LimitReader(from, f.Size+1)); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != f.SHA256 {
		return errors.New("its checksum is not the pinned one")
	}
	return nil
}

func (h *Hub) fetch(ctx context.Context, address *url.URL, f PinnedFile, path string, progress func(int64)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	idle := time.AfterFunc(h.idleTimeout, func() { cancel(fmt.Errorf("nothing came for %s", h.idleTimeout)) })
	defer idle.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return errors.Unwrap(err) // without the URL, which a redirect may have signed
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the answer was %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	body := watchedReader{response.Body, func(n int) {
		idle.Reset(h.idleTimeout)
		progress(int64(n))
	}}
	return disk.ReplaceWith(path, 0o644, func(w io.Writer) error { return f.copy(w, body) })
}

// watchedReader reports the size of each read.
type watchedReader struct {
	io.Reader
	report func(int)
}

func (w watchedReader) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	w.report(n)
	return n, err
}
