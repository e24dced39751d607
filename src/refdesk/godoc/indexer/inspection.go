package main

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// An inspection is one type-check of the caller's code, for one platform and set of tags.
type inspection struct {
	*loader
	codes  map[*token.File]*code
	syntax []*ast.File
	// isWhole says that these are all the package's files, so no other can declare anything.
	isWhole  bool
	pkg      *types.Package
	info     *types.Info
	errors   []types.Error
	inferred map[string]inferredImport
	problems []problem
	unknown  map[string]bool
	// settled holds the positions whose errors need no further report.
	settled map[token.Pos]bool
	// promotedKeys holds the positions where a struct literal sets an embedded type's field.
	promotedKeys map[token.Pos]bool
	// skipped holds the text of the declarations that this Go cannot check.
	skipped []string
	// isPortable is false when another platform might give a different verdict.
	isPortable bool
}

// inspect takes an empty importPath for a lone file.
func inspect(l *loader, importPath string, codes []*code, goVersion string, isWhole bool) *inspection {
	isNewCheck.Store(true)
	in := &inspection{
		loader: l, isWhole: isWhole, isPortable: true, codes: map[*token.File]*code{},
		unknown: map[string]bool{}, settled: map[token.Pos]bool{}, promotedKeys: map[token.Pos]bool{},
	}
	for _, source := range codes {
		file, _ := source.parse(l.fset)
		in.codes[l.fset.File(file.FileStart)], in.syntax = source, append(in.syntax, file)
		if minor := constraintMinor(source.text); minor > 0 {
			// The checker refuses a file that asks for a later release than its own.
			file.GoVersion = "go1." + strconv.Itoa(min(minor, ownMinor))
		}
		in.skipGenericMethods(file, source.text)
		disguiseLiterals(file)
	}
	if importPath == "" {
		in.inferred = l.inferImports(in.syntax[0], codes[0].isFragment)
	}
	in.info = &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
		Scopes:     map[ast.Node]*types.Scope{},
	}
	config := types.Config{
		GoVersion:   goVersion,
		FakeImportC: true,
		Sizes:       types.SizesFor("gc", l.platform.architecture()),
		Error:       func(err error) { in.errors = append(in.errors, err.(types.Error)) },
		Importer: importerFunc(func(importPath string) (*types.Package, error) {
			if importPath == "syscall" || strings.HasPrefix(importPath, "golang.org/x/sys/") {
				in.isPortable = false
			}
			if importPath == "unsafe" {
				return types.Unsafe, nil
			}
			return l.Import(importPath)
		}),
	}
	in.pkg, _ = config.Check(cmp.Or(importPath, in.syntax[0].Name.Name), l.fset, in.syntax, in.info)
	in.findMissingNames()
	in.countArguments()
	in.triage()
	in.applyBuildRules()
	slices.SortStableFunc(in.problems, func(a, b problem) int { return a.Line - b.Line })
	return in
}

// faults counts what another platform might cure.
func (in *inspection) faults() int {
	// An import that is absent here hides every problem in its use.
	return len(in.problems) + mostProblems*in.importsForOtherPlatforms()
}

func (in *inspection) importsForOtherPlatforms() int {
	count := 0
	for _, line := range in.imports(in.syntax...) {
		if line.IsMissing && slices.ContainsFunc(in.files(in.directory(line.Path)), (*sourceFile).buildsSomewhere) {
			count++
		}
	}
	return count
}

func (in *inspection) imports(files ...*ast.File) []importLine {
	var lines []importLine
	for _, file := range files {
		for _, spec := range file.Imports {
			lines = append(lines, importLine{in.place(spec.Pos()), importPathOf(spec), in.missing[importPathOf(spec)]})
		}
	}
	return lines
}

func (in *inspection) nodes() iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for _, file := range in.syntax {
			for node := range ast.Preorder(file) {
				if !yield(node) {
					return
				}
			}
		}
	}
}

// fileAt gives the first file for a position that is in none of them.
func (in *inspection) fileAt(position token.Pos) *ast.File {
	return in.syntax[max(0, slices.IndexFunc(in.syntax, func(file *ast.File) bool {
		return file.FileStart <= position && position <= file.FileEnd
	}))]
}

func (in *inspection) codeAt(position token.Pos) *code {
	return in.codes[in.fset.File(in.fileAt(position).FileStart)]
}

func (in *inspection) place(position token.Pos) place {
	return place{in.codeAt(position).name, in.line(position)}
}

// report adds a problem, and settles whatever else the checker says at that position.
func (in *inspection) report(position token.Pos, found problem) {
	in.settled[position] = true
	if len(in.problems) < mostProblems {
		found.place = in.place(position)
		in.problems = append(in.problems, found)
	}
}

func (in *inspection) line(position token.Pos) int { return in.fset.PositionFor(position, false).Line }
