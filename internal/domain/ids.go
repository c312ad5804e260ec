package domain

import (
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"time"
)

// ParseTraceID reads a trace id in either letter case, and returns it in lower case.
func ParseTraceID(field, id string) (string, error) { return parseHex(field, id, 32) }

// ParseSpanID reads a span id in either letter case, and returns it in lower case.
func ParseSpanID(field, id string) (string, error) { return parseHex(field, id, 16) }

// ParseOptionalSpanID is ParseSpanID where no id means the whole trace.
func ParseOptionalSpanID(field, id string) (string, error) {
	if id == "" {
		return "", nil
	}
	return ParseSpanID(field, id)
}

func parseHex(field, id string, length int) (string, error) {
	id = strings.ToLower(strings.TrimSpace(id))
	if _, err := hex.DecodeString(id); err != nil || len(id) != length {
		return "", Invalid(field, "must be %d hex characters", length)
	}
	return id, nil
}

var lastID struct {
	sync.Mutex
	number uint64
}

// NewID makes an id for a key, score, queue or item. Ids sort in the order they
// were made, so new rows append to an index; the random bits keep servers apart.
func NewID(prefix string) string {
	lastID.Lock()
	defer lastID.Unlock()
	lastID.number = max(lastID.number+1, uint64(time.Now().UnixMilli())<<20|rand.Uint64N(1<<20))
	return fmt.Sprintf("%s_%016x%04x", prefix, lastID.number, rand.N(1<<16))
}
