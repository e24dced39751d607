package main

import (
	"cmp"
	"go/types"
	"math/bits"
	"path"
	"regexp"
	"slices"
	"strings"
)

// mostPlatforms is enough for one port of each system.
const mostPlatforms = 13

// mostTags bounds the search, which tries every set of a constraint's tags.
const mostTags = 6

var (
	constraintLine = regexp.MustCompile(`(?m)^//(?:go:build| ?\+build) (.*)`)
	tagName        = regexp.MustCompile(`[\w.]+`)
	// The toolchain sets these, and -tags should not.
	toolchainTag = regexp.MustCompile(`^(go1\.\d+|gc|gccgo|unix|goexperiment\..*)$`)
)

// A target is one way to build a package.
type target struct {
	platform platform
	tags     []string
}

func (v target) key() string { return string(v.platform) + " " + strings.Join(v.tags, ",") }

func (v target) builds(source *code) bool {
	return v.platform.builds(path.Base(cmp.Or(source.name, "code.go")), source.text, v.tags...)
}

func (v target) loader(s *sources) *loader {
	l := newLoader(s, v.platform, reachOfAPI)
	l.tags = v.tags
	return l
}

// targetsFor gives up to most targets that build a file, or else that many of any kind.
func targetsFor(source *code, most int) []target {
	if admitted := admitting(source, most); len(admitted) > 0 {
		return admitted
	}
	return admitting(&code{text: "package p"}, most)
}

// admitting gives the targets with the fewest tags that build a file, this machine's first.
func admitting(source *code, most int) []target {
	ports, tags := conditionsOf(source)
	for count := range len(tags) + 1 {
		for set := range uint(1) << len(tags) {
			if bits.OnesCount(set) != count {
				continue
			}
			var chosen []string
			for i, tag := range tags {
				if set>>i&1 == 1 {
					chosen = append(chosen, tag)
				}
			}
			var admitted []target
			for _, p := range ports {
				if v := (target{p, chosen}); len(admitted) < most && v.builds(source) {
					admitted = append(admitted, v)
				}
			}
			if len(admitted) > 0 {
				return admitted
			}
		}
	}
	return nil
}

// conditionsOf gives the usual platforms, then the rarer ones that a file names, and its tags.
func conditionsOf(source *code) (ports []platform, tags []string) {
	var words []string
	header, _, _ := strings.Cut("\n"+source.text, "\npackage ")
	for _, line := range constraintLine.FindAllStringSubmatch(header, -1) {
		words = append(words, tagName.FindAllString(line[1], 100)...)
	}
	constrained := len(words)
	words = append(words, strings.Split(strings.TrimSuffix(path.Base(source.name), ".go"), "_")[1:]...)
	systems, architectures := []string{"linux"}, []string{"amd64"}
	for i, word := range words {
		switch {
		case slices.Contains(systems, word), slices.Contains(architectures, word), toolchainTag.MatchString(word):
		case types.SizesFor("gc", word) != nil:
			architectures = append(architectures, word)
		case !strings.ContainsAny(word, "._") && !platform("none/none").builds("x_"+word+".go", "package p"):
			systems = append(systems, word)
		case word == "cgo":
			tags = append(tags, withoutCgo)
		case i < constrained && !slices.Contains(tags, word):
			tags = append(tags, word)
		}
	}
	ports = slices.Clone(platforms)
	for _, system := range systems {
		for _, architecture := range architectures {
			if p := platform(system + "/" + architecture); !slices.Contains(ports, p) {
				ports = append(ports, p)
			}
		}
	}
	return ports, tags[:min(len(tags), mostTags)]
}
