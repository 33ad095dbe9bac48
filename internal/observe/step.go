package observe

import "strings"

// Step is what a command does, whichever tool does it. Its values are stored.
type Step string

const (
	stepFormat      Step = "format"
	stepLint        Step = "lint"
	stepValidate    Step = "validate"
	stepTypeCheck   Step = "type-check"
	stepBuild       Step = "build"
	stepGenerate    Step = "generate"
	stepTidy        Step = "tidy"
	stepAudit       Step = "audit"
	stepDocs        Step = "build-docs"
	stepTargeted    Step = "targeted-test"
	stepSuite       Step = "full-suite"
	stepIntegration Step = "integration-test"
	stepBenchmark   Step = "benchmark"
	stepMigrate     Step = "migrate"
	stepServices    Step = "start-services"
	stepPreview     Step = "preview"
	stepPull        Step = "pull"
	stepBranch      Step = "branch"
	stepCommit      Step = "commit"
	stepPush        Step = "push"
	stepPullRequest Step = "pull-request"
	stepDeploy      Step = "deploy"
	stepRelease     Step = "release"

	// scriptStep starts the step of a project's own script, or of a tool that no table knows. Its command follows.
	scriptStep = "script "
)

// stage is a step's place in the life of a change.
type stage int

const (
	working stage = iota
	starting
	sharing
	shipping
)

// Phrases are the ways in which a sentence names a step.
type Phrases struct {
	// Do is the imperative, Did the past tense, and Doing what follows "before".
	Do, Did, Doing string
}

func running(what string) Phrases { return Phrases{"run " + what, "ran " + what, what} }

// Phrases names the step, even one that only a later release knows.
func (s Step) Phrases() Phrases {
	switch s {
	case stepFormat:
		return running("the formatter")
	case stepLint:
		return running("the linter")
	case stepValidate:
		return Phrases{"validate the configuration", "validated the configuration", "validating the configuration"}
	case stepTypeCheck:
		return running("the type checker")
	case stepBuild:
		return running("the build")
	case stepGenerate:
		return running("the code generator")
	case stepTidy:
		return Phrases{"tidy the dependencies", "tidied the dependencies", "tidying the dependencies"}
	case stepAudit:
		return running("the security audit")
	case stepDocs:
		return running("the docs build")
	case stepTargeted:
		return running("a targeted test")
	case stepSuite:
		return running("the full suite")
	case stepIntegration:
		return running("the integration tests")
	case stepBenchmark:
		return running("the benchmarks")
	case stepMigrate:
		return running("the migrations")
	case stepServices:
		return Phrases{"start the services", "started the services", "starting the services"}
	case stepPreview:
		return Phrases{"preview the changes", "previewed the changes", "previewing the changes"}
	case stepPull:
		return Phrases{"pull or rebase", "pulled or rebased", "pulling or rebasing"}
	case stepBranch:
		return Phrases{"create a branch", "created a branch", "creating a branch"}
	case stepCommit:
		return Phrases{"commit", "committed", "committing"}
	case stepPush:
		return Phrases{"push", "pushed", "pushing"}
	case stepPullRequest:
		return Phrases{"open a pull request", "opened a pull request", "opening a pull request"}
	case stepDeploy:
		return Phrases{"deploy", "deployed", "deploying"}
	case stepRelease:
		return Phrases{"publish a release", "published a release", "publishing a release"}
	}
	return running("`" + strings.TrimPrefix(string(s), scriptStep) + "`")
}

func (s Step) stage() stage {
	switch s {
	case stepPull, stepBranch:
		return starting
	case stepCommit, stepPush, stepPullRequest:
		return sharing
	case stepDeploy, stepRelease:
		return shipping
	default:
		return working
	}
}

// IsGate says whether the step lets a change out, so that what precedes it guards it.
func (s Step) IsGate() bool { return s.stage() >= sharing }

// IsPreview says whether the step shows what a deployment would change.
func (s Step) IsPreview() bool { return s == stepPreview }

// Narrows says whether the step is the quick, partial form of other.
func (s Step) Narrows(other Step) bool {
	return s == stepTargeted && other == stepSuite || s == stepSuite && other == stepIntegration || s == stepValidate && other == stepPreview
}

// Leads says whether a person might choose to put the step before other. An
// order that the tools force, or that follows from doing the work at all, says
// nothing about them.
func (s Step) Leads(other Step) bool {
	switch s {
	case stepPull:
		return other == stepBranch || other == stepPush
	case stepBranch:
		return other == stepCommit
	case stepCommit, stepPush:
		return other.stage() == shipping
	default:
		return s.stage() == working && other.stage() != starting
	}
}
