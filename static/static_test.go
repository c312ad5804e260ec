package static

import (
	"regexp"
	"strings"
	"testing"
)

func TestModulesAreJoinedInTheOrderThatTheyWouldRun(t *testing.T) {
	sources := map[string]string{
		"main.js": "// Starts.\nimport \"./b.js\";\nimport {\n  one,\n  Two,\n} from \"./a.js\";\none(Two);\n",
		"b.js":    "import { one } from \"./a.js\";\n/**\n * Export nothing.\n */\none(\"http://x\");\n",
		"a.js":    "/** @param {string} x */\nexport const one = (x) => x;\nexport class Two {}\n",
	}
	const want = `const modules = {};
modules["a.js"] = (() => {
const one = (x) => x;
class Two {}
return { one, Two };
})();
modules["b.js"] = (() => {
const { one } = modules["a.js"];
one("http://x");
return {  };
})();
modules["main.js"] = (() => {

const {
  one,
  Two,
} = modules["a.js"];
one(Two);
return {  };
})();
`
	if got := joinModules("main.js", func(name string) string { return sources[name] }); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestOurModulesUseOnlyWhatCanBeJoined(t *testing.T) {
	script := load().content[Script]
	for _, line := range regexp.MustCompile(`(?m)^(import|export|await) .*`).FindAllString(script, -1) {
		t.Errorf("this can't be joined: %s", line)
	}
	ran := map[string]bool{}
	for _, use := range regexp.MustCompile(`modules\["(.*?)"\]( =|;)`).FindAllStringSubmatch(script, -1) {
		module, isDefinition := use[1], use[2] == " ="
		if isDefinition {
			ran[module] = true
		} else if !ran[module] {
			t.Errorf("%s is imported in a cycle", module)
		}
	}
	for name := range load().content {
		module, isModule := strings.CutPrefix(name, "js/")
		if isModule && name != Script && strings.HasSuffix(name, ".js") && !ran[module] {
			t.Errorf("nothing imports %s", module)
		}
	}
}

func TestEveryIconHasItsShapes(t *testing.T) {
	for _, symbol := range regexp.MustCompile(`id="(.*?)"`).FindAllStringSubmatch(load().content[Icons], -1) {
		if !strings.HasPrefix(IconShapes(symbol[1]), "<") {
			t.Errorf("%s has no shapes: each symbol must be one line, on a square of 24", symbol[1])
		}
	}
}
