package block

import (
	_ "embed"
	"strings"
	"sync"

	"google.golang.org/protobuf/encoding/protowire"
)

// primerText has what most spans have, so that no block need spell it out. A line is an
// attribute, as KEY=VALUE or KEY alone, or else a scrap of JSON. Stored blocks depend on every byte of it.
//
//go:embed primer.txt
var primerText string

var primer = sync.OnceValue(func() (encoded []byte) {
	const attributes, key, value, stringValue protowire.Number = 9, 1, 2, 1
	for _, line := range strings.Fields(primerText) {
		name, text, hasText := strings.Cut(line, "=")
		switch attribute := appendField(nil, key, []byte(name)); {
		case strings.Contains(line, `"`):
			encoded = append(encoded, line...)
		case hasText:
			attribute = appendField(attribute, value, appendField(nil, stringValue, []byte(text)))
			encoded = appendField(encoded, attributes, attribute)
		default:
			encoded = protowire.AppendTag(append(encoded, attribute...), value, protowire.BytesType)
		}
	}
	return encoded
})
