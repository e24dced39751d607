package main

import (
	"go/ast"
	"go/doc"
	"go/types"
	"maps"
	"slices"
	"strings"
	"sync"
)

type indexRequest struct {
	Roots
	Packages []string `json:"packages"`
	// Only asks for one name, exported or not, with its source. Its type's members come along.
	Only string `json:"only"`
}

type indexReply struct {
	Packages []packageIndex `json:"packages"`
	// Missing lists imports that would add members to these packages' types.
	Missing []string `json:"missing,omitempty"`
}

type packageIndex struct {
	Path       string   `json:"path"`
	Name       string   `json:"name"`
	Doc        string   `json:"doc,omitempty"`
	Deprecated string   `json:"deprecated,omitempty"`
	Platforms  []string `json:"platforms,omitempty"`
	// Constraint is a //go:build expression, when the package has no files without build tags.
	Constraint string `json:"constraint,omitempty"`
	// Usage is for a command.
	Usage    string    `json:"usage,omitempty"`
	Symbols  []symbol  `json:"symbols,omitempty"`
	Examples []example `json:"examples,omitempty"`
}

type example struct {
	Name string `json:"name,omitempty"`
	Code string `json:"code"`
}

func indexPackages(request indexRequest) indexReply {
	reply := indexReply{Packages: []packageIndex{}}
	run := indexing{newSources(request.Roots), request.Only, map[string]*loader{}, map[string]bool{}}
	for _, importPath := range request.Packages {
		reply.Packages = append(reply.Packages, run.indexPackage(importPath))
	}
	reply.Missing = slices.Sorted(maps.Keys(run.missing))
	return reply
}

// An indexing is the work on one request.
type indexing struct {
	*sources
	only    string
	loaders map[string]*loader
	missing map[string]bool
}

func (run indexing) load(importPath string, p platform, tags ...string) *types.Package {
	key := string(p) + " " + strings.Join(tags, " ")
	if run.loaders[key] == nil {
		run.loaders[key] = newLoader(run.sources, p, reachOfMembers)
		run.loaders[key].tags, run.loaders[key].missing = tags, run.missing
	}
	return run.loaders[key].load(importPath)
}

// A variant is the platforms on which a package is made of the same files.
type variant struct {
	files     []*sourceFile
	platforms []platform
}

func (s *sources) variants(directory string) []variant {
	// Matching each file to each platform is slow, and most packages have no need of it.
	if !slices.ContainsFunc(s.files(directory), mayBeConstrained) {
		if files := s.buildable(directory, host); len(files) > 0 {
			return []variant{{files, platforms}}
		}
	}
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

func mayBeConstrained(file *sourceFile) bool {
	if file.isTest() {
		return false
	}
	isPortable := platform("js/wasm").builds(file.name, "package p") && host.builds(file.name, "package p")
	return !isPortable || strings.Contains(file.text(), "go:build") || strings.Contains(file.text(), "+build")
}

// names visits each name to describe, with its object and, for a member, the type that has it.
func (run indexing) names(pkg *types.Package, visit func(string, types.Object, *types.TypeName)) {
	only, onlyMember, _ := strings.Cut(run.only, ".")
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if name != only && (only != "" || !object.Exported() && pkg.Path() != "builtin") {
			continue
		}
		visit(name, object, nil)
		if owner, ok := object.(*types.TypeName); ok {
			var viewer *types.Package
			if only != "" && (!owner.Exported() || onlyMember != "") {
				viewer = pkg
			}
			for _, member := range membersSeenFrom(viewer, owner.Type()) {
				visit(name+"."+member.Name(), member, owner)
			}
		}
	}
}

func (run indexing) indexPackage(importPath string) packageIndex {
	index := packageIndex{Path: importPath}
	directory := run.directory(importPath)
	symbols := map[string]*symbol{}
	// The package's own platforms are under the empty name.
	availability := map[string][]platform{}
	var byMethod func() map[string][]*types.TypeName
	add := func(name string, object types.Object, owner *types.TypeName) {
		described := run.describe(object, owner)
		if described.Kind == "type" {
			described.Implementers = run.implementers(object.Type(), byMethod)
		}
		if name == run.only {
			described.Source = run.excerptOf(object)
		}
		symbols[name] = &described
	}
	introduce := func(pkg *types.Package, files []*sourceFile) {
		byMethod = sync.OnceValue(func() map[string][]*types.TypeName { return typesByMethod(pkg) })
		if index.Name == "" {
			text := packageComment(parseAll(files))
			index.Name, index.Doc, index.Deprecated = pkg.Name(), markdown(text), deprecation(text)
			if index.Name == "main" {
				index.Usage = commandUsage(files)
			}
		}
	}
	for _, v := range run.variants(directory) {
		pkg := run.load(importPath, v.platforms[0])
		introduce(pkg, v.files)
		availability[""] = append(availability[""], v.platforms...)
		run.names(pkg, func(name string, object types.Object, owner *types.TypeName) {
			if symbols[name] == nil {
				add(name, object, owner)
			}
			availability[name] = append(availability[name], v.platforms...)
		})
	}
	for _, file := range run.taggedFiles(directory) {
		if index.Name != "" && !run.addsNames(file.syntax(), index.Name, symbols) {
			continue
		}
		pkg := run.load(importPath, file.platforms[0], file.tags...)
		if pkg == nil {
			continue
		}
		if index.Name == "" {
			index.Constraint, availability[""] = file.constraint, file.platforms
		}
		introduce(pkg, run.buildable(directory, file.platforms[0], file.tags...))
		declares := func(object types.Object) bool {
			return file.syntax().FileStart <= object.Pos() && object.Pos() <= file.syntax().FileEnd
		}
		run.names(pkg, func(name string, object types.Object, owner *types.TypeName) {
			if symbols[name] == nil && (declares(object) || owner != nil && declares(owner)) {
				add(name, object, owner)
				symbols[name].Constraint, availability[name] = file.constraint, file.platforms
			}
		})
	}
	index.Platforms = describePlatforms(availability[""])
	for _, found := range run.examples(directory, index.Constraint != "") {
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

// addsNames reports whether a file is worth checking the package again for. Most tagged files only
// give another body to a name that is known.
func (run indexing) addsNames(file *ast.File, packageName string, known map[string]*symbol) bool {
	if file.Name.Name != packageName {
		return false
	}
	declared := newSources(run.Roots)
	declared.recordDeclarations(file)
	for _, found := range declared.declarations {
		name := strings.TrimPrefix(found.owner+"."+found.name, ".")
		if known[name] == nil && (ast.IsExported(found.name) || run.only != "") {
			return true
		}
	}
	return false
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

func (s *sources) examples(directory string, tagged bool) []example {
	tests := slices.DeleteFunc(slices.Clone(s.files(directory)), func(file *sourceFile) bool {
		return !file.isTest() || !strings.Contains(file.text(), "\nfunc Example") || !tagged && !file.buildsSomewhere()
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
