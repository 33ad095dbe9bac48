package store

import (
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sluice/sluice/internal/observe"
)

// MaskPattern matches what the scanner leaves in place of a value.
var MaskPattern = regexp.MustCompile(`\[redacted:[^\]\s]*\]`)

// textKey says what a text is. It is the same in every copy of the text.
type textKey struct{ field, turn, observation string }

// editable is a parsed session file whose texts can be changed in place.
type editable struct {
	keys  []textKey
	texts []*string
	// replaces shares its elements with the file's list of the files that it outdates.
	replaces []string
	// encode is told how many masks were added.
	encode func(masks int) (File, error)
}

func (e *editable) add(key textKey, text *string) {
	if *text != "" {
		e.keys, e.texts = append(e.keys, key), append(e.texts, text)
	}
}

func (e *editable) addObservations(list []observe.Observation) {
	for i := range list {
		o := &list[i]
		e.add(textKey{"quote", o.TurnID, o.ID}, &o.Quote)
		e.add(textKey{"draft", o.TurnID, o.ID}, &o.Draft)
		e.add(textKey{"key", o.TurnID, o.ID}, &o.Key)
	}
}

// readEditable returns false for a file that is damaged, or of a kind with no text.
func (s Store) readEditable(name string) (e editable, ok bool) {
	data, err := s.readFile(name)
	if err != nil {
		return e, false
	}
	switch dir, _, _ := strings.Cut(name, "/"); dir {
	case CandidatesDir:
		var c Candidate
		c, err = CandidateKind.Parse(File{name, data})
		for i := range c.Turns {
			e.add(textKey{"turn", c.Turns[i].ID, ""}, &c.Turns[i].Text)
		}
		e.encode = func(masks int) (File, error) {
			c.Redactions, c.Dropped = c.Redactions+masks, parseDropped(string(data))
			return c.Encode()
		}
	case OverflowDir:
		var o Overflow
		o, err = OverflowKind.Parse(File{name, data})
		for i := range o.Turns {
			e.add(textKey{"overflow", o.Turns[i].ID, ""}, &o.Turns[i].Text)
		}
		e.encode = func(int) (File, error) { return o.Encode() }
	case ObservationsDir:
		var f ObservationFile
		f, err = ObservationKind.Parse(File{name, data})
		e.addObservations(f.Observations)
		e.replaces, e.encode = f.Replaces, func(int) (File, error) { return f.Encode() }
	case AnswersDir:
		var a Answer
		a, err = AnswerKind.Parse(File{name, data})
		e.addObservations(a.Observations)
		e.encode = func(int) (File, error) { return a.Encode() }
	}
	return e, err == nil && e.encode != nil
}

// parseDropped reads a candidate's counts of dropped events, which only a rewrite needs.
func parseDropped(file string) map[string]int {
	_, list, _ := strings.Cut(file, "## Dropped Events")
	list, _, _ = strings.Cut(list, "## Transcript")
	dropped := map[string]int{}
	for line := range strings.Lines(list) {
		if reason, count, ok := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "- "), ": "); ok {
			dropped[reason], _ = strconv.Atoi(count)
		}
	}
	return dropped
}

// textsByKey returns the distinct texts that the named files hold under each key.
func (s Store) textsByKey(names []string) map[textKey][]string {
	copies := map[textKey][]string{}
	for _, name := range names {
		if e, ok := s.readEditable(name); ok {
			for i, key := range e.keys {
				if !slices.Contains(copies[key], *e.texts[i]) {
					copies[key] = append(copies[key], *e.texts[i])
				}
			}
		}
	}
	return copies
}

// TextCopies returns, in no order, the distinct texts that the named files hold for
// each turn or observation. There are several where two machines stored it differently.
func (s Store) TextCopies(names []string) [][]string {
	return slices.Collect(maps.Values(s.textsByKey(names)))
}

// TextSources yields each text of the named files with each text that it should
// equal or be a part of: its other copies and, for a quote, its turn.
func (s Store) TextSources(names []string) iter.Seq2[string, string] {
	return func(yield func(text, source string) bool) {
		copies := s.textsByKey(names)
		for key, texts := range copies {
			sources := texts
			if key.field == "quote" {
				sources = slices.Concat(texts, copies[textKey{"turn", key.turn, ""}], copies[textKey{"overflow", key.turn, ""}])
			}
			for _, text := range texts {
				for _, source := range sources {
					if text != source && !yield(text, source) {
						return
					}
				}
			}
		}
	}
}

// Remask passes the texts of each named file through mask, and replaces the files
// that it changes. Ids stay as they are, and every machine that masks the same
// values makes the same files. Name all of a session's files or none, since one
// may refer to another. Damaged files are left alone.
//
// Nothing is removed until all is written, so a run that is killed can be repeated.
func (w *Writer) Remask(names []string, mask func(texts []string) ([]string, error)) (written, removed []string, err error) {
	renamed := map[string]string{}
	pending := map[string]bool{}
	for _, name := range names {
		pending[name] = true
	}
	var rewrite func(name string) error
	rewrite = func(name string) error {
		if !pending[name] {
			return nil
		}
		delete(pending, name)
		e, ok := w.store.readEditable(name)
		if !ok {
			return nil
		}
		masks, changed, err := e.mask(mask)
		if err != nil {
			return err
		}
		// An outdated file must stay outdated under its new name.
		for i, outdated := range e.replaces {
			if err := rewrite(outdated); err != nil {
				return err
			}
			if next, ok := renamed[outdated]; ok {
				e.replaces[i], changed = next, true
			}
		}
		if !changed {
			return nil
		}
		file, err := e.encode(masks)
		if err != nil {
			return err
		}
		renamed[name], written, removed = file.Name, append(written, file.Name), append(removed, name)
		return w.Put(file)
	}
	for _, name := range names {
		if err := rewrite(name); err != nil {
			return nil, nil, err
		}
	}
	// A file goes before those that it outdates, which a repeated run needs to rename it.
	for _, name := range slices.Backward(removed) {
		if err := w.Remove(name); err != nil {
			return written, nil, err
		}
	}
	return written, removed, nil
}

// mask changes the texts, and returns how many masks that added.
func (e editable) mask(mask func([]string) ([]string, error)) (added int, changed bool, err error) {
	texts := make([]string, len(e.texts))
	for i, text := range e.texts {
		texts[i] = *text
	}
	masked, err := mask(texts)
	if err != nil {
		return 0, false, err
	}
	for i, text := range e.texts {
		if *text != masked[i] {
			added += len(MaskPattern.FindAllStringIndex(masked[i], -1)) - len(MaskPattern.FindAllStringIndex(*text, -1))
			*text, changed = masked[i], true
		}
	}
	return added, changed, nil
}
