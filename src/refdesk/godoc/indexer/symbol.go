package main

import (
	"go/ast"
	"go/doc"
	"go/doc/comment"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

type symbol struct {
	// Name is "Get", or "Client.Do" for a field or method.
	Name       string `json:"name"`
	Kind       string `json:"kind"`
	Signature  string `json:"signature"`
	Shape      string `json:"shape,omitempty"`
	Definition string `json:"definition,omitempty"`
	Doc        string `json:"doc,omitempty"`
	Summary    string `json:"summary,omitempty"`
	Deprecated string `json:"deprecated,omitempty"`
	// Origin is the type that declares a promoted or aliased member, such as "bufio.Reader".
	Origin string `json:"origin,omitempty"`
	// Yields is the package's type that a function returns or a value has.
	Yields    string   `json:"yields,omitempty"`
	Platforms []string `json:"platforms,omitempty"`
	// Constraint is the //go:build expression of a name that needs build tags.
	Constraint string `json:"constraint,omitempty"`
	Generated  bool   `json:"generated,omitempty"`
	// Implementers are the package's exported types that satisfy an interface.
	Implementers []string  `json:"implementers,omitempty"`
	Examples     []example `json:"examples,omitempty"`
	Source       *excerpt  `json:"source,omitempty"`
	release
}

func kindOf(object types.Object) string {
	switch object := object.(type) {
	case *types.Const:
		return "const"
	case *types.TypeName:
		return "type"
	case *types.Var:
		if object.IsField() {
			return "field"
		}
	case *types.Func:
		if object.Signature().Recv() != nil {
			return "method"
		}
		return "func"
	}
	return "var"
}

// describe documents an object. For a field or method, owner is the type it was reached through.
func (s *sources) describe(object types.Object, owner *types.TypeName) symbol {
	described := symbol{Name: object.Name(), Kind: kindOf(object)}
	found, ok := s.declarationOf(object)
	if ok {
		described.Signature = signature(object, found)
		described.Shape = shape(object, found)
		described.Definition = s.definition(found)
		described.Doc = markdown(found.doc)
		described.Deprecated = deprecation(found.doc)
		described.Summary = new(doc.Package).Synopsis(found.doc)
		described.Generated = found.generated
	} else {
		// Such as the Error method of an embedded error.
		described.Signature = types.ObjectString(object, (*types.Package).Name)
	}
	if owner == nil {
		described.Yields = yields(object, found)
		described.release = s.releaseOf(object.Pkg(), object.Name())
		return described
	}
	described.Name = owner.Name() + "." + object.Name()
	described.release = s.releaseOf(owner.Pkg(), described.Name)
	if ok && (object.Pkg() != owner.Pkg() || found.owner != owner.Name()) {
		if ast.IsExported(found.owner) {
			described.Origin = object.Pkg().Name() + "." + found.owner
		} else if described.Kind == "method" {
			_, rest, _ := strings.Cut(described.Signature, ") ")
			described.Signature = "func (" + receiverFor(object, owner) + ") " + rest
		}
	}
	if ok && object.Pkg() != owner.Pkg() {
		described.Signature = qualified(described.Signature, object)
	}
	if !described.listed {
		// Go's API files leave out what a type gains by alias or by embedding a struct.
		inherited := s.releaseOf(object.Pkg(), found.owner+"."+object.Name())
		described.Added = max(inherited.Added, s.releaseOf(owner.Pkg(), owner.Name()).Added)
	}
	return described
}

func receiverFor(method types.Object, owner *types.TypeName) string {
	if types.NewMethodSet(owner.Type()).Lookup(method.Pkg(), method.Name()) == nil {
		return "*" + owner.Name()
	}
	return owner.Name()
}

func yields(object types.Object, found declaration) string {
	if function, ok := found.node.(*ast.FuncDecl); ok && function.Type.Results.NumFields() > 0 {
		name := typeName(function.Type.Results.List[0].Type)
		local := object.Pkg().Scope().Lookup(name.Name)
		if local != nil && local.Exported() && len(qualifiersIn(function.Type.Results.List[0])) == 0 {
			return name.Name
		}
	} else if _, isValue := found.node.(*ast.ValueSpec); isValue {
		if named := namedType(object.Type()); named != nil && named.Obj().Pkg() == object.Pkg() && named.Obj().Exported() {
			return named.Obj().Name()
		}
	}
	return ""
}

// namedType looks through aliases and one pointer.
func namedType(t types.Type) *types.Named {
	named, _ := types.Unalias(pointee(t)).(*types.Named)
	return named
}

func pointee(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// embeddedTypes lists t and all that it embeds, at any depth.
func embeddedTypes(t types.Type) []types.Type {
	all := []types.Type{pointee(t)}
	add := func(embedded types.Type) {
		same := func(other types.Type) bool {
			a, b := namedType(embedded), namedType(other)
			return a != nil && b != nil && a.Obj() == b.Obj()
		}
		if !slices.ContainsFunc(all, same) {
			all = append(all, pointee(embedded))
		}
	}
	for i := 0; i < len(all); i++ {
		switch underlying := all[i].Underlying().(type) {
		case *types.Struct:
			for field := range underlying.Fields() {
				if field.Embedded() {
					add(field.Type())
				}
			}
		case *types.Interface:
			for embedded := range underlying.EmbeddedTypes() {
				add(embedded)
			}
		}
	}
	return all
}

// members lists the exported fields and methods of an addressable t, promoted ones included.
func members(t types.Type) []types.Object { return membersSeenFrom(nil, t) }

// membersSeenFrom adds the unexported members that a package may use.
func membersSeenFrom(viewer *types.Package, t types.Type) []types.Object {
	var names []string
	for _, each := range embeddedTypes(t) {
		if structure, ok := each.Underlying().(*types.Struct); ok {
			for field := range structure.Fields() {
				names = append(names, field.Name())
			}
		}
	}
	for _, receiver := range []types.Type{t, types.NewPointer(t)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			names = append(names, method.Obj().Name())
		}
	}
	slices.Sort(names)
	var found []types.Object
	for _, name := range slices.Compact(names) {
		// The lookup settles shadowing and ambiguity as the compiler does.
		if member, _, _ := types.LookupFieldOrMethod(t, true, viewer, name); member != nil && (member.Exported() || viewer != nil) {
			found = append(found, member)
		}
	}
	return found
}

var deprecationParagraph = regexp.MustCompile(`(?m)^Deprecated: ?((?:.+\n?)+)`)

func deprecation(text string) string {
	if match := deprecationParagraph.FindStringSubmatch(text); match != nil {
		return strings.Join(strings.Fields(match[1]), " ")
	}
	return ""
}

// markdown keeps a comment's words as written. The stock printer would escape every underscore
// and asterisk, which spoils the names that a reader copies.
func markdown(text string) string {
	parser := comment.Parser{
		LookupPackage: func(name string) (string, bool) { return name, true },
		LookupSym:     func(_, _ string) bool { return true },
	}
	parsed := parser.Parse(text)
	plain := comment.Printer{TextWidth: -1}
	var blocks []string
	for _, block := range parsed.Content {
		rendered := strings.Trim(string(plain.Text(&comment.Doc{Content: []comment.Block{block}})), "\n")
		switch block := block.(type) {
		case *comment.Code:
			fence := "```"
			for strings.Contains(block.Text, fence) {
				fence += "`"
			}
			rendered = fence + "\n" + block.Text + fence
		case *comment.Heading:
			rendered = "##" + rendered
		}
		blocks = append(blocks, rendered)
	}
	for _, link := range parsed.Links {
		blocks = append(blocks, link.Text+": "+link.URL)
	}
	return strings.Join(blocks, "\n\n")
}
