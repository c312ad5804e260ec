package importer

import (
	"divergent/internal/importer/format"
	"divergent/internal/importer/otlpfile"
)

// formats are tried in this order. A file that none recognises is read as records.
var formats = []format.Format{
	otlpfile.Format,
}
