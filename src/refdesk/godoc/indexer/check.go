package main

import (
	"errors"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
)

type checkRequest struct {
	Roots
	Source string `json:"source"`
	// GoVersion is the language version, such as "go1.22".
	GoVersion string `json:"go_version"`
}

type checkReply struct {
	Parses   bool      `json:"parses"`
	Problems []problem `json:"problems,omitempty"`
	// Unknown names may be declared in another file of the package.
	Unknown []string `json:"unknown,omitempty"`
	// Unavailable maps each import that could not be read to its line.
	Unavailable map[string]int `json:"unavailable,omitempty"`
	Uses        []use          `json:"uses,omitempty"`
	// Platform is set when the code is not for this machine's.
	Platform platform `json:"platform,omitempty"`
	// FileMinor is the Go version that a build constraint gives this file.
	FileMinor   int          `json:"file_minor,omitempty"`
	Standalone  *standalone  `json:"standalone,omitempty"`
	Unformatted *unformatted `json:"unformatted,omitempty"`
}

type problem struct {
	Line    int    `json:"line"`
	Message string `json:"message"`
	// Doubt, when set, is why the code may be right all the same.
	Doubt   string       `json:"doubt,omitempty"`
	Fix     string       `json:"fix,omitempty"`
	Missing *missingName `json:"missing,omitempty"`
}

// An inspection is one type-check of the caller's code, for one platform.
type inspection struct {
	*loader
	code     code
	file     *ast.File
	pkg      *types.Package
	info     *types.Info
	errors   []types.Error
	inferred map[string]inferredImport
	problems []problem
	unknown  map[string]bool
	// settled holds the positions whose errors need no further report.
	settled map[token.Pos]bool
	// isPortable is false when another platform might give a different verdict.
	isPortable bool
}

func checkCode(request checkRequest) checkReply {
	s := newSources(request.Roots)
	source := complete(request.Source)
	if _, err := source.parse(token.NewFileSet()); err != nil {
		return checkReply{Problems: syntaxProblems(err, strings.Count(strings.TrimRight(request.Source, "\n"), "\n")+1)}
	}
	var best *inspection
	for _, p := range candidatePlatforms(source.text) {
		next := inspect(newLoader(s, p, reachOfAPI), source, request.GoVersion)
		if best == nil || next.faults() < best.faults() {
			best = next
		}
		if best.faults() == 0 || next.isPortable && next.importsForOtherPlatforms() == 0 {
			break
		}
	}
	reply := checkReply{
		Parses:      true,
		Problems:    best.problems,
		Unknown:     slices.Sorted(maps.Keys(best.unknown)),
		Unavailable: best.unavailable(),
		Uses:        best.uses(),
		Standalone:  best.standalone(),
		Unformatted: firstUnformatted(request.Source),
	}
	reply.FileMinor, _ = strconv.Atoi(strings.TrimPrefix(best.file.GoVersion, "go1."))
	if best.platform != host {
		reply.Platform = best.platform
	}
	return reply
}

func syntaxProblems(err error, lastLine int) []problem {
	var list scanner.ErrorList
	errors.As(err, &list)
	// The parser's later complaints mostly follow from its first.
	return []problem{{Line: min(list[0].Pos.Line, lastLine), Message: "syntax error: " + list[0].Msg}}
}

// mostPlatforms is enough for one port of each system.
const mostPlatforms = 13

// candidatePlatforms are those that the code's build constraint admits. The file's name, which
// could narrow them further, is not known.
func candidatePlatforms(text string) []platform {
	admitted := slices.DeleteFunc(slices.Clone(platforms), func(p platform) bool { return !p.builds("code.go", text) })
	if len(admitted) == 0 {
		admitted = platforms
	}
	return admitted[:min(len(admitted), mostPlatforms)]
}

func inspect(l *loader, source code, goVersion string) *inspection {
	in := &inspection{loader: l, code: source, unknown: map[string]bool{}, settled: map[token.Pos]bool{}, isPortable: true}
	in.file, _ = source.parse(l.fset)
	in.inferred = l.inferImports(in.file, source.isFragment)
	in.info = &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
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
	in.pkg, _ = config.Check(in.file.Name.Name, l.fset, []*ast.File{in.file}, in.info)
	in.findMissingNames()
	in.triage()
	return in
}

// faults counts what another platform might cure.
func (in *inspection) faults() int {
	// An import that is absent here hides every problem in its use.
	return len(in.problems) + mostProblems*in.importsForOtherPlatforms()
}

func (in *inspection) importsForOtherPlatforms() int {
	count := 0
	for importPath := range in.unavailable() {
		if slices.ContainsFunc(in.files(in.directory(importPath)), (*sourceFile).buildsSomewhere) {
			count++
		}
	}
	return count
}

func (in *inspection) unavailable() map[string]int {
	lines := map[string]int{}
	for _, spec := range in.file.Imports {
		if in.missing[importPathOf(spec)] {
			lines[importPathOf(spec)] = in.line(spec.Pos())
		}
	}
	return lines
}

func (in *inspection) line(position token.Pos) int { return in.fset.PositionFor(position, false).Line }
