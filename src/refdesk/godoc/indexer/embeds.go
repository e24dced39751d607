package main

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"
)

var embedPattern = regexp.MustCompile("\"([^\"]*)\"|`([^`]*)`|(\\S+)")

// An embed is one pattern of a go:embed directive.
type embed struct {
	Line    int    `json:"line"`
	Pattern string `json:"pattern"`
	// IsOneFile says that the variable is a string or a slice of bytes.
	IsOneFile bool `json:"is_one_file,omitempty"`
}

// embeds gives the patterns of a file's directives, and a problem for each that is misused.
func (in *inspection) embeds(file *ast.File) (patterns []embed, problems []problem) {
	isFragment := in.codeAt(file.Pos()).isFragment
	importsEmbed := slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return importPathOf(spec) == "embed" })
	for _, group := range file.Comments {
		for _, comment := range group.List {
			listed, ok := strings.CutPrefix(comment.Text, "//go:embed ")
			if !ok || isFragment {
				continue
			}
			fault := problem{place: in.place(comment.Pos())}
			kind, isVariable := in.typeOfVariableAfter(file, comment.Pos())
			isOneFile := slices.Contains([]string{"string", "[]byte", "[]uint8"}, kind)
			switch {
			case !importsEmbed:
				fault.Message, fault.Fix = `go:embed only allowed in Go files that import "embed"`, `import _ "embed"`
			case !isVariable:
				fault.Message = "go:embed must stand above one variable of the package, with a type and no value"
			case !isOneFile && !strings.HasPrefix(kind, "struct{") && !strings.HasPrefix(kind, "[]") && kind != "invalid type":
				fault.Message, fault.Fix = "go:embed cannot apply to var of type "+kind, "Use string, []byte or embed.FS."
			default:
				for _, pattern := range embedPattern.FindAllString(listed, -1) {
					patterns = append(patterns, embed{fault.Line, firstGroup(embedPattern, pattern), isOneFile})
				}
				continue
			}
			problems = append(problems, fault)
		}
	}
	return patterns, problems
}

// typeOfVariableAfter gives the underlying type of the top-level variable that comes next.
func (in *inspection) typeOfVariableAfter(file *ast.File, position token.Pos) (string, bool) {
	for _, decl := range file.Decls {
		if decl.End() < position {
			continue
		}
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.VAR {
			for _, spec := range group.Specs {
				if variable := spec.(*ast.ValueSpec); variable.Pos() > position {
					if object := in.info.Defs[variable.Names[0]]; object != nil {
						return object.Type().Underlying().String(), len(variable.Names) == 1 && variable.Values == nil
					}
				}
			}
		}
		break
	}
	return "", false
}
