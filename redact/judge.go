package redact

import (
	"encoding/base64"
	"slices"
	"strings"
)

// The judges of a value, from the least cue that they need to the most. Each
// turns down placeholders and references.

// issued accepts a value whose shape alone shows who issued it.
func issued(v string) bool { return !placeholder(v) }

// token accepts a generated string, where a label calls it a credential.
func token(v string) bool {
	return len(v) >= 10 && tokenShaped(v) && !strings.ContainsAny(v, " \t") && !public(v) && !locates(v) && !placeholder(v)
}

func tokenShaped(v string) bool {
	if hexes.all(v) && digits.any(v) {
		return len(v) >= 16 && (letters.any(v) || digits.all(v))
	}
	if hasRandomRun(v, 16) {
		return !code(v)
	}
	odd, pairs := oddPairs(v)
	return (alnums.hasRun(v, 9) || pairs >= 12 && 2*odd >= pairs) && random(v) && !code(v) && !jargon.hasEveryWordOf(v)
}

// opaque accepts a token that cannot be a hash or an id, where the cue is weak.
func opaque(v string) bool { return len(v) >= 16 && token(v) && !hexName(v) }

// password accepts what a person might choose, where a word or a variable's
// name could also stand.
func password(v string) bool {
	core := strings.TrimRight(v, "!?")
	switch {
	case len(v) < 6 || strings.ContainsAny(v, " \t") || locates(v) || code(v) || placeholder(v):
		return false
	case digits.all(v):
		return true
	case !letters.any(v) || !hexes.all(v) && jargon.hasEveryWordOf(v) || measure(v):
		return false
	case strings.ContainsAny(core, passwordSymbols+"*") || digits.any(v):
		return true
	}
	odd, pairs := oddPairs(v)
	return len(v) >= 10 && 3*odd >= pairs
}

// strong accepts what looks like a password by its shape alone.
func strong(v string) bool {
	mixed := uppers.any(v) && lowers.any(v) && digits.any(v)
	return len(v) >= 8 && mixed && !strings.Contains(v, "](") && (random(v) || strings.ContainsAny(v, passwordSymbols+"*")) && password(v) && !public(v)
}

// literal accepts whatever stands where only a password can.
func literal(v string) bool {
	version := strings.Contains(v, ".") && measure(strings.TrimLeft(v, "^~"))
	if len(v) < 4 || locates(v) || placeholder(v) || !alnums.any(v) || version {
		return false
	}
	if strings.Contains(v, " ") {
		return hasRandomRun(v, 8) && !hexName(v) || !sentenceWords.hasWordOf(v) && !telltales.hasWordOf(v) && lowers.at(v, 0) && strings.Count(v, " ") >= 2
	}
	return !letters.any(v) || !stockValues.hasEveryWordOf(v) || password(v)
}

// placeholder reports whether v stands for a value instead of being one.
func placeholder(v string) bool {
	if reference(v) || strings.Contains(v, "EXAMPLE") {
		return true
	}
	if decoded, ok := decodeText(v); ok && len(decoded) >= 6 {
		return placeholder(decoded) || stockValues.hasEveryWordOf(decoded) && !digits.any(decoded)
	}
	lower := strings.ToLower(v)
	filler := fillerLen(lower)
	if 5*filler >= 3*len(v) {
		return true
	}
	if hasRandomRun(strings.ReplaceAll(lower, "xxx", " "), 12) || len(v) >= 20 && filler == 0 && random(v) {
		return false
	}
	if containsAny(lower, "xxxx", "***", "...", "…", "••", "abcdefgh", "changeme", "redacted") {
		return true
	}
	// A symbol shows that someone tried to satisfy a real password policy.
	return !random(v) && telltales.hasWordOf(v) && !strings.ContainsAny(v, passwordSymbols+"*")
}

// decodeText returns the short text, if any, that v holds in base64.
func decodeText(v string) (string, bool) {
	if len(v) > maxJudged || !base64s.all(v) {
		return "", false
	}
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(v, "="))
	text := string(decoded)
	return text, err == nil && plainBytes.all(text) && letters.at(text, 0)
}

// fillerLen counts the bytes in runs such as 123456, abcdef, xxxxxx and 000000.
func fillerLen(lower string) (total int) {
	for i := 0; i < len(lower); {
		end := i + 1
		for end < len(lower) && (lower[end] == lower[end-1]+1 || lower[end-1:end+1] == "90" ||
			lower[end] == lower[end-1] && strings.IndexByte("x0*.#", lower[end]) >= 0) {
			end++
		}
		if end-i >= 6 || end-i == len(lower) {
			total += end - i
		}
		i = end
	}
	return total
}

