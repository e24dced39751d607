package main

import (
	"go/parser"
	"go/scanner"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

// What is written to teach says more about what people use than a test or an implementation does.
const teachingWeight = 4

const largestTextBytes = 1 << 20

// usage counts the files of a module that mention each name. It goes by spelling, and not by type.
type usage struct {
	// Names is keyed by import path, then by "Name" for a package's own name, ".Name" for any field
	// or method in a file that sees the package, and "" for an import of the package.
	Names map[string]map[string]int `json:"names"`
	// Prose is keyed by "pkg.Name" and ".Name", as Markdown files and package comments spell them.
	Prose map[string]int `json:"prose"`
}

var (
	generatedNotice = regexp.MustCompile(`(?i)generated.*do not edit|do not edit.*generated|file generated`)
	teachingPath    = regexp.MustCompile(`(?i)example|sample|tutorial`)
	selection       = regexp.MustCompile(`(\w*)(\.[A-Z]\w*)`)
)

func isGenerated(text string) bool {
	header, _, _ := strings.Cut(text, "\npackage ")
	return generatedNotice.MatchString(header)
}

func countUsage(request packagesRequest) usage {
	counts := usage{map[string]map[string]int{}, map[string]int{}}
	packageNames := map[string]string{}
	for _, entry := range listPackages(request) {
		packageNames[entry.Path] = entry.Name
	}
	root := os.DirFS(request.Directory)
	fs.WalkDir(root, ".", func(relative string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		name := entry.Name()
		if entry.IsDir() && relative != "." && (name[0] == '.' || slices.Contains(foreignFolders, name)) {
			return fs.SkipDir
		}
		isCode := strings.HasSuffix(name, ".go")
		// A list of changes names what is new or broken, and not what is used.
		isProse := strings.HasSuffix(name, ".md") && !strings.Contains(strings.ToLower(name), "change")
		if info, err := entry.Info(); err != nil || !info.Mode().IsRegular() || info.Size() > largestTextBytes || !isCode && !isProse {
			return nil
		}
		content, _ := fs.ReadFile(root, relative)
		if isProse {
			counts.addProse(string(content))
		} else if !isGenerated(string(content)) {
			counts.addCode(path.Join(request.Module, relative), content, teachingPath.MatchString(relative), packageNames)
		}
		return nil
	})
	return counts
}

func (u usage) addProse(text string) {
	seen := map[string]bool{}
	for _, match := range selection.FindAllStringSubmatch(text, -1) {
		seen[match[0]], seen[match[2]] = true, true
	}
	for name := range seen {
		u.Prose[name] += teachingWeight
	}
}

func (u usage) addCode(filePath string, content []byte, teaches bool, packageNames map[string]string) {
	fset := token.NewFileSet()
	header, _ := parser.ParseFile(fset, "", content, parser.ImportsOnly|parser.ParseComments)
	u.addProse(header.Doc.Text())
	imported := map[string]string{}
	seen := map[string]map[string]bool{}
	for _, spec := range header.Imports {
		importPath := importPathOf(spec)
		name, isOwn := packageNames[importPath]
		if isOwn {
			seen[importPath] = map[string]bool{"": true}
		} else {
			name = usualName(importPath)
		}
		if spec.Name != nil {
			name = spec.Name.Name
		}
		imported[name] = importPath
	}
	bare, members := map[string]bool{}, map[string]bool{}
	var tokens scanner.Scanner
	tokens.Init(fset.AddFile("", -1, len(content)), content, nil, 0)
	var previous token.Token
	var qualifier string
	for {
		_, kind, text := tokens.Scan()
		if kind == token.EOF {
			break
		}
		if kind == token.IDENT && token.IsExported(text) {
			if importPath := imported[qualifier]; previous != token.PERIOD {
				bare[text] = true
			} else if importPath == "" {
				members["."+text] = true
			} else if seen[importPath] != nil {
				seen[importPath][text] = true
			}
		}
		if kind != token.PERIOD {
			qualifier = text
		}
		previous = kind
	}
	// A package's tests use it as a caller would. Its other files do not.
	if own := path.Dir(filePath); seen[own] == nil && strings.HasSuffix(filePath, "_test.go") {
		seen[own] = bare
	}
	weight := 1
	if teaches {
		weight = teachingWeight
	}
	for importPath, names := range seen {
		if u.Names[importPath] == nil {
			u.Names[importPath] = map[string]int{}
		}
		maps.Copy(names, members)
		for name := range names {
			u.Names[importPath][name] += weight
		}
	}
}
