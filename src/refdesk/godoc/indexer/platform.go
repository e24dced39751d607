package main

import (
	"go/build"
	"io"
	"runtime"
	"slices"
	"strings"
)

// A platform is "GOOS/GOARCH".
type platform string

const host = platform(runtime.GOOS + "/" + runtime.GOARCH)

const withoutCgo = "!cgo"

// platforms has the host first, then every port that Go's API files cover and one of each other
// system. A name is described as the first platform that has it declares it.
var platforms = func() []platform {
	all := []platform{
		"linux/amd64", "windows/amd64", "darwin/arm64", "freebsd/amd64", "netbsd/amd64",
		"openbsd/amd64", "js/wasm", "wasip1/wasm", "plan9/amd64", "solaris/amd64", "aix/ppc64",
		"dragonfly/amd64", "linux/arm64", "linux/386", "linux/arm", "windows/386", "windows/arm64",
		"darwin/amd64", "freebsd/386", "freebsd/arm", "freebsd/arm64", "freebsd/riscv64",
		"netbsd/386", "netbsd/arm", "netbsd/arm64", "openbsd/386",
	}
	return append([]platform{host}, slices.DeleteFunc(all, func(p platform) bool { return p == host })...)
}()

func (p platform) system() string {
	system, _, _ := strings.Cut(string(p), "/")
	return system
}

func (p platform) architecture() string {
	_, architecture, _ := strings.Cut(string(p), "/")
	return architecture
}

// builds reports whether a file's name and build constraint admit it. Files that use cgo count,
// since their declarations are API too, unless one of the tags is withoutCgo.
func (p platform) builds(name, text string, tags ...string) bool {
	context := build.Default
	context.GOOS, context.GOARCH, context.BuildTags = p.system(), p.architecture(), tags
	context.CgoEnabled = !slices.Contains(tags, withoutCgo)
	context.OpenFile = func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(text)), nil
	}
	matches, err := context.MatchFile("", name)
	return matches && err == nil
}

// describePlatforms shortens a set of platforms to system names where it can, and to nothing when
// the set is all of them.
func describePlatforms(some []platform) []string {
	if len(some) == len(platforms) {
		return nil
	}
	var names []string
	for _, p := range some {
		partial := slices.ContainsFunc(platforms, func(other platform) bool {
			return other.system() == p.system() && !slices.Contains(some, other)
		})
		if partial {
			names = append(names, string(p))
		} else {
			names = append(names, p.system())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
