package redact

import (
	"encoding/base64"
	"slices"
	"strings"
)

// These predicates classify a value. The weaker a rule's label, the stricter
// the one that it uses. Each rejects placeholders and references.

// notPlaceholder accepts a value whose shape alone shows who issued it.
func notPlaceholder(v string) bool { return !isPlaceholder(v) }

// isToken accepts a generated string, where a label calls it a credential.
func isToken(v string) bool {
	return len(v) >= 10 && isTokenShaped(v) && !strings.ContainsAny(v, " \t") && !isPublic(v) && !isLocation(v) && !isPlaceholder(v)
}

func isTokenShaped(v string) bool {
	if hexes.all(v) && digits.any(v) {
		return len(v) >= 16 && (letters.any(v) || digits.all(v))
	}
	if hasRandomRun(v, 16) {
		return !isExpression(v)
	}
	odd, pairs := oddPairs(v)
	return (alnums.hasRun(v, 9) || pairs >= 12 && 2*odd >= pairs) && isRandom(v) && !isExpression(v) && !technicalTerms.hasEveryWordOf(v)
}

// isOpaqueToken accepts a token that cannot be a hash or an id, where the cue is weak.
func isOpaqueToken(v string) bool { return len(v) >= 16 && isToken(v) && !isHashOrID(v) }

// isPassword accepts what a person might choose, where a word or a variable's
// name could also stand.
func isPassword(v string) bool {
	core := strings.TrimRight(v, "!?")
	switch {
	case len(v) < 6 || strings.ContainsAny(v, " \t") || isLocation(v) || isExpression(v) || isPlaceholder(v):
		return false
	case digits.all(v):
		return true
	case !letters.any(v) || !hexes.all(v) && technicalTerms.hasEveryWordOf(v) || isQuantity(v):
		return false
	case strings.ContainsAny(core, symbolsAndStar) || digits.any(v):
		return true
	}
	odd, pairs := oddPairs(v)
	return len(v) >= 10 && 3*odd >= pairs
}

// isStrongPassword accepts what looks like a password by its shape alone.
func isStrongPassword(v string) bool {
	mixed := uppers.any(v) && lowers.any(v) && digits.any(v)
	return len(v) >= 8 && mixed && !strings.Contains(v, "](") && (isRandom(v) || strings.ContainsAny(v, symbolsAndStar)) && isPassword(v) && !isPublic(v)
}

// isLiteral accepts whatever stands where only a password can.
func isLiteral(v string) bool {
	version := strings.Contains(v, ".") && isQuantity(strings.TrimLeft(v, "^~"))
	if len(v) < 4 || isLocation(v) || isPlaceholder(v) || !alnums.any(v) || version {
		return false
	}
	if strings.Contains(v, " ") {
		return hasRandomRun(v, 8) && !isHashOrID(v) || !sentenceWords.hasWordOf(v) && !placeholderWords.hasWordOf(v) && lowers.at(v, 0) && strings.Count(v, " ") >= 2
	}
	return !letters.any(v) || !defaultValues.hasEveryWordOf(v) || isPassword(v)
}

// isPlaceholder reports whether v stands for a value instead of being one.
func isPlaceholder(v string) bool {
	if isReference(v) || strings.Contains(v, "EXAMPLE") {
		return true
	}
	if decoded, ok := decodeText(v); ok && len(decoded) >= 6 {
		return isPlaceholder(decoded) || defaultValues.hasEveryWordOf(decoded) && !digits.any(decoded)
	}
	lower := strings.ToLower(v)
	filler := fillerLen(lower)
	if 5*filler >= 3*len(v) {
		return true
	}
	if hasRandomRun(strings.ReplaceAll(lower, "xxx", " "), 12) || len(v) >= 20 && filler == 0 && isRandom(v) {
		return false
	}
	if containsAny(lower, "xxxx", "***", "...", "…", "••", "abcdefgh", "changeme", "redacted") {
		return true
	}
	// A symbol shows that someone tried to satisfy a real password policy.
	return !isRandom(v) && placeholderWords.hasWordOf(v) && !strings.ContainsAny(v, symbolsAndStar)
}

