package main

import (
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"
)

const habit = 5

var (
	// When one of these fails unseen, the program goes on with data that is wrong or was not kept.
	costly = regexp.MustCompile(`^(?i:unmarshal|decode|parse|s?scanf?|bind|load|readfull|validate|verify|` +
		`exec|execute|commit|sync|save|store|insert|update|upsert|create|migrate|writefile|` +
		`mkdir|rename|chdir|chmod|symlink|truncate|walk|init|connect|start|run|listen|serve)($|[A-Z])`)
	// Cleaning up, printing and counting: when these fail, there is nothing to be done.
	bestEffort = regexp.MustCompile(`^(?i:close|f?print|log|write|send|respond|rollback|remove|clean|stop|kill|unlock|release|discard|finish)|Errorf$|Deadline$`)
	saving     = regexp.MustCompile(`^(Commit|Save)$`)
)

// dropping counts, for each function, the statements that call it and drop its results.
var dropping = &analysis.Analyzer{
	Name:       "dropping",
	Doc:        "count the calls whose results are dropped",
	ResultType: reflect.TypeFor[map[types.Object]int](),
	Run: func(pass *analysis.Pass) (any, error) {
		counts := map[types.Object]int{}
		for _, file := range pass.Files {
			if !isTest(pass, file.Pos()) {
				for _, call := range droppedCalls(file) {
					counts[typeutil.Callee(pass.TypesInfo, call)]++
				}
			}
		}
		return counts, nil
	},
}

func droppedCalls(root ast.Node) (calls []*ast.CallExpr) {
	for node := range ast.Preorder(root) {
		if statement, ok := node.(*ast.ExprStmt); ok {
			if call, ok := statement.X.(*ast.CallExpr); ok {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

func losesAFailure(s site) bool {
	call, statement := innermost[*ast.CallExpr](s)
	if call == nil || call.Lparen != s.Pos || isAfterAFailure(s) {
		return false
	}
	pkg, name := s.callee(call)
	s.Message = "the error that " + types.ExprString(call.Fun) + " returns is not checked"
	s.advise("Handle it, or assign it to _ to show that it does not matter.")
	if name == "Flush" {
		return hasAFile(s)
	}
	if _, isDeferred := statement.(*ast.DeferStmt); isDeferred {
		return saving.MatchString(name)
	}
	// What is given an error reports it, and at most hands it back.
	reports := slices.ContainsFunc(call.Args, func(argument ast.Expr) bool { return s.hasType(argument, "error") })
	matters := costly.MatchString(name) && pkg != "flag" || writesToAFile(s, call) || isALoneLapse(s, call)
	return matters && !reports && endsInAnError(s.info.TypeOf(call)) && !repeatsItself(s, call)
}

// endsInAnError is false for a concrete type, which is a status, or a link in a chain of calls.
func endsInAnError(results types.Type) bool {
	if tuple, ok := results.(*types.Tuple); ok {
		results = tuple.At(tuple.Len() - 1).Type()
	}
	return isError(results)
}

// hasAFile reports whether the function has a file, which is then likely to be what it buffers.
func hasAFile(s site) bool {
	return contains(s.declaration(), func(node ast.Node) bool {
		name, ok := node.(*ast.Ident)
		return ok && s.hasType(name, "*os.File") && !isGlobal(s.object(name))
	})
}

// writesToAFile is false for a peer, where writing is printing: the next read shows that it has gone.
func writesToAFile(s site, call *ast.CallExpr) bool {
	var target ast.Expr
	pkg, name := s.callee(call)
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && pkg == "os" && strings.HasPrefix(name, "Write") {
		target = method.X
	} else if pkg == "io" && strings.HasPrefix(name, "Copy") {
		target = call.Args[0]
	}
	return target != nil && s.hasType(target, "*os.File") && !strings.HasPrefix(types.ExprString(target), "os.Std")
}

// isALoneLapse reports whether this is the package's only call to drop the error of one of the
// module's own functions. An author who drops it again and again has decided to.
func isALoneLapse(s site, call *ast.CallExpr) bool {
	callee, ok := typeutil.Callee(s.info, call).(*types.Func)
	return ok && callee.Pkg() != nil && isOwn(s.pass, callee.Pkg()) && !bestEffort.MatchString(callee.Name()) &&
		s.pass.ResultOf[dropping].(map[types.Object]int)[callee] == 1
}

// isAfterAFailure reports whether the site is in a branch that already handles an error, where
// all else is done as well as it can be.
func isAfterAFailure(s site) bool {
	branch, _ := innermost[*ast.IfStmt](s)
	return branch != nil && testedError(s.info, branch) != nil && branch.Body.Pos() < s.Pos && s.Pos < branch.Body.End()
}

// repeatsItself lets the first finding speak for a function that makes a habit of it.
func repeatsItself(s site, call *ast.CallExpr) bool {
	same := slices.DeleteFunc(droppedCalls(s.declaration()), func(other *ast.CallExpr) bool {
		return s.object(other.Fun) != s.object(call.Fun)
	})
	if len(same) < habit {
		return false
	}
	s.Message += fmt.Sprintf(", here and %d more times in this function", len(same)-1)
	return slices.Index(same, call) > 0
}
