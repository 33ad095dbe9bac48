package store

import (
	"time"

	"github.com/sluice/sluice/internal/observe"
)

const answerSchema = "sluice/answer-v1"

// Answer is what a model found in some turns of one session, after checking.
type Answer struct {
	// Name is the file's name within the store.
	Name       string `yaml:"-"`
	SessionID  string `yaml:"session_id"`
	Repository string `yaml:"repository"`
	// Model names who answered, and Prompt the version of the prompt.
	Model  string    `yaml:"model"`
	Prompt string    `yaml:"prompt"`
	At     time.Time `yaml:"at"`
	// Turns are the ids of the turns that were examined, with a finding or not.
	Turns        []string              `yaml:"turns,flow"`
	Observations []observe.Observation `yaml:"observations"`

	// Compared and Links come from a pass that compares rules. It names each
	// rule by the id of one observation, so it holds no text of another session.
	Compared []string `yaml:"compared,flow,omitempty"`
	Links    []Link   `yaml:"links,omitempty"`
}

// Link says that the rules of two observations are one rule, or opposites.
type Link struct {
	A        string `yaml:"a"`
	B        string `yaml:"b"`
	Opposite bool   `yaml:"opposite,omitempty"`
}

// Encode returns the file's name and bytes.
func (a Answer) Encode() (File, error) { return encodeSessionFile(AnswersDir, answerSchema, a) }

func parseAnswer(name string, data []byte) (Answer, error) {
	return parseSessionFile(AnswersDir, answerSchema, File{name, data}, Answer{Name: name})
}

func (a Answer) owner() (repository, sessionID string) { return a.Repository, a.SessionID }
func (a Answer) validate() error                       { return validateObservations(a.Observations) }
func (a Answer) ids() (turns, observations []string)   { return observationIDs(a.Observations) }

// FileName returns Name.
func (a Answer) FileName() string { return a.Name }
