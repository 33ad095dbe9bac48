package store

import (
	"errors"
	"fmt"

	"github.com/sluice/sluice/internal/observe"
)

const observationsSchema = "sluice/observations-v1"

// ObservationFile is one observations file: all the signals of one session in one
// repository, as last read. One with no observations retracts.
type ObservationFile struct {
	// Name is the file's name within the store.
	Name       string `yaml:"-"`
	SessionID  string `yaml:"session_id"`
	Repository string `yaml:"repository"`
	// Verified is true for signals from a log, false for those from captures.
	Verified bool `yaml:"verified"`
	// Replaces names the files that this one outdates.
	Replaces     []string              `yaml:"replaces,omitempty"`
	Observations []observe.Observation `yaml:"observations"`
}

type observationsDocument struct {
	header          `yaml:",inline"`
	ObservationFile `yaml:",inline"`
}

// Encode returns the file's name and bytes.
func (s ObservationFile) Encode() (File, error) {
	if err := s.validate(); err != nil {
		return File{}, err
	}
	data, err := encodeYAML(observationsDocument{header{observationsSchema}, s})
	return File{fileName(sessionStem(ObservationsDir, s.Repository, s.SessionID), data, ".yaml"), data}, err
}

func parseObservationFile(name string, data []byte) (ObservationFile, error) {
	doc, err := parseYAML(data)
	if err != nil {
		return ObservationFile{}, err
	}
	s := ObservationFile{Name: name}
	if err := decodeYAML(doc, observationsSchema, &s); err != nil {
		return s, err
	}
	if err := s.validate(); err != nil {
		return s, err
	}
	return s, checkName(name, sessionStem(ObservationsDir, s.Repository, s.SessionID), data)
}

func (s ObservationFile) validate() error {
	if !SafeSessionID(s.SessionID) {
		return errors.New("session_id is missing or unsafe")
	}
	for i, o := range s.Observations {
		if o.ID == "" || o.TurnID == "" {
			return fmt.Errorf("observation %d has no id or no turn_id", i+1)
		}
		if err := o.Anchor.Validate(); err != nil {
			return fmt.Errorf("observation %d: %w", i+1, err)
		}
	}
	return nil
}
