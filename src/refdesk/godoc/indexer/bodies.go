package main

import "strings"

// withoutBodies empties the body of each top-level function. Bodies are most of a package's text
// and no part of its API, and stepping over them is many times quicker than parsing them.
func withoutBodies(text string) string {
	var kept strings.Builder
	depth, written := 0, 0
	inHeader, inBody := false, false
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '/':
			if strings.HasPrefix(text[i:], "//") {
				i = after(text, i, "\n") - 1
				if text[i] == '\n' {
					i-- // The line's end may also end a function that has no body.
				}
			} else if strings.HasPrefix(text[i:], "/*") {
				i = after(text, i+2, "*/") - 1
			}
		case '`':
			i = after(text, i+1, "`") - 1
		case '"', '\'':
			quote := text[i]
			for i++; i < len(text) && text[i] != quote; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '\n', ';':
			if depth == 0 {
				inHeader = text[i] == '\n' && strings.HasPrefix(text[i+1:], "func ")
			}
		case '{':
			if depth == 0 && inHeader && !opensType(text[:i]) {
				kept.WriteString(text[written : i+1])
				written, inBody = i+1, true
			}
			depth++
		case '(', '[':
			depth++
		case '}', ')', ']':
			if depth--; depth == 0 && inBody {
				written, inHeader, inBody = i, false, false
			}
		}
	}
	kept.WriteString(text[written:])
	return kept.String()
}

// after returns the offset just past the next marker, or else the end of the text.
func after(text string, from int, marker string) int {
	if at := strings.Index(text[from:], marker); at >= 0 {
		return from + at + len(marker)
	}
	return len(text)
}

// opensType reports whether a brace after this text begins a result's struct or interface type.
func opensType(before string) bool {
	before = strings.TrimRight(before, " \t")
	word := before[strings.LastIndexAny(before, " \t)]*")+1:]
	return word == "struct" || word == "interface"
}
