package main

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/ctrlflow"
	"golang.org/x/tools/go/cfg"
)

// flowOf is nil unless the node is a function with a body.
func flowOf(pass *analysis.Pass, node ast.Node) *cfg.CFG {
	graphs := pass.ResultOf[ctrlflow.Analyzer].(*ctrlflow.CFGs)
	switch function := node.(type) {
	case *ast.FuncDecl:
		return graphs.FuncDecl(function)
	case *ast.FuncLit:
		return graphs.FuncLit(function)
	}
	return nil
}

// leadsTo reports whether control can pass from the end of a block to one that matches.
func leadsTo(start *cfg.Block, matches func(*cfg.Block) bool) bool {
	seen := map[*cfg.Block]bool{}
	for queue := slices.Clone(start.Succs); len(queue) > 0; queue = queue[1:] {
		if block := queue[0]; !seen[block] {
			if matches(block) {
				return true
			}
			seen[block] = true
			queue = append(queue, block.Succs...)
		}
	}
	return false
}
