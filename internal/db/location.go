package db

import (
	"errors"
	"os"
	"regexp"
	"strings"
)

var (
	// PostgreSQL's other notation: host=db user=divergent password=secret.
	postgresKeywords = regexp.MustCompile(
		`^(host|hostaddr|port|dbname|user|password|passfile|service|ssl[a-z]+|connect_timeout|application_name)\s*=`,
	)
	// Other programs' notations, and mistyped URLs. As a file's name, each would put a password in a folder's listing.
	connectionString = regexp.MustCompile(
		`(?i)://|^["']?(postgres(ql)?|jdbc|sqlite3?|file):|^:memory:$|^[^/\\:]+:[^/\\]*@|` +
			`(^|[\s;?&"'])(host|server|dbname|database|data source|user|password|pwd)\s*=`,
	)
)

// IsPostgres reports whether location names a PostgreSQL database and not a file.
func IsPostgres(location string) bool {
	location = strings.TrimSpace(location)
	scheme, _, isURL := strings.Cut(strings.ToLower(location), "://")
	if isURL && (scheme == "postgres" || scheme == "postgresql") {
		return true
	}
	return postgresKeywords.MatchString(location) && !strings.Contains(location, ";")
}

// checkLocation refuses what is neither a path nor PostgreSQL's. Its errors never repeat the location.
func checkLocation(location string) error {
	if !IsPostgres(location) {
		if location == "" || connectionString.MatchString(location) {
			return errors.New("give a file's path or a postgres:// URL, like postgres://user:password@host/database")
		}
		return nil
	}
	if _, err := os.Stat(location); err == nil {
		return errors.New("these are PostgreSQL's settings, but a SQLite file here has them as its name, " +
			"and may hold your data; rename that file, and any -wal file beside it")
	}
	return nil
}
