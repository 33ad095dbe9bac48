package redact

import (
	"strings"
)

// placeRules know a credential by its place in a URL, a header or a file.
var placeRules = []*rule{
	{
		name:     "url-password",
		reason:   "The password in a URL's user part, which people seldom escape.",
		keywords: []string{"://", `:\/\/`},
		gate:     func(text string, keyword span) bool { return !strings.HasSuffix(text[:keyword.start], "docker") },
		after:    128,
		pattern:  `:(?://|\\/\\/)[^\s:/?#"'\x60]*:((?:[^\s/"'\x60]*[^\s/"'\x600-9][^\s"'\x60]*?|[0-9]+))@[\w\[$<{%.-][^\s@/"'\x60]*(?:[\s/"'\x60]|$)`,
		accept:   literal,
		secret: []string{
			"postgres://app:<alnum:16>@db.internal:5432/orders", "redis://:<password:14>@cache:6379",
			"mongodb+srv://app:<alnum:8>@<alnum:8>#1@cluster.example.net/db", "amqp://app:a<b64:30>@mq",
		},
		benign: []string{
			"postgres://user:password@localhost:5432/app", "https://ci:${TOKEN}@example.com", "ssh://git@example.com:22/a",
			"http://localhost:5173/@vite/client", "postgres://postgres:postgres@db/app",
		},
	},
	{
		name:     "url-token",
		reason:   "A token that stands as a URL's user.",
		keywords: []string{"://"},
		pattern:  `://([\w.~%-]{20,})(?::|:x-oauth-basic)?@`,
		accept:   token,
		secret:   []string{"git clone https://<hex:40>@example.com/a.git", "https://<hex:32>@o1.ingest.example.io/42"},
		benign:   []string{"ssh://continuous-integration-bot@example.com"},
	},
	{
		name:     "dsn-password",
		reason:   "Go's MySQL driver and Oracle's tools take a login with no scheme.",
		keywords: []string{"@tcp(", "@unix(", "jdbc:oracle", "sqlplus"},
		after:    128,
		pattern:  `\w:([^\s"'\x60:]+)@(?:tcp|unix)\(|(?:jdbc:oracle:\w+:|sqlplus (?:-\w+ )*)\w+/([^\s@]+)@`,
		accept:   literal,
		secret:   []string{"app:<password:14>@tcp(db:3306)/orders", "sqlplus app/<alnum:14>@orders"},
		benign:   []string{"user:password@tcp(db:3306)/orders"},
	},
	{
		name:     "host-password",
		reason:   "A login before a host, with the scheme left out.",
		keywords: []string{"@"},
		pattern:  `\w:([^\s:@/]{8,})@[\w-]+[.:/]`,
		accept:   func(v string) bool { return opaque(v) || strong(v) },
		secret:   []string{"app:<password:16>@db.internal:5432/orders"},
		benign:   []string{"mailto:Sam2026@example.com", "app:<hex:12>@sha256:<hex:64>"},
	},
	{
		name:     "signed-url",
		reason:   "A signature or a one-time code in a query grants access by itself.",
		keywords: []string{"sig=", "signature=", "code=", "appid=", "sessionid="},
		pattern:  `(?:\b(?:Signature|sessionid)|(?:[?&;]|\\u0026)(?i:sig|signature|code|appid|jsessionid))=([\w%+/=.~-]{19,}[\w=])`,
		accept:   func(v string) bool { return token(v) && (!hexes.all(v) || alnums.all(v)) },
		secret:   []string{"https://a.example.net/f?sp=r&sig=<alnum:43>%3D gives 403", "/f?X-Amz-Signature=<hex:64>&a=b"},
		benign:   []string{"/f?code=INVALID_REQUEST_PARAMETER", "/f?sp=r&sig=<signature>"},
	},
	{
		name:     "webhook-url",
		reason:   "Whoever has a webhook's path can post to it.",
		keywords: []string{"hooks.slack.com", "/api/webhooks/", "hooks.zapier.com", "/hook/"},
		pattern:  `(?:hooks\.slack\.com/\w+|discord(?:app)?\.com/api/webhooks|hooks\.zapier\.com/hooks/catch|/bot/v2/hook)/([\w/-]{12,})`,
		accept:   generated,
		secret:   []string{"https://discord.com/api/webhooks/<digits:18>/<url:68>", "https://hooks.slack.com/services/T1/B2/<alnum:24>"},
		benign:   []string{"https://hooks.slack.com/services/T000/B000/XXXXXXXX"},
	},
	{
		name:     "authorization-header",
		reason:   "What follows the scheme in an Authorization header.",
		keywords: []string{"authorization"},
		after:    48,
		pattern:  `(?i)authorization[\\"'\x60\]*]*[ \t]*(?:=>|[:=,])[ \t\\"'\x60*]*(?:[a-z-]{2,16} +(?:token=|key=)?"?)?([\w+/=.~:|%-]{9,}[\w=])`,
		accept:   token,
		secret:   []string{`curl -H "Authorization: Bearer <url:40>" localhost`, `{"Authorization": "SSWS <alnum:42>"}`},
		benign:   []string{`curl -H "Authorization: Bearer $TOKEN"`, "Authorization: Bearer YOUR_ACCESS_TOKEN"},
	},
	{
		name:     "basic-auth",
		reason:   "Basic authentication is a login in base64.",
		keywords: []string{"basic "},
		after:    1,
		pattern:  `(?i:basic) ([A-Za-z0-9+/]{8,}={0,2})`,
		accept:   encodedLogin,
		secret:   []string{"it sends Basic <basic:14>"},
		benign:   []string{"basic authentication"},
	},
	{
		name:     "session-cookie",
		reason:   "A session's cookie is a login.",
		keywords: []string{"cookie", "sessid", "jsessionid", "connect.sid", " -b "},
		read:     readCookies,
		secret: []string{
			"Cookie: theme=dark; sessionid=<alnum:32>; lang=en", "Set-Cookie: a_session=<hex:32>; HttpOnly",
			"connect.sid=s%3A<alnum:32>.<alnum:43>", "curl -b 'sid=<alnum:26>' localhost",
		},
		benign: []string{"Cookie: theme=dark; _ga=GA1.2.<digits:10>.<digits:10>", "Set-Cookie: session=<value>; Secure"},
	},
	{
		name:     "aws-secret-key",
		reason:   "Forty characters of base64 beside an AWS key's id are its secret half.",
		keywords: []string{"akia", "asia"},
		before:   160, after: 200,
		gate:    func(text string, keyword span) bool { return base64s.skip(text, keyword.start, 21) == keyword.start+20 },
		pattern: `(?:^|[^\w+/])([A-Za-z0-9+/]{40})(?:[^\w+/]|$)`,
		accept:  opaque,
		secret:  []string{"ci,AKIA<b32:16>,<b64:40>", "<b64:40> goes with ASIA<b32:16>"},
		benign:  []string{"asia-east1 has <b64:40>"},
	},
	{
		name:     "pgpass-password",
		reason:   "The last field of a line in .pgpass.",
		keywords: []string{":543", ":6432:", ":6543:", ":*:"},
		pattern:  `[\w.*-]:(?:[56][45][34][0-9]|\*):[\w*-]+:[\w.@*-]+:([^\s"'\x60]*[^\s"'\x60.,)])`,
		accept:   literal,
		secret:   []string{"db.internal:5432:orders:app:<password:14>"},
		benign:   []string{"hostname:5432:database:username:password", "127.0.0.1:5432:5432"},
	},
	{
		name:     "kubernetes-secret",
		reason:   "Every value under a Secret's data is secret, whatever its name.",
		keywords: []string{"data:"},
		gate:     inSecretManifest,
		read:     readSecretData,
		secret:   []string{"kind: Secret\ndata:\n  dsn: <b64:30>==\n  other: <b64:24>\ntype: Opaque", "data:\n  a: <basic:12>\nkind: Secret"},
		benign:   []string{"kind: ConfigMap\ndata:\n  logo: <b64:24>", "kind: Secret\nstringData:\n  dsn: {{ .Values.dsn }}"},
	},
	{
		name:     "private-key-body",
		reason:   "A private key's first bytes show what it is, without its PEM lines.",
		keywords: []string{"mii", "mhccaqee", "mighagea", "mc4caqaw", "b3blbnnzac1r", "ls0tls1crudjti"},
		read:     readKeyBody,
		secret:   []string{"MIIEvQIBADANBgkqhkiG9w0<b64:41>\n<b64:64>", "tls: LS0tLS1CRUdJTiBSU0Eg<>UFJJVkFURSBLRVkt<b64:200>"},
		benign:   []string{"MIIBIjANBgkqhkiG9w0BAQEFAAOC<b64:36>\n<b64:64>"},
	},
	{
		name:     "json-web-key",
		reason:   "The private members of a JSON Web Key.",
		keywords: []string{`"kty`},
		before:   maxWord, after: 2 * maxWord,
		pattern: `"(?:[dkpq]|d[pq]|qi)\\?": ?\\?"([\w-]{22,})`,
		accept:  token,
		secret:  []string{`{"kty":"EC","x":"<~url:43>","d":"<url:43>"}`},
		benign:  []string{`{"kty":"EC","x":"<url:43>","y":"<url:43>"}`},
	},
	{
		name:     "putty-key",
		reason:   "The private half of a PuTTY key.",
		keywords: []string{"private-lines:"},
		read:     readPuttyKey,
		secret:   []string{"Private-Lines: 2\n<b64:64>\n<b64:40>"},
		benign:   []string{"Private-Lines: is the field"},
	},
	{
		name:     "login-pair",
		reason:   "People give a login as name/password or name:password.",
		keywords: []string{"login", "log in", "logged in", "sign in", "cred", "account", "user"},
		after:    56,
		gate:     mixedWordFollows,
		pattern: `(?i)\b(?:log(?:ged)? ?in|sign in|creds|credentials?|account|user(?:name)?)\b[a-z :/]{0,40}?[ \x60"']` +
			`[\w.@+-]{2,40}[\x60"']?(?: / |[:/]| and )[\x60"']?([^\s"'\x60/]{7,}[^\s"'\x60/.,;)])`,
		accept: func(v string) bool {
			return strong(v) || len(v) >= 12 && !strings.ContainsAny(v, "-_") && password(v) && random(v) && !hexName(v)
		},
		secret: []string{"log in with admin / <password:14>.", "the creds are ci@example.com:<password:14>"},
		benign: []string{"the login is in src/LoginForm2.tsx", "log in and check feature/OAuth2Flow"},
	},
	{
		name:     "app-password",
		reason:   "Google shows an app password as four groups of four letters.",
		keywords: []string{"password", "pass=", "pass:", `pass"`},
		after:    48,
		gate:     endsInGroups,
		pattern:  `(?i:pass)\w*(?:[ a-z]{0,20} is|[\\"'*]*[ \t]*[:=])[ \t"'\x60]*([a-z]{4}(?: [a-z]{4}){3})\b`,
		accept:   random,
		secret:   []string{"the app password is <>qzkw vjxh pmfq bwzt"},
		benign:   []string{"the password is sent over with each call"},
	},
}