// decodeText returns the short text, if any, that v holds in base64.
func decodeText(v string) (string, bool) {
	if len(v) > maxExamined || !base64s.all(v) {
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

// isReference reports whether a shell, a template or a reader would replace v.
func isReference(v string) bool {
	if len(v) < 2 {
		return false
	}
	if hasAnyPrefix(v, "${", "$(", "{{", "#{", "%(", "%{") || containsAny(v, "${", "{{", "<%", "$env:") && !hasRandomRun(v, 12) {
		return true
	}
	switch first, last := v[0], v[len(v)-1]; first {
	case '$':
		return !isRandom(v) || nameBytes.all(v[1:]) && (v == strings.ToUpper(v) || v == strings.ToLower(v))
	case '<', '[', '{', '(':
		return !hasRandomRun(v, 12)
	case '%', '@', '_':
		return first == last || first == '%' && len(v) <= 3
	}
	// A prefix and then a blank to fill in: key_<random part>, key_$SUFFIX.
	open := strings.IndexAny(v, "<{$")
	return open > 0 && !alnums[v[open-1]] && !isRandom(v) && (v[open] != '$' || uppers.at(v, open+1))
}

// isExpression reports whether v is an expression: a call, an index or a selector.
func isExpression(v string) bool {
	end := nameBytes.skip(v, 0, len(v))
	if end == 0 && strings.IndexByte("&*!:@", v[0]) >= 0 {
		return nameBytes.all(strings.ReplaceAll(v[1:], ".", "")) && !digits.any(v) && !isRandom(v)
	}
	if end == len(v) || !strings.ContainsAny(v, "([<{") && hasRandomRun(v, 12) {
		return false
	}
	rest := v[end:]
	selects := rest[0] == '.' && !digits.at(rest, 1) || hasAnyPrefix(rest, "::", ">", "?.", "!.", "!(")
	odd, pairs := oddPairs(v[:end])
	return (selects || strings.IndexByte("([<{", rest[0]) >= 0) && (!isRandom(v) || pairs >= 4 && 4*odd <= pairs)
}

var versionBytes = setOf(digitChars + ".")

// isLocation reports whether v is a path, a URL or an address.
func isLocation(v string) bool {
	if strings.Contains(v, "://") || hasAnyPrefix(v, "./", "../", "~/", `.\`, "arn:") || strings.HasPrefix(v[min(1, len(v)):], `:\`) {
		return true
	}
	if dot := strings.LastIndexByte(v, '.'); dot > 0 && fileAndHostEndings[v[dot+1:lowers.skip(v, dot+1, 8)]] && !alnums.at(v, lowers.skip(v, dot+1, 8)) {
		return true
	}
	if i := strings.IndexAny(v, digitChars); i > 0 && strings.IndexByte("-@=", v[i-1]) >= 0 && strings.Count(v[i:versionBytes.skip(v, i, 16)], ".") >= 2 {
		return true // A package and its version.
	}
	// Base64 has slashes too, but no word between them.
	if !strings.Contains(v, "/") || strings.ContainsAny(v, passwordSymbols+"+") {
		return false
	}
	if !isRandom(v) && !hasRandomRun(v, 16) {
		return true
	}
	return !base64s.all(v) && slices.ContainsFunc(strings.Split(v, "/"), func(part string) bool {
		return len(part) >= 3 && lowers.all(part)
	})
}

// isPublic reports whether v starts like a public key, a digest or an object's id.
func isPublic(v string) bool {
	return hasAnyPrefix(v, "pk_live_", "pk_test_", "sb_publishable_", "phc_", "age1", "ssh-", "ecdsa-", "AAAAB3Nza", "AAAAC3Nza", "AAAAE2Vj",
		"MIIBIjAN", "MFkwEwYH", "MCowBQYD", "sha1-", "sha256-", "sha384-", "sha512-", "sha256:", "SHA256:", "h1:", "$2a$", "$2b$", "$2y$", "$argon2", "ENC[",
		"toolu_", "msg_", "req_", "call_", "cus_", "price_", "sub_", "evt_", "pi_", "ch_", "acct_", "user_", "org_", "org-", "cs_", "resp_") ||
		len(v) == 42 && strings.HasPrefix(v, "0x")
}

// isHashOrID reports whether v is a hash or a UUID, alone or within a name.
func isHashOrID(v string) bool {
	hash := false
	for part := range alnums.runs(v) {
		if hexes.all(part) {
			hash = hash || len(part) >= 7
		} else if len(part) >= 12 && isRandom(part) {
			return false
		}
	}
	return hash
}

// isQuantity reports whether v is a number with a unit, a version or a time.
func isQuantity(v string) bool {
	rest := strings.TrimLeft(v, "v"+digitChars+".:-+/TZ")
	return digits.at(strings.TrimPrefix(v, "v"), 0) && (rest == "" || units.hasEveryWordOf(rest))
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}
