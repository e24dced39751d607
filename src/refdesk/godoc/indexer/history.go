package main

import (
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// A release dates a standard symbol by Go's minor version. Zero is Go 1, or no date.
type release struct {
	Added        int `json:"added,omitempty"`
	DeprecatedIn int `json:"deprecated_in,omitempty"`
	listed       bool
}

// A history maps one package's symbol names to their releases.
type history map[string]release

func (s *sources) releaseOf(pkg *types.Package, name string) release {
	if pkg == nil || !looksStandard(pkg.Path()) {
		return release{}
	}
	// Nine lines in ten are about syscall, so those are read only for a caller who asks about it.
	withSyscall := pkg.Path() == "syscall"
	if s.histories == nil || withSyscall && s.histories["syscall"] == nil {
		s.histories = map[string]history{pkg.Path(): {}}
		if !s.readAPIFiles(withSyscall) {
			s.readManifest()
		}
	}
	return s.histories[pkg.Path()][name]
}

// record keeps the earliest release, since a name can reach each platform at a different time.
func (s *sources) record(importPath, name string, minor int, deprecated bool) {
	if s.histories[importPath] == nil {
		s.histories[importPath] = history{}
	}
	entry := s.histories[importPath][name]
	if !deprecated && !entry.listed {
		entry.Added, entry.listed = minor, true
	} else if deprecated && entry.DeprecatedIn == 0 {
		entry.DeprecatedIn = minor
	}
	s.histories[importPath][name] = entry
}

func (s *sources) readAPIFiles(withSyscall bool) bool {
	for minor := 0; ; minor++ {
		name := strings.Replace("go1."+strconv.Itoa(minor)+".txt", ".0.", ".", 1)
		text, err := os.ReadFile(filepath.Join(s.Goroot, "api", name))
		if err != nil {
			return minor > 0
		}
		for line := range strings.Lines(string(text)) {
			head, feature, ok := strings.Cut(line, ", ")
			if !ok || !strings.HasPrefix(head, "pkg ") {
				continue
			}
			if importPath, _, _ := strings.Cut(head[len("pkg "):], " "); importPath != "syscall" || withSyscall {
				s.record(importPath, featureName(feature), minor, strings.Contains(feature, " //deprecated"))
			}
		}
	}
}

// featureName reads "func Cut(...", "method (*Null[$0]) Scan(..." or "type URL struct, Host string".
func featureName(feature string) string {
	kind, rest, _ := strings.Cut(feature, " ")
	name := leadingName(strings.TrimLeft(rest, "(*"))
	switch kind {
	case "method":
		_, method, _ := strings.Cut(rest, ") ")
		return name + "." + leadingName(method)
	case "type":
		for _, separator := range []string{" struct, ", " interface, "} {
			if _, member, ok := strings.Cut(rest, separator); ok {
				// An interface with unexported methods has no other line of its own.
				if strings.HasPrefix(member, "unexported methods") {
					return name
				}
				if embedded, ok := strings.CutPrefix(member, "embedded "); ok {
					member = embedded[strings.LastIndexAny(embedded, "*.")+1:]
				}
				return name + "." + leadingName(member)
			}
		}
	}
	return name
}

func leadingName(text string) string {
	if end := strings.IndexAny(text, " ([)\r\n"); end >= 0 {
		return text[:end]
	}
	return text
}

var (
	manifestLine   = regexp.MustCompile(`(?m)^\t"(.+)": \{|^\t\t\{"(.+?)", \w+, (\d+)`)
	manifestMethod = regexp.MustCompile(`[(*)]|\[.*\]`)
)

// readManifest serves distributions without an api directory, such as the go extra. The table
// that vet uses has the same additions, but no deprecations.
func (s *sources) readManifest() {
	text, _ := os.ReadFile(filepath.Join(s.Goroot, "src/cmd/vendor/golang.org/x/tools/internal/stdlib/manifest.go"))
	importPath := ""
	for _, match := range manifestLine.FindAllStringSubmatch(string(text), -1) {
		if match[1] != "" {
			importPath = match[1]
		} else {
			minor, _ := strconv.Atoi(match[3])
			s.record(importPath, manifestMethod.ReplaceAllString(match[2], ""), minor, false)
		}
	}
}
