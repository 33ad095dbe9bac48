package anchor

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"sync"
)

// site is a checkout whose reflog and history are read when a turn first needs them.
type site struct {
	Checkout
	reflog  func() reflog
	history func() *history
}

// sites asks git about each checkout once. It is safe for concurrent use.
type sites struct {
	mu            sync.Mutex
	byDir, byRoot map[string]func() (*site, error)
}

// find returns the checkout that holds a logged folder.
func (s *sites) find(ctx context.Context, dir string) (*site, error) {
	if dir == "" {
		return nil, ErrNoFolder
	}
	s.mu.Lock()
	if s.byDir == nil {
		s.byDir, s.byRoot = map[string]func() (*site, error){}, map[string]func() (*site, error){}
	}
	open := s.byDir[dir]
	if open == nil {
		open = s.opener(ctx, dir)
		s.byDir[dir] = open
	}
	s.mu.Unlock()
	return open()
}

func (s *sites) opener(ctx context.Context, dir string) func() (*site, error) {
	root, err := rootOf(onThisMachine(dir))
	if err != nil {
		return func() (*site, error) { return nil, err }
	}
	if s.byRoot[root] == nil {
		s.byRoot[root] = sync.OnceValues(func() (*site, error) {
			c, err := open(ctx, root)
			if err != nil {
				return nil, err
			}
			return &site{
				Checkout: c,
				reflog:   sync.OnceValue(func() reflog { return readReflog(ctx, c) }),
				history:  sync.OnceValue(func() *history { return readHistory(ctx, c) }),
			}, nil
		})
	}
	return s.byRoot[root]
}

// rootOf finds the top of dir's checkout without starting git, so that a
// thousand folders in one checkout cost one call. A folder that is gone has no
// checkout, even if one lies above it: it may have been a clone of its own.
func rootOf(dir string) (string, error) {
	if dir == "" {
		return "", ErrGone
	}
	dir, err := filepath.EvalSymlinks(dir)
	if errors.Is(err, fs.ErrPermission) {
		return "", errors.New("the folder cannot be opened: permission denied")
	} else if err != nil {
		return "", ErrGone
	}
	if root, ok := EnclosingRoot(dir); ok {
		return root, nil
	}
	return "", ErrNotCheckout
}

// EnclosingRoot returns the top of the checkout that holds an absolute path, which need not exist.
func EnclosingRoot(dir string) (string, bool) {
	for ; !exists(filepath.Join(dir, ".git")); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
	return dir, true
}
