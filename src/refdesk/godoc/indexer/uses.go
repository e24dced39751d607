package main

import (
	"go/ast"
	"go/types"
)

// A use is the first mention of an imported symbol in a file.
type use struct {
	place
	Package string `json:"package"`
	Symbol  symbol `json:"symbol"`
}

func (in *inspection) uses(file *ast.File) []use {
	var uses []use
	seen := map[types.Object]bool{}
	add := func(name *ast.Ident, receiver types.Type) {
		object := in.info.Uses[name]
		if object == nil || seen[object] || object.Pkg() == nil || in.packages[object.Pkg().Path()] != object.Pkg() {
			return
		}
		seen[object] = true
		var owner *types.TypeName
		if object.Parent() != object.Pkg().Scope() {
			if owner = in.ownerOf(object, receiver); owner == nil {
				return
			}
		}
		described := in.describe(object, owner)
		described.Doc, described.Definition, described.Shape = "", "", ""
		pkg := object.Pkg()
		if owner != nil {
			pkg = owner.Pkg()
			// A member as old as its type is dated by whatever gave the value. That matters for
			// aliases: os.FileInfo is much older than the fs.FileInfo it now stands for.
			if described.Added == in.releaseOf(pkg, owner.Name()).Added {
				described.Added = 0
			}
		}
		uses = append(uses, use{in.place(name.Pos()), pkg.Path(), described})
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			add(node.Sel, in.info.TypeOf(node.X))
		case *ast.Ident:
			add(node, nil)
		}
	}
	return uses
}

// ownerOf prefers the imported type that the caller sees (testing.T) to the one that declares
// the member (testing.common).
func (in *inspection) ownerOf(member types.Object, receiver types.Type) *types.TypeName {
	if receiver != nil {
		if named := namedType(receiver); named != nil && named.Obj().Pkg() == member.Pkg() {
			return named.Obj()
		}
	}
	found, _ := in.declarationOf(member)
	owner, _ := member.Pkg().Scope().Lookup(found.owner).(*types.TypeName)
	return owner
}
