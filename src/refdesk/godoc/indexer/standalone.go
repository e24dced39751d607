package main

import (
	"go/format"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A standalone is the caller's code as a package that the go command can analyse, with every
// line where it was.
type standalone struct {
	Text    string   `json:"text"`
	Imports []string `json:"imports,omitempty"`
	// IsTest has vet check the conventions of tests too.
	IsTest bool `json:"is_test,omitempty"`
}

// fileDirective is a comment that would exclude the file, or make the go command look for others.
var fileDirective = regexp.MustCompile(`(?m)^[ \t]*//(go:build|go:embed|go:debug| \+build) .*`)

// standalone returns nil when the code does not compile by itself.
func (in *inspection) standalone() *standalone {
	if len(in.skipped) > 0 {
		return nil
	}
	file := in.syntax[0]
	source := in.codeAt(file.Pos())
	insertions := map[token.Pos]string{}
	imports := slices.Sorted(maps.Keys(in.inferred))
	for _, importPath := range imports {
		insertions[file.Name.End()] += "; import " + strconv.Quote(importPath)
	}
	for _, spec := range file.Imports {
		imports = append(imports, importPathOf(spec))
	}
	for _, err := range in.errors {
		wrapper := in.inWrapper(err.Pos)
		if wrapper == nil || !unusedName.MatchString(err.Msg) {
			return nil
		}
		// The code around a fragment would use its variables, so stand in for that.
		name := firstGroup(unusedName, err.Msg)
		scope := in.pkg.Scope().Innermost(err.Pos)
		if scope == nil || scope.End() != wrapper.End() {
			return nil
		}
		insertions[wrapper.Body.Rbrace] += "_ = " + name + ";"
	}
	var text strings.Builder
	written := 0
	for _, position := range slices.Sorted(maps.Keys(insertions)) {
		offset := int(position - file.FileStart)
		text.WriteString(source.text[written:offset] + insertions[position])
		written = offset
	}
	text.WriteString(source.text[written:])
	isTest := source.isTest() || source.name == "" && slices.Contains(imports, "testing")
	return &standalone{fileDirective.ReplaceAllString(text.String(), "//"), imports, isTest && len(misshapenTests(file)) == 0}
}

// An unformatted is the first line that gofmt would change, and what it would write there.
type unformatted struct {
	Line int    `json:"line"`
	Want string `json:"want"`
}

func firstUnformatted(source string) *unformatted {
	formatted, err := format.Source([]byte(source))
	if err != nil {
		return nil
	}
	// Blank lines around pasted code say nothing about the file it came from.
	skipped := strings.Count(source[:len(source)-len(strings.TrimLeft(source, " \t\n"))], "\n")
	have := strings.Split(strings.TrimSpace(source), "\n")
	want := strings.Split(strings.TrimSpace(string(formatted)), "\n")
	for i := range min(len(have), len(want)) {
		if have[i] != want[i] {
			return &unformatted{skipped + i + 1, want[i]}
		}
	}
	return nil
}
