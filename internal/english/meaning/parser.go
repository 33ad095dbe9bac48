package meaning

import "slices"

// parser turns tokens into claims, in one pass with no backtracking.
type parser struct {
	claims []claim
	// clipped says that the sentence had more claims or terms than are kept.
	clipped bool

	clause
	// lead is an opening clause such as "in Go files,", whose setting applies to the later clauses.
	lead []term
}

// clause is the state of the claim being read.
type clause struct {
	claim
	// inSetting, nextPhase and inPredicate are given to the words that follow.
	inSetting   bool
	nextPhase   int8
	inPredicate bool
	// contrasts marks the Y of "X, not Y", which shares its setting with X.
	contrasts bool
	// prefers and replaces wait for the "over" or "with" that brings the other choice.
	prefers, replaces bool
	// refers marks a pronoun, which stands for the terms of the claim before.
	refers bool
	// skipping passes over a reason or an exception.
	skipping bool
	// opensWithSetting marks a clause that may turn out to be a lead.
	opensWithSetting bool
	// begun says that a verb or a modal was read, after which a setting is no lead.
	begun bool
}

func (p *parser) parse(tokens []token) []claim {
	*p = parser{}
	for i, t := range tokens {
		switch {
		case t.role == stop, t.role == comma && !p.continues(tokens[i+1:]):
			p.end()
		case p.skipping:
		case t.weight > 0:
			p.add(t.word, t.inflected && i+1 < len(tokens) && tokens[i+1].role.followsVerb())
		case t.quoted:
		case t.role == modal && p.said() && (t.stem == "only" || t.stem == "just"):
			// After a subject these give no order: "retries only hide outages".
		case t.role == disapproval && t.stem != "wrong" && i+1 < len(tokens) && tokens[i+1].weight > 0 && p.refuses():
			// "No ugly hacks" is one ban, not two.
		case t.role == withdraw:
			p.withdrawn = true
		default:
			// "Running X takes an hour" is no order to run it.
			p.plain = p.plain || t.role.opensClause() && (t.role == modal || !t.inflected)
			p.connect(t.role, tokens[i+1:])
		}
	}
	p.end()
	if len(p.claims) == 0 && len(p.lead) > 0 {
		p.terms, p.lead, p.states = p.lead, nil, true
		p.end()
	}
	return p.claims
}

// continues says whether a comma lies inside the clause, as in "A, then B", "never, ever A" and "no A, B or C".
func (p *parser) continues(rest []token) bool {
	if p.against && len(p.terms) == 0 && len(rest) > 0 && rest[0].role == filler && rest[0].stem == "ever" {
		return true
	}
	if len(rest) > 0 && rest[0].role == then && !p.opensWithSetting && !p.against {
		return true
	}
	for _, t := range rest[:min(len(rest), 7)] {
		if t.role != content && t.role != comma {
			return t.role == or && p.against
		}
	}
	return false
}

func (p *parser) add(w *word, governs bool) {
	switch {
	case p.find(w) >= 0:
	case len(p.terms) == maxTerms:
		p.clipped = true
	default:
		if p.terms == nil {
			p.terms = make([]term, 0, 6)
		}
		p.terms = append(p.terms, term{w, p.inSetting, p.inPredicate && !p.inSetting, governs, p.nextPhase})
	}
}

// refuses reports whether the clause so far bans or removes what follows.
func (p *parser) refuses() bool {
	return p.against || slices.ContainsFunc(p.terms, func(t term) bool { return t.role == reverser })
}

func (p *parser) said() bool {
	return slices.ContainsFunc(p.terms, func(t term) bool { return t.telling() })
}

