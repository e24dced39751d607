package main

import (
	"errors"
	"go/ast"
	"go/types"
	"maps"
	"path/filepath"
	"strings"
)

var errNotLoaded = errors.New("not loaded")

// A loader type-checks packages from source, for one platform. The stock importers would run
// cgo and the go command. It skips function bodies, and imports beyond its reach.
type loader struct {
	*sources
	platform platform
	tags     []string
	reach    reach
	packages map[string]*types.Package
	// missing holds the imports that were needed and not found.
	missing     map[string]bool
	importLists map[string][]string
}

func newLoader(s *sources, p platform, r reach) *loader {
	return &loader{s, p, nil, r, map[string]*types.Package{}, map[string]bool{}, map[string][]string{}}
}

type importerFunc func(importPath string) (*types.Package, error)

func (f importerFunc) Import(importPath string) (*types.Package, error) { return f(importPath) }

// Import gives a placeholder along with an error, so that go/types knows the package's likely
// name and stays silent about its members.
func (l *loader) Import(importPath string) (*types.Package, error) {
	if loaded := l.load(importPath); loaded != nil {
		return loaded, nil
	}
	l.missing[importPath] = true
	return types.NewPackage(importPath, usualName(importPath)), errNotLoaded
}

// load returns nil for a package with no files on this platform, and within an import cycle.
func (l *loader) load(importPath string) *types.Package {
	if loaded, ok := l.packages[importPath]; ok {
		return loaded
	}
	importDepth.Add(1)
	defer importDepth.Add(-1)
	l.packages[importPath] = nil
	directory := l.directory(importPath)
	files := parseAll(l.buildable(directory, l.platform, l.tags...))
	if len(files) == 0 {
		return nil
	}
	standard := strings.HasPrefix(directory, filepath.Join(l.Goroot, "src"))
	needed := l.neededImports(files)
	config := types.Config{
		IgnoreFuncBodies: true,
		FakeImportC:      true,
		Sizes:            types.SizesFor("gc", l.platform.architecture()),
		Error:            func(error) {},
		Importer: importerFunc(func(imported string) (*types.Package, error) {
			switch {
			case imported == "unsafe":
				return types.Unsafe, nil
			case !needed[imported]:
				return types.NewPackage(imported, usualName(imported)), errNotLoaded
			case standard && !looksStandard(imported):
				return l.Import("vendor/" + imported)
			}
			return l.Import(imported)
		}),
	}
	l.packages[importPath], _ = config.Check(importPath, l.fset, files, nil)
	return l.packages[importPath]
}

func (l *loader) neededImports(files []*ast.File) map[string]bool {
	used := l.reach(files)
	unexplained := maps.Clone(used)
	needed := map[string]bool{}
	var unnamed []string
	for _, file := range files {
		for _, spec := range file.Imports {
			importPath := importPathOf(spec)
			name := usualName(importPath)
			if spec.Name != nil {
				name = spec.Name.Name
			}
			if used[name] || name == "." {
				needed[importPath] = true
				delete(unexplained, name)
			} else if spec.Name == nil && !looksStandard(importPath) {
				unnamed = append(unnamed, importPath)
			}
		}
	}
	// A qualifier that is left over may be an import whose name breaks with convention.
	for _, importPath := range unnamed {
		for name := range unexplained {
			if strings.Contains(strings.ReplaceAll(strings.ToLower(importPath), "-", ""), name) {
				needed[importPath] = true
			}
		}
	}
	return needed
}
