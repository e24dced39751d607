package main

import (
	"go/types"
	"slices"
	"strings"
)

// typesByMethod files a package's exported concrete types under the names of their methods.
func typesByMethod(pkg *types.Package) map[string][]*types.TypeName {
	byMethod := map[string][]*types.TypeName{}
	for _, name := range pkg.Scope().Names() {
		if object, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok && object.Exported() {
			// A pointer to an interface has no methods, which leaves interfaces out.
			for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
				byMethod[method.Obj().Id()] = append(byMethod[method.Obj().Id()], object)
			}
		}
	}
	return byMethod
}

// implementers names each type as "T" or, if only a pointer to it will do, as "*T".
func (s *sources) implementers(t types.Type, byMethod func() map[string][]*types.TypeName) []string {
	wanted, ok := t.Underlying().(*types.Interface)
	if !ok || wanted.NumMethods() == 0 || !wanted.IsMethodSet() {
		return nil
	}
	if slices.ContainsFunc(embeddedTypes(t), func(each types.Type) bool { return each.Underlying() == types.Typ[types.Invalid] }) {
		return nil
	}
	var names []string
	for _, candidate := range byMethod()[wanted.Method(0).Id()] {
		if s.hasMethodsOf(candidate.Type(), wanted) {
			names = append(names, candidate.Name())
		} else if s.hasMethodsOf(types.NewPointer(candidate.Type()), wanted) {
			names = append(names, "*"+candidate.Name())
		}
	}
	return names
}

// hasMethodsOf stands in for types.Implements, to which the types of all unread imports are alike.
func (s *sources) hasMethodsOf(t types.Type, wanted *types.Interface) bool {
	for method := range wanted.Methods() {
		object, _, _ := types.LookupFieldOrMethod(t, false, method.Pkg(), method.Name())
		found, ok := object.(*types.Func)
		if !ok {
			return false
		}
		if strings.Contains(method.Type().String()+found.Type().String(), "invalid type") {
			if s.unqualifiedShape(method) != s.unqualifiedShape(found) {
				return false
			}
		} else if !types.Identical(method.Type(), found.Type()) {
			return false
		}
	}
	return true
}

// unqualifiedShape leaves out package names, which differ from one file to the next.
func (s *sources) unqualifiedShape(method *types.Func) string {
	found, _ := s.declarationOf(method)
	return packageQualifier.ReplaceAllString(shape(method, found), "")
}
