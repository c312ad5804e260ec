package domain

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// JSONOutput is how the API's types are written, and read back. What an app sent
// may repeat a key, and that mustn't make its trace unreadable.
var JSONOutput = json.JoinOptions(
	jsontext.AllowDuplicateNames(true),
	jsontext.AllowInvalidUTF8(true),
	json.Deterministic(true),
)
