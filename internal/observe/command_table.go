package observe

import (
	"strings"
	"sync"
)

// stepTool is one row of the table that says what commands do.
type stepTool struct {
	step Step
	// commands are programs, each with the sub-commands that select the step.
	commands string
	// names are the words that mark a task or script of this step, such as "lint:fix".
	names string
	// examples are command lines that come to this step and no other.
	examples []string
}

// stepTools is in order of precedence, for a task whose name has several of the words.
var stepTools = []stepTool{
	{stepIntegration, "playwright test, cypress run, wdio, behave, cucumber",
		"e2e integration acceptance smoke",
		[]string{"npx playwright test", "mise run test:integration", "go test -tags=integration ./...", "pytest tests/e2e"}},
	{stepBenchmark, "cargo bench, hyperfine, vitest bench, deno bench", "bench benchmark benchmarks",
		[]string{"go test -bench . ./parser", "make bench"}},
	{stepSuite, "go test, gotestsum, ginkgo, cargo test, cargo nextest run, pytest, unittest, tox, nox, jest, vitest run, vitest, mocha, ava, " +
		"bun test, deno test, dotnet test, rspec, rails test, phpunit, pest, mix test, swift test, flutter test, dart test, ctest, " +
		"bazel test, bats, manage.py test, artisan test, hatch test, stack test, cabal test, ng test",
		"test tests spec specs t",
		[]string{
			"go test -race -count 1 ./... 2>&1 | tail", "CI=1 pnpm test", "uv run pytest -n auto tests/", `bash -lc "cargo test --workspace"`,
			"./gradlew test", "mvn -q test", "npx vitest run --reporter dot", "python3 -m pytest --cov src/app", "make -j 4 test", "./scripts/run-tests.sh",
			"timeout 60 bundle exec rspec", "dotnet test App.sln -c Release",
		}},
	{stepTargeted, "", "",
		[]string{
			"go test ./internal/store", "go test -run TestLock ./...", "pytest -x tests/test_api.py::test_get", "npm test -- docs.test.ts",
			"cargo test parse_empty", "mvn test -Dtest=CartTest", "npx jest -t 'adds up'", "pnpm --filter docs test", "npm run test:docs",
			"./gradlew test --tests CartTest", "make test PKG=./store", "node --test test/links.test.js",
		}},
	{stepFormat, "gofmt, gofumpt, goimports, go fmt, golangci-lint fmt, cargo fmt, rustfmt, black, isort, ruff format, prettier, biome format, " +
		"dprint, deno fmt, dotnet format, mix format, clang-format, shfmt, terraform fmt, swiftformat, dart format, php-cs-fixer, pint",
		"fmt format prettier spotless spotlessapply",
		[]string{"gofmt -w .", "npx prettier@3 --write src", "uvx ruff format", "just fmt"}},
	{stepTypeCheck, "tsc, vue-tsc, mypy, pyright, ty check, cargo check, phpstan, psalm, srb tc, deno check, svelte-check, mix dialyzer",
		"typecheck types tsc mypy",
		[]string{"pnpm exec tsc --noEmit", "yarn type-check", "poetry run mypy ."}},
	{stepLint, "golangci-lint run, go vet, staticcheck, cargo clippy, ruff, flake8, pylint, eslint, oxlint, biome check, biome lint, stylelint, " +
		"deno lint, rubocop, standardrb, shellcheck, hadolint, markdownlint, markdownlint-cli2, vale, yamllint, actionlint, tflint, ktlint, " +
		"swiftlint, mix credo, phpcs, clang-tidy, pre-commit run, flutter analyze, dart analyze, helm lint, buf lint",
		"lint lints vet clippy eslint checkstyle detekt",
		[]string{"time golangci-lint run", "npm run lint:fix", "ruff check .", "node_modules/.bin/eslint .", "docker compose exec web rubocop"}},
	{stepValidate, "terraform validate, tofu validate, terragrunt validate, packer validate, cdk synth, kubeconform, cfn-lint", "",
		[]string{"terraform -chdir=infra validate -no-color"}},
	{stepDocs, "mkdocs build, sphinx-build, cargo doc, mdbook build, typedoc, docusaurus build", "docs doc",
		[]string{"mkdocs build --strict", "npm run docs:build"}},
	{stepGenerate, "go generate, protoc, buf generate, sqlc generate, prisma generate, mockgen, mockery, graphql-codegen, templ generate",
		"gen generate codegen proto", []string{"go generate ./...", "make gen"}},
	{stepTidy, "go mod tidy", "tidy", []string{"go mod tidy"}},
	{stepAudit, "govulncheck, gosec, npm audit, pnpm audit, yarn audit, cargo audit, cargo deny, pip-audit, bandit, trivy, semgrep, gitleaks, brakeman",
		"audit", []string{"npm audit --omit dev"}},
	{stepMigrate, "alembic upgrade, prisma migrate, manage.py migrate, artisan migrate, flyway migrate, goose up, knex migrate:latest",
		"migrate", []string{"python manage.py migrate", "bin/rails db:migrate"}},
	{stepServices, "docker compose up, docker-compose up, podman-compose up, supabase start, vagrant up, minikube start", "",
		[]string{"docker compose -f ci.yml up -d db"}},
	{stepPreview, "terraform plan, tofu plan, terragrunt plan, pulumi preview, cdk diff, kubectl diff, helm diff", "",
		[]string{"terraform plan -out p", "npm publish --dry-run"}},
	{stepDeploy, "terraform apply, tofu apply, terragrunt apply, pulumi up, cdk deploy, kubectl apply, helm upgrade, helm install, fly deploy, wrangler deploy, " +
		"vercel deploy, netlify deploy, firebase deploy, serverless deploy",
		"deploy", []string{"kubectl -n shop apply -f k8s/", "./deploy.sh"}},
	{stepRelease, "npm publish, pnpm publish, yarn publish, cargo publish, twine upload, uv publish, poetry publish, gem push, goreleaser release, gh release create",
		"release publish", []string{"cargo publish"}},
	{stepBuild, "go build, cargo build, dotnet build, swift build, docker build, bazel build, vite build, next build, webpack, ninja, xcodebuild, " +
		"mix compile, uv build, poetry build, zig build, flutter build",
		"build compile assemble package", []string{"go build ./...", "make", "cmake --build out", "turbo run build"}},
	{stepPull, "git pull, git rebase", "", []string{"git pull --rebase", "git fetch && git rebase origin/main"}},
	{stepBranch, "git checkout, git switch", "", []string{"git checkout -b fix", "git switch -c fix"}},
	{stepCommit, "git commit, jj commit", "", []string{`git add -A && git -C app commit -m "make lint pass"`}},
	{stepPush, "git push, jj git push", "", []string{"git push -u origin fix"}},
	{stepPullRequest, "gh pr create, glab mr create", "", []string{"gh pr create --fill"}},
}

