package importer

import (
	"slices"

	"divergent/internal/importer/downloads"
	"divergent/internal/importer/format"
	"divergent/internal/importer/otlpfile"
)

// formats are tried in this order. A file that none recognises is read as records.
var formats = slices.Concat(downloads.Formats, []format.Format{otlpfile.Format})
