package main

import (
	"go/ast"
	"regexp"
	"slices"
	"strings"
)

var (
	testName       = regexp.MustCompile(`^(Test|Benchmark|Fuzz)($|[^\p{Ll}])`)
	suppliesBodies = regexp.MustCompile(`(?m)^//(go:linkname|go:wasmimport|extern) `)
	declaresMain   = regexp.MustCompile(`\bfunc\s+main\s*\(`)
)

// missingMain is what only the linker refuses.
func missingMain(codes []*code, isReviewed map[string]bool) []problem {
	at := slices.IndexFunc(codes, func(source *code) bool {
		return isReviewed[source.name] && source.packageName == "main" && !source.isTest() && target{platform: host}.builds(source)
	})
	if at < 0 || slices.ContainsFunc(codes, func(source *code) bool { return declaresMain.MatchString(source.text) }) {
		return nil
	}
	return []problem{{place: place{codes[at].name, 1}, Message: "function main is undeclared in the main package", Doubt: "a plugin needs none"}}
}

// applyBuildRules finds what the go command refuses although the type checker does not.
func (in *inspection) applyBuildRules() {
	for _, file := range in.syntax {
		isTest := in.codeAt(file.Pos()).isTest()
		if isTest {
			for _, function := range misshapenTests(file) {
				in.report(function.Pos(), problem{
					Message: "wrong signature for " + function.Name.Name + ": go test takes it for a test, which has one *testing parameter and no result",
					Fix:     "If it is a helper, give it a name that starts otherwise.",
				})
			}
		}
		if in.isWhole {
			in.checkImports(file)
			if !isTest {
				in.refuseTestsNames(file)
			}
		}
	}
}

func (in *inspection) bodiless(file *ast.File) []int {
	var lines []int
	if !suppliesBodies.MatchString(in.codeAt(file.Pos()).text) {
		for _, decl := range file.Decls {
			if function, ok := decl.(*ast.FuncDecl); ok && function.Body == nil {
				lines = append(lines, in.line(function.Pos()))
			}
		}
	}
	return lines
}

func misshapenTests(file *ast.File) []*ast.FuncDecl {
	var found []*ast.FuncDecl
	for _, decl := range file.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && function.Recv == nil && testName.MatchString(function.Name.Name) {
			if function.Type.Params.NumFields() != 1 || function.Type.Results.NumFields() > 0 {
				found = append(found, function)
			}
		}
	}
	return found
}

func (in *inspection) checkImports(file *ast.File) {
	importer := strings.TrimSuffix(in.pkg.Path(), "_test")
	for _, spec := range file.Imports {
		imported := importPathOf(spec)
		at := strings.LastIndex("/"+imported+"/", "/internal/")
		if in.missing[imported] {
			continue
		} else if at == 0 || at > 0 && !strings.HasPrefix(importer+"/", imported[:at]) {
			in.report(spec.Pos(), problem{Message: "use of internal package " + imported + " not allowed"})
		} else if loaded := in.packages[imported]; loaded != nil && loaded.Name() == "main" && !in.codeAt(file.Pos()).isTest() && len(in.tags) == 0 {
			// A file under a tag such as tools imports programs only to pin their versions.
			in.report(spec.Pos(), problem{Message: imported + " is a program, not an importable package"})
		} else if route := in.routeBack(imported, map[string]bool{}); route != nil {
			in.report(spec.Pos(), problem{Message: "import cycle not allowed: " + importer + " imports " + strings.Join(route, ", which imports ")})
		}
	}
}

// routeBack gives a chain of imports within the code's own module that ends at the code's package.
func (in *inspection) routeBack(from string, seen map[string]bool) []string {
	if from == in.pkg.Path() {
		return []string{from}
	}
	if seen[from] || in.moduleOf(from) != in.moduleOf(in.pkg.Path()) {
		return nil
	}
	seen[from] = true
	for _, next := range in.importsOf(from) {
		if route := in.routeBack(next, seen); route != nil {
			return slices.Insert(route, 0, from)
		}
	}
	return nil
}

func (l *loader) importsOf(importPath string) []string {
	paths, ok := l.importLists[importPath]
	if !ok {
		for _, file := range l.buildable(l.directory(importPath), l.platform, l.tags...) {
			paths = append(paths, importsIn(file.text())...)
		}
		slices.Sort(paths)
		paths = slices.Compact(paths)
		l.importLists[importPath] = paths
	}
	return paths
}

func (r Roots) moduleOf(importPath string) string {
	longest := ""
	for module := range r.Modules {
		if len(module) > len(longest) && strings.HasPrefix(importPath+"/", module+"/") {
			longest = module
		}
	}
	return longest
}

// refuseTestsNames makes up for checking a package and its tests in one go.
func (in *inspection) refuseTestsNames(file *ast.File) {
	for node := range ast.Preorder(file) {
		if name, ok := node.(*ast.Ident); ok {
			if object := in.info.Uses[name]; object != nil && object.Pkg() == in.pkg {
				if home := in.codes[in.fset.File(object.Pos())]; home != nil && home.isTest() {
					in.report(name.Pos(), problem{Message: "undefined: " + name.Name + " (it is declared in " + home.name + ", which only tests include)"})
				}
			}
		}
	}
}