// These lists are separated by commas.
const (
	// callWrappers run the command that follows their own flags.
	callWrappers = "time, timeout, env, sudo, nice, nohup, exec, xvfb-run, cross-env, dotenv, npx, bunx, uvx, pipx run, " +
		"npm exec, pnpm exec, pnpm dlx, yarn exec, yarn dlx, bun x, uv run, poetry run, pipenv run, pdm run, hatch run, coverage run, " +
		"bundle exec, go tool, mise exec, mise x, direnv exec, docker exec, docker compose exec, docker compose run, docker-compose exec, docker-compose run"
	// taskRunners run a task that the project defines.
	taskRunners = "make, gmake, just, task, mage, rake, rails, mise run, mise, npm run, npm run-script, npm, pnpm run, pnpm, yarn run, yarn, bun run, " +
		"deno task, composer run, composer, turbo run, turbo, nx run, nx, lerna run, gradle, gradlew, mvn, mvnw, sbt, poe, invoke, cargo xtask, cargo make"
	scriptRunners = "bash, sh, zsh, pwsh, powershell, cmd, python, py, node, tsx, ts-node, bun, ruby, php"
	shellPrograms = "bash, sh, zsh, dash, pwsh, powershell, cmd"
	// idleTasks set up, serve or look. They are no step in making a change.
	idleTasks = "install, i, ci, add, remove, rm, uninstall, update, upgrade, up, down, init, setup, bootstrap, deps, clean, help, list, ls, " +
		"dev, start, stop, restart, serve, server, watch, preview, run, logs, status, console, shell, version"
	// everydayPrograms look around, move files, or run a scrap of code. Any session has them.
	everydayPrograms = "ls, ll, dir, tree, eza, find, fd, grep, egrep, fgrep, rg, ag, ack, cat, bat, head, tail, less, more, wc, sort, uniq, cut, tr, " +
		"paste, join, comm, column, nl, tac, rev, fold, split, sed, awk, gawk, jq, yq, xargs, tee, diff, cmp, patch, file, stat, du, df, od, xxd, " +
		"hexdump, strings, base64, md5, md5sum, shasum, sha256sum, cd, pushd, popd, pwd, echo, printf, read, test, true, false, exit, return, " +
		"break, continue, set, unset, export, source, eval, alias, trap, wait, sleep, kill, pkill, killall, pgrep, ps, top, lsof, ss, netstat, " +
		"which, where, whereis, type, command, man, clear, history, date, seq, expr, bc, yes, whoami, id, uname, hostname, printenv, nproc, " +
		"basename, dirname, realpath, readlink, mkdir, rmdir, mktemp, rm, mv, cp, ln, touch, chmod, chown, tar, zip, unzip, gzip, gunzip, zcat, " +
		"curl, wget, ping, dig, ssh, scp, open, code, vi, vim, nano, pbcopy, pbpaste, tmux, script, perl, pip, pip3, pipx, apt, apt-get, brew, " +
		"nvm, rustup, conda, git, apply_patch, psql, sqlite3, mysql, redis-cli"
	// flagsWithValue take the next word, in the programs that have sub-commands or wrap one.
	flagsWithValue = "-C, -c, -f, -e, -u, -n, -w, -F, -pl, --file, --prefix, --dir, --cwd, --directory, --project, --filter, --workspace, " +
		"--with, --from, --python, --group, --extra, --package, --env, --user, --namespace, --context, --git-dir"
	// testSelectors choose some of the tests.
	testSelectors = "-run, -k, -t, -g, -R, -F, -pl, --grep, --filter, --tests, --test, --name, --example, --spec, --testNamePattern, --test-name-pattern, " +
		"--testPathPattern, --testPathPatterns, --findRelatedTests, --onlyChanged, --changed, --lf, --last-failed, --package, -Dtest"
	// testSwitches take no value, so the word after them may name a test.
	testSwitches = "--, -v, -vv, -x, -q, -s, -xvs, -xq, -race, -short, -cover, -failfast, -json, --verbose, --quiet, --silent, --run, --release, " +
		"--lib, --runInBand, --coverage, --no-coverage, --ci, --bail, --no-build, --all-features, --no-cov"
)

