package domain

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// versionPattern has a series, a number and a pre-release: "app-", "1.10" and "-rc.2" in app-v1.10-rc.2+build7.
// Letters can't follow the number directly, or a commit's hash would pass for a version.
var versionPattern = regexp.MustCompile(
	`^(\D*?)v?(\d+(?:[._-]\d+)*)(-[a-z][a-z\d.-]*|\.?(?:alpha|beta|rc|dev)\.?\d*)?(?:\+.*)?$`)

var digitsOrLetters = regexp.MustCompile(`\d+|[a-z]+`)

type version struct {
	text, series       string
	number, preRelease []string
}

func parseVersion(text string) (_ version, isVersion bool) {
	match := versionPattern.FindStringSubmatch(strings.ToLower(text))
	if match == nil {
		return version{}, false
	}
	return version{
		text:       text,
		series:     match[1],
		number:     digitsOrLetters.FindAllString(match[2], -1),
		preRelease: digitsOrLetters.FindAllString(match[3], -1),
	}, true
}

// InVersionOrder sorts versions from the earliest: 1.9, 1.10-rc1, 1.10. It reports false unless
// all the values look like versions of one thing, since nothing says whether app-2 follows bot-1.
func InVersionOrder(values []string) (sorted []string, areVersions bool) {
	var versions []version
	for _, value := range values {
		parsed, isVersion := parseVersion(value)
		if !isVersion || (len(versions) > 0 && parsed.series != versions[0].series) {
			return nil, false
		}
		versions = append(versions, parsed)
	}
	slices.SortFunc(versions, compareVersions)
	for _, each := range versions {
		sorted = append(sorted, each.text)
	}
	return sorted, true
}

func compareVersions(a, b version) int {
	if order := slices.CompareFunc(a.number, b.number, compareVersionParts); order != 0 {
		return order
	}
	if len(a.preRelease) == 0 || len(b.preRelease) == 0 { // a release follows its pre-releases
		return cmp.Or(cmp.Compare(len(b.preRelease), len(a.preRelease)), cmp.Compare(a.text, b.text))
	}
	return cmp.Or(slices.CompareFunc(a.preRelease, b.preRelease, compareVersionParts), cmp.Compare(a.text, b.text))
}

// compareVersionParts compares numbers of any length by value, and words by the alphabet.
func compareVersionParts(a, b string) int {
	if a[0] > '9' || b[0] > '9' {
		return cmp.Compare(a, b)
	}
	a = strings.TrimLeft(a, "0")
	b = strings.TrimLeft(b, "0")
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}
