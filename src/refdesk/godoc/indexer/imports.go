package main

import (
	"go/parser"
	"go/token"
	"maps"
	"slices"
)

type importsRequest struct {
	// Source is a lone file or fragment.
	Source string `json:"source"`
	// Reviewed directories count with all their files, and Imported ones as this machine builds them.
	Reviewed []string `json:"reviewed"`
	Imported []string `json:"imported"`
}

type importsReply struct {
	All []string `json:"all,omitempty"`
	// Usual are those that a build on this machine needs.
	Usual []string `json:"usual,omitempty"`
}

func listImports(request importsRequest) importsReply {
	s := newSources(Roots{})
	all, usual := map[string]bool{}, map[string]bool{}
	add := func(name, text string) {
		isUsual := host.builds(name, text)
		for _, importPath := range importsIn(text) {
			all[importPath] = true
			if isUsual {
				usual[importPath] = true
			}
		}
	}
	add("code.go", complete("", request.Source).text)
	for _, directory := range request.Reviewed {
		for _, file := range s.files(directory) {
			add(file.name, file.text())
		}
	}
	for _, directory := range request.Imported {
		for _, file := range s.buildable(directory, host) {
			add(file.name, file.text())
		}
	}
	return importsReply{slices.Sorted(maps.Keys(all)), slices.Sorted(maps.Keys(usual))}
}

func importsIn(text string) []string {
	file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.ImportsOnly)
	var paths []string
	for _, spec := range file.Imports {
		paths = append(paths, importPathOf(spec))
	}
	return paths
}
