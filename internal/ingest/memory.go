package ingest

import (
	"sync"

	"divergent/internal/ingest/block"
	"divergent/internal/ingest/otlp"
	"divergent/internal/traces/search"
)

// Memory is what a server remembers of recent requests, so that it keeps what they repeat only once.
// The writer checks all of it against the database, so losing it costs some room and nothing else.
type Memory struct {
	sightings block.Sightings

	mu           sync.Mutex
	newer, older map[projectTrace]Earlier // of the traces whose roots are still to come
	newerBytes   int
}

type projectTrace struct {
	project int64
	trace   otlp.TraceID
}

// Earlier is the parts of a trace that have come so far. Each part repeats
// much of those before it, which then needs neither storing nor indexing again.
type Earlier struct {
	block.Base
	texts search.Texts // whose words those parts gave the index
}

// With adds a part that was prepared after these, unless that would take too much memory.
func (e Earlier) With(part *Trace) Earlier {
	base, fits := e.Base.With(part.plain)
	if !fits {
		return e
	}
	return Earlier{base, part.texts}
}

func (e Earlier) bytes() int { return e.Base.Bytes() + 8*len(e.texts) }

// generationBytes is half the most that is remembered. It is some two thousand traces in progress.
const generationBytes = 12 << 20

// Earlier is the first parts of a trace, as far as they are remembered.
func (m *Memory) Earlier(project int64, trace otlp.TraceID) Earlier {
	m.mu.Lock()
	defer m.mu.Unlock()
	if earlier, found := m.newer[projectTrace{project, trace}]; found {
		return earlier
	}
	return m.older[projectTrace{project, trace}]
}

// Remember keeps a trace's first parts for its next one. Remembering none forgets them.
func (m *Memory) Remember(project int64, trace otlp.TraceID, earlier Earlier) {
	m.mu.Lock()
	defer m.mu.Unlock()
	key := projectTrace{project, trace}
	m.newerBytes -= m.newer[key].bytes()
	delete(m.newer, key)
	delete(m.older, key)
	if earlier.bytes() == 0 {
		return
	}
	if m.newer == nil || m.newerBytes > generationBytes {
		m.older, m.newer, m.newerBytes = m.newer, map[projectTrace]Earlier{}, 0
	}
	m.newer[key] = earlier
	m.newerBytes += earlier.bytes()
}
