package ingest

import (
	"sync"

	"divergent/internal/ingest/block"
	"divergent/internal/ingest/otlp"
)

// Memory is what a server remembers of recent requests, so that it stores what they repeat only once.
// The writer checks all of it against the database, so losing it costs some room and nothing else.
type Memory struct {
	sightings block.Sightings

	mu           sync.Mutex
	newer, older map[projectTrace]block.Base // of the traces whose roots are still to come
	newerBytes   int
}

type projectTrace struct {
	project int64
	trace   otlp.TraceID
}

// generationBytes is half the most that bases hold. It is some two thousand traces in progress.
const generationBytes = 12 << 20

// Base is the first blocks of a trace, as far as they are remembered.
func (m *Memory) Base(project int64, trace otlp.TraceID) block.Base {
	m.mu.Lock()
	defer m.mu.Unlock()
	if base, found := m.newer[projectTrace{project, trace}]; found {
		return base
	}
	return m.older[projectTrace{project, trace}]
}

// Remember keeps a trace's first blocks for its next spans. An empty base forgets them.
func (m *Memory) Remember(project int64, trace otlp.TraceID, base block.Base) {
	m.mu.Lock()
	defer m.mu.Unlock()
	key := projectTrace{project, trace}
	m.newerBytes -= m.newer[key].Bytes()
	delete(m.newer, key)
	delete(m.older, key)
	if base.Bytes() == 0 {
		return
	}
	if m.newer == nil || m.newerBytes > generationBytes {
		m.older, m.newer, m.newerBytes = m.newer, map[projectTrace]block.Base{}, 0
	}
	m.newer[key] = base
	m.newerBytes += base.Bytes()
}
