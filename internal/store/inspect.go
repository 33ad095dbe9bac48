package store

import (
	"errors"
	"regexp"
	"strings"
)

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
	kind := kindOf(name)
	if kind == nil {
		return Inspection{}, false
	}
	dir := kind.folder().Dir
	var in Inspection
	data, err := asWritten(data)
	if err == nil {
		in.Turns, in.Observations, err = kind.inspect(name, data)
	}
	if err != nil && len(in.Observations) == 0 && (dir == ObservationsDir || dir == AnswersDir) {
		in.Observations = salvageIDs(data)
	}
	switch {
	case errors.Is(err, ErrForeign):
		return Inspection{}, false
	case err != nil:
		problem := NewProblem(name, err)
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

// salvageIDs finds the ids of observations in a file that is no longer YAML.
func salvageIDs(data []byte) (ids []string) {
	for _, m := range regexp.MustCompile(`(?m)^ *- id: "?([0-9a-f]{12})"?$`).FindAllSubmatch(data, -1) {
		ids = append(ids, string(m[1]))
	}
	return ids
}
