package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Roots says where source lives. Modules maps a module or package path to its directory.
type Roots struct {
	Goroot  string            `json:"goroot"`
	Modules map[string]string `json:"modules"`
}

// directory returns where a package should be, or "" when no root covers it.
func (r Roots) directory(importPath string) string {
	if !filepath.IsLocal(importPath) || path.Clean(importPath) != importPath {
		return ""
	}
	for prefix := importPath; prefix != "."; prefix = path.Dir(prefix) {
		if root, ok := r.Modules[prefix]; ok {
			return filepath.Join(root, strings.TrimPrefix(importPath, prefix))
		}
	}
	if looksStandard(importPath) {
		return filepath.Join(r.Goroot, "src", importPath)
	}
	return ""
}

func looksStandard(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	return !strings.Contains(first, ".")
}

var majorSuffix = regexp.MustCompile(`[./]v[0-9]+$`)

// usualName guesses a package's name from its path, by convention.
func usualName(importPath string) string {
	name := path.Base(majorSuffix.ReplaceAllString(importPath, ""))
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(name, "go-"), "-go"), ".go")
}

// A sourceFile is read and parsed at most once, whichever platforms use it.
type sourceFile struct {
	name   string
	text   func() string
	syntax func() *ast.File
}

func (f *sourceFile) isTest() bool { return strings.HasSuffix(f.name, "_test.go") }

func (f *sourceFile) buildsSomewhere() bool {
	return slices.ContainsFunc(platforms, func(p platform) bool { return p.builds(f.name, f.text()) })
}

type sources struct {
	Roots
	fset         *token.FileSet
	directories  map[string][]*sourceFile
	parsed       sync.Map // *token.File to *ast.File
	dropped      sync.Map // A generic method's token.Pos to the type parameters that were not parsed.
	declarations map[token.Pos]declaration
	histories    map[string]history
}

func newSources(roots Roots) *sources {
	return &sources{
		Roots:        roots,
		fset:         token.NewFileSet(),
		directories:  map[string][]*sourceFile{},
		declarations: map[token.Pos]declaration{},
	}
}

// files lists a directory's Go files. One that cannot be read counts as empty, and one with a
// syntax error gives what could be parsed.
func (s *sources) files(directory string) []*sourceFile {
	if files, ok := s.directories[directory]; ok || directory == "" {
		return files
	}
	var files []*sourceFile
	entries, _ := os.ReadDir(directory)
	for _, entry := range entries {
		if entry.IsDir() || !strings.HasSuffix(entry.Name(), ".go") {
			continue
		}
		file := &sourceFile{name: entry.Name()}
		location := filepath.Join(directory, file.name)
		file.text = sync.OnceValue(func() string {
			text, _ := os.ReadFile(location)
			return string(text)
		})
		file.syntax = sync.OnceValue(func() *ast.File {
			// Tests are read for their examples, for which go/doc needs bodies and resolved names.
			text, mode := file.text(), parser.ParseComments
			if !file.isTest() {
				text, mode = withoutBodies(text), mode|parser.SkipObjectResolution
			}
			syntax, _ := parseFile(s.fset, location, text, mode)
			s.recordDroppedParameters(syntax, text)
			s.parsed.Store(s.fset.File(syntax.FileStart), syntax)
			return syntax
		})
		files = append(files, file)
	}
	s.directories[directory] = files
	return files
}

// buildable returns the files that make up a directory's package on a platform.
func (s *sources) buildable(directory string, p platform, tags ...string) []*sourceFile {
	return slices.DeleteFunc(slices.Clone(s.files(directory)), func(file *sourceFile) bool {
		// The name alone rules out most other platforms' files, which saves reading them.
		return file.isTest() || !p.builds(file.name, "package p") || !p.builds(file.name, file.text(), tags...)
	})
}

func parseAll(files []*sourceFile) []*ast.File {
	syntax := make([]*ast.File, len(files))
	var group sync.WaitGroup
	for i, file := range files {
		group.Add(1)
		go func() {
			defer group.Done()
			syntax[i] = file.syntax()
		}()
	}
	group.Wait()
	return syntax
}

func importPathOf(spec *ast.ImportSpec) string { return strings.Trim(spec.Path.Value, "\"`") }
