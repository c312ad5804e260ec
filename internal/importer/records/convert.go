package records

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/importer/format"
	"divergent/internal/ingest/genai"
)

// converter turns records into spans and scores.
type converter struct {
	out       format.Sink
	name      string // of the traces
	isPreview bool
	onSession func()
	isStopped func() bool

	input, output, attrs        []field
	messages, role, id, session field
	toolFields                  []field // beside a role
	times                       dateReader
	labels                      []label
	awaited                     []field // that no record has had so far

	clock time.Time         // for records with no time
	seen  map[uint64]uint32 // see identify
	log   chatLog
}

func (c *converter) take(r record) {
	c.awaited = slices.DeleteFunc(c.awaited, func(awaited field) bool { return awaited.of(r).Exists() })
	err := r.fault
	switch {
	case err != nil:
	case c.role.isSet():
		err = c.takeMessage(r)
	case c.messages.isSet():
		err = c.takeConversation(r)
	case len(c.input)+len(c.output) > 0:
		err = c.takeExchange(r)
	default:
		err = c.takeLabels(r)
	}
	if err != nil {
		c.out.Problem(r.place, err)
	}
}

// wantsMore is false if a chat log can't be held, or if a preview would have to put it on disk.
func (c *converter) wantsMore() bool {
	if c.isPreview {
		return !c.log.rows.isFull()
	}
	return c.log.rows.err == nil
}

// finish gives out what had to wait for the file's end. isWhole says that the end was reached.
func (c *converter) finish(isWhole bool) {
	if err := c.giveLog(isWhole); err != nil {
		c.out.Problem(format.Place{}, err)
	}
	for _, awaited := range c.awaited {
		c.out.Problem(format.Place{}, fmt.Errorf("no record has the field %q", awaited.name))
	}
}

// facts is what a record says beside its content and its labels.
type facts struct {
	id, session string
	start       time.Time // zero if it doesn't say
	attributes  attributes
	digest      digest
}

func (c *converter) factsOf(r record) (known facts, err error) {
	known.id = idIn(c.id, r)
	known.session = idIn(c.session, r)
	if !domain.FitsTrait(known.id) || !domain.FitsTrait(known.session) {
		return known, fmt.Errorf("an id or a session can be up to %d characters", domain.MaxTraitLength)
	}
	known.start, err = c.times.of(r)
	texts := []string{known.id, known.session, strconv.FormatInt(c.times.asWritten(r).UnixMicro(), 10)}
	for _, attr := range c.attrs {
		if text := attr.text(r); text != "" {
			texts = append(texts, fold(attr.name), text)
			known.attributes = withAttr(known.attributes, attr, r)
			c.checkFilterable(attr, r)
		}
	}
	known.digest = digest{}.with(texts...)
	return known, err
}

// checkFilterable reports a value that is stored with its trace, but that no filter could find.
func (c *converter) checkFilterable(attr field, r record) {
	isTooLong := func(item value) bool { return !domain.FitsTrait(strings.TrimSpace(textOf(item))) }
	if slices.ContainsFunc(structured(attr.of(r)).Array(), isTooLong) {
		c.out.Problem(r.place, fmt.Errorf("%s can't be filtered by here, since it has over %d characters",
			attr.name, domain.MaxTraitLength))
	}
}

func idIn(of field, r record) string { return withoutPoint(of.text(r)) }

// withoutPoint reads 7.0 as 7, since a script writes a column of whole numbers that way once one of them is missing.
func withoutPoint(text string) string {
	whole, hasPoint := strings.CutSuffix(text, ".0")
	if _, err := strconv.Atoi(whole); hasPoint && err == nil {
		return whole
	}
	return text
}

// withAttr keeps a value as metadata, where its name can't be taken for one of a convention's.
func withAttr(all attributes, attr field, r record) attributes {
	keys := []string{"metadata." + attr.name}
	for _, known := range knownAttributes {
		if slices.Contains(known.names, fold(attr.name)) {
			keys = append(keys, known.key)
		}
	}
	found := structured(attr.of(r))
	for _, key := range keys {
		if found.IsArray() {
			all = all.withList(key, found.Array())
		} else {
			all = all.with(key, attr.text(r))
		}
	}
	return all
}

// startOf gives records with no time the present, in their order, with room for some spans.
func (c *converter) startOf(known facts, spans int) time.Time {
	now := c.clock
	c.clock = c.clock.Add(time.Duration(spans) * step)
	if known.start.IsZero() {
		return now
	}
	return known.start
}

// contentOf is one field's value, or several as an object.
func contentOf(fields []field, r record) value {
	if len(fields) == 1 {
		found := fields[0].of(r)
		if list := structured(found); isMessageList(list) {
			return list
		}
		return found
	}
	var members []string
	for _, each := range fields {
		if found := each.of(r); found.Exists() {
			members = append(members, quote(each.name)+":"+jsonOf(found))
		}
	}
	if len(members) == 0 {
		return value{}
	}
	return gjson.Parse(objectOf(members))
}

