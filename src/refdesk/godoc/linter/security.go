package main

import (
	"go/ast"
	"maps"
	"regexp"
	"slices"
	"strings"

	gosec "github.com/securego/gosec/v2/goanalysis"
	"golang.org/x/tools/go/analysis"
)

type securityRule struct {
	applies func(site) bool
	advice  string
}

const (
	setTimeouts     = "Serve with an http.Server that sets ReadHeaderTimeout."
	usePlaceholders = "Pass the value as an argument of the query, with a placeholder."
	avoidTheShell   = "Run a fixed program, with the value as an argument of its own."
)

var securityRulesByID = map[string]securityRule{
	"G112": {facesTheNetwork, setTimeouts},
	"G114": {facesTheNetwork, setTimeouts},
	"G201": {splicesAValue, usePlaceholders},
	"G202": {splicesAValue, usePlaceholders},
	"G204": {runsAShell, avoidTheShell},
	"G402": {isAlwaysWeak, "Verify certificates, adding a private authority to RootCAs, and require TLS 1.2."},
	"G701": {handlesARequest, usePlaceholders},
	"G702": {handlesARequest, avoidTheShell},
	"G703": {opensAnyPath, "Open it through os.OpenRoot, or check the name with filepath.IsLocal."},
	"G705": {writesHTML, "Write it with html/template, or escape it."},
}

var (
	decoration    = regexp.MustCompile(`^G\d+: (\[CWE-\d+\] )?| via taint analysis| \(Severity: .*`)
	loopback      = regexp.MustCompile(`^(localhost|127\.0\.0\.1|\[::1\])`)
	html          = regexp.MustCompile(`^text/html|</?[a-zA-Z]\w*[ >]`)
	parentFolder  = regexp.MustCompile(`^\.\.$`)
	shell         = regexp.MustCompile(`(^|/)(sh|bash|zsh|cmd|powershell|pwsh)(\.exe)?$`)
	commandFlag   = regexp.MustCompile(`(?i)^(-\w*c|/c|-command)$`)
	valuePosition = regexp.MustCompile(`(?i)(['=<>]|'%+|\bLIKE)\s*(%[sv]|$)`)
)

func securityRules() *analysis.Analyzer {
	ids := slices.Sorted(maps.Keys(securityRulesByID))
	if err := gosec.Analyzer.Flags.Set("include", strings.Join(ids, ",")); err != nil {
		panic(err)
	}
	return gosec.Analyzer
}

func isExploitable(s site) bool {
	rule, ok := securityRulesByID[s.Category]
	s.Message = decoration.ReplaceAllString(s.Message, "")
	s.advise(rule.advice)
	return ok && rule.applies(s)
}

// statement is the innermost statement, or else the declaration, that holds the site.
func (s site) statement() ast.Node {
	if statement, _ := innermost[ast.Stmt](s); statement != nil {
		return statement
	}
	return s.declaration()
}

func (s site) mentions(root ast.Node, pattern *regexp.Regexp) bool {
	return contains(root, func(node ast.Node) bool {
		text, ok := s.text(node)
		return ok && pattern.MatchString(text)
	})
}

func names(root ast.Node, wanted ...string) bool {
	return contains(root, func(node ast.Node) bool {
		name, ok := node.(*ast.Ident)
		return ok && slices.Contains(wanted, name.Name)
	})
}

func facesTheNetwork(s site) bool {
	return !s.mentions(s.statement(), loopback)
}

// splicesAValue is false for a table's name or a built clause, for which SQL has no placeholder,
// unless it comes straight from the caller.
func splicesAValue(s site) bool {
	return s.mentions(s.statement(), valuePosition) || contains(s.statement(), func(node ast.Node) bool {
		var operands []ast.Expr
		switch node := node.(type) {
		case *ast.BinaryExpr:
			operands = []ast.Expr{node.X, node.Y}
		case *ast.CallExpr:
			if pkg, _ := s.callee(node); pkg == "fmt" {
				operands = node.Args
			}
		}
		return slices.ContainsFunc(operands, func(operand ast.Expr) bool {
			return s.isParameter(operand) && s.hasType(operand, "string")
		})
	})
}

func runsAShell(s site) bool {
	s.Message = "a shell runs a command that is built from a variable"
	call, _ := innermost[*ast.CallExpr](s)
	if call == nil || !s.mentions(call, shell) {
		return false
	}
	at := slices.IndexFunc(call.Args, func(argument ast.Expr) bool { return s.mentions(argument, commandFlag) })
	if at < 0 || at+1 == len(call.Args) {
		return false
	}
	_, isFixed := s.text(call.Args[at+1])
	// Whoever sets the environment may run any command already.
	setting, isCall := call.Args[at+1].(*ast.CallExpr)
	return !isFixed && !(isCall && names(setting.Fun, "Getenv"))
}

// isAlwaysWeak is false for a weakness that the program's user has to ask for, and for a check
// that the program makes in its own way.
func isAlwaysWeak(s site) bool {
	if strings.Contains(s.Message, "MinVersion") {
		return names(s.statement(), "VersionSSL30", "VersionTLS10", "VersionTLS11")
	}
	condition, _ := innermost[*ast.IfStmt](s)
	choice, _ := innermost[*ast.CaseClause](s)
	return condition == nil && choice == nil && !strings.Contains(s.Message, "may be") &&
		!names(s.declaration(), "VerifyConnection", "VerifyPeerCertificate")
}

// opensAnyPath is false where the function tests the name, which gosec does not notice.
func opensAnyPath(s site) bool {
	return handlesARequest(s) && !s.mentions(s.declaration(), parentFolder) &&
		!names(s.declaration(), "IsLocal", "Localize", "ValidPath")
}

func writesHTML(s site) bool {
	return handlesARequest(s) && s.mentions(s.declaration(), html)
}

// handlesARequest leaves out flags, the environment and a client's own requests, which gosec also
// distrusts though they come from whoever runs the program.
func handlesARequest(s site) bool {
	return contains(s.declaration(), func(node ast.Node) bool {
		name, ok := node.(*ast.Ident)
		return ok && s.hasType(name, "net/http.ResponseWriter")
	})
}
