package main

import (
	"go/token"
	"maps"
	"slices"
	"strings"
)

type checkRequest struct {
	Roots
	// GoVersion is the language version, such as "go1.22".
	GoVersion string `json:"go_version"`
	// BudgetSeconds is the processor time that the code may take, its imports aside.
	BudgetSeconds float64 `json:"budget_seconds"`
	// Source is a lone file or fragment, and Name its name if it has one.
	Source string `json:"source"`
	Name   string `json:"name"`
	// Folders are whole packages, checked instead of Source.
	Folders []folder `json:"folders"`
}

type checkReply struct {
	Problems []problem `json:"problems,omitempty"`
	// Unknown names may be declared in a file that was not seen.
	Unknown []string     `json:"unknown,omitempty"`
	Imports []importLine `json:"imports,omitempty"`
	Uses    []use        `json:"uses,omitempty"`
	// Files has an entry for each file under review.
	Files      map[string]*fileReport `json:"files"`
	Standalone *standalone            `json:"standalone,omitempty"`
}

// A place is a line of a file, which is named as in the request.
type place struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line"`
}

type problem struct {
	place
	Message string `json:"message"`
	// Doubt, when set, is why the code may be right all the same.
	Doubt   string       `json:"doubt,omitempty"`
	Fix     string       `json:"fix,omitempty"`
	Missing *missingName `json:"missing,omitempty"`
	// MendedFrom is the first Go release that might accept the code. Zero says that none will.
	MendedFrom int `json:"mended_from,omitempty"`
}

type importLine struct {
	place
	Path      string `json:"path"`
	IsMissing bool   `json:"is_missing,omitempty"`
}

type fileReport struct {
	// Unchecked, when set, is why the file's types were not checked.
	Unchecked string `json:"unchecked,omitempty"`
	// Platform is set when the file was checked for another than this machine's.
	Platform platform `json:"platform,omitempty"`
	Tags     []string `json:"tags,omitempty"`
	// Minor is the Go version that a build constraint gives the file.
	Minor int `json:"minor,omitempty"`
	// Compiles says that the checker refused nothing in the file's package.
	Compiles bool `json:"compiles,omitempty"`
	// IsScript says that the file was checked alone, as it is no part of its folder's package.
	IsScript     bool          `json:"is_script,omitempty"`
	UsesCgo      bool          `json:"uses_cgo,omitempty"`
	IsGenerated  bool          `json:"is_generated,omitempty"`
	Unformatted  *unformatted  `json:"unformatted,omitempty"`
	Suppressions []suppression `json:"suppressions,omitempty"`
	Embeds       []embed       `json:"embeds,omitempty"`
	// Bodiless holds the lines of the functions that only assembly could supply.
	Bodiless []int `json:"bodiless,omitempty"`
}

const doesNotParse = "the code does not parse, so it was not type-checked either"

func checkCode(request checkRequest) checkReply {
	go enforceBudget(request.BudgetSeconds)
	reply := checkReply{Files: map[string]*fileReport{}}
	s := newSources(request.Roots)
	if len(request.Folders) == 0 {
		checkLoneFile(s, request, &reply)
	}
	whole := wholeChecker{s, request.GoVersion, map[string]*loader{}, &reply}
	for _, each := range request.Folders {
		whole.check(each)
	}
	slices.Sort(reply.Unknown)
	reply.Unknown = slices.Compact(reply.Unknown)
	return reply
}

func checkLoneFile(s *sources, request checkRequest, reply *checkReply) {
	source := complete(request.Name, request.Source)
	report := &fileReport{Minor: constraintMinor(request.Source)}
	reply.Files[request.Name] = report
	if _, err := source.parse(token.NewFileSet()); firstSyntaxError(err) != nil {
		reply.Problems, report.Unchecked = []problem{syntaxProblem(err, request.Name, request.Source)}, doesNotParse
		return
	}
	var best *inspection
	for _, v := range targetsFor(source, mostPlatforms) {
		next := inspect(v.loader(s), "", []*code{source}, request.GoVersion, false)
		if best == nil || next.faults() < best.faults() {
			best = next
		}
		if best.faults() == 0 || next.isPortable && next.importsForOtherPlatforms() == 0 {
			break
		}
	}
	best.addTo(reply, func(string) bool { return true })
	reply.Standalone = best.standalone()
	report.Compiles = reply.Standalone != nil
	if !source.isFragment {
		report.Unformatted = firstUnformatted(request.Source)
	}
}

// addTo reports on the files that are wanted. Of those not under review, it gives only problems.
func (in *inspection) addTo(reply *checkReply, isWanted func(name string) bool) {
	reply.Unknown = slices.AppendSeq(reply.Unknown, maps.Keys(in.unknown))
	for _, found := range in.problems {
		if isWanted(found.File) {
			reply.Problems = append(reply.Problems, found)
		}
	}
	usesCgo := slices.ContainsFunc(in.imports(in.syntax...), func(line importLine) bool { return line.Path == "C" })
	for _, file := range in.syntax {
		name := in.codeAt(file.Pos()).name
		if report := reply.Files[name]; report != nil && isWanted(name) {
			reply.Imports = append(reply.Imports, in.imports(file)...)
			reply.Uses = append(reply.Uses, in.uses(file)...)
			report.Tags, report.UsesCgo = in.tags, usesCgo
			report.Compiles = in.isWhole && len(in.errors)+len(in.problems) == 0
			in.readComments(file, report)
			// The analyzers can do without embedded files, so these do not stop them.
			patterns, misused := in.embeds(file)
			report.Embeds, reply.Problems = patterns, append(reply.Problems, misused...)
			report.Bodiless = in.bodiless(file)
			if in.platform != host {
				report.Platform = in.platform
			}
		}
	}
}

func syntaxProblem(err error, name, source string) problem {
	// The parser's later complaints mostly follow from its first.
	first, lastLine := firstSyntaxError(err), strings.Count(strings.TrimRight(source, "\n"), "\n")+1
	found := problem{place: place{name, min(first.Pos.Line, lastLine)}, Message: "syntax error: " + first.Msg}
	if isWellFormed(source) {
		found.MendedFrom = newestKnownMinor + 1
	}
	return found
}
