package redact

import (
	"slices"
	"strings"
)

const minCardDigits = 14

var (
	cardBytes    = setOf(digitChars + " -.\u00a0")
	cardNumber   = lazyRegexp(strings.ReplaceAll(`\b(?:\d{4}_\d{4}_\d{4}_\d{4}|\d{4}_\d{6}_\d{4,5}|\d{14,19})\b`, "_", `(?:  ?|[-.\x{a0}])`))
	cardIssuer   = lazyRegexp(`^(?:(?:4\d|5[0-8]|2[2-7]|35|6\d)\d{14}|3[47]\d{13}|3[068]\d{12}|[46]\d{18})$`)
	securityCode = lazyRegexp(`(?i)(?:\bcv[vc]2?|security code)(?: is|[ "':=])+(\d{3,4})\b`)
	cardWords    = wordsOf("card cards cardnumber creditcard cc ccn pan visa mastercard amex discover jcb diners debit credit cvv cvc exp expiry expires charge charged pay karte kreditkarte carte tarjeta")
	// testCards are payment providers' test numbers. Most others have few different digits, and are told by that.
	testCards = wordsOf("378282246310005 371449635398431 378734493671000 4012888888881881 6011000990139424 3530111333300000 3566002020360505 30569309025904 38520000023237 2223003122003222 4000002500003155 4000002760003184")
)

func inNumber(text string, probe span) bool {
	return digits[text[probe.start]] || (digits.at(text, probe.end) || digits.at(text, probe.start-1)) && cardBytes[text[probe.start]]
}

// readCard finds the card number around an offset, and its security code.
func readCard(text string, probe span) (values []span) {
	run := span{cardBytes.skipBack(text, probe.start, maxName), cardBytes.skip(text, probe.start, maxName)}
	if run.len() < minCardDigits {
		return nil
	}
	for _, m := range cardNumber().FindAllStringIndex(run.of(text), -1) {
		card := span{m[0], m[1]}.shift(run.start)
		if !isCard(text, card) {
			continue
		}
		values = append(values, card)
		if code := securityCode().FindStringSubmatchIndex(text[card.end:min(len(text), card.end+maxSentence)]); code != nil {
			values = append(values, span{code[2], code[3]}.shift(card.end))
		}
	}
	return values
}

func isCard(text string, card span) bool {
	continues := func(edge, step int) bool {
		return alnums.at(text, edge) || alnums.at(text, edge+step) && strings.IndexByte("-._/", text[edge]) >= 0
	}
	number := strings.Join(slices.Collect(digits.runs(card.of(text))), "")
	if continues(card.start-1, -1) || continues(card.end, 1) || testCards[number] || distinct([]byte(number)) <= 4 || fillerLen(number) >= 9 {
		return false
	}
	before := strings.ToLower(text[max(0, card.start-24):card.start])
	if len(number) <= 16 && containsAny(before, "card number", "card_number", "cardnumber", "credit card", "debit card", "card no") {
		return true // It may be mistyped.
	}
	// One id in ten passes the check digit, so a number without groups needs a word such as "card" nearby.
	around := text[max(0, card.start-maxSentence):min(len(text), card.end+maxName)]
	return passesLuhn(number) && cardIssuer().MatchString(number) && (len(number) < card.len() || cardWords.hasWordOf(around))
}

func passesLuhn(number string) bool {
	sum := 0
	for i := range len(number) {
		digit := int(number[len(number)-1-i]-'0') << (i % 2)
		sum += digit/10 + digit%10
	}
	return sum%10 == 0
}

// distinct counts the different items.
func distinct[T byte | string](items []T) int {
	items = slices.Clone(items)
	slices.Sort(items)
	return len(slices.Compact(items))
}
