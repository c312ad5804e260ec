package static

import (
	"regexp"
	"sync"
)

var iconShapes = sync.OnceValue(func() map[string]string {
	shapes := map[string]string{}
	symbols := regexp.MustCompile(`<symbol id="([\w-]+)" viewBox="0 0 24 24">(.*)</symbol>`)
	for _, match := range symbols.FindAllStringSubmatch(load().content[Icons], -1) {
		shapes[match[1]] = match[2]
	}
	return shapes
})

// IconShapes is the SVG that draws one of Icons, on a square of 24. Pages hold it in place, since a
// reference to the file is resolved after the first paint, and costs a second layout of the whole page.
func IconShapes(name string) string { return iconShapes()[name] }

// Logo is the favicon's SVG, for a page to hold in place.
func Logo() string { return load().content[Favicon] }
