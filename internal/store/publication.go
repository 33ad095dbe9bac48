package store

import (
	"errors"
	"path"
	"strings"
	"time"
)

// PublicationsDir is the folder that records where rules were published.
const PublicationsDir = "publications"

const publicationSchema = "sluice/publication-v1"

// Publication records what one place held after a publish. It holds ids and no
// text. One with no rules says that the place was emptied.
type Publication struct {
	// ID is the name of the publication's file, less the extension.
	ID string `yaml:"-"`
	// Kind is instructions, context, memory or skill.
	Kind string `yaml:"kind"`
	// Path is the file or folder, slash-separated, with the user's home written as ~.
	Path string `yaml:"path"`
	// Link is the symbolic link to Path that an instructions file was named by, if any.
	Link string `yaml:"link,omitempty"`
	// Tier is what a context repo gives the rules that have none of their own.
	Tier string `yaml:"tier,omitempty"`
	// Scope tells apart the blocks of one instructions file, and the skills of one folder.
	Scope string          `yaml:"scope,omitempty"`
	At    time.Time       `yaml:"at"`
	Rules []PublishedRule `yaml:"rules"`
	// Replaces lists the earlier publications to the same place.
	Replaces []string `yaml:"replaces,omitempty"`
}

// PublishedRule is one rule of a publication.
type PublishedRule struct {
	ID string `yaml:"id"`
	// File is the rule's home within a folder, slash-separated.
	File string `yaml:"file,omitempty"`
	// Scope is the repository of a memory record.
	Scope string `yaml:"scope,omitempty"`
}

type publicationFile struct {
	header      `yaml:",inline"`
	Publication `yaml:",inline"`
}

// Publish adds a publication to the store.
func (w *Writer) Publish(p Publication) error {
	p.At = p.At.UTC()
	if err := p.validate(); err != nil {
		return err
	}
	data, err := encodeYAML(publicationFile{header{publicationSchema}, p})
	if err != nil {
		return err
	}
	return w.Put(File{fileName(publicationStem(p.At), data, ".yaml"), data})
}

func publicationStem(at time.Time) string { return PublicationsDir + "/" + path.Base(ledgerStem(at)) }

func parsePublication(name string, data []byte) (Publication, error) {
	doc, err := parseYAML(data)
	if err != nil {
		return Publication{}, err
	}
	p := Publication{ID: strings.TrimSuffix(path.Base(name), ".yaml")}
	if err := decodeYAML(doc, publicationSchema, &p); err != nil {
		return p, err
	}
	if err := p.validate(); err != nil {
		return p, err
	}
	return p, checkName(name, publicationStem(p.At), data)
}

func (p Publication) validate() error {
	if p.Kind == "" || p.Path == "" {
		return errors.New("the publication has no kind or no path")
	}
	for _, r := range p.Rules {
		if r.ID == "" {
			return errors.New("a published rule has no id")
		}
	}
	return nil
}
