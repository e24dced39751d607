package main

import (
	"cmp"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	undefinedName = regexp.MustCompile(`^undefined(?: array length|:) ([\pL\pN_]+)(?:$| )`)
	unusedName    = regexp.MustCompile(`^declared and not used: ([\pL\pN_]+)|^([\pL\pN_]+) declared and not used`)
	unusedImport  = regexp.MustCompile(`^"(.+)" imported (?:as (\S+) )?and not used`)
	newBuiltin    = regexp.MustCompile(`^(?:built-in|predeclared) (\w+) requires go|^(clear) requires go`)
	// These follow from a method set that another file may complete.
	aboutMethods = regexp.MustCompile(`missing method|cannot infer|does not match`)
	// So do these, if one of the two types is an interface.
	aboutTwoTypes = regexp.MustCompile(`mismatched types|cannot convert`)
	redeclared    = regexp.MustCompile(`redeclared|already declared`)
	// These depend on the function that a fragment was cut from.
	aboutContext = regexp.MustCompile(`^too many return values|is not used$|^(break|continue) (is )?not in|^label \S+ (not declared|declared and not used)|^invalid (break|continue) label|^fallthrough|^no new variables|redeclared in this block`)
)

// triage turns the checker's errors into problems, leaving out each one that the rest of the
// package or function, which we cannot see, could explain.
func (in *inspection) triage() {
	in.reportMissingImports()
	if len(in.errors) == 0 {
		return
	}
	mentions := map[string][]token.Pos{}
	for node := range in.nodes() {
		if name, ok := node.(*ast.Ident); ok {
			mentions[name.Name] = append(mentions[name.Name], name.Pos())
		}
	}
	for _, err := range in.errors {
		found := problem{Message: strings.Join(strings.Fields(undisguise.Replace(err.Msg)), " ")}
		words := withoutLiterals(err.Msg)
		switch {
		case in.settled[err.Pos], len(in.problems) >= mostProblems,
			strings.HasPrefix(err.Msg, "\t"), // A further line of the error before.
			strings.HasPrefix(err.Msg, "could not import"),
			strings.Contains(words, "invalid type"),
			strings.Contains(words, "missing function body"), // It may be in assembly.
			aboutContext.MatchString(err.Msg) && in.inWrapper(err.Pos) != nil:
			continue
		case undefinedName.MatchString(err.Msg):
			name := firstGroup(undefinedName, err.Msg)
			if !in.isWhole || in.mayComeFromImport(err.Pos, name) {
				in.unknown[name] = true
				continue
			}
			found = in.undefined(err.Pos, name)
		case unusedName.MatchString(err.Msg):
			if in.inWrapper(err.Pos) != nil || in.isMentionedUnchecked(mentions[firstGroup(unusedName, err.Msg)], err.Pos) {
				continue
			}
		case unusedImport.MatchString(err.Msg):
			match := unusedImport.FindStringSubmatch(err.Msg)
			file := in.fileAt(err.Pos)
			mayBeUsed := qualifiersIn(file)[cmp.Or(match[2], usualName(match[1]))] || slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
				return importPathOf(spec) == match[1] && spec.Name != nil && spec.Name.Name == "."
			})
			isInSkipped := slices.ContainsFunc(in.skipped, func(text string) bool {
				return strings.Contains(text, cmp.Or(match[2], usualName(match[1]))+".")
			})
			if in.codeAt(err.Pos).isFragment || isInSkipped || mayBeUsed && len(in.errors) > 1 {
				continue
			}
		case newBuiltin.MatchString(err.Msg):
			if !in.isWhole {
				found.Doubt = "the package may declare its own " + firstGroup(newBuiltin, err.Msg)
			}
		case (aboutMethods.MatchString(words) || aboutTwoTypes.MatchString(words) && in.involvesInterface(err.Pos)) && in.namesType(err, in.mayGainMethods):
			if _, method, ok := strings.Cut(err.Msg, "(missing method "); ok {
				in.unknown[leadingName(method)] = true
			}
			continue
		case err.Msg == "missing return" && in.followsUncheckedPanic(err.Pos):
			continue
		case in.namesType(err, in.isPartlyUnknown), in.involvesUnknown(err.Pos):
			continue
		}
		found.MendedFrom = in.mendedFrom(err)
		in.report(err.Pos, found)
	}
}

func (in *inspection) reportMissingImports() {
	if in.codeAt(token.NoPos).isFragment {
		return
	}
	for _, inferred := range in.inferred {
		name := usualName(inferred.path)
		found := problem{Message: "undefined: " + name, Fix: "import " + strconv.Quote(inferred.path)}
		if inferred.isGuess {
			found.Doubt = "another file may declare " + name
		}
		in.report(inferred.first, found)
	}
}

func firstGroup(pattern *regexp.Regexp, text string) string {
	return cmp.Or(pattern.FindStringSubmatch(text)[1:]...)
}

// isMentionedUnchecked reports whether a variable's name recurs in its scope in an expression
// that the checker gave up on.
func (in *inspection) isMentionedUnchecked(mentions []token.Pos, declared token.Pos) bool {
	scope := in.pkg.Scope().Innermost(declared)
	return len(in.errors) > 1 && scope != nil && slices.ContainsFunc(mentions, func(at token.Pos) bool {
		return at > declared && scope.Contains(at)
	})
}
