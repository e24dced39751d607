package main

import (
	"go/build/constraint"
	"slices"
	"strings"
)

// A taggedFile is part of its package only when some build tags are set.
type taggedFile struct {
	*sourceFile
	constraint string
	tags       []string
	platforms  []platform
}

func (s *sources) taggedFiles(directory string) []taggedFile {
	var files []taggedFile
	for _, file := range s.files(directory) {
		if file.isTest() {
			continue
		}
		expression := buildLine(file.text())
		if expression == nil || file.buildsSomewhere() {
			continue
		}
		tags := tagsToSet(expression, true)
		admitted := slices.DeleteFunc(slices.Clone(platforms), func(p platform) bool {
			return !p.builds(file.name, file.text(), tags...)
		})
		if len(admitted) > 0 {
			files = append(files, taggedFile{file, expression.String(), tags, admitted})
		}
	}
	return files
}

func buildLine(text string) constraint.Expr {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "package ") {
			break
		} else if line = strings.TrimSpace(line); constraint.IsGoBuild(line) {
			expression, _ := constraint.Parse(line)
			return expression
		}
	}
	return nil
}

// tagsToSet lists the tags that help an expression to have a value, apart from the platforms' own.
// By convention, nobody sets "ignore".
func tagsToSet(expression constraint.Expr, value bool) []string {
	switch expression := expression.(type) {
	case *constraint.NotExpr:
		return tagsToSet(expression.X, !value)
	case *constraint.AndExpr:
		return append(tagsToSet(expression.X, value), tagsToSet(expression.Y, value)...)
	case *constraint.OrExpr:
		return append(tagsToSet(expression.X, value), tagsToSet(expression.Y, value)...)
	case *constraint.TagExpr:
		tag := expression.Tag
		ofPlatform := tag == "unix" || slices.ContainsFunc(platforms, func(p platform) bool {
			return tag == p.system() || tag == p.architecture()
		})
		if value && !ofPlatform && tag != "ignore" {
			return []string{tag}
		}
	}
	return nil
}