// connect acts on a word of grammar.
func (p *parser) connect(role role, rest []token) {
	switch role {
	case negator:
		p.against, p.inSetting = !p.against, false
	case not:
		if len(p.terms) > 0 && !p.opensWithSetting {
			p.contrast()
		} else {
			p.against, p.inSetting = !p.against, false
		}
	case instead:
		p.contrast()
	case disapproval:
		p.against = !p.against
	case without:
		p.without()
	case reason:
		// "Since X, do Y" loses its first clause, and "do Y since X" its last.
		p.skipping = p.said() || len(p.claims) > 0 || slices.ContainsFunc(rest, func(t token) bool { return t.role == comma })
	case purpose:
		// In "change the cache so that it expires" the purpose is the instruction.
		p.skipping = len(p.terms) > 2 || p.said() && (p.against || p.chooses) || len(p.terms) == 0 && len(p.claims) > 0
	case and:
		if p.said() && !p.opensWithSetting && len(rest) > 0 && rest[0].role.opensClause() {
			p.end()
		}
	case pronoun:
		p.refers = p.refers || !p.said()
	case copula:
		p.states = p.states || p.said()
		p.inPredicate, p.inSetting = p.said() && !p.opensWithSetting, p.inSetting && p.opensWithSetting
	case last:
		if len(rest) == 0 || rest[0].weight == 0 {
			p.sequence(role)
		}
	case before, after, first, then:
		p.sequence(role)
	case over, to, setting:
		p.preposition(role)
	default:
		p.verb(role)
	}
}

func (p *parser) verb(role role) {
	p.begun = p.begun || role.opensClause()
	p.chooses = p.chooses || role == choose || role == prefer
	p.prefers = p.prefers || role == prefer
	p.places = p.places || role == place
	p.states = p.states || role.opensClause() && p.said()
	p.keeps = p.keeps || role == keep
	if role == replace && !p.against {
		p.replaces = true
	}
	if role.opensClause() && p.opensWithSetting && p.said() {
		p.inSetting, p.nextPhase = false, -p.nextPhase
	}
}

func (p *parser) preposition(role role) {
	switch {
	case p.replaces && role == to && p.said():
		p.against = true
		p.contrast()
	case p.prefers && len(p.terms) > 0 && (role == over || role == to):
		p.contrast()
	case role != to || p.said():
		p.opensWithSetting = p.opensWithSetting || len(p.terms) == 0 && !p.against && !p.begun && !p.contrasts
		p.inSetting = true
	}
}

// sequence marks what comes first and what after.
func (p *parser) sequence(role role) {
	phase := int8(-1)
	if role == after || role == last {
		phase = 1
	}
	for i := range p.terms {
		p.terms[i].phase = phase
	}
	switch {
	case role == before || role == after:
		p.preposition(setting)
		p.nextPhase = -phase
	case role == then && len(p.terms) > 0:
		p.nextPhase = 1
	}
}

// contrast ends the claim, and starts one that takes the other side.
func (p *parser) contrast() {
	against, chooses, withdrawn := len(p.terms) > 0 && p.against, p.chooses, p.withdrawn
	p.opensWithSetting = false
	p.end()
	p.against, p.chooses, p.withdrawn, p.contrasts = !against, chooses, withdrawn, true
}

// without reads "never X without Y" as "Y before X", and "X without Y" as "no Y for X".
func (p *parser) without() {
	for i := range p.terms {
		if p.terms[i].setting = true; p.against {
			p.terms[i].phase = 1
		}
	}
	p.refers = p.refers || !p.said()
	p.against, p.inSetting, p.chooses = !p.against, false, false
}

// end closes the clause, and copies in the terms that it shares with the clauses around it.
func (p *parser) end() {
	c, said := p.clause, p.said()
	p.clause = clause{}
	hasSubject := slices.ContainsFunc(c.terms, func(t term) bool { return !t.setting && t.telling() })
	switch {
	case !said:
		return
	case c.opensWithSetting && !hasSubject && !c.against && len(p.claims) == 0:
		p.lead = append(p.lead, c.terms...)
		return
	case len(p.claims) == maxClaims:
		p.clipped = true
		return
	}
	if !hasSubject {
		for i := range c.terms {
			c.terms[i].setting = false
		}
	}
	if n := len(p.claims); n > 0 {
		previous := &p.claims[n-1]
		switch {
		case c.refers && len(c.terms) == 1:
			c.borrow(previous.terms, false)
		case c.contrasts && !c.hasSetting():
			c.borrow(previous.terms, true)
		case c.contrasts && !previous.hasSetting():
			previous.borrow(c.terms, true)
		}
	}
	c.borrow(p.lead, true)
	p.claims = append(p.claims, c.claim)
}
