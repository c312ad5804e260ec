package records

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
)

// mostOpenBytes bounds the turns that wait for their session's next message.
const mostOpenBytes = 16 << 20

// heldBytes is about what a record takes while its turn is open.
func heldBytes(r record) int { return 2*r.size() + 500 }

// chatLog gathers turns from records that each hold one message. The messages of several sessions may be interleaved.
type chatLog struct {
	open    map[string]*openTurn // by session
	ended   map[uint64]digest    // the last turn of each session that is no longer open
	unnamed string               // the session of messages that name none
	size    int
	started int // turns so far
}

// openTurn is a session's last turn so far.
type openTurn struct {
	turnSplitter
	earlier digest // of the turns before it
	number  int    // in the file
	known   facts  // of its first message
	rows    []record
}

func (c *converter) takeMessage(r record) error {
	message := c.messageIn(r)
	if message.Role == "" || len(message.Parts) == 0 {
		return fmt.Errorf("a message needs both %s and %s", c.role.name, c.messages.name)
	}
	known, err := c.factsOf(r)
	if err != nil {
		return err
	}
	if c.log.unnamed == "" {
		c.log.unnamed = "chat-" + known.digest.with(encodeMessages([]domain.Message{message})).traceID()[:12]
	}
	known.session = cmp.Or(known.session, c.log.unnamed)
	turn := c.log.turnOf(known.session)
	if !turn.wasAsked && len(turn.rows) == 0 {
		c.onSession()
	}
	if turn.startsTurn(message) {
		c.endTurn(turn)
	}
	if len(turn.rows) == 0 {
		c.log.started++
		turn.number = c.log.started
		turn.known = known
	}
	turn.add(message)
	turn.rows = append(turn.rows, r)
	c.log.size += heldBytes(r)
	if c.log.size > mostOpenBytes {
		c.endTurnsBefore(c.log.started - len(c.log.open)/2)
	}
	return nil
}

// messageIn reads a record's message, with the fields that OpenAI's format has for tools.
func (c *converter) messageIn(r record) domain.Message {
	members := []string{`"role":` + quote(roleNamed(c.role.text(r)))}
	if content := c.messages.of(r); content.Exists() {
		members = append(members, `"content":`+jsonOf(content))
	}
	for _, each := range c.toolFields {
		if found := structured(each.of(r)); found.Exists() {
			members = append(members, quote(each.name)+":"+jsonOf(found))
		}
	}
	if messages := genai.Messages(objectOf(members)); len(messages) == 1 && c.role.text(r) != "" {
		return messages[0]
	}
	return domain.Message{}
}

func (l *chatLog) turnOf(session string) *openTurn {
	if l.open == nil {
		l.open = map[string]*openTurn{}
		l.ended = map[uint64]digest{}
	}
	if l.open[session] == nil {
		earlier, wasOpen := l.ended[digest{}.with(session).short()]
		l.open[session] = &openTurn{earlier: earlier, turnSplitter: turnSplitter{wasAsked: wasOpen}}
	}
	return l.open[session]
}

// endTurn gives out a turn. The labels of all its messages are the turn's.
func (c *converter) endTurn(turn *openTurn) {
	done := turn.take()
	trace := done.after(turn.earlier.with(turn.known.digest.traceID()))
	shared := turn.known.attributes.with("session.id", turn.known.session)
	last := turn.rows[len(turn.rows)-1]
	shared = shared.with(IDKey, idIn(c.id, last)) // an answer is what labels that come later are of
	start := c.startOf(turn.known, len(done.calls)+1)
	c.out.Spans(turn.rows[0].place, grouped(done.spans(trace, c.name, start, shared)...))
	for _, row := range turn.rows {
		c.label(row, target{traceID: trace.traceID()})
		c.log.size -= heldBytes(row)
	}
	turn.earlier = trace
	turn.rows = nil
}

// endTurnsBefore gives out the open turns with lower numbers, in the order that they began.
func (c *converter) endTurnsBefore(number int) {
	inOrder := slices.SortedFunc(maps.Values(c.log.open), func(a, b *openTurn) int { return a.number - b.number })
	for _, turn := range inOrder {
		if turn.number >= number {
			return
		}
		c.endTurn(turn)
		delete(c.log.open, turn.known.session)
		c.log.ended[digest{}.with(turn.known.session).short()] = turn.earlier
	}
}
