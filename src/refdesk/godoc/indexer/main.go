// Indexer reads Go source for refdesk. It takes a command as its argument and a JSON request on
// standard input, and writes a JSON reply. It starts no program and opens no connection.
//
//	packages  list the packages under a directory
//	index     describe the exported API of some packages
//	usage     count how often a module mentions its own names
//	imports   list the imports of a file, a fragment or some folders
//	check     type-check a file, a fragment or whole packages
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime/debug"
)

func main() {
	// The process is short-lived and keeps nearly all it allocates. GOMEMLIMIT still applies.
	debug.SetGCPercent(800)
	commands := map[string]func() error{
		"packages": serve(listPackages),
		"index":    serve(indexPackages),
		"usage":    serve(countUsage),
		"imports":  serve(listImports),
		"check":    serve(checkCode),
	}
	if len(os.Args) != 2 || commands[os.Args[1]] == nil {
		fmt.Fprintln(os.Stderr, "usage: indexer packages|index|usage|imports|check <request.json")
		os.Exit(2)
	}
	if err := commands[os.Args[1]](); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func serve[Request, Reply any](handle func(Request) Reply) func() error {
	return func() error {
		var request Request
		if err := json.NewDecoder(os.Stdin).Decode(&request); err != nil {
			return err
		}
		return json.NewEncoder(os.Stdout).Encode(handle(request))
	}
}
