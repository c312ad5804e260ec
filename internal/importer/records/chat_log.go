package records

import (
	"errors"
	"fmt"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
)

var errPartOfLog = errors.New("its messages are not oldest first, so none can be imported without the rest of the file")

// chatLog holds records that are each one message until the file ends, since any row may belong before the others.
type chatLog struct {
	timeline timeline
	rows     logSorter
}

func (c *converter) takeMessage(r record) error {
	message := c.messageIn(r)
	if message.Role == "" || len(message.Parts) == 0 {
		return fmt.Errorf("a message needs both %s and %s", c.role.name, c.messages.name)
	}
	said, err := c.times.of(r)
	if err != nil {
		return err
	}
	row := logRow{Speaker: speakerOf(message), Place: r.place, Cells: r.cells, JSON: r.json}
	row.Position = c.log.timeline.add(idIn(c.session, r), said)
	c.log.rows.add(row)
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

// giveLog gives out the log's turns, a conversation at a time. isWhole says that the file was read to its end.
func (c *converter) giveLog(isWhole bool) error {
	if c.log.rows.err != nil {
		return c.log.rows.err
	}
	mayLackStarts := !isWhole && c.log.timeline.direction() != oldestFirst
	if mayLackStarts && !c.isPreview {
		return errPartOfLog
	}
	orders := c.log.tieOrders()
	c.log.timeline = timeline{} // it grows with the conversations, and sending them needs the memory
	talk := &loggedTalk{converter: c}
	for tied := range c.log.rows.ties() {
		if c.isStopped() {
			return nil
		}
		number := tied[0].Position.Conversation
		if number != talk.number {
			talk.endTurn()
			talk = &loggedTalk{converter: c, number: number}
		}
		if orders[number] == unknownOrder {
			talk.leaveOut(tied[0].record())
			continue
		}
		for _, row := range orders[number].arrange(tied) {
			answersUnreadRow := mayLackStarts && !talk.turns.wasAsked && row.Speaker != asker
			if !answersUnreadRow {
				talk.add(row.record())
			}
		}
	}
	if c.log.rows.err != nil {
		return c.log.rows.err
	}
	talk.endTurn()
	return nil
}
