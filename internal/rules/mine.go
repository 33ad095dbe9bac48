package rules

import (
	"cmp"
	"sync"
	"time"

	"github.com/sluice/sluice/internal/anchor"
	"github.com/sluice/sluice/internal/english/meaning"
	"github.com/sluice/sluice/internal/observe"
)

// Input is everything that rules depend on. Its lists may be in any order, and may repeat.
type Input struct {
	// Observations are the current ones from observations files, and Findings those of a model.
	Observations, Findings []*observe.Observation
	// Retracted were replaced by a later reading. They are no evidence, but keep
	// an id or a decision attached to its rule.
	Retracted []*observe.Observation
	Links     []Link
	// Turns are searched for restatements and repetition.
	Turns []Turn
	// Analyze is [AnalyzeAll] or a cache of it. It is called once, with the distinct texts.
	Analyze func(texts []string) []observe.Analysis

	Decisions []Decision
	// Today is the local date, as YYYY-MM-DD.
	Today string
}

// Turn is something that the person said. One that is stored in two pieces is two Turns with one ID.
type Turn struct {
	ID string
	*Session
	// Examined says that a model has read the turn, whether or not it found a rule.
	Examined bool
	Time     time.Time
	Anchor   *anchor.Anchor
	Text     string
}

// Session is where a turn was said. Its turns share one value.
type Session struct {
	SessionID, Agent string
	Verified         bool
}

// Link is a model's word that the rules of two observations are one rule, or opposites.
type Link struct {
	A, B     string
	Opposite bool
}

// Mined is the part of the work that depends on no decision and no date. It is
// safe for concurrent use.
type Mined struct {
	// statements are the members that were said, oldest first.
	statements []*member
	byID       map[string]*member
	corpus     *corpus
	clusters   []*cluster
	findings   findings
	habits     habits
	workflows  []*workflow

	// mu guards the reader, the caches below, and those of the corpus.
	mu        sync.Mutex
	reader    *meaning.Reader
	sentences map[quoted]*meaning.Sentence
}

// quoted is a text, and whether it is read as a retraction.
type quoted struct {
	text       string
	retraction bool
}

// Build returns the rules. It is Mine and then [Mined.Rules].
func Build(in Input) Set { return Mine(in).Rules(in.Decisions, in.Today) }

// Mine finds what the person repeats, in linear time. It ignores in.Decisions and in.Today.
func Mine(in Input) *Mined {
	m := &Mined{sentences: map[quoted]*meaning.Sentence{}}
	var group sync.WaitGroup
	group.Go(func() { m.habits = mineHabits(gather(&in, isHabit)) })
	m.statements, m.byID = gather(&in, func(o *observe.Observation) bool { return !isHabit(o) })
	// The reader learns spellings, so it is given the quotes in a fixed order.
	m.reader = meaning.NewReader()
	for _, o := range m.statements {
		m.readMember(o)
	}
	m.reader.StopCorrecting()

	m.corpus = newCorpus(&in, m.statements, m.byID)
	m.clusters = m.findClusters()
	for _, o := range m.statements {
		// A decision cites these too, and finds them quickly if they are already made.
		if o.isRestatable() {
			m.restatements(cmp.Or(o.Draft, o.Quote))
		}
	}
	m.findings = groupFindings(m.statements, in.Links)
	group.Wait()
	m.workflows = m.findWorkflows()
	return m
}

func isHabit(o *observe.Observation) bool { return o.Kind == observe.Habit }

func (m *Mined) read(text string) *meaning.Sentence { return m.readQuoted(quoted{text: text}) }

func (m *Mined) readMember(o *member) *meaning.Sentence {
	return m.readQuoted(quoted{cmp.Or(o.Draft, o.Quote), o.Kind == observe.Retraction})
}

func (m *Mined) readQuoted(q quoted) *meaning.Sentence {
	s := m.sentences[q]
	switch {
	case s != nil:
		return s
	case q.retraction:
		s = m.reader.ReadRetraction(q.text)
	default:
		s = m.reader.Read(q.text)
	}
	m.sentences[q] = s
	return s
}

func relation(a, b *meaning.Sentence) meaning.Relation {
	r, _ := meaning.Compare(a, b)
	return r
}
