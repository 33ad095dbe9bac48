package redact

import (
	"strings"
)

// webRules know a credential by its place in a URL or a header.
var webRules = []*rule{
	{
		name:     "url-password",
		reason:   "The password in a URL's user part, which people seldom escape.",
		keywords: []string{"://", `:\/\/`},
		gate:     func(text string, keyword span) bool { return !strings.HasSuffix(text[:keyword.start], "docker") },
		after:    128,
		pattern:  `:(?://|\\/\\/)[^\s:/?#"'\x60]*:((?:[^\s/"'\x60]*[^\s/"'\x600-9][^\s"'\x60]*?|[0-9]+))@[\w\[$<{%.-][^\s@/"'\x60]*(?:[\s/"'\x60]|$)`,
		accept:   isLiteral,
		secret: []string{
			"postgres://app:<alnum:16>@db.internal:5432/orders", "redis://:<password:14>@cache:6379",
			"mongodb+srv://app:<alnum:8>@<alnum:8>#1@cluster.example.net/db", "amqp://app:<b64:30>@mq",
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
		accept:   isToken,
		secret:   []string{"git clone https://<hex:40>@example.com/a.git", "https://<hex:32>@o1.ingest.example.io/42"},
		benign:   []string{"ssh://continuous-integration-bot@example.com"},
	},
	{
		name:     "dsn-password",
		reason:   "Go's MySQL driver and Oracle's tools take a login with no scheme.",
		keywords: []string{"@tcp(", "@unix(", "jdbc:oracle", "sqlplus"},
		after:    128,
		pattern:  `\w:([^\s"'\x60:]+)@(?:tcp|unix)\(|(?:jdbc:oracle:\w+:|sqlplus (?:-\w+ )*)\w+/([^\s@]+)@`,
		accept:   isLiteral,
		secret:   []string{"app:<password:14>@tcp(db:3306)/orders", "sqlplus app/<alnum:14>@orders"},
		benign:   []string{"user:password@tcp(db:3306)/orders"},
	},
	{
		name:     "host-password",
		reason:   "A login before a host, with the scheme left out.",
		keywords: []string{"@"},
		pattern:  `\w:([^\s:@/]{8,})@[\w-]+[.:/]`,
		accept:   func(v string) bool { return isOpaqueToken(v) || isStrongPassword(v) },
		secret:   []string{"app:<password:16>@db.internal:5432/orders"},
		benign:   []string{"mailto:Sam2026@example.com", "app:<hex:12>@sha256:<hex:64>"},
	},
	{
		name:     "signed-url",
		reason:   "A signature or a one-time code in a query grants access by itself.",
		keywords: []string{"sig=", "signature=", "code=", "appid=", "sessionid="},
		pattern:  `(?:\b(?:Signature|sessionid|sig)|(?:[?&;]|\\u0026)(?i:sig|signature|code|appid|jsessionid))=([\w%+/=.~-]{19,}[\w=])`,
		accept:   func(v string) bool { return isToken(v) && (!hexes.all(v) || alnums.all(v)) },
		secret:   []string{"https://a.example.net/f?sp=r&sig=<alnum:43>%3D gives 403", "/f?X-Amz-Signature=<hex:64>&a=b"},
		benign:   []string{"/f?code=INVALID_REQUEST_PARAMETER", "/f?sp=r&sig=<signature>"},
	},
	{
		name:     "webhook-url",
		reason:   "Whoever has the path of a webhook or of a hosted node can use it.",
		keywords: []string{"hooks.slack.com", "/api/webhooks/", "hooks.zapier.com", "/hook/", "/incomingwebhook/", "infura.io", "alchemy.com"},
		pattern: `(?:hooks\.slack\.com/\w+|discord(?:app)?\.com/api/webhooks|hooks\.zapier\.com/hooks/catch|/bot/v2/hook|` +
			`/IncomingWebhook|infura\.io/v3|alchemy\.com/v2)/([\w/-]{12,})`,
		accept: hasGeneratedPart,
		secret: []string{"https://discord.com/api/webhooks/<digits:18>/<url:68>", "https://hooks.slack.com/services/T1/B2/<alnum:24>"},
		benign: []string{"https://hooks.slack.com/services/T000/B000/XXXXXXXX"},
	},
	{
		name:     "authorization-header",
		reason:   "What follows the scheme in an Authorization header.",
		keywords: []string{"authorization"},
		after:    48,
		pattern:  `(?i)authorization[\\"'\x60\]*]*[ \t]*(?:=>|[:=,])[ \t\\"'\x60*]*(?:[a-z-]{2,16} +(?:token=|key=)?"?)?([\w+/=.~:|%-]{9,}[\w=])`,
		accept:   isToken,
		secret:   []string{`curl -H "Authorization: Bearer <url:40>" localhost`, `{"Authorization": "SSWS <alnum:42>"}`},
		benign:   []string{`curl -H "Authorization: Bearer $TOKEN"`, "Authorization: Bearer YOUR_ACCESS_TOKEN"},
	},
	{
		name:     "basic-auth",
		reason:   "Basic authentication is a login in base64.",
		keywords: []string{"basic "},
		after:    1,
		pattern:  `(?i:basic) ([A-Za-z0-9+/]{8,}={0,2})`,
		accept:   isEncodedLogin,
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
}

func isEncodedLogin(v string) bool {
	decoded, ok := decodeText(v)
	user, pass, paired := strings.Cut(decoded, ":")
	return ok && paired && (isLiteral(pass) || isToken(user))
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
		head := value[:min(len(value), maxExamined)]
		if isOpaqueToken(head) || isToken(head) && containsAny(strings.ToLower(name), "sess", "sid", "auth") {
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
