package main

import (
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"
)

// mostTargets bounds the builds of one package, each of which reads its imports anew.
const mostTargets = 8

// A folder is a package and its tests.
type folder struct {
	ImportPath string `json:"import_path"`
	// Name is what the names of its files start with in the reply.
	Name string `json:"name"`
	// Reviewed names the files under review. The others are their neighbours.
	Reviewed []string `json:"reviewed"`
	// IsPartial says that some file of the package could not be had.
	IsPartial bool `json:"is_partial"`
}

type wholeChecker struct {
	*sources
	goVersion string
	loaders   map[string]*loader
	reply     *checkReply
}

// check takes a folder as this machine builds it, and then in other targets until each file
// under review has been in one.
func (w wholeChecker) check(f folder) {
	codes, isWhole := w.read(f)
	pending := map[string]bool{}
	for _, source := range codes {
		pending[source.name] = w.reply.Files[source.name] != nil
	}
	if isWhole {
		w.reply.Problems = append(w.reply.Problems, missingMain(codes, pending)...)
	}
	usual := target{platform: host}
	if slices.ContainsFunc(codes, func(source *code) bool { return pending[source.name] && usual.builds(source) }) {
		for _, in := range w.inspectAll(f, usual, codes, isWhole) {
			in.addTo(w.reply, func(string) bool { return true })
			in.strike(pending)
		}
	}
	targets := 1
	for _, source := range codes {
		if !pending[source.name] {
			continue
		}
		admitted := admitting(source, 3)
		var best []*inspection
		switch {
		case len(admitted) == 0:
			w.reply.Files[source.name].Unchecked = "no build with this Go includes it"
		case isScript(source, admitted[0], codes):
			best = []*inspection{inspect(w.loader(target{platform: admitted[0].platform}), "main", []*code{source}, w.goVersion, false)}
			w.reply.Files[source.name].IsScript = true
		case targets == mostTargets:
			w.reply.Files[source.name].Unchecked = "its package has too many platforms and build tags; review it by itself"
		default:
			targets++
			best = w.bestOf(admitted, f, codes, isWhole, pending)
		}
		for _, in := range best {
			in.addTo(w.reply, func(name string) bool { return pending[name] })
			in.strike(pending)
		}
	}
}

// read gives the files that parse, with those under review last, since of two declarations of one
// name the checker blames the later.
func (w wholeChecker) read(f folder) (codes []*code, isWhole bool) {
	var reviewed []*code
	isWhole = !f.IsPartial
	for _, file := range w.files(w.directory(f.ImportPath)) {
		source := &code{name: path.Join(f.Name, file.name), text: withoutLineMarkers(file.text())}
		report := &fileReport{Minor: constraintMinor(source.text)}
		isReviewed := slices.Contains(f.Reviewed, file.name)
		if isReviewed {
			w.reply.Files[source.name] = report
		}
		syntax, err := source.parse(token.NewFileSet())
		if firstSyntaxError(err) == nil {
			source.packageName = syntax.Name.Name
			if isReviewed {
				report.Unformatted = firstUnformatted(file.text())
				reviewed = append(reviewed, source)
			} else {
				codes = append(codes, source)
			}
		} else if admitted := admitting(source, 1); len(admitted) > 0 && !slices.Contains(admitted[0].tags, "ignore") {
			w.reply.Problems = append(w.reply.Problems, syntaxProblem(err, source.name, source.text))
			report.Unchecked, isWhole = doesNotParse, false
		} else {
			report.Unchecked = "no build includes it, and it does not parse"
		}
	}
	return append(codes, reviewed...), isWhole
}

// isScript reports whether a file lies among a package's without being part of it, as generators do.
func isScript(source *code, v target, codes []*code) bool {
	name := strings.TrimSuffix(source.packageName, "_test")
	return slices.Contains(v.tags, "ignore") || len(v.tags) > 0 && slices.ContainsFunc(codes, func(other *code) bool {
		return strings.TrimSuffix(other.packageName, "_test") != name && (target{platform: v.platform}).builds(other)
	})
}

// bestOf gives the target with the fewest faults, since a constraint such as !linux admits many
// that its author never meant.
func (w wholeChecker) bestOf(targets []target, f folder, codes []*code, isWhole bool, pending map[string]bool) []*inspection {
	var best []*inspection
	fewest := 0
	for _, v := range targets {
		// Tests are often most of a package, and nothing else depends on them.
		needed := codes
		if !slices.ContainsFunc(codes, func(source *code) bool { return pending[source.name] && source.isTest() && v.builds(source) }) {
			needed = slices.DeleteFunc(slices.Clone(codes), (*code).isTest)
		}
		all, faults := w.inspectAll(f, v, needed, isWhole), 0
		for _, in := range all {
			faults += mostProblems * in.importsForOtherPlatforms()
			for i, found := range in.problems {
				if pending[found.File] {
					faults++
				}
				if len(v.tags) > 0 && redeclared.MatchString(found.Message) {
					in.problems[i].Doubt = "the file may be meant for a build with further tags"
				}
			}
		}
		if best == nil || faults < fewest {
			best, fewest = all, faults
		}
		if faults == 0 {
			break
		}
	}
	return best
}

// inspectAll checks a package with its own tests, and then its external tests.
func (w wholeChecker) inspectAll(f folder, v target, codes []*code, isWhole bool) []*inspection {
	var inner, external []*code
	for _, source := range codes {
		if !v.builds(source) {
			continue
		}
		if source.isTest() && strings.HasSuffix(source.packageName, "_test") {
			external = append(external, source)
		} else {
			inner = append(inner, source)
		}
	}
	var all []*inspection
	l := w.loader(v)
	if len(inner) > 0 {
		all = append(all, inspect(l, f.ImportPath, inner, w.goVersion, isWhole))
		l = l.replacing(all[0].pkg)
	}
	if len(external) > 0 {
		all = append(all, inspect(l, f.ImportPath+"_test", external, w.goVersion, isWhole))
	}
	return all
}

func (w wholeChecker) loader(v target) *loader {
	if w.loaders[v.key()] == nil {
		w.loaders[v.key()] = v.loader(w.sources)
	}
	return w.loaders[v.key()]
}

func (in *inspection) strike(pending map[string]bool) {
	for _, source := range in.codes {
		delete(pending, source.name)
	}
}

// replacing gives a loader to which a package is as its tests extend it. What imports that package
// must be read again, or it would bring a second copy of each type.
func (l *loader) replacing(tested *types.Package) *loader {
	isStale := map[*types.Package]bool{}
	var leadsToTested func(*types.Package) bool
	leadsToTested = func(pkg *types.Package) bool {
		if _, isKnown := isStale[pkg]; !isKnown && pkg != nil {
			isStale[pkg] = false
			isStale[pkg] = pkg.Path() == tested.Path() || slices.ContainsFunc(pkg.Imports(), leadsToTested)
		}
		return isStale[pkg]
	}
	next := *l
	next.packages = maps.Clone(l.packages)
	maps.DeleteFunc(next.packages, func(_ string, pkg *types.Package) bool { return leadsToTested(pkg) })
	next.packages[tested.Path()] = tested
	return &next
}
