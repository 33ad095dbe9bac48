package publish

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/contextrepo"
	"github.com/sluice/sluice/internal/rules"
	"github.com/sluice/sluice/internal/store"
)

// State is how a published rule stands in its file.
type State string

// The states of a place. All but Removed come from reading the file.
const (
	// Present is the approved wording.
	Present State = "present"
	// Unread is the approved wording, in a file that every agent skips or cuts.
	Unread State = "unread"
	// Outdated is an older wording, or a rule that no longer belongs there.
	Outdated State = "outdated"
	// Edited is a file that someone changed so that sluice would refuse it.
	Edited State = "edited"
	// Missing is a file that has lost the rule.
	Missing State = "missing"
	// Unchecked is a file that this machine does not have.
	Unchecked State = "unchecked"
	// Removed is a place that a later publish took the rule out of.
	Removed State = "removed"
)

// Place is somewhere that a rule was published.
type Place struct {
	Kind Kind `json:"kind"`
	// Path is what was given to publish, and File is the file that got the rule.
	Path  string    `json:"path"`
	File  string    `json:"file"`
	Scope string    `json:"scope,omitempty"`
	State State     `json:"state"`
	Since time.Time `json:"since"`
	Until time.Time `json:"until,omitzero"`
	// Readers is known only while the file holds the rule.
	Readers []Reader `json:"readers,omitempty"`
	// Tier, About and Tasks say when a context repo gives out the file. No tasks means any.
	Tier  contextrepo.Tier `json:"tier,omitempty"`
	About string           `json:"about,omitempty"`
	Tasks []string         `json:"tasks,omitempty"`

	link string
}

// places returns each unbroken period for which a rule was in one place, oldest first.
func (p *publisher) places(r rules.Rule) []Place {
	places := []Place{}
	for _, last := range p.latest() {
		places = append(places, periods(r, p.history(last))...)
	}
	for i := range places {
		if place := &places[i]; place.State != Removed {
			place.State = p.verify(r, place)
		}
	}
	slices.SortStableFunc(places, func(a, b Place) int { return a.Since.Compare(b.Since) })
	return places
}

func periods(r rules.Rule, history []store.Publication) []Place {
	var periods []Place
	held := false
	for _, publication := range history {
		i := slices.IndexFunc(publication.Rules, func(in store.PublishedRule) bool { return slices.Contains(r.Members, in.ID) })
		if i >= 0 && !held {
			periods = append(periods, Place{Kind: Kind(publication.Kind), Path: publication.Path, Scope: publication.Scope, Since: publication.At})
		}
		if i >= 0 {
			periods[len(periods)-1].File = path.Join(publication.Path, publication.Rules[i].File)
			periods[len(periods)-1].link = publication.Link
		} else if held {
			periods[len(periods)-1].State, periods[len(periods)-1].Until = Removed, publication.At
		}
		held = i >= 0
	}
	return periods
}

// verify compares what the store says of a place with the file itself.
func (p *publisher) verify(r rules.Rule, place *Place) State {
	f, err := readFile(p.expand(place.File))
	if err != nil || !f.exists {
		return Unchecked
	}
	var state State
	switch name := path.Base(place.File); {
	case place.Kind == Memory && recordName().MatchString(name):
		state = verifyRecord(r, name, f)
	case place.Kind == Skill:
		state = p.verifySkill(r, place)
	default:
		state = p.verifyBlock(r, place, f)
	}
	switch {
	case state != Present:
		return state
	case r.Status != rules.Approved || whyUnfit(&r, place.Kind) != "":
		return Outdated
	case place.Kind == Instructions && !slices.ContainsFunc(place.Readers, func(r Reader) bool { return r.Reads }) &&
		slices.ContainsFunc(place.Readers, func(r Reader) bool { return r.Blocked }):
		return Unread
	}
	return Present
}

func verifyRecord(r rules.Rule, name string, f file) State {
	switch held, err := parseRecord(name, f); {
	case err != nil:
		return Edited
	case held.primary() != sentence(r) || held.Scope != r.Scope:
		return Outdated
	}
	return Present
}

// findBlock returns the block that holds a rule, and Present, or else what is wrong.
func (p *publisher) findBlock(r rules.Rule, f file, scope string) (document, placedBlock, State) {
	d, err := parseDocument(f)
	b, found := d.find(scope)
	switch {
	case err != nil, found && p.edited(b.block):
		return d, b, Edited
	case !slices.ContainsFunc(b.ids, func(id string) bool { return slices.Contains(r.Members, id) }):
		return d, b, Missing
	}
	return d, b, Present
}

func (p *publisher) verifyBlock(r rules.Rule, place *Place, f file) State {
	scope := cmp.Or(place.Scope, rules.Personal)
	d, b, state := p.findBlock(r, f, scope)
	if state != Present {
		return state
	}
	belongs := sameScope(scope, r.Scope)
	if place.Kind == Context {
		belongs = p.describeHome(r, place, f) && (belongs || r.About != "")
	} else {
		place.Readers = p.readers(d, scope, p.expand(place.link))
	}
	if !belongs || !b.holdsRule(r) {
		return Outdated
	}
	return Present
}

// describeHome notes how a context repo gives out a rule's file, and reports whether the rule belongs in it.
func (p *publisher) describeHome(r rules.Rule, place *Place, f file) bool {
	repo, err := openContextRepo(p.expand(place.Path), p.lastTier(place.Path))
	if err != nil {
		return false
	}
	name := strings.TrimPrefix(place.File, place.Path+"/")
	label, _ := repo.manifest.Label(name, f.text) // a bad label is private, and fails the test below
	place.Tier, place.About, place.Readers = label.Tier, label.About, p.pointerReaders(repo.dir)
	loads := func(entry string) bool { return contextrepo.Loads(entry, name) }
	for _, task := range repo.manifest.Tasks() {
		if slices.ContainsFunc(task.Entries, loads) && !slices.ContainsFunc(repo.manifest.Always(), loads) {
			place.Tasks = append(place.Tasks, task.Name)
		}
	}
	h, err := repo.place(r)
	return err == nil && h.file == name && !isForCore(r) && (h.subject != "" || repo.manifest.Lists(name))
}

// verifySkill checks each copy of a skill.
func (p *publisher) verifySkill(r rules.Rule, place *Place) State {
	name := path.Base(path.Dir(place.File))
	for _, folder := range p.skillFolders(p.expand(place.Path)) {
		f, _ := readFile(filepath.Join(folder, name, skillFile)) // what cannot be read has lost the rule
		d, b, state := p.findBlock(r, f, place.Scope)
		if state != Present {
			return state
		}
		now := approved{Rule: r}
		now.ID = b.ids[0]
		if !b.says(newBlock(r.Scope, stepsHeading, []approved{now}, skillSteps)) || !sameYAML(d.text[:b.start], skillHeader(now)) {
			return Outdated
		}
	}
	place.Readers = allAgentsRead()
	return Present
}
