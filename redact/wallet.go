package redact

import (
	"slices"
	"strings"

	"github.com/cosmos/go-bip39"
)

const (
	minPhraseWords = 12
	// minPhraseLen is twelve words of four letters. The list's average is over five.
	minPhraseLen = 5*minPhraseWords - 1
)

// phraseGapBytes lie between the words of a phrase that is numbered, quoted or in columns.
var phraseGapBytes = setOf(digitChars + " \t\r\n.,):-|\"'")

// phraseFrom returns the run of accepted words that starts at an offset, if it is long enough for a wallet's.
// The phrases that tutorials print repeat their words, and the word list itself is sorted.
func phraseFrom(text string, start, minDistinct int, accept func(word string) bool) span {
	var buffer [4 * minPhraseWords]string
	list := buffer[:0]
	end := start
	for at := start; len(list) < 4*minPhraseWords; at = phraseGapBytes.skip(text, end, 24) {
		word := text[at:letters.skip(text, at, 16)]
		if len(list) >= minPhraseWords && len(list)%3 == 0 && !lowers.at(text, at) && lowers.at(text, start) || !accept(word) {
			break
		}
		if list, end = append(list, word), at+len(word); hasAnyPrefix(text[end:], ".", ":") {
			break
		}
	}
	if len(list) < minPhraseWords || distinct(list) < minDistinct || slices.IsSorted(list) {
		return span{}
	}
	return span{start, end}
}

func isWalletWord(word string) bool {
	if !mayBeWalletWord(word) {
		return false
	}
	_, ok := bip39.ReverseWordMap[strings.ToLower(word)]
	return ok
}

func mayBeWalletWord(word string) bool {
	return len(word) >= 3 && len(word) <= 8 && walletWordFilter[wordHash(word)]
}

// walletWordFilter spares most ordinary words the look-up in the list.
var walletWordFilter = func() *[1 << 15]bool {
	var filter [1 << 15]bool
	for _, word := range bip39.WordList {
		filter[wordHash(word)] = true
	}
	return &filter
}()

func wordHash(word string) int {
	return int(word[0]&31)<<10 | int(word[1]&31)<<5 | int((word[2]+word[len(word)-1]*3)&31)
}

// amongWalletWords is a quick test for twelve words around an offset that may all be listed.
func amongWalletWords(text string, probe span) bool {
	at := phraseGapBytes.skip(text, probe.start, 24)
	word := span{letters.skipBack(text, at, 9), letters.skip(text, at, 9)}
	count := 0
	for next := word; count < minPhraseWords && mayBeWalletWord(next.of(text)); next = wordAfter(text, next) {
		count++
	}
	for next := word; 0 < count && count < minPhraseWords; count++ {
		if next = wordBefore(text, next); !mayBeWalletWord(next.of(text)) {
			break
		}
	}
	return count == minPhraseWords
}

func wordAfter(text string, word span) span {
	start := phraseGapBytes.skip(text, word.end, 24)
	return span{start, letters.skip(text, start, 16)}
}

func wordBefore(text string, word span) span {
	end := phraseGapBytes.skipBack(text, word.start, 24)
	return span{letters.skipBack(text, end, 16), end}
}

// readPhrase finds twelve or more words of the BIP 39 list around an offset.
func readPhrase(text string, probe span) span {
	start := letters.skipBack(text, phraseGapBytes.skip(text, probe.start, 24), 16)
	for range 2 * minPhraseWords {
		previous := wordBefore(text, span{start, start})
		if previous.end == start || hasAnyPrefix(text[previous.end:], ".", ":") || !isWalletWord(previous.of(text)) {
			break
		}
		start = previous.start
	}
	found := phraseFrom(text, start, minPhraseWords-2, isWalletWord)
	if found.len() == 0 || isWordList(text, found) && !hasChecksum(found.of(text)) {
		return span{}
	}
	return found
}

// listNames introduce words that are no phrase, and walletCues words that are one.
var (
	listNames  = wordsOf("tag tags label labels category categories keywords topics genres options choices items")
	walletCues = wordsOf("wallet metamask trezor ledger phantom seed phrase mnemonic recovery restore backup")
)

// isWordList reports whether words are written as a list of things. A wallet
// parts them with spaces or numbers, and a mistyped phrase fails its checksum.
func isWordList(text string, words span) bool {
	if walletCues.hasWordOf(text[max(0, words.start-maxSentence):words.start]) {
		return false
	}
	return listNames.has(wordBefore(text, words).of(text)) ||
		strings.Count(words.of(text), ",")+strings.Count(words.of(text), "- ") >= minPhraseWords-1
}

// hasChecksum allows for a word or two of the sentence before the phrase.
func hasChecksum(phrase string) bool {
	list := slices.Collect(letters.runs(strings.ToLower(phrase)))
	for skip := range len(list)%3 + 1 {
		if _, err := bip39.MnemonicToByteArray(strings.Join(list[skip:][:len(list)/3*3], " ")); err == nil {
			return true
		}
	}
	return false
}

// readLabelledPhrase finds a phrase after its name, even if it is misspelt or from another word list.
func readLabelledPhrase(text string, keyword span) span {
	for at := keyword.end; at < min(len(text), keyword.end+maxName); at++ {
		if !letters[text[at]] || letters[text[at-1]] {
			continue
		}
		found := phraseFrom(text, at, minPhraseWords/2, func(word string) bool {
			return len(word) >= 3 && len(word) <= 10 && lowers.all(word) && (isWalletWord(word) || !sentenceWords[word] && !continuations[word])
		})
		listed := 0
		for word := range letters.runs(found.of(text)) {
			if isWalletWord(word) {
				listed++
			}
		}
		if listed >= minPhraseWords*2/3 {
			return found
		}
	}
	return span{}
}
