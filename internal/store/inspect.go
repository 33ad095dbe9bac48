package store

import (
	"errors"
	"path"
	"regexp"
	"strings"
)

// Dirs lists the folders that hold sluice's own files.
func Dirs() []string { return []string{CandidatesDir, ObservationsDir, LedgerDir, PublicationsDir} }

// Inspection is what a store file's name and bytes tell, without the rest of the store.
type Inspection struct {
	// Problem is nil for a file that is as sluice wrote it.
	Problem *Problem
	// MissingAnchor says that the problem is an anchor.
	MissingAnchor bool
	// Fields is all the text of a sound file but its hashes, ids and times.
	Fields []Field
	// Turns and Observations are the ids that a session's file holds. Of a
	// damaged file, they are those that can still be read.
	Turns, Observations []string
}

// Inspect validates one file. It returns false if the file is not one of
// sluice's own, and so has no format to keep to.
func Inspect(name string, data []byte) (Inspection, bool) {
	dir, ok := ownDir(name)
	if !ok {
		return Inspection{}, false
	}
	var in Inspection
	data, err := asWritten(data)
	if err == nil {
		err = in.parse(dir, name, data)
	}
	switch {
	case errors.Is(err, errForeign):
		return Inspection{}, false
	case err != nil:
		problem := newProblem(name, err)
		in.Problem, in.MissingAnchor = &problem, strings.Contains(problem.Message, "missing anchor")
		if in.MissingAnchor && problem.Line == 0 {
			problem.Line = anchorLine(dir, data)
		}
	case dir == CandidatesDir:
		in.Fields = candidateFields(string(data))
	default:
		in.Fields = yamlFields(data)
	}
	return in, true
}

// ownDir returns the folder of a name that loading the store would read.
func ownDir(name string) (string, bool) {
	dir, _, _ := strings.Cut(name, "/")
	if strings.HasPrefix(path.Base(name), ".") {
		return "", false
	}
	switch dir {
	case CandidatesDir:
		return dir, path.Ext(name) == ".md"
	case ObservationsDir, LedgerDir, PublicationsDir:
		return dir, path.Ext(name) == ".yaml"
	}
	return "", false
}

// SessionOf returns the session that a candidate or an observations file is named after.
func SessionOf(name string) (string, bool) {
	dir, ok := ownDir(name)
	base := path.Base(name)
	id := base[:max(0, strings.LastIndexByte(base, '-'))]
	return id, ok && (dir == CandidatesDir || dir == ObservationsDir) && SafeSessionID(id)
}

func (in *Inspection) parse(dir, name string, data []byte) (err error) {
	switch dir {
	case CandidatesDir:
		var c Candidate
		c, err = parseCandidate(name, data, true)
		for _, t := range c.Turns {
			in.Turns = append(in.Turns, t.ID)
		}
	case ObservationsDir:
		var s ObservationFile
		s, err = parseObservationFile(name, data)
		for _, o := range s.Observations {
			in.Turns, in.Observations = append(in.Turns, o.TurnID), append(in.Observations, o.ID)
		}
		if err != nil && len(s.Observations) == 0 {
			for _, m := range regexp.MustCompile(`(?m)^ *- id: "?([0-9a-f]{12})"?$`).FindAllSubmatch(data, -1) {
				in.Observations = append(in.Observations, string(m[1]))
			}
		}
	case LedgerDir:
		_, err = parseEntry(name, data)
	case PublicationsDir:
		_, err = parsePublication(name, data)
	}
	return err
}
