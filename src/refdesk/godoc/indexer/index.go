package main

import (
	"go/ast"
	"go/doc"
	"go/types"
	"maps"
	"slices"
	"strings"
)

type indexRequest struct {
	Roots
	Packages []string `json:"packages"`
}

type indexReply struct {
	Packages []packageIndex `json:"packages"`
	// Missing lists imports that would add members to these packages' types.
	Missing []string `json:"missing,omitempty"`
}

type packageIndex struct {
	Path       string    `json:"path"`
	Name       string    `json:"name"`
	Doc        string    `json:"doc,omitempty"`
	Deprecated string    `json:"deprecated,omitempty"`
	Platforms  []string  `json:"platforms,omitempty"`
	Symbols    []symbol  `json:"symbols,omitempty"`
	Examples   []example `json:"examples,omitempty"`
}

type example struct {
	Name string `json:"name,omitempty"`
	Code string `json:"code"`
}

func indexPackages(request indexRequest) indexReply {
	reply := indexReply{Packages: []packageIndex{}}
	missing := map[string]bool{}
	s := newSources(request.Roots)
	for batch := range slices.Chunk(request.Packages, 50) {
		// Starting afresh lets go of syntax trees, so a large module needs no more memory.
		histories := s.histories
		s = newSources(request.Roots)
		s.histories = histories
		loaders := map[platform]*loader{}
		for _, p := range platforms {
			loaders[p] = newLoader(s, p, reachOfMembers)
			loaders[p].missing = missing
		}
		for _, importPath := range batch {
			reply.Packages = append(reply.Packages, s.indexPackage(importPath, loaders))
		}
	}
	reply.Missing = slices.Sorted(maps.Keys(missing))
	return reply
}

// A variant is the platforms on which a package is made of the same files.
type variant struct {
	files     []*sourceFile
	platforms []platform
}

func (s *sources) variants(directory string) []variant {
	var variants []variant
	for _, p := range platforms {
		files := s.buildable(directory, p)
		at := slices.IndexFunc(variants, func(v variant) bool { return slices.Equal(v.files, files) })
		if at >= 0 {
			variants[at].platforms = append(variants[at].platforms, p)
		} else if len(files) > 0 {
			variants = append(variants, variant{files, []platform{p}})
		}
	}
	return variants
}

func (s *sources) indexPackage(importPath string, loaders map[platform]*loader) packageIndex {
	index := packageIndex{Path: importPath}
	symbols := map[string]*symbol{}
	availability := map[string][]platform{}
	for _, v := range s.variants(s.directory(importPath)) {
		pkg := loaders[v.platforms[0]].load(importPath)
		if index.Name == "" {
			text := packageComment(parseAll(v.files))
			index.Name, index.Doc, index.Deprecated = pkg.Name(), markdown(text), deprecation(text)
		}
		availability[""] = append(availability[""], v.platforms...)
		add := func(name string, object types.Object, owner *types.TypeName) {
			if symbols[name] == nil {
				described := s.describe(object, owner)
				symbols[name] = &described
			}
			availability[name] = append(availability[name], v.platforms...)
		}
		for _, name := range pkg.Scope().Names() {
			object := pkg.Scope().Lookup(name)
			if !object.Exported() && importPath != "builtin" {
				continue
			}
			add(name, object, nil)
			if owner, ok := object.(*types.TypeName); ok {
				for _, member := range members(owner.Type()) {
					add(name+"."+member.Name(), member, owner)
				}
			}
		}
	}
	index.Platforms = describePlatforms(availability[""])
	for _, found := range s.examples(s.directory(importPath)) {
		// ExampleT_M_suffix: a part that starts with a capital continues the name.
		parts := strings.Split(found.Name, "_")
		end := 0
		for end < len(parts) && ast.IsExported(parts[end]) {
			end++
		}
		found.Name = strings.Trim(strings.Join(parts[end:], " "), " ")
		if end == 0 {
			index.Examples = append(index.Examples, found)
		} else if owner := symbols[strings.Join(parts[:end], ".")]; owner != nil {
			owner.Examples = append(owner.Examples, found)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(symbols)) {
		symbols[name].Platforms = describePlatforms(availability[name])
		index.Symbols = append(index.Symbols, *symbols[name])
	}
	return index
}

func packageComment(files []*ast.File) string {
	var comments []string
	for _, file := range files {
		// A licence header that touches the package clause has no synopsis.
		if text := file.Doc.Text(); new(doc.Package).Synopsis(text) != "" || deprecation(text) != "" {
			comments = append(comments, text)
		}
	}
	return strings.Join(comments, "\n")
}

func (s *sources) examples(directory string) []example {
	tests := slices.DeleteFunc(slices.Clone(s.files(directory)), func(file *sourceFile) bool {
		return !file.isTest() || !strings.Contains(file.text(), "\nfunc Example") || !file.buildsSomewhere()
	})
	var examples []example
	for _, found := range doc.Examples(parseAll(tests)...) {
		code := s.print(found.Code, found.Comments)
		if _, isBody := found.Code.(*ast.BlockStmt); isBody {
			code = strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(code, "{"), "}"), "\n\t", "\n")
		} else if _, rest, ok := strings.Cut("\n"+code, "\npackage "); ok {
			code = "package " + rest
		}
		examples = append(examples, example{found.Name, strings.TrimSpace(code)})
	}
	return examples
}
