package main

import (
	"go/ast"
	"math"
	"regexp"
	"strings"
)

var (
	noLint     = regexp.MustCompile(`(?i)^//\s*nolint(?:\s*:\s*([\w-]+(?:\s*,\s*[\w-]+)*)|\s|$)`)
	lintIgnore = regexp.MustCompile(`^//\s*lint:(file-)?ignore\s+(\S+)`)
)

// A suppression is a comment that asks some analyzers to keep quiet about some lines.
type suppression struct {
	From int `json:"first"`
	To   int `json:"last"`
	// Names are of linters or checks, in lower case, and may hold a * as in sa1*.
	Names []string `json:"names"`
}

func (in *inspection) readComments(file *ast.File, report *fileReport) {
	report.IsGenerated = ast.IsGenerated(file)
	text := in.codeAt(file.Pos()).text
	var ends map[int]int
	for _, group := range file.Comments {
		for _, comment := range group.List {
			line := in.line(comment.Pos())
			names, isForFile := suppressedBy(comment.Text)
			if names == nil {
				continue
			}
			found := suppression{line, line, names}
			before := text[:comment.Pos()-file.FileStart]
			next := in.line(group.End()) + 1
			if isForFile || comment.Pos() < file.Package {
				found.From, found.To = 1, math.MaxInt32
			} else if strings.TrimSpace(strings.TrimPrefix(before[strings.LastIndexByte(before, '\n')+1:], fragmentHeader)) == "" {
				// On a line of its own, it covers the statement or declaration below.
				if ends == nil {
					ends = in.lastLines(file)
				}
				found.To = max(next, ends[next])
			}
			report.Suppressions = append(report.Suppressions, found)
		}
	}
}

func suppressedBy(comment string) (names []string, isForFile bool) {
	listed := ""
	if match := noLint.FindStringSubmatch(comment); match != nil {
		if listed = match[1]; listed == "" {
			listed = "all"
		}
	} else if match := lintIgnore.FindStringSubmatch(comment); match != nil {
		listed, isForFile = match[2], match[1] != ""
	} else {
		return nil, false
	}
	return strings.Fields(strings.ToLower(strings.ReplaceAll(listed, ",", " "))), isForFile
}

// lastLines maps a line to the last one of the longest construct that starts on it.
func (in *inspection) lastLines(file *ast.File) map[int]int {
	ends := map[int]int{}
	for node := range ast.Preorder(file) {
		if function, ok := node.(*ast.FuncDecl); ok && in.inWrapper(function.Pos()) == function {
			continue
		}
		switch node.(type) {
		case *ast.BlockStmt:
		case ast.Decl, ast.Stmt, ast.Spec, ast.Expr, *ast.Field:
			first := in.line(node.Pos())
			ends[first] = max(ends[first], in.line(node.End()))
		}
	}
	return ends
}
