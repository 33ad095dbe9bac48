package publish

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// maxFileSize is hundreds of times what an agent would load.
const maxFileSize = 16 << 20

// file is one of the user's files as it was read. It may not exist.
type file struct {
	// path has no symbolic link in it, so that replacing the file keeps the links to it.
	path   string
	exists bool
	mode   fs.FileMode
	data   []byte
	// text is data without its byte order mark, decoded.
	text     string
	bom      string
	encoding encoding.Encoding
}

func absentFile(path string) file { return file{path: path, encoding: encoding.Nop} }

func readFile(path string) (file, error) {
	path, err := resolve(path)
	if err != nil {
		return file{}, err
	}
	f := absentFile(path)
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f, nil
	case err != nil:
		return f, err
	case !info.Mode().IsRegular():
		return f, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > maxFileSize:
		return f, fmt.Errorf("%s is larger than the limit of %d MiB", path, maxFileSize>>20)
	}
	f.exists, f.mode = true, info.Mode().Perm()
	if f.data, err = os.ReadFile(path); err != nil {
		return f, err
	}
	return f, f.decode()
}

func (f *file) decode() error {
	for bom, enc := range map[string]encoding.Encoding{
		"\xef\xbb\xbf": encoding.Nop,
		"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		if bytes.HasPrefix(f.data, []byte(bom)) {
			f.bom, f.encoding = bom, enc
		}
	}
	text, decodeErr := f.encoding.NewDecoder().Bytes(f.data[len(f.bom):])
	f.text = string(text)
	again, encodeErr := f.encode(f.text)
	if decodeErr != nil || encodeErr != nil || !bytes.Equal(again, f.data) || strings.ContainsRune(f.text, 0) {
		return fmt.Errorf("%s is neither UTF-8 nor whole UTF-16 with a byte order mark; save it as UTF-8", f.path)
	}
	return nil
}

// encode spells text as the file was spelled.
func (f file) encode(text string) ([]byte, error) {
	encoded, err := f.encoding.NewEncoder().String(text)
	return []byte(f.bom + encoded), err
}

// lineEnd is what most of the lines of text end with.
func lineEnd(text string) string {
	if 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
		return "\r\n"
	}
	return "\n"
}

// resolve follows every link in an absolute path, even to what does not exist yet.
func resolve(path string) (string, error) {
	const maxLinks = 40
	missing := ""
	for links := 0; links < maxLinks; {
		resolved, err := filepath.EvalSymlinks(path)
		parent := filepath.Dir(path)
		switch {
		case err == nil:
			return filepath.Join(resolved, missing), nil
		case !errors.Is(err, fs.ErrNotExist), parent == path:
			return "", fmt.Errorf("%s: %w", filepath.Join(path, missing), err)
		}
		target, err := os.Readlink(path)
		if err != nil {
			path, missing = parent, filepath.Join(filepath.Base(path), missing)
			continue
		}
		if !filepath.IsAbs(target) {
			if parent, err = filepath.EvalSymlinks(parent); err != nil {
				return "", err
			}
			target = filepath.Join(parent, target)
		}
		path = filepath.Clean(target)
		links++
	}
	return "", fmt.Errorf("%s: too many links", path)
}

// resolveFolder resolves a folder that need not exist.
func resolveFolder(dir string) (string, error) {
	dir, err := resolve(dir)
	if info, statErr := os.Stat(dir); statErr == nil && !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", dir)
	}
	return dir, err
}

func (f file) isUTF16() bool { return len(f.bom) == 2 }

// holding returns the file as it will be with text in it.
func (f file) holding(text string) file {
	f.exists, f.text = true, text
	f.data, _ = f.encode(text) // both encodings can spell any text
	return f
}
