package publish

import (
	"fmt"
	"slices"
	"strings"
)

// put plans that the document holds b, or no block for its scope if b has no rules.
func (p *publisher) put(plan *Plan, d document, b block) error {
	plan.visited = append(plan.visited, d.path)
	old, had := d.find(b.scope)
	if had && !p.force {
		if err := p.mayReplace(old.block); err != nil {
			return fmt.Errorf("%s:%d: the block for %s %w", d.path, old.line, old.scope, err)
		}
	}
	switch {
	case len(b.ids) > 0:
		text, err := d.with(b)
		if err != nil {
			return err
		}
		plan.write(d.file, text)
	case had:
		if text, keep := d.without(old); keep {
			plan.write(d.file, text)
		} else {
			plan.remove(d.file)
		}
	}
	return nil
}

// mayReplace refuses to lose what this store could not write again.
func (p *publisher) mayReplace(old block) error {
	if unknown := slices.DeleteFunc(slices.Clone(old.ids), p.decided); len(unknown) > 0 {
		return fmt.Errorf("holds rules %w: %s", ErrOtherStore, strings.Join(unknown, ", "))
	}
	if p.edited(old) {
		return ErrEdited
	}
	return nil
}

// edited reports whether a block says anything but a heading of sluice's and,
// for each of its rules in turn, a wording that was once approved.
func (p *publisher) edited(b block) bool {
	if b.intact() {
		return false
	}
	heading, body, _ := strings.Cut(rendered(b.body), "</h2>")
	if !slices.ContainsFunc(p.headings(b), func(h string) bool { return strings.EqualFold(rendered("## "+h), heading+"</h2>") }) {
		return true
	}
	for _, id := range b.ids {
		longest := ""
		for _, r := range p.wordings(id) {
			for _, entry := range []string{bullet(r), p.decisionEntry(r), skillSteps(r), skillRoute(r)} {
				if entry = rendered(entry); strings.HasPrefix(body, entry) && len(entry) > len(longest) {
					longest = entry
				}
			}
		}
		if longest == "" {
			return true
		}
		body = body[len(longest):]
	}
	return body != ""
}

// headings lists every heading that sluice could have given a block.
func (p *publisher) headings(b block) []string {
	all := []string{instructionsHeading(b.scope), stepsHeading, routesHeading}
	for _, h := range homes() {
		all = append(all, h.heading)
	}
	for _, id := range b.ids {
		for _, r := range p.wordings(id) {
			all = append(all, homeOf(r.Rule).heading)
		}
	}
	return all
}
