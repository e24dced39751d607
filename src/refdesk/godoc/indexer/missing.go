package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// A missingName is a name that a package or type does not have.
type missingName struct {
	Package string `json:"package"`
	// Owner is the type, for a field or method.
	Owner string `json:"owner,omitempty"`
	Name  string `json:"name"`
	// Candidates maps the names that it does have to their signatures.
	Candidates map[string]string `json:"candidates"`
}

// mostProblems bounds the reply, in which each missing name carries its candidates.
const mostProblems = 200

// mostWithCandidates is lower for bare names, whose candidates are a whole package's.
const mostWithCandidates = 20

// findMissingNames walks the syntax, because go/types withholds some errors after its first.
func (in *inspection) findMissingNames() {
	for node := range in.nodes() {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			if imported := in.importedAs(node.X); imported != nil {
				in.checkPackageMember(imported, node)
			} else if owner := in.info.TypeOf(node.X); owner != nil && in.info.Selections[node] == nil {
				in.checkMember(owner, node.Sel, false)
			}
		case *ast.CompositeLit:
			owner := in.info.TypeOf(node)
			if owner == nil {
				continue
			}
			if _, isStruct := pointee(owner).Underlying().(*types.Struct); isStruct {
				for _, element := range node.Elts {
					if pair, ok := element.(*ast.KeyValueExpr); ok {
						if key, ok := pair.Key.(*ast.Ident); ok && in.info.Uses[key] == nil {
							in.checkMember(owner, key, true)
						}
					}
				}
			}
		}
	}
}

// importedAs returns the package that an expression names, if it was really read.
func (in *inspection) importedAs(expression ast.Expr) *types.Package {
	name, ok := expression.(*ast.Ident)
	if !ok {
		return nil
	}
	object := in.info.Uses[name]
	if scope := in.info.Scopes[in.fileAt(name.Pos())]; object == nil && name.Obj == nil && scope != nil {
		object = scope.Lookup(name.Name)
	}
	if imported, ok := object.(*types.PkgName); ok {
		return in.packages[imported.Imported().Path()]
	}
	return nil
}

func (in *inspection) checkPackageMember(imported *types.Package, selector *ast.SelectorExpr) {
	if object := imported.Scope().Lookup(selector.Sel.Name); object != nil && object.Exported() {
		return
	}
	var candidates []types.Object
	for _, name := range imported.Scope().Names() {
		if ast.IsExported(name) {
			candidates = append(candidates, imported.Scope().Lookup(name))
		}
	}
	in.reportMissing(selector.Sel, imported, "", candidates, "undefined: "+types.ExprString(selector), in.isStandard(imported))
}

func (in *inspection) checkMember(owner types.Type, name *ast.Ident, isKey bool) {
	if found, index, _ := types.LookupFieldOrMethod(owner, true, in.pkg, name.Name); found != nil || index != nil {
		in.promotedKeys[name.Pos()] = isKey && len(index) > 1
		return
	}
	if in.hasUnknownMembers(owner) {
		in.settled[name.Pos()] = true
		return
	}
	if !isKey && slices.ContainsFunc(embeddedTypes(owner), in.mayGainMethods) {
		in.settled[name.Pos()] = true
		in.unknown[strings.TrimPrefix(types.TypeString(pointee(owner), in.qualifier), "*")+"."+name.Name] = true
		return
	}
	named := namedType(owner)
	if named == nil || named.Obj().Pkg() == nil || types.IsInterface(pointee(owner)) && pointee(owner) != owner {
		return // The checker's own words say more.
	}
	candidates, what := members(owner), "field or method"
	if named.Obj().Pkg() == in.pkg {
		candidates = append(candidates, unexportedMembers(named)...)
	}
	if isKey {
		candidates, what = slices.DeleteFunc(candidates, func(o types.Object) bool { return kindOf(o) != "field" }), "field"
	}
	message := types.TypeString(owner, in.qualifier) + " has no " + what + " " + name.Name
	in.reportMissing(name, named.Obj().Pkg(), named.Obj().Name(), candidates, message, in.hasStandardMembers(owner))
}

