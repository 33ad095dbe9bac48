package redact

import "strings"

// fileRules know a credential by its place in a pasted file.
var fileRules = []*rule{
	{
		name:     "aws-secret-key",
		reason:   "Forty characters of base64 beside an AWS key's id are its secret half.",
		keywords: []string{"akia", "asia"},
		before:   160, after: 200,
		gate:    func(text string, keyword span) bool { return base64s.skip(text, keyword.start, 21) == keyword.start+20 },
		pattern: `(?:^|[^\w+/])([A-Za-z0-9+/]{40})(?:[^\w+/]|$)`,
		accept:  isOpaqueToken,
		secret:  []string{"ci,AKIA<b32:16>,<b64:40>", "<b64:40> goes with ASIA<b32:16>"},
		benign:  []string{"asia-east1 has <b64:40>"},
	},
	{
		name:     "pgpass-password",
		reason:   "The last field of a line in .pgpass.",
		keywords: []string{":543", ":6432:", ":6543:", ":*:"},
		pattern:  `[\w.*-]:(?:[56][45][34][0-9]|\*):[\w*-]+:[\w.@*-]+:([^\s"'\x60]*[^\s"'\x60.,)])`,
		accept:   isLiteral,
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
		secret: []string{
			"tls: LS0tLS1CRUdJTiBSU0Eg<>UFJJVkFURSBLRVkt<b64:200>",
			"it is MIIEvQIBADANBgkqhkiG9w0<b64:41>\n<b64:64>",
		},
		benign: []string{"MIIBIjANBgkqhkiG9w0BAQEFAAOC<b64:36>\n<b64:64>"},
	},
	{
		name:     "json-web-key",
		reason:   "The private members of a JSON Web Key.",
		keywords: []string{`"kty`},
		before:   maxWord, after: 2 * maxWord,
		pattern: `"(?:[dkpq]|d[pq]|qi)\\?": ?\\?"([\w-]{22,})`,
		accept:  isToken,
		secret:  []string{`{"kty":"EC","x":"<~url:43>","d":"<url:43>"}`},
		benign:  []string{`{"kty":"EC","x":"<url:43>","y":"<url:43>"}`},
	},
	{
		name:     "key-file",
		reason:   "The private half of a PuTTY key, and OpenVPN's shared key.",
		keywords: []string{"private-lines:", "begin openvpn static key v1"},
		read:     readKeyLines,
		secret:   []string{"Private-Lines: 2\n<b64:64>\n<b64:40>", "-----BEGIN OpenVPN Static key V1-----\n<hex:32>\n<hex:32>"},
		benign:   []string{"Private-Lines: is the field"},
	},
}

func inSecretManifest(text string, keyword span) bool {
	if !strings.HasPrefix(text[keyword.end:], "\n ") {
		return false
	}
	before := text[max(0, keyword.start-1024):keyword.start]
	after, _, _ := strings.Cut(text[keyword.end:min(len(text), keyword.end+2*maxWord)], "\n---")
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
		if s := v.of(text); len(s) >= 8 && (isRandom(s) || isStrongPassword(s)) && !isPlaceholder(s) {
			if found.end == 0 {
				found.start = v.start
			}
			found.end = v.whole(text).end
		}
		at += len(line)
	}
	return found
}
