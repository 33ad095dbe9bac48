package meaning

// rivalNames are tools and styles of which a project picks one. Each line gives
// the words for what they are or do, which go without saying, then the rivals.
const rivalNames = `
dependency manager script: npm pnpm yarn bun
dependency manager python venv: pip uv poetry pipenv conda pdm hatch
runtime script: node deno bun
format python: black ruff yapf autopep8
lint python: ruff flake8 pylint
format: prettier biome dprint
format golang: gofmt gofumpt
lint: eslint biome oxlint tslint
typecheck: mypy pyright pyre
test runner framework unit: jest vitest mocha jasmine ava buntest
test runner framework unit: pytest unittest nose
test framework: rspec minitest
test framework: xunit nunit mstest
test framework: junit testng spock
test assert: testify ginkgo gomega stdlib
test e2e browser: playwright cypress selenium puppeteer
build bundler bundle: webpack vite esbuild rollup parcel rspack turbopack
build: maven gradle bazel sbt
build: cmake meson bazel autotools
runner script: makefile justfile taskfile mage
monorepo: nx turborepo lerna
manager: nvm fnm volta asdf mise pyenv
framework frontend ui: react vue svelte angular solidjs preact htmx
framework: nextjs remix nuxt astro gatsby sveltekit
framework server api: express fastify koa hono nestjs
framework server api: django flask fastapi
framework router: gin chi fiber gorilla
state management: redux zustand mobx jotai recoil
css: tailwind bootstrap sass scss cssmodule styledcomponent emotion inlinestyle
component ui: mui chakra shadcn antd mantine
icon: lucide heroicons fontawesome
http client request: axios fetch ky superagent
http client: httpx aiohttp urllib
date: moment dayjs datefns luxon
validate schema: zod yup joi valibot
orm db query: prisma drizzle typeorm sequelize knex kysely
orm db query: gorm sqlc sqlx ent
db query: orm rawsql
db: postgres mysql sqlite mongo mariadb dynamodb
cache: redis memcached valkey
queue broker: kafka rabbitmq sqs nats
log: slog zap logrus zerolog
log: winston pino bunyan
log: loguru structlog
dataframe: pandas polars
model: pytorch tensorflow jax
plot chart: matplotlib plotly seaborn altair
cli argument: argparse typer docopt
path: pathlib os.path
json: newtonsoft system.text.json
runtime: docker podman
infrastructure: terraform pulumi cloudformation cdk opentofu
deploy kubernetes: helm kustomize
cloud deploy: aws gcp azure
deploy host: vercel netlify heroku cloudflare
ci: githubactions gitlabci circleci jenkins travis buildkite
server proxy: nginx apache caddy traefik
ticket tracker: jira linear asana trello
doc: sphinx mkdocs docusaurus
diagram: mermaid plantuml graphviz
search: grep ripgrep ack
download: curl wget
editor: vim emacs vscode nano
api endpoint: rest graphql grpc trpc soap
module import: esm commonjs
license: mit gpl bsd agpl
indent: tab space
string: singlequote doublequote
export: defaultexport namedexport
function: arrowfunction functiondeclaration
line ending: lf crlf
: camelcase snakecase kebabcase pascalcase
: lowercase uppercase titlecase sentencecase
spelling english: british american
timestamp timezone: utc localtime
dependency: pinned ranged
unit: px rem
unit: metric imperial
pr merge: squash mergecommit
`

// rivalQualities are everyday words that exclude each other when said of one thing.
const rivalQualities = `
: short long
: parallel serial
: async sync
: relative absolute
: public private
: singular plural
: light dark
: soft hard
: strict loose lenient
: mutable immutable
: static dynamic
: eager lazy
: local remote global
: ascending descending
: formal casual informal
: active passive
: past present imperative
: inline external
: colocated separate same
: start end
: top bottom
: max min
: new existing
: open close
: increase decrease
: functional classbased
: composition inheritance
: manual automatic
: implicit explicit infer
: allow deny
: true false
: null undefined
: high low
: above below
: optimistic pessimistic
: frontend backend
: server client
: monolith microservice
: draft ready
: rebase merge
: hourly daily weekly monthly
: monday tuesday wednesday thursday friday saturday sunday
branch: main develop staging
: debug info warn
: uuid ulid int
: float decimal cent
: json yaml toml xml ini csv plaintext protobuf
: markdown rst asciidoc html
: png jpeg svg webp
language: english german french spanish portuguese italian dutch polish russian chinese japanese korean
language: python javascript typescript golang rust java kotlin ruby php shell powershell c# c++ swift
`
