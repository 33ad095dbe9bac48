package store

import (
	"errors"
	"fmt"
	"path"
	"strings"
)

// The folders of a store.
const (
	CandidatesDir   = "candidates"
	OverflowDir     = "overflow"
	WithdrawalsDir  = "withdrawals"
	ObservationsDir = "observations"
	AnswersDir      = "answers"
	LedgerDir       = "ledger"
	// AmendmentsDir is the part of the ledger that the first release does not read.
	AmendmentsDir = "amendments"
)

// Folder is where one kind of file is kept.
type Folder struct {
	Dir, Ext string
	// PerSession says that a file is named after a session, and is deleted when that is forgotten.
	PerSession bool
}

// Kind is one kind of stored file, which parses into a T.
type Kind[T any] struct {
	Folder
	parse func(name string, data []byte) (T, error)
	// ids returns the turns and observations that a session's file holds.
	ids func(T) (turns, observations []string)
}

// The kinds of stored file. A new one also needs a row in kinds.
var (
	CandidateKind   = Kind[Candidate]{Folder{CandidatesDir, ".md", true}, parseCandidate, Candidate.ids}
	OverflowKind    = Kind[Overflow]{Folder{OverflowDir, ".yaml", true}, parseOverflow, Overflow.ids}
	WithdrawalKind  = Kind[Withdrawal]{Folder{WithdrawalsDir, ".yaml", true}, parseWithdrawal, nil}
	ObservationKind = Kind[ObservationFile]{Folder{ObservationsDir, ".yaml", true}, parseObservationFile, ObservationFile.ids}
	AnswerKind      = Kind[Answer]{Folder{AnswersDir, ".yaml", true}, parseAnswer, Answer.ids}
	LedgerKind      = Kind[Entry]{Folder{LedgerDir, ".yaml", false}, parseEntry, nil}
	AmendmentKind   = Kind[Entry]{Folder{AmendmentsDir, ".yaml", false}, parseEntry, nil}
	PublicationKind = Kind[Publication]{Folder{PublicationsDir, ".yaml", false}, parsePublication, nil}
)

// inspector is a Kind of any type.
type inspector interface {
	folder() Folder
	inspect(name string, data []byte) (turns, observations []string, err error)
}

// kinds is a function because the parsers refer to it.
func kinds() []inspector {
	return []inspector{&CandidateKind, &OverflowKind, &WithdrawalKind, &ObservationKind, &AnswerKind, &LedgerKind, &AmendmentKind, &PublicationKind}
}

func (f Folder) folder() Folder { return f }

func (k Kind[T]) inspect(name string, data []byte) (turns, observations []string, err error) {
	value, err := k.parse(name, data)
	if k.ids != nil {
		turns, observations = k.ids(value)
	}
	return turns, observations, err
}

// Folders lists the folder of every kind.
func Folders() []Folder {
	var folders []Folder
	for _, k := range kinds() {
		folders = append(folders, k.folder())
	}
	return folders
}

// Dirs lists the names of the folders that hold sluice's own files.
func Dirs() []string {
	var dirs []string
	for _, f := range Folders() {
		dirs = append(dirs, f.Dir)
	}
	return dirs
}

// holds reports whether a file in the folder has a name that loading would read.
func (f Folder) holds(name string) bool {
	return path.Ext(name) == f.Ext && !strings.HasPrefix(path.Base(name), ".")
}

// kindOf returns the kind of the file with this name, or nil if it is not sluice's own.
func kindOf(name string) inspector {
	dir, _, _ := strings.Cut(name, "/")
	for _, k := range kinds() {
		if f := k.folder(); f.Dir == dir && f.holds(name) {
			return k
		}
	}
	return nil
}

// SessionOf returns the session that a file of a per-session kind is named after.
func SessionOf(name string) (string, bool) {
	k, base := kindOf(name), path.Base(name)
	id := base[:max(0, strings.LastIndexByte(base, '-'))]
	return id, k != nil && k.folder().PerSession && SafeSessionID(id)
}

// InLedger reports whether a name is that of a ledger folder or of a file in one.
func InLedger(name string) bool {
	dir, _, _ := strings.Cut(name, "/")
	return dir == LedgerDir || dir == AmendmentsDir
}

// Parse reads a file from its bytes. The error is [ErrNewer] for a later format,
// and [ErrForeign] for a file that is none of sluice's and no fault either.
func (k Kind[T]) Parse(f File) (value T, err error) {
	data, err := asWritten(f.Data)
	if err != nil {
		return value, err
	}
	return k.parse(f.Name, data)
}

// Read reads and parses one file of a store.
func (k Kind[T]) Read(s Store, name string) (value T, err error) {
	data, err := s.readFile(name)
	if err != nil {
		return value, err
	}
	return k.Parse(File{name, data})
}

// ReadAll reads every file of the kind, in the order of their names. A bad file
// costs only itself, but one from a newer sluice is an error.
func (k Kind[T]) ReadAll(s Store) (values []T, problems []Problem, err error) {
	listing := s.List(k.Folder)
	problems = listing.Problems
	for _, f := range listing.Files {
		switch value, err := k.Read(s, f.Name); {
		case err == nil:
			values = append(values, value)
		case errors.Is(err, ErrNewer):
			return nil, nil, fmt.Errorf("%s: %w", s.Path(f.Name), err)
		case !errors.Is(err, ErrForeign):
			problems = append(problems, NewProblem(f.Name, err))
		}
	}
	return values, problems, nil
}
