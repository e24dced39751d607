package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"strconv"
	"strings"
)

// The methods with which package flag and its look-alikes define a flag. After Var comes a pointer.
var flagDefinition = regexp.MustCompile(`^(?:Bool|Duration|Float64|Func|Int|Int64|String|StringSlice|Text|Uint|Uint64|)(Var)?P?$`)

// commandUsage gathers what a command would print for -h, as far as its source spells that out:
// a text with "usage" in its name, and the flags that it defines with literal names.
func commandUsage(files []*sourceFile) string {
	var texts, flags []string
	for _, file := range files {
		syntax, _ := parseFile(token.NewFileSet(), "", file.text(), parser.SkipObjectResolution)
		for node := range ast.Preorder(syntax) {
			switch node := node.(type) {
			case *ast.ValueSpec:
				if len(node.Values) == 1 && strings.Contains(strings.ToLower(node.Names[0].Name), "usage") {
					if text := stringValue(node.Values[0]); text != "" {
						texts = append(texts, strings.Trim(text, "\n"))
					}
				}
			case *ast.CallExpr:
				if line := describeFlag(node); line != "" {
					flags = append(flags, line)
				}
			}
		}
	}
	return strings.Join(append(texts, flags...), "\n")
}

func describeFlag(call *ast.CallExpr) string {
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || len(call.Args) < 3 {
		return ""
	}
	match := flagDefinition.FindStringSubmatch(method.Sel.Name)
	receiver := strings.ToLower(types.ExprString(method.X))
	if match == nil || receiver != "fs" && !strings.Contains(receiver, "flag") {
		return ""
	}
	arguments := call.Args
	if match[1] != "" {
		arguments = arguments[1:]
	}
	name := stringValue(arguments[0])
	if name == "" {
		return ""
	}
	// Package flag takes one dash or two, and its look-alikes take two.
	line := "--" + name
	if len(name) == 1 {
		line = "-" + name
	}
	line += "  " + strings.Join(strings.Fields(stringValue(arguments[len(arguments)-1])), " ")
	if len(arguments) > 2 && method.Sel.Name != "Func" {
		if value := types.ExprString(arguments[len(arguments)-2]); value != `""` && value != "false" && value != "nil" {
			line += " (default " + value + ")"
		}
	}
	return strings.TrimSpace(line)
}

// stringValue reads a string literal. Any other expression gives "".
func stringValue(expression ast.Expr) string {
	if literal, ok := expression.(*ast.BasicLit); ok && literal.Kind == token.STRING {
		text, _ := strconv.Unquote(literal.Value)
		return text
	}
	return ""
}
