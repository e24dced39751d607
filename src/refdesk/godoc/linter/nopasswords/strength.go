// Package zxcvbn takes the place of the library with which gosec rates passwords, for a rule that
// is not run. Its word lists take 60 ms to load, and go vet starts the linter once for each package.
package zxcvbn

func PasswordStrength(string, []string) struct{ Entropy float64 } {
	panic("the rule for hard-coded credentials is not built in")
}
