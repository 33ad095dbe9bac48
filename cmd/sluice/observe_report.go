package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/internal/model"
	"github.com/sluice/sluice/internal/observer"
	"github.com/sluice/sluice/internal/plain"
)

// observeFault is a cause for which a call fails.
type observeFault struct {
	err error
	// kind is its name in JSON.
	kind, hint string
}

var observeFaults = []observeFault{
	{model.ErrTimeout, "timeout", "raise --timeout, or lower --batch-tokens"},
	{model.ErrBlank, "blank", "check that the model is loaded, and that a command prints its answer on stdout"},
	{observer.ErrMalformed, "malformed", "try a more capable --model, or lower --batch-tokens"},
	{model.ErrRateLimited, "rate_limit", "wait for the limit to reset; --limit spreads the calls over several runs"},
	{model.ErrLoggedOut, "logged_out", "log in to the agent, or for an endpoint set " + model.KeyVariable},
	{model.ErrOverflow, "overflow", "give the model a longer context, of 8,000 tokens or more"},
	{model.ErrUnreachable, "unreachable", "check that the program is installed, or that the server is running"},
}

func faultOf(err error) observeFault {
	if i := slices.IndexFunc(observeFaults, func(f observeFault) bool { return errors.Is(err, f.err) }); i >= 0 {
		return observeFaults[i]
	}
	return observeFault{kind: "other"}
}

// observePrinter prints the progress and the report of one run.
type observePrinter struct {
	*app
	opts observeOptions
	to   recipient
	// prompts are kept for --show with --json.
	prompts []string
}

func (p *observePrinter) started(c observer.Call) {
	what := fmt.Sprintf("%s, with %d to go", count(c.Turns, "turn"), c.Left)
	if c.Turns == 0 {
		what = count(c.Rules, "rule") + " to compare"
	}
	heading := fmt.Sprintf("call %d to %s: %s, about %d tokens", c.Number, p.to.name, what, c.Tokens())
	switch {
	case p.opts.show && p.opts.json:
		p.prompts = append(p.prompts, c.Prompt)
	case p.opts.show:
		p.printf("%s\n%s\n", p.paint(p.stdout, bold, "==> "+heading), c.Prompt)
	}
	if p.opts.write {
		fmt.Fprintf(p.stderr, "sluice: %s\n", heading)
	}
}

func (p *observePrinter) ended(c observer.Call) {
	switch {
	case c.Retried:
		p.warnf("call %d: %v; asking again in smaller batches", c.Number, c.Err)
	case c.Err != nil:
		p.errorf("call %d: %v", c.Number, c.Err)
	}
}

type observeFailure struct {
	Call    int    `json:"call"`
	Turns   int    `json:"turns"`
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

func (p *observePrinter) print(r observer.Report) error {
	defer p.printHints(r)
	if !p.opts.json {
		p.printText(r)
		return nil
	}
	failures := []observeFailure{}
	for _, c := range r.Failures {
		failures = append(failures, observeFailure{c.Number, c.Turns, faultOf(c.Err).kind, p.safe(c.Err.Error())})
	}
	return plain.WriteJSON(p.stdout, struct {
		Write bool   `json:"write"`
		To    string `json:"to"`
		observer.Report
		Failures []observeFailure `json:"failures"`
		Prompts  []string         `json:"prompts,omitempty"`
	}{p.opts.write, p.to.name, r, failures, p.prompts})
}

func (p *observePrinter) printText(r observer.Report) {
	turns := count(r.Turns, "turn") + " of " + count(r.Sessions, "session")
	switch {
	case r.Calls == 0:
		p.printf("No turn is waiting to be observed.\n")
	case !p.opts.write:
		p.printf("Would send %s to %s: %s, about %d tokens.\n", turns, p.to.name, count(r.Calls, "call"), r.Tokens)
	case r.Turns > 0 || len(r.Failures) < r.Calls:
		p.printf("%s examined %s: %s, about %d tokens sent and %d received.\n",
			p.to.name, turns, count(r.Calls, "call"), r.Tokens, r.AnswerTokens)
		p.printf("Kept %s%s.\n", count(r.Found, "finding"), discardedClause(r.Discarded))
	}
	if r.Merged+r.Opposed > 0 {
		p.printf("It named %s and %s.\n", count(r.Merged, "duplicate"), count(r.Opposed, "contradiction"))
	}
	if r.Waiting > 0 {
		p.printf("Left for the next run: %s.\n", count(r.Waiting, "turn"))
	}
	if r.OtherAgents > 0 {
		p.printf("Held back: %s said to other agents, which --agent all would send.\n", count(r.OtherAgents, "turn"))
	}
	switch {
	case !p.opts.write && r.Calls > 0:
		p.printf("Nothing was sent. Add --show to read the prompts, or --write to send them.\n")
	case r.Found > 0:
		p.printf("Next: %s\n", p.command("review"))
	}
}

func discardedClause(d observer.Discarded) string {
	var causes []string
	add := func(n int, cause string) {
		if n > 0 {
			causes = append(causes, fmt.Sprintf("%d %s", n, cause))
		}
	}
	add(d.NotSaid, "not in your words")
	add(d.FromReply, "from a reply")
	add(d.UnknownTurn, "about a turn that was not sent")
	add(d.Credential, "with a credential")
	add(d.Malformed, "malformed")
	if len(causes) == 0 {
		return ""
	}
	return fmt.Sprintf(" and discarded %d: %s", d.Total(), strings.Join(causes, ", "))
}

func (p *observePrinter) printHints(r observer.Report) {
	var given []string
	for _, c := range r.Failures {
		if hint := faultOf(c.Err).hint; hint != "" && !slices.Contains(given, hint) {
			given = append(given, hint)
			p.hintf("%s", hint)
		}
	}
	switch {
	case r.Stopped:
		p.hintf("the run stopped, since more calls would fail too; the next run goes on from here")
	case len(r.Failures) > 0:
		p.hintf("the next run asks again for what failed")
	case r.Discarded.Total() > r.Found:
		p.hintf("most findings failed their checks; --again with a more capable model examines these turns anew")
	case r.Calls == 0 && p.opts.Project+p.opts.since != "":
		p.hintf("try it without --project and --since")
	case r.Calls == 0 && !p.ws.Exists():
		p.hintf("observe reads stored turns; store some with `%s`", p.command("propose", "--write", "--redact"))
	}
}
