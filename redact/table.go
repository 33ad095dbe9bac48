package redact

import (
	"slices"
	"strings"
)

// maxRow is how far a header's line, or a record, may reach from its label.
const maxRow = 512

// separators divide a table's cells, in the order in which they are tried. Two
// spaces stand for any wider gap.
var separators = []string{"|", "│", "┃", "║", "\t", ",", ";", "  ", " "}

var (
	titleBytes = byteRange(0x80, 0xFF, alnumChars+" _-.()#/*`\"'")
	// owners are the columns that make a table a list of accounts.
	owners = wordsOf("id user username login email mail name account host server service env environment role url site")
)

// readColumn finds the values under a column's title, in a Markdown, CSV, SQL or terminal table.
func readColumn(text string, keyword span) []span {
	if values := readInserted(text, keyword); values != nil {
		return values
	}
	if strings.IndexByte(text[keyword.end:min(len(text), keyword.end+maxRow)], '\n') < 0 {
		return nil
	}
	header, ok := lineOf(text, keyword, maxRow)
	if !ok || strings.Count(header.of(text), "(") != strings.Count(header.of(text), ")") {
		return nil
	}
	for _, separator := range separators {
		if !strings.Contains(strings.TrimSpace(header.of(text)), separator) {
			continue
		}
		if separator == " " && strings.Count(header.of(text), " ") > 6 {
			break
		}
		titles := cells(text, header, separator)
		column := slices.IndexFunc(titles, func(cell span) bool { return cell.end >= keyword.end })
		if column < 0 || !isTitle(titles[column].of(text)) || slices.ContainsFunc(titles[1:], func(cell span) bool { return !isTitle(cell.of(text)) }) {
			return nil
		}
		// Code and prose also have commas and spaces, so those need a second sign of a table.
		certain := separator == "|" || len(separator) > 2 || slices.ContainsFunc(titles, func(cell span) bool { return owners.has(lastWord(cell.of(text))) })
		if separator == " " && !certain {
			return nil
		}
		c := cueOfName(titles[column].of(text))
		return valuesUnder(text, header, separator, titles, column, func(v string) bool {
			return c.accepts(v) && (certain && separator != " " || isOpaqueToken(v) || isStrongPassword(v))
		})
	}
	return nil
}

func isTitle(s string) bool {
	return len(s) <= maxName && titleBytes.all(s) && strings.Count(s, " ") <= 3 && strings.Count(s, "(") == strings.Count(s, " (")
}

func valuesUnder(text string, header span, separator string, titles []span, column int, accept func(string) bool) (values []span) {
	title, skipped := titles[column], 0
	for row := range linesAfter(text, header.end) {
		var cell span
		switch found := cells(text, row, separator); {
		case !alnums.any(row.of(text)): // A ruler, or the end of the table.
			if skipped++; skipped > 2 {
				return values
			}
			continue
		case len(found) == len(titles), separator == "|" && len(found) > max(1, column):
			cell = found[column]
		case separator[0] == ' ' && spaces.at(text, row.start+title.start-header.start-1) && title.start-header.start < row.len():
			cell = valueAt(text, row.start+title.start-header.start).span // Aligned, with some cell empty or spaced.
		default:
			return values
		}
		if skipped = 0; cell.of(text) == title.of(text) {
			break // The header is repeated, and is read in its turn.
		}
		if cell = unquoted(text, cell); cell.len() > 0 && accept(cell.of(text)) {
			values = append(values, cell)
		}
	}
	return values
}

// cells splits a row at each separator outside quotes, and trims the cells.
func cells(text string, row span, separator string) (found []span) {
	if separator != "\t" {
		row = trim(text, row, " \t")
	}
	for at := row.start; at <= row.end; {
		at = spaceOnly.skip(text, at, row.end-at)
		from := at
		if at < row.end && (text[at] == '"' || text[at] == '\'') {
			from += 1 + max(0, quotedLen(text[at+1:row.end], text[at:at+1]))
		}
		n := strings.Index(text[from:row.end], separator)
		if n < 0 {
			n = row.end - from
		}
		found = append(found, trim(text, span{at, from + n}, " \t\r"))
		at = from + n + len(separator)
	}
	return found
}

var spaceOnly = setOf(" ")

var (
	columnListBytes = setOf(alnumChars + "_, \t\r\n\"`[]")
	insertedRows    = lazyRegexp(`^\)\s*(?i:values?\s*\(|from stdin;)`)
)

// readInserted finds a column's values in SQL's INSERT and COPY.
func readInserted(text string, keyword span) (values []span) {
	if next := spaces.skip(text, closingBytes.skip(text, nameBytes.skip(text, keyword.end, maxName), 1), 16); !hasAnyPrefix(text[next:], ",", ")", "]") {
		return nil
	}
	end := columnListBytes.skip(text, keyword.end, maxRow)
	if !strings.HasPrefix(text[end:], ")") {
		return nil
	}
	start := columnListBytes.skipBack(text, keyword.start, maxRow)
	at := end + len(insertedRows().FindString(text[end:min(len(text), end+48)]))
	if at == end {
		return nil
	}
	column, c := strings.Count(text[start:keyword.start], ","), labelAt(text, keyword).cue()
	if text[at-1] == ';' {
		return valuesUnder(text, span{start, at}, "\t", cells(text, span{start, end}, ","), column, c.accepts)
	}
	for {
		var row []value
		if row, at = arguments(text, at); column < len(row) {
			if s := row[column].of(text); row[column].quote != "" && (c.accepts(s) || c == passwordCue && isLiteral(s) && !isPublic(s)) {
				values = append(values, row[column].span)
			}
		}
		if !strings.HasPrefix(text[at:], ",") {
			return values
		}
		if at = spaces.skip(text, at+1, 64); !strings.HasPrefix(text[at:], "(") {
			return values
		}
		at++
	}
}
