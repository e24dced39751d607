package main

import (
	"go/ast"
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
	// BudgetSeconds is the processor time that the code may take, its imports aside.
	BudgetSeconds float64 `json:"budget_seconds"`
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
	// MendedFrom is the first Go release that might accept the code. Zero says that none will.
	MendedFrom int `json:"mended_from,omitempty"`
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
	// promotedKeys holds the positions where a struct literal sets an embedded type's field.
	promotedKeys map[token.Pos]bool
	// skipped holds the text of the declarations that this Go cannot check.
	skipped []string
	// isPortable is false when another platform might give a different verdict.
	isPortable bool
}

func checkCode(request checkRequest) checkReply {
	go enforceBudget(request.BudgetSeconds)
	s := newSources(request.Roots)
	fileMinor := constraintMinor(request.Source)
	source := complete(request.Source)
	if _, err := source.parse(token.NewFileSet()); firstSyntaxError(err) != nil {
		return checkReply{Problems: syntaxProblems(err, request.Source), FileMinor: fileMinor}
	}
	var best *inspection
	for _, p := range candidatePlatforms(source.text) {
		next := inspect(newLoader(s, p, reachOfAPI), source, request.GoVersion, fileMinor)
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
		FileMinor:   fileMinor,
	}
	if best.platform != host {
		reply.Platform = best.platform
	}
	return reply
}

func syntaxProblems(err error, source string) []problem {
	// The parser's later complaints mostly follow from its first.
	first, lastLine := firstSyntaxError(err), strings.Count(strings.TrimRight(source, "\n"), "\n")+1
	found := problem{Line: min(first.Pos.Line, lastLine), Message: "syntax error: " + first.Msg}
	if isWellFormed(source) {
		found.MendedFrom = newestKnownMinor + 1
	}
	return []problem{found}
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

func inspect(l *loader, source code, goVersion string, fileMinor int) *inspection {
	in := &inspection{loader: l, code: source, unknown: map[string]bool{}, settled: map[token.Pos]bool{}, isPortable: true}
	in.promotedKeys = map[token.Pos]bool{}
	in.file, _ = source.parse(l.fset)
	if fileMinor > 0 {
		// The checker refuses a file that asks for a later release than its own.
		in.file.GoVersion = "go1." + strconv.Itoa(min(fileMinor, ownMinor))
	}
	in.skipGenericMethods()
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
