package ingest

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/klauspost/compress/zstd"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/internal/disk"
)

// File is a file that may be a log or a capture.
type File struct {
	// Path is for opening. It can hold the start of a secret: print [Label] instead.
	Path string
	Info fs.FileInfo
	// Expected says that its name or place promises a log or a capture, so that
	// anything else in it is worth reporting.
	Expected bool
	// Err says why the file or folder cannot be read.
	Err error
}

// maxWindow bounds the memory that decompressing a log may take.
const maxWindow = 128 << 20

// Read passes a reader of the file to use, and returns the SHA-256 of the file's
// bytes if use read them all. Whatever is appended meanwhile is left for next
// time. No error names the file.
func (f File) Read(use func(*Reader)) (hash string, err error) {
	// Were the file swapped for a FIFO by now, a plain open would never return.
	file, err := os.OpenFile(f.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", disk.Cause(err)
	}
	defer file.Close()

	sum := sha256.New()
	unread := &io.LimitedReader{R: file, N: f.Info.Size()}
	chunks := chunkReaders.Get().(*bufio.Reader)
	chunks.Reset(io.TeeReader(unread, sum))
	defer chunkReaders.Put(chunks)
	r := NewReader(chunks)
	r.unread = unread
	if !f.Expected {
		r.maxUnrecognized = 1
	}
	if strings.HasSuffix(f.Path, ".zst") {
		decoder, err := zstd.NewReader(chunks, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true),
			zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderMaxMemory(maxWindow))
		if err != nil {
			return "", err
		}
		defer decoder.Close()
		r.source = decoder
	}
	use(r)
	if errors.Is(r.err, zstd.ErrWindowSizeExceeded) || errors.Is(r.err, zstd.ErrDecoderSizeExceeded) {
		return "", errors.New("decompressing it needs more than the limit of 128 MiB of memory")
	}
	return hex.EncodeToString(sum.Sum(nil)), disk.Cause(r.err)
}

// Unread is how many of a [File]'s bytes have yet to be read.
func (r *Reader) Unread() int64 { return r.unread.N }

var captureStamp = regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d(?:[.-]\d{3})?Z`)

// Label returns a path in a form that is safe to print and store. A capture is
// named after the start of its prompt, which can be the start of a secret, so
// of a name that looks like a capture's only the time and the extension are kept.
func Label(path string) string {
	if looksLikeCapture(path) {
		return CaptureLabel(path)
	}
	return path
}

// CaptureLabel is [Label] for a file that is known to be a capture, whatever its name.
func CaptureLabel(path string) string {
	dir, name := filepath.Split(path)
	stamp, ext := captureStamp.FindString(name), filepath.Ext(name)
	if !isCaptureExt(ext) {
		ext = ""
	}
	if stamp != "" && stamp+ext != name {
		stamp += "-…"
	} else if stamp == "" {
		stamp = "…"
	}
	return dir + stamp + ext
}

func looksLikeCapture(path string) bool {
	dir, name := filepath.Split(path)
	return filepath.Base(dir) == agent.Copilot.Logs.CaptureFolder || len(name) > 10 && name[10] == 'T' && captureStamp.MatchString(name)
}

func isCaptureExt(ext string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".md", ".txt", ".log"}, strings.ToLower(ext))
}

// chunkReaders make few, large reads of a file, however they are read themselves.
var chunkReaders = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 128<<10) }}
