package observe

// vocabulary lists the open classes: what verbs ask for, and what a sentence is
// about. No list can be whole, so a missing word costs a point, never the rule.
var vocabulary = []wordList{
	// Verbs that order one piece of work.
	{verbWord | taskVerb, `add address analyse analyze build change check clean compare complete consolidate continue
		convert create debug delete deploy do drop enable disable execute explain explore extract figure find finish fix
		generate get give go help implement improve inspect install investigate let list look make merge migrate move
		open proceed read redo refactor remove rename replace rerun research resolve resume revert review rewrite search
		see set show simplify start summarise summarize switch take try undo update upgrade verify`},
	// Verbs that say how work is to be done, whatever the work is.
	{verbWord | mannerVerb, `use ask_me ask_first prefer favor favour follow stick keep treat name prefix suffix indent format store put
		place wrap pin default_to adhere rely organize organise group sort reuse speak
		reply_in respond_in answer_in target sign squash annotate spell`},
	{verbWord, `ask be write say amend answer reply respond append apply assume branch bump call catch cite commit confirm consult declare define describe
		document edit end export handle hardcode ignore import include inject label leave limit link lint log maintain
		mark mention mock modify pass pipe preserve pull push raise rebase record refer reference report return run save
		send separate skip split stage stash stay stop suppress tag talk tell tell_me check_with_me test throw touch type validate work`},
	// Verbs whose negation is a remark, as in "don't know" or "never seen".
	{mentalVerb, `know think see understand worry care mind remember recall believe get bother have seem feel need heard
		seen been agree`},

	// The process of making software.
	{craftWord, `commit push pull merge rebase amend squash stash branch main master trunk pr pull_request tag release
		deploy publish review test suite spec lint linter formatter format typecheck build compile compiler ci coverage
		changelog changeset readme doc documentation document dependency dep package library lib module import export
		migration schema script shell terminal workspace worktree repo repository directory folder file code function
		method class interface type variable struct enum constant helper util component comment warning error exception
		log logging fixture mock assertion secret credential env version ticket issue bug todo tool production prod
		staging lockfile vendor generated logic feature example architecture structure design core service controller model hook api endpoint query sql database`},
	// Conventions: matters on which codebases differ and people have views.
	{styleWord, `convention naming style idiomatic pattern tabs spaces test_first tests_first indent indentation semicolon quotes camelcase snake_case
		kebab-case pascalcase lowercase uppercase emoji docstring jsdoc annotation hint typed typing strict
		commit_message commit_messages conventional trailer co-authored-by force-push force_push no-verify pre-commit
		precommit hardcode hard-code hardcoded hard-coded magic inline global singleton barrel wildcard
		early_return early_returns guard_clauses ternary nesting nested async await promise callback immutable
		composition inheritance injection abstraction boilerplate duplication duplicate dry solid yagni kiss tdd table-driven table_driven
		backward backwards compatibility legacy fallback shim workaround hack placeholder stub suppress suppression pragma
		cast var const println printf console.log panic unwrap utc cents draft by_hand manually best_practices
		own_file own_files separate_files separate_file per_file tuple enum generics reflection lambda closure
		decorator macro mixin namespace getter setter accessor overload constructor nullable mutable recursion regex
		repetition coupling layer layering separation business_logic source_of_truth side_effects error_handling
		line_length line_endings type_hints dynamic_imports relative absolute em_dashes english spelling`},
	{toolWord, `git gh npm npx pnpm yarn bun bunx deno node nvm pip pipx uv uvx poetry conda venv virtualenv python python3
		pytest unittest ruff black mypy pyright flake8 cargo clippy rustfmt gofmt gofumpt golangci-lint testify maven
		mvn gradle .net dotnet nuget msbuild xunit nunit mstest junit rspec rubocop bundler composer phpunit makefile cmake
		bazel mise nix brew apt docker podman kubectl helm terraform eslint prettier biome tsc typescript javascript
		jest vitest mocha playwright cypress vite webpack turbo tailwind lodash axios zod prisma pydantic bash zsh
		powershell pwsh sudo grep rg ripgrep sed awk jq cat curl wget mcp`},
	// How the agent deals with the person.
	{conductWord, `ask say ask_me ask_first  confirmation permission approval apologize apologise assume assumption guess yourself
		answers explanations over-engineer overengineer over-engineering overcomplicate concise brief terse verbose flattery preamble sycophantic honest tell_me telling_me check_with_me
		on_your_own make_up`},
	// What people fence off.
	{guardedWord, `main master trunk production prod vendor vendored generated lockfile migrations secrets credentials history`},
	// What the product shows or does, which a task describes.
	{productWord, `user customer visitor button page screen modal dialog popup tooltip menu sidebar header footer navbar
		banner icon color colour font layout click hover scroll display show shown left right appear visible hidden hide render
		ui tui view window panel form dropdown checkbox input output print prompt flag option field column row table
		card toast notification spinner animation image player app return redirect load select exit crash
		trigger detect request response handler server client cache retry`},

	{projectWord, `project projects repo repos repository repositories codebase codebases monorepo`},
	{ruleWord, `rule rules convention conventions guideline guidelines policy preference preferences principle directive
		memory instructions claude.md agents.md gemini.md copilot-instructions.md cursorrules contributing.md`},
	{recordWord, `add make create update record write put save note document mention specify specifies states mentions say remember improve`},
}