// withEveryField writes an input of several fields as text, if as an object it would be known by only one of them.
// Lists, exports and Compare take an object's "question" or "text" for all that was asked.
func (c *converter) withEveryField(input value) value {
	if len(c.input) < 2 || !input.Exists() || genai.IsAllAsked([]byte(input.Raw)) {
		return input
	}
	var paragraphs []string
	input.ForEach(func(name, content value) bool {
		paragraphs = append(paragraphs, name.Str+": "+textOf(content))
		return true
	})
	return value{Type: gjson.String, Str: strings.Join(paragraphs, "\n\n")}
}

// canonical is content as ids go by it: the same however its JSON was indented.
func canonical(content value) string {
	if content.Type == gjson.JSON {
		return content.Get("@ugly").Raw
	}
	return textOf(content)
}

func (c *converter) takeExchange(r record) error {
	input, output := contentOf(c.input, r), contentOf(c.output, r)
	if !input.Exists() && !output.Exists() {
		return errors.New("it has no input and no output")
	}
	known, err := c.factsOf(r)
	if err != nil {
		return err
	}
	isUnplaced := known.id == "" && known.start.IsZero() && (c.id.isSet() || c.times.field.isSet())
	if isUnplaced && len(c.input) > 0 && !input.Exists() {
		return errors.New("it has no input, id or time, and so may be a row of totals")
	}
	content := known.digest.with(canonical(input), canonical(output))
	same, err := c.identify(r, content, known.id != "")
	if err != nil {
		return err
	}
	trace := content.with(strconv.Itoa(same.number))
	values := known.attributes.
		withContent("input", c.withEveryField(input)).
		withContent("output", output).
		with("session.id", known.session).
		with(IDKey, known.id)
	if same.isNew {
		c.out.Spans(r.place, grouped(newSpan(trace, 1, c.name, c.startOf(known, 1), values)))
	}
	c.label(r, target{traceID: trace.traceID()})
	return nil
}

func (c *converter) takeConversation(r record) error {
	messages := readMessages(c.messages.of(r))
	if len(messages) == 0 {
		return fmt.Errorf(`%s holds no messages, like [{"role": "user", "content": "Hello"}]`, c.messages.name)
	}
	if output := contentOf(c.output, r); output.Exists() {
		messages = append(messages, answerIn(output)...)
	}
	known, err := c.factsOf(r)
	if err != nil {
		return err
	}
	content := known.digest.with(encodeMessages(messages))
	same, err := c.identify(r, content, known.id != "")
	if err != nil {
		return err
	}
	// A conversation that names its session can grow: in a later file, its earlier turns are the same traces.
	trace := known.digest.with(strconv.Itoa(same.number))
	session := known.session
	if session == "" {
		trace = content.with(strconv.Itoa(same.number))
		session = domain.Clip(cmp.Or(known.id, "chat"), 100) + "-" + trace.traceID()[:12]
	}
	start := c.startOf(known, 2*len(messages))
	turns := splitTurns(messages)
	c.countSession(session)
	for i, next := range turns {
		shared := slices.Clip(known.attributes).with("session.id", session)
		if i == len(turns)-1 {
			shared = shared.with(ConversationIDKey, known.id)
		}
		trace = next.after(trace)
		spans := next.spans(trace, c.name, start, shared)
		start = start.Add(time.Duration(len(spans)) * step)
		if same.isNew {
			c.out.Spans(r.place, grouped(spans...))
		}
	}
	c.label(r, target{traceID: trace.traceID(), session: session})
	return nil
}

// countSession counts each once, however many records it has.
func (c *converter) countSession(session string) {
	key := digest{}.with("session", session).short()
	if c.seen[key] == 0 {
		c.seen[key] = 1
		c.onSession()
	}
}

// answerIn reads the last answer, where a record has it apart from the messages.
func answerIn(output value) []domain.Message {
	if output.Get("role").Exists() || output.Get("choices").Exists() || isMessageList(output) {
		if messages := readMessages(output); len(messages) > 0 {
			return messages
		}
	}
	return []domain.Message{textMessage(domain.RoleAssistant, textOf(output))}
}

// takeLabels reads a record that has only labels, of a record or a session that the project has already.
func (c *converter) takeLabels(r record) error {
	of := target{record: idIn(c.id, r)}
	if !c.id.isSet() {
		of = target{session: idIn(c.session, r)}
	}
	if of == (target{}) {
		return fmt.Errorf("%s is empty, so there is nothing to label", cmp.Or(c.id.name, c.session.name))
	}
	if _, err := c.identify(r, digest{}.with(of.record, of.session), true); err != nil {
		return err
	}
	c.label(r, of)
	return nil
}
