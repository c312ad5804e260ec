// Package version says which build this is.
package version

import "runtime/debug"

// stamped is set by `make dist`.
var stamped string

// String is the release, or else the module version that Go recorded, or "dev".
func String() string {
	if stamped != "" {
		return stamped
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
