package meaning

// role is what a word does in a sentence.
type role uint8

const (
	content role = iota
	filler
	comma
	stop
	and
	or
	negator
	not
	instead
	disapproval
	without
	reason
	purpose
	pronoun
	withdraw
	setting
	to
	over
	before
	after
	first
	then
	modal
	choose
	prefer
	replace
	place
	keep
	reverser
)

// opensClause says whether a word of this role starts an instruction of its own.
func (r role) opensClause() bool {
	return r == negator || r == not || r == modal || r == choose || r == prefer || r == place || r == keep
}

// grammar lists the words that shape a claim. Apostrophes are left out.
var grammar = []struct {
	role  role
	words string
}{
	{negator, "never dont doesnt didnt shouldnt mustnt cant cannot wont wouldnt isnt arent avoid avoids avoiding stop quit nor neither nothing none nobody refrain hate dislike ban forbid disallow prohibit prevent refuse minimize less fewer rarely"},
	{not, "not no"},
	{instead, "insteadof"},
	{disapproval, "wrong bad banned forbidden prohibited disallowed discouraged unacceptable unnecessary unwanted useless pointless harmful evil overkill sucks sparingly annoying terrible awful"},
	{without, "without"},
	{reason, "because cause cuz bc since unless except otherwise which until eg e.g ie i.e"},
	{purpose, "so"},
	{stop, "but however though although whereas"},
	{and, "and"},
	{or, "or"},
	{pronoun, "it them those"},
	{setting, "in on for when whenever if while during inside within under into onto at from across where against per"},
	{to, "to with"},
	{over, "over"},
	{before, "before"},
	{after, "after"},
	{first, "first"},
	{then, "then"},
	{modal, "always should must shall need needs needed just only"},
	{choose, "use uses used using choose pick adopt"},
	{prefer, "prefer favor"},
	{replace, "replace swap"},
	{place, "put place live belong store save"},
	{keep, "keep kept run ran enable retain preserve execute handle"},
	{reverser, "delete skip disable ignore"},
	{filler, `a an the this that these there here i im ive id ill me my mine we weve us our ours you youre youve your yours they theyre their its he she
		is are was were be been being am do does did done doing have has had having will would can could may might get gets got getting gotta ought
		of as by about up out than via through thru also too very really quite even still ever again all any every each some both either
		other another such what whatever who how why please pls plz thanks thank ok okay yes yeah yep hey oh well now actually basically simply
		remember note fyi btw reminder important instead rather like want wants wanted let lets sure ensure make makes making made
		everything anything something everywhere anywhere stuff thing things way one ones anymore already yet around along away back forward
		fine good great allowed acceptable required mandatory properly correctly directly straight strictly absolutely definitely generally usually
		possible try going go goes come comes stay stays take takes give gives look see know think said told telling etc much many lot lots
		plain real actual proper itself themselves own kind s t d ll re ve m`},
}

// slightWords fit almost any instruction, so they neither make a match nor spoil one.
const slightWords = `add write written wrote create generate include contain open start end begin finish set apply follow leave stick call pass hit
	work say provide show update maintain support target define declare send mention check verify install introduce produce proceed continue
	spawn launch invoke perform attach bother worry wrap left same max min more
	code project repo codebase entry content item part case operation change mode style pattern convention approach time git
	new existing current last next whole entire limit level correct clear simple normal regular extra silently yourself behind based driven`

// commonNouns may be left out of a rewording, but one in place of another changes the subject.
const commonNouns = `file folder line text message statement block section version number value name command tool app top old length size output char default step down`

// withdrawing words mark the part of a retraction that names an earlier rule.
const withdrawing = "forget ignore disregard scratch scrap nevermind rule said told earlier previous instruction"

// idioms are phrases of grammar. Each line gives what is meant, then how people write it.
const idioms = `
never: do not, does not, did not, should not, must not, can not, will not, would not, shall not, may not, is not, are not, to not, not to, lets not, no longer, no more, no need, not ever, never ever, dont ever, nevr, dnt, stay away from, steer clear of, hold off on, under no circumstances, not a fan of, sick of, tired of, enough with, we dropped, moved off, moved away from, done with, lay off, cut out
always: go ahead, after each task, after every task, dont forget, do not forget, never forget, not only, make sure, be sure, from now on, going forward, in the future, in future, next time, at all times, all the time, every time, as a rule, in general, by default, feel free, dont hesitate, no matter what, no exceptions, without exception, without fail, has to, have to, alway, keep in mind, for now, of course, at all, as well, right away, straight away, in all cases
insteadof: instead of, rather than, as opposed to, in place of, and not, but not, and never, but rather not
wrong: not allowed, not ok, not okay, not acceptable, not needed, not necessary, not required, not welcome, off limits, no go, is deprecated, are deprecated, is out, are out, a bad idea
wrong in: out of
sparingly: to a minimum, as little as possible, as few as possible
without: you havent, you have not, you didnt
because: even if, even for, even when, even in, in order to, that way
wrong edit: alone, untouched, as is, hands off, read only
wrong commit: out of git, out of the repo, out of version control, out of source control, untracked, gitignored
without ask: on your own, by yourself, autonomously, unprompted, unasked, unless i ask, unless asked, unless i say, unless i tell, unless told, unless requested, unless i explicitly, unless explicitly, until i ask, until i say, until i tell, until i approve
replace: switch from, switched from, migrate from, move from, moving from, go from
use: switch to, stick to, stick with, go with, we are on, were on, rely on, reach for, standardize on, default to, reuse, go through, goes through, prefer to
put in: go in, goes in, go into, goes into, go under, go at, goes at, go on, goes on, sit in, kept in
from: come off, comes off, based off, based on, off of
branch from: branch off
before: prior to, ahead of, b4, befor, beforehand
after: once you, afterwards
first: start with, begin with, up front, upfront
with: w
without: w o
when: as long as, as soon as, in case
max: maximum, at most, no more than, no longer than, not more than, never exceed, dont exceed, not exceed, up to, less than, fewer than, shorter than, cap, or less, or fewer
limit: threshold
min: at least, minimum, and up, or later, or newer, or higher
delete: remove, drop, strip, get rid of, clean up, cleanup, erase, purge, wipe, rm, prune, ditch, uninstall
skip: omit, bypass, leave out, leave off, exclude, optional, hide
disable: turn off, switch off, deactivate
disable in: off
enable: turn on, switch on
ignore: swallow, suppress, silence, disregard
2: two
3: three
4: four
5: five
6: six
8: eight
10: ten
`
