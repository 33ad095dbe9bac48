package redact

import "strings"

const maskOpen, maskClose = "[redacted:", "]"

// document is one field on its way through the rounds of masking.
type document struct {
	original string
	finds    []find // in original; sorted and disjoint
	masked   string
	pending  []find // in masked; not yet applied
	changed  bool   // masked has not been scanned
}

// mask applies the pending finds.
func (d *document) mask() {
	if d.changed = len(d.pending) > 0; !d.changed {
		return
	}
	// Findings name lines of the original, so offsets are carried back to it.
	applied, shift := d.finds, 0
	for _, f := range merge(d.pending) {
		for len(applied) > 0 && applied[0].start < f.start+shift {
			shift += applied[0].len() - len(maskOpen+maskClose) - len(applied[0].rule.name)
			applied = applied[1:]
		}
		d.finds = append(d.finds, find{f.shift(shift), f.rule})
	}
	d.finds, d.pending = merge(d.finds), nil

	var out strings.Builder
	done := 0
	for _, f := range d.finds {
		out.WriteString(d.original[done:f.start])
		out.WriteString(maskOpen + f.rule.name + maskClose)
		done = f.end
	}
	out.WriteString(d.original[done:])
	d.masked = out.String()
}

func (d *document) appendFindings(findings []Finding, field int) []Finding {
	line, done := 1, 0
	for _, f := range d.finds {
		line += strings.Count(d.original[done:f.start], "\n")
		done = f.start
		findings = append(findings, Finding{Rule: f.rule.name, Field: field, Line: line, Personal: f.rule.rank == personalRank})
	}
	return findings
}

// blankMasks overwrites each mask with asterisks, which every rule takes for a
// placeholder, and says where the masks were. Only a rule's name makes a mask,
// so that brackets cannot hide a credential.
func (s *Scanner) blankMasks(text string) (string, []span) {
	var masks []span
	for done := 0; ; {
		i := strings.Index(text[done:], maskOpen)
		if i < 0 {
			break
		}
		start := done + i
		done = start + len(maskOpen)
		name, _, closed := strings.Cut(text[done:min(len(text), done+maxRuleName+1)], maskClose)
		if closed && (builtin().names[name] != nil || s.user.rules[name] != nil) {
			masks = append(masks, span{start, done + len(name) + len(maskClose)})
		}
	}
	if masks == nil {
		return text, nil
	}
	blanked := []byte(text)
	for _, m := range masks {
		for i := m.start; i < m.end; i++ {
			blanked[i] = '*'
		}
	}
	return string(blanked), masks
}