// undefined describes a bare name that a whole package does not declare.
func (in *inspection) undefined(position token.Pos, name string) problem {
	found := problem{Message: "undefined: " + name, Doubt: in.doubtFromOtherBuilds(in.pkg, "", name)}
	if file := in.fileAt(position); qualifiersIn(file)[name] {
		for importPath := range in.guessImports(file, false) {
			if usualName(importPath) == name {
				found.Fix = "import " + strconv.Quote(importPath)
				return found
			}
		}
	}
	if len(in.problems) >= mostWithCandidates {
		return found
	}
	var visible []types.Object
	for scope := in.pkg.Scope().Innermost(position); scope != nil && scope != types.Universe; scope = scope.Parent() {
		for _, each := range scope.Names() {
			visible = append(visible, scope.Lookup(each))
		}
	}
	found.Missing = in.missingName(in.pkg, "", name, visible)
	return found
}

func (in *inspection) missingName(pkg *types.Package, owner, name string, candidates []types.Object) *missingName {
	missing := &missingName{pkg.Path(), owner, name, map[string]string{}}
	for _, candidate := range candidates {
		if found, ok := in.declarationOf(candidate); ok {
			shown := signature(candidate, found)
			if candidate.Pkg().Path() != missing.Package {
				shown = qualified(shown, candidate)
			}
			missing.Candidates[candidate.Name()] = shown
		} else if _, isType := candidate.(*types.TypeName); isType {
			missing.Candidates[candidate.Name()] = "type " + candidate.Name()
		} else {
			missing.Candidates[candidate.Name()] = types.ObjectString(candidate, in.qualifier)
		}
	}
	return missing
}

func (in *inspection) reportMissing(name *ast.Ident, pkg *types.Package, owner string, candidates []types.Object, message string, mayBeNew bool) {
	in.settled[name.Pos()] = true
	if len(in.problems) >= mostProblems {
		return
	}
	missing := in.missingName(pkg, owner, name.Name, candidates)
	found := problem{Message: message, Missing: missing}
	if mayBeNew {
		found.MendedFrom = ownMinor + 1
	}
	if found.Doubt = in.doubtFromOtherBuilds(pkg, owner, name.Name); found.Doubt == "" && in.inferred[pkg.Path()].isGuess && owner == "" {
		found.Doubt = "no import says that " + pkg.Name() + " is the standard " + pkg.Path()
	}
	in.report(name.Pos(), found)
}

// doubtFromOtherBuilds looks in files for other platforms and build tags, and in the test files
// that export names to the package's external tests.
func (in *inspection) doubtFromOtherBuilds(pkg *types.Package, owner, name string) string {
	directory := in.directory(pkg.Path())
	if pkg == in.pkg {
		if !in.isWhole {
			return ""
		}
		directory = in.directory(strings.TrimSuffix(pkg.Path(), "_test"))
	}
	included := in.buildable(directory, in.platform, in.tags...)
	for _, file := range in.files(directory) {
		if slices.Contains(included, file) || file.isTest() && pkg != in.pkg && in.pkg.Name() != pkg.Name()+"_test" {
			continue
		}
		// What an experiment adds to the standard library is not there for ordinary builds.
		if !strings.Contains(file.text(), name) || strings.Contains(file.text(), "//go:build goexperiment.") || file.syntax().Name.Name != pkg.Name() {
			continue
		}
		if in.platform.builds(file.name, file.text(), in.tags...) && in.isWhole {
			continue // It is a test file, and has been read.
		}
		scratch := newSources(in.Roots)
		scratch.recordDeclarations(file.syntax())
		for _, found := range scratch.declarations {
			if found.name == name && (found.owner == owner || pkg == in.pkg && owner != "" && found.owner != "") && (pkg == in.pkg || ast.IsExported(name)) {
				in.isPortable = false
				return "it is declared in " + file.name + ", which only some builds include"
			}
		}
	}
	return ""
}

func unexportedMembers(named *types.Named) []types.Object {
	var all []types.Object
	for method := range named.Methods() {
		all = append(all, method)
	}
	switch underlying := named.Underlying().(type) {
	case *types.Struct:
		for field := range underlying.Fields() {
			all = append(all, field)
		}
	case *types.Interface:
		for method := range underlying.Methods() {
			all = append(all, method)
		}
	}
	return slices.DeleteFunc(all, types.Object.Exported)
}

func (in *inspection) qualifier(pkg *types.Package) string {
	if pkg == in.pkg {
		return ""
	}
	return pkg.Name()
}
