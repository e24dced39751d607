package main

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// A missingName is a name that an imported package or type does not have.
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

// findMissingNames walks the syntax, because go/types withholds some errors after its first.
func (in *inspection) findMissingNames() {
	for node := range ast.Preorder(in.file) {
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
	if object == nil && name.Obj == nil && in.pkg.Scope().NumChildren() > 0 {
		object = in.pkg.Scope().Child(0).Lookup(name.Name)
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
	if isKey {
		candidates, what = slices.DeleteFunc(candidates, func(o types.Object) bool { return kindOf(o) != "field" }), "field"
	}
	message := types.TypeString(owner, in.qualifier) + " has no " + what + " " + name.Name
	in.reportMissing(name, named.Obj().Pkg(), named.Obj().Name(), candidates, message, in.hasStandardMembers(owner))
}

func (in *inspection) reportMissing(name *ast.Ident, pkg *types.Package, owner string, candidates []types.Object, message string, mayBeNew bool) {
	in.settled[name.Pos()] = true
	if len(in.problems) >= mostProblems {
		return
	}
	missing := &missingName{pkg.Path(), owner, name.Name, map[string]string{}}
	for _, candidate := range candidates {
		if found, ok := in.declarationOf(candidate); ok {
			missing.Candidates[candidate.Name()] = signature(candidate, found)
		} else {
			missing.Candidates[candidate.Name()] = types.ObjectString(candidate, in.qualifier)
		}
	}
	found := problem{Line: in.line(name.Pos()), Message: message, Missing: missing}
	if mayBeNew {
		found.MendedFrom = ownMinor + 1
	}
	if file := in.declaredInExcludedFile(pkg, owner, name.Name); file != "" {
		in.isPortable = false
		found.Doubt = "it is declared in " + file + ", which only some builds include"
	} else if in.inferred[pkg.Path()].isGuess && owner == "" {
		found.Doubt = "no import says that " + pkg.Name() + " is the standard " + pkg.Path()
	}
	in.problems = append(in.problems, found)
}

// declaredInExcludedFile looks in files for other platforms and build tags, and in the test files
// that export names to the package's external tests.
func (in *inspection) declaredInExcludedFile(pkg *types.Package, owner, name string) string {
	directory := in.directory(pkg.Path())
	included := in.buildable(directory, in.platform)
	for _, file := range in.files(directory) {
		if slices.Contains(included, file) || file.isTest() && in.pkg.Name() != pkg.Name()+"_test" {
			continue
		}
		// What an experiment adds to the standard library is not there for ordinary builds.
		if !strings.Contains(file.text(), name) || strings.Contains(file.text(), "//go:build goexperiment.") || file.syntax().Name.Name != pkg.Name() {
			continue
		}
		scratch := newSources(in.Roots)
		scratch.recordDeclarations(file.syntax())
		for _, found := range scratch.declarations {
			if found.name == name && found.owner == owner && ast.IsExported(name) {
				return file.name
			}
		}
	}
	return ""
}

func (in *inspection) qualifier(pkg *types.Package) string {
	if pkg == in.pkg {
		return ""
	}
	return pkg.Name()
}
