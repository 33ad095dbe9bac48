package store

import "fmt"

const overflowSchema = "sluice/overflow-v1"

// Overflow holds what a candidate's caps cut from one session's turns: the person's
// prose, and the end of each reply that they answered.
type Overflow struct {
	// Name is the file's name within the store.
	Name       string         `yaml:"-"`
	SessionID  string         `yaml:"session_id"`
	Repository string         `yaml:"repository"`
	Turns      []OverflowTurn `yaml:"turns"`
}

// OverflowTurn continues one turn.
type OverflowTurn struct {
	ID string `yaml:"id"`
	// Text follows the candidate's text directly. For an omitted turn it is all there is.
	Text string `yaml:"text"`
}

// Encode returns the file's name and bytes.
func (o Overflow) Encode() (File, error) { return encodeSessionFile(OverflowDir, overflowSchema, o) }

func parseOverflow(name string, data []byte) (Overflow, error) {
	return parseSessionFile(OverflowDir, overflowSchema, File{name, data}, Overflow{Name: name})
}

func (o Overflow) owner() (repository, sessionID string) { return o.Repository, o.SessionID }

func (o Overflow) validate() error {
	for i, t := range o.Turns {
		if t.ID == "" {
			return fmt.Errorf("turn %d has no id", i+1)
		}
	}
	return nil
}

func (o Overflow) ids() (turns, observations []string) {
	for _, t := range o.Turns {
		turns = append(turns, t.ID)
	}
	return turns, nil
}

// FileName returns Name.
func (o Overflow) FileName() string { return o.Name }
