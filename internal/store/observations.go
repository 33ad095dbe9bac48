package store

import (
	"fmt"

	"github.com/sluice/sluice/internal/observe"
)

const observationsSchema = "sluice/observations-v1"

// ObservationFile holds all the observations of one session in one repository,
// as last read. One with no observations retracts those that it replaces.
type ObservationFile struct {
	// Name is the file's name within the store.
	Name       string `yaml:"-"`
	SessionID  string `yaml:"session_id"`
	Repository string `yaml:"repository"`
	// Verified is true for observations from a log, false for those from captures.
	Verified bool `yaml:"verified"`
	// Observer is the version that read the session. The first wrote none, so it is 0.
	Observer int `yaml:"observer_version,omitempty"`
	// Replaces names the files that this one outdates.
	Replaces     []string              `yaml:"replaces,omitempty"`
	Observations []observe.Observation `yaml:"observations"`
}

// Encode returns the file's name and bytes.
func (f ObservationFile) Encode() (File, error) {
	return encodeSessionFile(ObservationsDir, observationsSchema, f)
}

func parseObservationFile(name string, data []byte) (ObservationFile, error) {
	f, err := parseSessionFile(ObservationsDir, observationsSchema, File{name, data}, ObservationFile{Name: name})
	f.Observations = shareStrings(f.Observations, f.SessionID)
	return f, err
}

func (f ObservationFile) owner() (repository, sessionID string) { return f.Repository, f.SessionID }
func (f ObservationFile) validate() error                       { return validateObservations(f.Observations) }
func (f ObservationFile) ids() (turns, observations []string)   { return observationIDs(f.Observations) }

func validateObservations(observations []observe.Observation) error {
	for i, o := range observations {
		if o.ID == "" || o.TurnID == "" {
			return fmt.Errorf("observation %d has no id or no turn_id", i+1)
		}
		if err := o.Anchor.Validate(); err != nil {
			return fmt.Errorf("observation %d: %w", i+1, err)
		}
	}
	return nil
}

func observationIDs(list []observe.Observation) (turns, observations []string) {
	for _, o := range list {
		turns, observations = append(turns, o.TurnID), append(observations, o.ID)
	}
	return turns, observations
}

// FileName returns Name.
func (f ObservationFile) FileName() string { return f.Name }
