package db

import "time"

// SetStatementTimeout shortens PostgreSQL's limit, so that a test can outlast it.
func (db *DB) SetStatementTimeout(limit time.Duration) {
	db.engine.(*postgresEngine).statementTimeout = limit
}
