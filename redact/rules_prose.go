package redact

import "strings"

// proseRules find credentials in sentences. Their cues are the weakest, so
// every other rule outranks them.
var proseRules = []*rule{
	{
		name:     "login-pair",
		reason:   "People give a login as name/password or name:password.",
		keywords: []string{"login", "log in", "logged in", "sign in", "cred", "account", "user"},
		after:    56,
		gate:     mixedWordFollows,
		pattern: `(?i)\b(?:log(?:ged)? ?in|sign in|creds|credentials?|account|user(?:name)?)\b[a-z :/]{0,40}?[ \x60"']` +
			`[\w.@+-]{2,40}[\x60"']?(?: / |[:/]| and )[\x60"']?([^\s"'\x60/]{7,}[^\s"'\x60/.,;)])`,
		accept: func(v string) bool {
			return isStrongPassword(v) || len(v) >= 12 && !strings.ContainsAny(v, "-_") && isPassword(v) && isRandom(v) && !isHashOrID(v)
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
		accept:   isRandom,
		secret:   []string{"the app password is <>qzkw vjxh pmfq bwzt"},
		benign:   []string{"the password is sent over with each call"},
	},
	{
		name:     "stated-credential",
		reason:   "A credential told in a sentence, or set with no operator as in .netrc or a Dockerfile.",
		keywords: labelKeywords,
		gate:     endsWord,
		read:     readStated,
		secret: []string{
			"the admin password is <password:14>", "log in with password <alnum:12>9 and look",
			"the password for the staging database is `<password:12>`.", "use <password:14> as the password",
			"here is my API key:\n\n```\n<alnum:32>\n```", "and the secret half <b64:40>", "the token's <hex:40>", "the key for maps <hex:32>",
			"machine example.com login ci password <alnum:16>", "ENV API_TOKEN <alnum:30>", "requirepass <alnum:20>",
			"CREATE USER app WITH PASSWORD '<password:14>';", "数据库密码是<password:12>。", "das Passwort ist <password:12>",
			"the secret, hex encoded: <hex:64>", "sunucu şifresi <password:12>",
		},
		benign: []string{
			"the password is wrong, can you add a reset link?", "the password is required when auth is enabled",
			"hash the password with argon2id", "the password is 8-64 characters", "the token bug came in commit <hex:40>",
			"the key is getAccessTokenForInstallation2", "my public key is <b64:43>=", "tests pass on <hex:40>",
			`{"outputTokens":40,"callId":"<alnum:24>","session":"<hex:32>"}`, "--- PASS: TestOAuth2_Path/#00",
			"fix password reset: <hex:7>", "sudo passwd deploy2", "the password is in secrets/db2.txt", "send the password to ops2@example.com",
			"Using cached pytokens-0.1.10-cp312-cp312-musllinux_1_2_x86_64.whl (12 kB)", "installed secret-0.8 xxhash-3.5.0 jsonwebtoken@9.0.2",
		},
	},
	{
		name:     "nearby-password",
		reason:   "Random letters, digits and symbols are a password anywhere near talk of logging in.",
		keywords: strings.Split(symbolsAndStar, ""),
		read:     readNearby,
		secret: []string{
			"| user | password |\n|---|---|\n| ci | <password:14> |",
			"the old password was <password:14> and the new one is <password:14>",
		},
		benign: []string{"the login page needs @types/Node18 and PR#1234", "user Sam2@example.com", "the login waits 30*time.Second", "user=a%3A%3Ab%2Cc"},
	},
	{
		name:     "prefixed-key",
		reason:   "Most providers now start a key with a word that says it is one.",
		keywords: []string{"sk_", "sk-", "key_", "key-", "api_", "pat_", "pat-", "token_", "secret_", "live_"},
		pattern:  keyStart + `((?:[a-z0-9]{1,12}[_-]){0,2}(?:sk|key|api|pat|token|secret|live)[_-](?:[a-z0-9]{1,10}[_-]){0,2}[A-Za-z0-9]{20,}(?:[\w-]*[A-Za-z0-9])?)`,
		accept:   isPrefixedKey,
		secret:   []string{"try acme_live_<alnum:32>.", "secret_<alnum:43>", "key-<hex:32>"},
		benign:   []string{"pk_live_<alnum:24>", "cache-key-<hex:40>", "api_getAccessTokenForInstallation2", "task-<hex:32>"},
	},
	{
		name:     "prefixed-token",
		reason:   "Ids that have a prefix are shorter than 32 random characters, and keys are longer.",
		keywords: []string{"_"},
		gate:     func(text string, keyword span) bool { return alnums.skip(text, keyword.end, 32) == keyword.end+32 },
		pattern:  `(?:^|[^\w/.-])((?:[a-z][a-z0-9]{1,9}_){1,2}[A-Za-z0-9]{32,})(?:$|[^\w/+-])`,
		accept:   func(v string) bool { return !strings.HasPrefix(v, "pk_") && uppers.any(v) && isOpaqueToken(v) },
		secret:   []string{"try acme_<alnum:40>."},
		benign:   []string{"toolu_<alnum:24>", "run_<hex:32>", "test_RefreshesTheAccessTokenWhenItHasExpired2"},
	},
}

// endsInGroups is a quick test for random four-letter groups soon after a keyword.
func endsInGroups(text string, keyword span) bool {
	for i := keyword.end; i < min(keyword.end+48, len(text)-10); i++ {
		if text[i] == ' ' && text[i+5] == ' ' && text[i+10] == ' ' && isRandom(text[max(0, i-4):min(len(text), i+15)]) {
			return true
		}
	}
	return false
}

// mixedWordFollows is a quick test for a word that has capitals and a digit, or is random.
func mixedWordFollows(text string, keyword span) bool {
	ahead := text[keyword.end:min(len(text), keyword.end+128)]
	if !uppers.any(ahead) {
		return false
	}
	for word := range strings.FieldsSeq(ahead) {
		if len(word) >= 8 && uppers.any(word) && (digits.any(word) || hasRandomRun(word, longWord)) {
			return true
		}
	}
	return false
}
