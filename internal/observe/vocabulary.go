package observe

// vocabulary lists the open classes: what verbs ask for, and what a sentence is
// about. No list can be whole, so a missing word costs points, never the rule.
var vocabulary = []wordList{
	// Verbs that order one piece of work.
	{verbWord | taskVerb, `add address adjust analyse analyze audit begin build change check clean compare complete consolidate
		continue convert create debug delete deploy do drop enable disable execute explain explore extract figure find finish
		fix generate get give go help implement improve inspect install integrate investigate let list look make merge migrate
		move open proceed read redo refactor remove rename replace rerun research resolve resume revert review rewrite search
		see set show simplify start summarise summarize switch take try undo update upgrade verify
		follow_the_instructions follow_the_plan follow_the_steps`},
	// Verbs that say how work is to be done, whatever the work is.
	{verbWord | mannerVerb, `use ask_me ask_first prefer favor favour follow stick keep treat name prefix suffix indent
		store put place wrap pin default_to adhere rely reuse speak reply_in respond_in answer_in
		target sign spell prioritize prioritise minimize minimise`},
	{verbWord, `annotate format group organize organise sort squash
		ask be write say amend answer reply respond append apply assume branch bump call catch cite commit confirm
		consult declare define delegate describe document edit end export handle hardcode ignore import include inject label
		leave limit link lint log maintain mark mention mock modify notify pass pipe preserve provide pull push raise rebase
		rebuild record refer reference report respect restart return run save send separate skip split stage stash stay stop
		suppress tag talk tell tell_me check_with_me test think throw touch track type validate wait warn work
		activate adopt align assign cut deprecate enforce expose isolate regenerate request register reproduce require
		share spawn support sync tick`},
	// Verbs whose negation is a remark, as in "don't know" or "never seen".
	{mentalVerb, `know think see understand worry care mind remember recall believe get bother have seem feel need heard
		seen been agree`},

	// How work gets done and delivered.
	{processWord, `commit push pull merge rebase amend squash stash branch main master trunk pr pull_request tag release
		deploy deployment publish review test suite spec lint linter formatter format typecheck build rebuild compile compiler
		ci pipeline coverage changelog changeset readme doc documentation document markdown md dependency dep package library
		lib framework migration seed script command shell terminal cli workspace worktree repo repository directory folder
		root version ticket todo tool tooling workflow production prod staging environment env secret credential lockfile
		vendor generated subagent gitignore e2e benchmark adr roadmap container manifest artifact submodule notebook
		experiment infra infrastructure devcontainer dockerfile milestone tracker backlog sdk stdlib typechecker`},
	// What programs are made of.
	{codeWord, `file code module import export schema function method class interface type variable struct enum constant
		helper util utility component comment warning error exception log logging fixture assertion logic architecture
		structure design core service controller model hook api endpoint query sql database config configuration property
		parameter argument prop string path identifier implementation feature example change fix solution domain
		layer wrapper dto entity boolean middleware subcommand timestamp stylesheet css logger`},
	// Conventions: matters on which codebases differ and people have views.
	{styleWord, `convention naming style idiomatic pattern tabs spaces test_first tests_first indent indentation semicolon
		quotes camelcase snake_case kebab-case pascalcase lowercase uppercase casing emoji emojies docstring jsdoc annotation
		hint typed typing strict commit_message commit_messages conventional trailer co-authored-by force-push force_push
		no-verify pre-commit precommit hardcode hard-code hardcoded hard-coded hard_coded hard_code magic inline global
		singleton barrel wildcard re-export reexport default_export default_exports named_exports early_return early_returns
		guard_clauses ternary nesting nested async await promise callback immutable composition inheritance injection
		abstraction boilerplate duplication duplicate dry yagni kiss tdd test-driven table-driven table_driven backward
		backwards compatibility legacy fallback shim workaround hack placeholder mock stub suppress suppression pragma cast
		var const println printf console.log panic unwrap utc cents by_hand manually best_practice best_practices own_file
		own_files separate_files separate_file per_file tuple enum generics reflection lambda closure decorator macro mixin
		namespace getter setter accessor overload constructor nullable mutable recursion regex repetition coupling layering
		separation business_logic source_of_truth side_effects error_handling line_length line_ending line_endings newline
		type_hints dynamic_imports relative absolute full_path em_dash em_dashes english spelling terminology simplicity
		maintainability maintainable readability modular reusable atomic semver root_cause dead_code any_type
		arrow_function arrow_functions early_exit abbreviation abbreviate idempotent parameterized parameterised dataclass f-string
		f-strings ts-ignore eslint-disable noqa band-aid band-aids bandaid monkeypatch co-author coauthor sentence_case
		title_case camel_case own_module design_system design_tokens standard_library plain_english`},
	{toolWord, `git gh npm npx pnpm yarn bun bunx deno node nvm pip pipx uv uvx poetry conda venv virtualenv python python3
		pytest unittest ruff black mypy pyright flake8 cargo clippy rustfmt gofmt gofumpt golangci-lint testify maven mvn
		gradle .net dotnet nuget msbuild xunit nunit mstest junit rspec rubocop bundler composer phpunit makefile cmake bazel
		mise nix brew homebrew apt docker podman kubectl helm terraform ansible eslint prettier biome tsc typescript
		javascript jest vitest mocha playwright cypress vite webpack turbo tailwind shadcn lodash axios zod prisma drizzle
		pydantic sqlalchemy redux jquery bash zsh powershell pwsh wsl sudo grep rg ripgrep sed awk jq cat curl wget mcp
		xcode xcodebuild swiftui gitlab jira zustand dayjs lucide mui bootstrap pandas polars pathlib
		lombok kotlin uikit storybook docker-compose conan vcpkg pixi pdm hatch oxlint nx lerna rake sbt fvm`},
	// How the agent deals with the person.
	{conductWord, `ask say ask_me ask_first confirm confirmation permission approval approve apologize apologise assume
		assumption guess yourself answers replies explanations summaries over-engineer overengineer over-engineering
		overcomplicate concise brief succinct terse verbose flattery preamble sycophantic honest lie tell_me telling_me
		warn_me let_me_know check_with_me on_your_own make_up autonomously proactively reply_in respond_in answer_in`},
	// What people fence off.
	{guardedWord, `main master trunk production prod vendor vendored generated lockfile migrations secrets credentials history`},

	// What the product shows.
	{screenWord, `button page screen modal dialog popup pop-up tooltip menu sidebar header footer navbar banner icon color
		colour font layout click tap hover scroll drag swipe display show shown left top bottom center centre appear visible
		hidden hide render ui tui view window panel form dropdown checkbox toggle slider tab column row table card toast
		notification spinner animation image photo picture video audio logo background border padding margin width height
		size pixel px bold title heading label chart graph plot legend axis grid dashboard homepage widget badge arrow
		screenshot text section look red green blue white grey gray orange`},
	// What the product does when it runs, and for whom.
	{productWord, `user customer visitor player admin guest client server app input output print prompt flag option field
		return redirect load select exit crash trigger detect request response handler cache retry login logout account
		email payment price order upload download status value data result record item entry id job queue event message
		session timeout default automatically calculate count number date filter game level score
		memory_leak memory_limit memory_usage user_preferences privacy_policy`},

	{projectWord, `project projects repo repos repository repositories codebase codebases monorepo`},
	{ruleWord, `rule rules convention conventions guideline guidelines policy preference preferences principle directive
		memory memories instruction instructions claude.md agents.md gemini.md copilot-instructions.md cursorrules .cursorrules
		conventions.md contributing.md claude_md agents_md`},
	{recordWord, `add make create update record write put save note document mention specify specifies states mentions say
		remember improve memorize capture include edit adjust refine amend change modify append`},
}