// endsInGroups is a quick test for four-letter groups soon after a keyword.
func endsInGroups(text string, keyword span) bool {
	for i := keyword.end; i < min(keyword.end+48, len(text)-10); i++ {
		if text[i] == ' ' && text[i+5] == ' ' && text[i+10] == ' ' {
			return true
		}
	}
	return false
}

// mixedWordFollows is a quick test for a word that has capitals and a digit, or is random.
func mixedWordFollows(text string, keyword span) bool {
	for word := range strings.FieldsSeq(text[keyword.end:min(len(text), keyword.end+128)]) {
		if len(word) >= 8 && uppers.any(word) && (digits.any(word) || hasRandomRun(word, longWord)) {
			return true
		}
	}
	return false
}

func encodedLogin(v string) bool {
	decoded, ok := decodeText(v)
	user, pass, paired := strings.Cut(decoded, ":")
	return ok && paired && (literal(pass) || token(user))
}

var cookieBytes = setOf(alnumChars + "_-.%+/=|:~")

// readCookies finds the run of a header's cookies from the first secret one to the last.
func readCookies(text string, keyword span) (found span) {
	at := keyword.start
	if word := strings.ToLower(keyword.of(text)); word == "cookie" || word == " -b " {
		at = paddingBytes.skip(text, letters.skip(text, keyword.end, 1), 6)
	}
	for range 32 {
		end := cookieBytes.skip(text, at, 2*maxWord)
		name, value, isPair := strings.Cut(strings.TrimRight(text[at:end], ".:"), "=")
		if !isPair {
			break
		}
		if name = strings.ToLower(name); len(value) >= 16 && (opaque(value) || containsAny(name, "sess", "sid", "auth") && token(value)) {
			if found.end == 0 {
				found.start = at + len(name) + 1
			}
			found.end = at + len(name) + 1 + len(value)
		}
		if !strings.HasPrefix(text[end:], ";") {
			break
		}
		at = blanks.skip(text, end+1, 2)
	}
	return found
}

func inSecretManifest(text string, keyword span) bool {
	if !strings.HasPrefix(text[keyword.end:], "\n") {
		return false
	}
	before := text[max(0, keyword.start-1024):keyword.start]
	after, _, _ := strings.Cut(text[keyword.end:min(len(text), keyword.end+maxValue)], "\n---")
	return strings.Contains(before[strings.LastIndex(before, "\n---")+1:], "kind: Secret\n") || strings.Contains(after, "\nkind: Secret")
}

// readSecretData finds the run of a mapping's entries from the first secret value to the last.
func readSecretData(text string, keyword span) (found span) {
	at := keyword.end + 1
	indent := blanks.skip(text, at, 32) - at
	for line := range strings.Lines(text[at:min(len(text), at+maxValue)]) {
		colon := strings.Index(line, ": ")
		if indent == 0 || blanks.skip(line, 0, 32) != indent || colon < 0 {
			break
		}
		v := valueAt(text, at+colon+2)
		if s := v.of(text); len(s) >= 8 && (random(s) || strong(s)) && !placeholder(s) {
			if found.end == 0 {
				found.start = v.start
			}
			found.end = v.whole(text).end
		}
		at += len(line)
	}
	return found
}
