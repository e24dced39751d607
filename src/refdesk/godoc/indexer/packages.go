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
}

func listPackages(request packagesRequest) []packageEntry {
	entries := []packageEntry{}
	for _, relative := range packageDirectories(request.Directory) {
		entry := packageEntry{Path: path.Join(request.Module, relative)}
		for _, file := range newSources(Roots{}).files(filepath.Join(request.Directory, relative)) {
			if file.isTest() || !file.buildsSomewhere() {
				continue
			}
			mode := parser.PackageClauseOnly | parser.ParseComments
			header, _ := parser.ParseFile(token.NewFileSet(), "", file.text(), mode)
			entry.Name = header.Name.Name
			entry.Summary = new(doc.Package).Synopsis(header.Doc.Text())
			if strings.HasPrefix(entry.Summary, "Package ") {
				break
			}
		}
		if entry.Name != "" {
			entries = append(entries, entry)
		}
	}
	return entries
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
			ignored := slices.Contains([]string{"testdata", "vendor", "node_modules"}, name)
			if err == nil || ignored || name[0] == '.' || name[0] == '_' {
				return fs.SkipDir
			}
		}
		directories = append(directories, relative)
		return nil
	})
	return directories
}
