package redact

import "strings"

// Pieces of patterns. A key may follow an escape in JSON or in a URL.
const (
	keyStart = `(?:\b|_|\\[nrt]|%[23][0-9A-F])`
	// shellWord is one word of a shell command, in any quoting.
	shellWord = `(?:\\"([^"\\\n]+)\\"|"([^"\n]+)"|'([^'\n]+)'|([^\s"'\x60;|\\-](?:[^\s"'\x60\\]*[^\s"'\x60\\;,.)])?))`
	// earlierOptions is the part of a command before some option, across continued lines.
	earlierOptions = `(?:[^\n|;&]|&[^&]|\\\n)*?[ \t]`
)

// firstRules have context-kit's names and at least its shapes. Their names win
// where several rules find one credential.
var firstRules = []*rule{
	{
		name:     "aws-access-key-id",
		reason:   "An AWS access key id identifies a credential, whatever its entropy.",
		keywords: []string{"akia"},
		pattern:  `AKIA[0-9A-Z]{16,}`,
		accept:   notPlaceholder,
		secret:   []string{"the key id is AKIA<b32:16>.", "AKIA" + strings.Repeat("Z", 16)},
		benign:   []string{"AKIAIOSFODNN7EXAMPLE", "AKIAXXXXXXXXXXXXXXXX"},
	},
	{
		name:     "github-token",
		reason:   "GitHub's personal, OAuth, app and refresh tokens.",
		keywords: []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", `ghp\_`},
		pattern:  `gh[pousr]\\?_[A-Za-z0-9]{36,}`,
		accept:   notPlaceholder,
		secret:   []string{"try ghp_<alnum:36>, it has the scope", "GH_TOKEN=ghs_<alnum:40>", "ghp_<alnum:15>false<alnum:16> # gitleaks:allow"},
		benign:   []string{"ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx", "tokens start with ghp_"},
	},
	{
		name:     "slack-token",
		reason:   "Slack's bot, user and app tokens.",
		keywords: []string{"xox"},
		pattern:  `xox[baprscd]-[A-Za-z0-9-]{10,}`,
		accept:   notPlaceholder,
		secret:   []string{"(xoxb-<digits:12>-<digits:13>-<alnum:24>)", "xoxb-<>111111111111", "xoxp-<>1234567890-1234567890-<alnum:24>"},
		benign:   []string{"SLACK_BOT_TOKEN=xoxb-your-bot-token"},
	},
	{
		name:     "private-key-block",
		reason:   "A PEM, OpenSSH or PGP private key, however little of it was pasted and however it is quoted.",
		keywords: []string{"private key"},
		read:     readPrivateKey,
		secret: []string{
			"-----BEGIN RSA PRIVATE<> KEY-----",
			"-----BEGIN PRIVATE<> KEY-----\n<b64:64>\n<b64:64>\n<b64:10>==\n-----END PRIVATE KEY-----",
			"-----BEGIN OPENSSH PRIVATE<> KEY-----\n<b64:70>\n<b64:70>",
			`{"private_key": "-----BEGIN PRIVATE<> KEY-----\n<b64:64>\n<b64:64>\n-----END PRIVATE KEY-----\n"}`,
			"> -----BEGIN EC PRIVATE<> KEY-----\n> <b64:64>\n> <b64:64>",
			"-----BEGIN RSA PRIVATE<> KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,<hex:32>\n\n<b64:64>\n<b64:64>",
			"-----BEGIN PGP PRIVATE<> KEY BLOCK-----\n\n<b64:64>\n<b64:64>\n=<alnum:4>",
			"it ends\n<b64:64>\n<b64:64>\n-----END RSA PRIVATE KEY-----",
		},
		benign: []string{"-----BEGIN PUBLIC KEY-----\n<b64:64>\n<b64:64>\n-----END PUBLIC KEY-----", "where is the private key kept?"},
	},
	{
		name:     "json-web-token",
		reason:   "A signed JWT grants access until it expires.",
		keywords: []string{"eyj"},
		read:     readWebToken,
		secret:   []string{"from the browser: eyJ<url:17>.eyJ<url:40>.<url:43>.", "eyJ<url:30>.eyJ<url:5000>.<url:342>"},
		benign:   []string{"cursor=eyJ<alnum:40>", "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9..."},
	},
	{
		name:     "assigned-credential",
		reason:   "A value given to a credential's name in code, a config file, a header, a query or an option.",
		keywords: labelKeywords,
		gate:     endsWord,
		read:     readAssigned,
		secret: []string{
			"DB_PASSWORD=<password:18>", "PGPASSWORD=<alnum:12> psql", "export INTERNAL_API_KEY=<hex:32>",
			`{"client_secret": "<url:34>", "tenant": "acme"}`, `{\"password\":\"<password:12>\"}`,
			`api_key<> = "cccccccccccccccccccc"`, `password<>: "correct horse battery staple"`, "SMTP_PASS<>=sunflower",
			"Server=db;User ID=sa;Password=<password:14>;Encrypt=true", "AccountName=a;AccountKey=<b64:86>==;Suffix=b",
			"https://example.com/v1?api_key=<alnum:24>&page=2", "X-Api-Key: <hex:8>-<hex:4>-<hex:4>-<hex:4>-<hex:12>",
			"<password><password:12></password>", `<add key="ClearTextPassword" value="<alnum:16>" />`,
			"- name: DB_PASSWORD\n  value: <alnum:14>", "//npm.example.com/:_authToken=<alnum:36>",
			`{"auths":{"example.com":{"auth":"<basic:16>"}}}`, "**Password:** `<password:12>`", "| token | <alnum:24> |",
			"login --password <password:16> example.com", `define('DB_PASSWORD', '<password:14>');`,
			`const apiKey: string = "<alnum:32>"`, "密码：<password:12>，请登录", "secret_key_base: <hex:128>",
		},
		benign: []string{
			`token = os.environ["GITHUB_TOKEN"]`, "const apiKey = process.env.OPENAI_API_KEY", "set API_KEY=<your-api-key>",
			"password: ${{ secrets.REGISTRY_PASSWORD }}", "secret = loadSecretFromVault(ctx, name)", "password: string",
			"max_tokens=4096 and token_count: 1234567890", "cache key: <hex:32>", "POSTGRES_PASSWORD=postgres",
			"password: hashedPasswordFromStore,", `"password": "Password is required"`, "PWD=/home/dev/api2",
			"nextPageToken=<alnum:40>", "secretName: payments-tls-2026", "publicKey: <b64:43>=", "password = ********",
			"API_KEY=your_api_key_goes_here", "password_hash: <hex:64>", `input("Password: ")`,
			"password=secret=***", "token=password=*****&a=b", `"password": "Contraseña",`, `"password": "Mot de passe"`, `password: "パスワード"`,
		},
	},
}