// reference reports whether a shell, a template or a reader would replace v.
func reference(v string) bool {
	if len(v) < 2 {
		return false
	}
	if hasAnyPrefix(v, "${", "$(", "{{", "#{", "%(", "%{") || containsAny(v, "${", "{{", "<%", "$env:") && !hasRandomRun(v, 12) {
		return true
	}
	switch first, last := v[0], v[len(v)-1]; first {
	case '$':
		return !random(v) || nameBytes.all(v[1:]) && (v == strings.ToUpper(v) || v == strings.ToLower(v))
	case '<', '[', '{', '(':
		return !hasRandomRun(v, 12)
	case '%', '@', '_':
		return first == last || first == '%' && len(v) <= 3
	}
	// A prefix and then a blank to fill in: key_<random part>, key_$SUFFIX.
	open := strings.IndexAny(v, "<{$")
	return open > 0 && !alnums[v[open-1]] && !random(v) && (v[open] != '$' || uppers.at(v, open+1))
}

// code reports whether v is an expression: a call, an index or a selector.
func code(v string) bool {
	end := nameBytes.skip(v, 0, len(v))
	if end == 0 && strings.IndexByte("&*!:@", v[0]) >= 0 {
		return nameBytes.all(strings.ReplaceAll(v[1:], ".", "")) && !digits.any(v) && !random(v)
	}
	if end == len(v) || !strings.ContainsAny(v, "([<{") && hasRandomRun(v, 12) {
		return false
	}
	rest := v[end:]
	selects := rest[0] == '.' && !digits.at(rest, 1) || hasAnyPrefix(rest, "::", ">", "?.", "!.", "!(")
	odd, pairs := oddPairs(v[:end])
	return (selects || strings.IndexByte("([<{", rest[0]) >= 0) && (!random(v) || pairs >= 4 && 4*odd <= pairs)
}

var versionBytes = setOf(digitChars + ".")

// locates reports whether v is a path, a URL or an address.
func locates(v string) bool {
	if strings.Contains(v, "://") || hasAnyPrefix(v, "./", "../", "~/", `.\`, "arn:") || strings.HasPrefix(v[min(1, len(v)):], `:\`) {
		return true
	}
	if dot := strings.LastIndexByte(v, '.'); dot > 0 && endings[v[dot+1:lowers.skip(v, dot+1, 8)]] && !alnums.at(v, lowers.skip(v, dot+1, 8)) {
		return true
	}
	if i := strings.IndexAny(v, digitChars); i > 0 && strings.IndexByte("-@=", v[i-1]) >= 0 && strings.Count(v[i:versionBytes.skip(v, i, 16)], ".") >= 2 {
		return true // A package and its version.
	}
	// Base64 has slashes too, but no word between them.
	if !strings.Contains(v, "/") || strings.ContainsAny(v, passwordSymbols+"+") {
		return false
	}
	if !random(v) && !hasRandomRun(v, 16) {
		return true
	}
	return !base64s.all(v) && slices.ContainsFunc(strings.Split(v, "/"), func(part string) bool {
		return len(part) >= 3 && lowers.all(part)
	})
}

// public reports whether v starts like a public key, a digest or an object's id.
func public(v string) bool {
	return hasAnyPrefix(v, "pk_live_", "pk_test_", "sb_publishable_", "phc_", "age1", "ssh-", "ecdsa-", "AAAAB3Nza", "AAAAC3Nza", "AAAAE2Vj",
		"MIIBIjAN", "MFkwEwYH", "MCowBQYD", "sha1-", "sha256-", "sha384-", "sha512-", "sha256:", "SHA256:", "h1:", "$2a$", "$2b$", "$2y$", "$argon2", "ENC[",
		"toolu_", "msg_", "req_", "call_", "cus_", "price_", "sub_", "evt_", "pi_", "ch_", "acct_", "user_", "org_", "org-", "cs_", "resp_") ||
		len(v) == 42 && strings.HasPrefix(v, "0x")
}

// hexName reports whether v is a hash or a UUID, alone or within a name.
func hexName(v string) bool {
	hash := false
	for part := range alnums.runs(v) {
		if hexes.all(part) {
			hash = hash || len(part) >= 7
		} else if len(part) >= 12 && random(part) {
			return false
		}
	}
	return hash
}

// measure reports whether v is a number with a unit, a version or a time.
func measure(v string) bool {
	rest := strings.TrimLeft(v, "v"+digitChars+".:-+/TZ")
	return digits.at(strings.TrimPrefix(v, "v"), 0) && (rest == "" || units.hasEveryWordOf(rest))
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}
