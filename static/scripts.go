package static

import (
	"fmt"
	"regexp"
	"strings"
)

// joinModules makes one script of a module and all that it imports. Even from its cache, a
// browser takes longer to fetch forty modules than to run them, and it does so on every page.
//
// Each module becomes a function that runs once, in the order that the browser would run it, and returns
// its exports. That holds for the only forms that ours use, which a test checks: `import "./a.js"`,
// `import { b } from "./a.js"`, and `export` before a const, a function or a class, with no cycles.
func joinModules(entry string, sourceOf func(name string) string) string {
	j := joiner{
		sourceOf: sourceOf,
		seen:     map[string]bool{},
		imports:  regexp.MustCompile(`(?m)^import (?:(\{[\w\s,]*\}) from )?"\./([\w-]+\.js)";`),
		exports:  regexp.MustCompile(`(?m)^export ((?:const|function|async function|class) (\w+))`),
		comments: regexp.MustCompile(`(?m)^ *(?://.*\n|/\*\*(?s:.*?)\*/\n?)`),
	}
	j.script.WriteString("const modules = {};\n")
	j.add(entry)
	return j.script.String()
}

type joiner struct {
	sourceOf                   func(name string) string
	seen                       map[string]bool
	imports, exports, comments *regexp.Regexp
	script                     strings.Builder
}

func (j *joiner) add(name string) {
	if j.seen[name] {
		return
	}
	j.seen[name] = true
	source := j.comments.ReplaceAllString(j.sourceOf(name), "")
	source = j.imports.ReplaceAllStringFunc(source, j.addImported)

	var exported []string
	for _, match := range j.exports.FindAllStringSubmatch(source, -1) {
		exported = append(exported, match[2])
	}
	source = j.exports.ReplaceAllString(source, "$1")
	fmt.Fprintf(
		&j.script,
		"modules[%q] = (() => {\n%sreturn { %s };\n})();\n",
		name,
		source,
		strings.Join(exported, ", "),
	)
}

// addImported adds the module that an import statement names, and returns what takes the statement's place.
func (j *joiner) addImported(statement string) string {
	match := j.imports.FindStringSubmatch(statement)
	names, module := match[1], match[2]
	j.add(module)
	if names == "" {
		return ""
	}
	return fmt.Sprintf("const %s = modules[%q];", names, module)
}
