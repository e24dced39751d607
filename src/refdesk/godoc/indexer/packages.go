package main

import (
	"go/doc"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

type packagesRequest struct {
	// Module is empty for the standard library.
	Module    string `json:"module"`
	Directory string `json:"directory"`
}

type packageEntry struct {
	Path    string `json:"path"`
	Name    string `json:"name"`
	Summary string `json:"summary,omitempty"`
	// Constraint is a //go:build expression, when the package has no files without build tags.
	Constraint  string `json:"constraint,omitempty"`
	SourceBytes int64  `json:"source_bytes"`
}

// foreignFolders hold no code of the module's own.
var foreignFolders = []string{"testdata", "vendor", "node_modules"}

func listPackages(request packagesRequest) []packageEntry {
	entries := []packageEntry{}
	for _, relative := range packageDirectories(request.Directory) {
		s, directory := newSources(Roots{}), filepath.Join(request.Directory, relative)
		entry := packageEntry{Path: path.Join(request.Module, relative)}
		for _, file := range s.files(directory) {
			if !file.isTest() && file.buildsSomewhere() && entry.readHeader(file) {
				break
			}
		}
		if entry.Name == "" {
			for _, file := range s.taggedFiles(directory) {
				if entry.Constraint = file.constraint; entry.readHeader(file.sourceFile) {
					break
				}
			}
		}
		for _, file := range s.files(directory) {
			if info, err := os.Stat(filepath.Join(directory, file.name)); err == nil && !file.isTest() {
				entry.SourceBytes += info.Size()
			}
		}
		if entry.Name != "" {
			entries = append(entries, entry)
		}
	}
	return entries
}

// readHeader reports whether the file has the package's comment, so that no other need be read.
func (entry *packageEntry) readHeader(file *sourceFile) bool {
	header, _ := parser.ParseFile(token.NewFileSet(), "", file.text(), parser.PackageClauseOnly|parser.ParseComments)
	entry.Name = header.Name.Name
	summary := new(doc.Package).Synopsis(header.Doc.Text())
	if summary != "" {
		entry.Summary = summary
	}
	return strings.HasPrefix(summary, "Package ")
}

// packageDirectories lists the directories of one module that may hold a package, relative to it.
func packageDirectories(root string) []string {
	var directories []string
	fs.WalkDir(os.DirFS(root), ".", func(relative string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil
		}
		if relative != "." {
			name := entry.Name()
			_, err := os.Stat(filepath.Join(root, relative, "go.mod"))
			ignored := slices.Contains(foreignFolders, name)
			if err == nil || ignored || name[0] == '.' || name[0] == '_' {
				return fs.SkipDir
			}
		}
		directories = append(directories, relative)
		return nil
	})
	return directories
}