// commandIndex holds the tables above as maps.
type commandIndex struct {
	steps map[string]Step
	// names gives the place in stepTools of each word that marks a task.
	names                                      map[string]int
	programs, gitVerbs, everyday               map[string]bool
	wrappers, taskRunners, scriptRunners       map[string]bool
	shells, idle, valued, selectors, valueless map[string]bool
}

var commandTables = sync.OnceValue(func() *commandIndex {
	set := func(list string) map[string]bool {
		items := map[string]bool{}
		for item := range strings.SplitSeq(list, ", ") {
			items[item] = true
		}
		delete(items, "")
		return items
	}
	x := &commandIndex{
		steps: map[string]Step{}, names: map[string]int{}, programs: set("cmake, node"), gitVerbs: map[string]bool{}, everyday: set(everydayPrograms),
		wrappers: set(callWrappers), taskRunners: set(taskRunners), scriptRunners: set(scriptRunners), shells: set(shellPrograms),
		idle: set(idleTasks), valued: set(flagsWithValue), selectors: set(testSelectors), valueless: set(testSwitches),
	}
	for i, tool := range stepTools {
		for command := range set(tool.commands) {
			x.steps[command] = tool.step
			if program, verb, _ := strings.Cut(command, " "); program == "git" {
				x.gitVerbs[verb] = true
			} else {
				x.programs[program] = true
			}
		}
		for name := range strings.FieldsSeq(tool.names) {
			x.names[name] = i
		}
	}
	for command := range x.taskRunners {
		program, _, _ := strings.Cut(command, " ")
		x.programs[program] = true
	}
	return x
})
