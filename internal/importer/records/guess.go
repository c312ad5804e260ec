package records

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// The usual names of fields, folded, likeliest first.
var (
	messagesNames = strings.Fields(`messages conversation conversations chat dialog dialogue transcript turns traj
		trajectory history`)
	inputNames = slices.Concat(
		strings.Fields(`input question prompt query userinput usermessage userprompt userquery instruction
			inputs inputtext request problem`),
		joined(`user customer client human`, `question query message prompt input request`),
		strings.Fields(`user human text`),
	)
	outputNames = slices.Concat(
		strings.Fields(`output response actualoutput modeloutput modelresponse modelanswer generatedanswer
			completion prediction answer generation outputs outputtext reply`),
		joined(`assistant bot chatbot ai llm model agent actual generated`, `message response answer reply output`),
		strings.Fields(`assistant bot`),
	)
	idNames      = strings.Fields(`id recordid rowid exampleid sampleid itemid idx uid uuid traceid questionid index`)
	sessionNames = strings.Fields(`sessionid conversationid threadid chatid dialogid dialogueid convid session thread`)
	timeNames    = strings.Fields(`timestamp startedat starttime createdat datetime date time created sentat`)
	roleNames    = strings.Fields(`role speaker sender from author`)
	contentNames = strings.Fields(`content message text value utterance body`)
)

// joined lists each speaker with each word for what was said, as in "Customer question".
func joined(speakers, nouns string) (names []string) {
	for speaker := range strings.FieldsSeq(speakers) {
		for noun := range strings.FieldsSeq(nouns) {
			names = append(names, speaker+noun)
		}
	}
	return names
}

// pairNames are fields that are read together, where a record has both.
var (
	inputPairs  = [][2]string{{"instruction", "input"}, {"instruction", "context"}}
	outputPairs = [][2]string{
		{"response1", "response2"}, {"responsea", "responseb"}, {"answer1", "answer2"}, {"answera", "answerb"},
		{"output1", "output2"}, {"outputa", "outputb"}, {"chosen", "rejected"},
	}
)

func isContentName(name string) bool {
	name = fold(name)
	return slices.Contains(messagesNames, name) || slices.Contains(inputNames, name) || slices.Contains(outputNames, name)
}

// wantedNames holds, folded, the usual names and those that a mapping has.
func wantedNames(mapping Mapping) map[string]bool {
	wanted := map[string]bool{}
	usual := slices.Concat(messagesNames, inputNames, outputNames, idNames, sessionNames, timeNames, roleNames)
	for _, name := range slices.Concat(usual, mapping.Fields()) {
		wanted[fold(name)] = true
	}
	return wanted
}

// guesser picks fields that nothing has claimed.
type guesser struct {
	fields  fieldSet
	sample  []record
	claimed map[string]bool
}

// guess fills in what a mapping leaves open. Labels are never guessed: they say that someone judged something.
func guess(mapping Mapping, fields fieldSet, sample []record) Mapping {
	if mapping.IsComplete {
		return mapping
	}
	mapping.IsComplete = true
	g := guesser{fields: fields, sample: sample[:min(len(sample), 100)], claimed: map[string]bool{}}
	for _, name := range mapping.Fields() {
		if !slices.Contains(mapping.Attrs, name) { // a value to filter by can be the id as well
			g.claimed[fold(name)] = true
		}
	}
	if !mapping.IsLabelsOnly {
		g.content(&mapping)
	}
	if mapping.ID == "" && !mapping.HasContent() {
		mapping.ID = g.pick([]string{"traceid"}, isScalar)
	}
	if mapping.ID == "" {
		mapping.ID = g.pick(idNames, isScalar)
	}
	if mapping.Session == "" {
		mapping.Session = g.pick(sessionNames, isScalar)
	}
	if !mapping.HasContent() {
		return mapping
	}
	if mapping.Time == "" {
		mapping.Time = g.pick(timeNames, looksLikeTime)
	}
	mapping.Attrs = slices.Clone(mapping.Attrs)
	for _, name := range mapping.Attrs {
		g.claimed[fold(name)] = true
	}
	for _, known := range knownAttributes {
		if name := g.pick(known.names, isShort); name != "" {
			mapping.Attrs = append(mapping.Attrs, name)
		}
	}
	return mapping
}

func (g guesser) content(mapping *Mapping) {
	if mapping.Messages == "" && len(mapping.Input) == 0 {
		g.conversation(mapping)
	}
	if mapping.Role != "" {
		return
	}
	if mapping.Messages == "" && len(mapping.Input) == 0 {
		mapping.Input = g.pickContent(inputPairs, inputNames)
	}
	if len(mapping.Output) == 0 && (mapping.Messages == "" || g.lacksAnswers(mapping.Messages)) {
		mapping.Output = g.pickContent(outputPairs, outputNames)
	}
}

// conversation looks for a list of messages in each record, and then for one message in each.
func (g guesser) conversation(mapping *Mapping) {
	isList := func(found value) bool { return isMessageList(structured(found)) }
	if mapping.Role == "" {
		// A history beside a question is only what came before it.
		hasQuestion := g.find(inputNames, func(found value) bool { return !isList(found) }) != ""
		usual := slices.DeleteFunc(slices.Clone(messagesNames), func(name string) bool {
			return name == "history" && hasQuestion
		})
		mapping.Messages = g.pick(usual, func(found value) bool { return len(readMessages(found)) > 0 })
		if mapping.Messages == "" && !hasQuestion && g.findPair(outputPairs) == nil {
			mapping.Messages = g.pick(g.allNames(), isList)
		}
		if mapping.Messages != "" || g.find(contentNames, isAny) == "" {
			return
		}
		mapping.Role = g.pick(roleNames, func(found value) bool { return roles[fold(found.Str)] != "" })
	}
	if mapping.Role != "" {
		mapping.Messages = g.pick(contentNames, isAny)
	}
}

// lacksAnswers holds where the conversations end with a question, whose answer must be in another field.
func (g guesser) lacksAnswers(name string) bool {
	messages, _ := g.fields.find(name, g.sample)
	return fitsMostly(messages.values(g.sample), func(found value) bool {
		said := readMessages(found)
		return len(said) > 0 && asks(said[len(said)-1])
	})
}

func (g guesser) pickContent(pairs [][2]string, names []string) []string {
	if both := g.findPair(pairs); both != nil {
		g.claimed[fold(both[0])] = true
		g.claimed[fold(both[1])] = true
		return both
	}
	if name := g.pick(names, isAny); name != "" {
		return []string{name}
	}
	return nil
}

func (g guesser) findPair(pairs [][2]string) []string {
	for _, pair := range pairs {
		first, second := g.find(pair[:1], isAny), g.find(pair[1:], isAny)
		if first != "" && second != "" {
			return []string{first, second}
		}
	}
	return nil
}

func (g guesser) pick(names []string, fits func(value) bool) string {
	name := g.find(names, fits)
	g.claimed[fold(name)] = true
	return name
}

// find gives the first free field that has one of the names, and values that fit.
func (g guesser) find(names []string, fits func(value) bool) string {
	for _, name := range names {
		for _, each := range g.fields.all {
			if fold(each.name) == name && !g.claimed[name] && fitsMostly(each.values(g.sample), fits) {
				return each.name
			}
		}
	}
	return ""
}

func (g guesser) allNames() (names []string) {
	for _, each := range g.fields.all {
		names = append(names, fold(each.name))
	}
	return names
}

// fitsMostly leaves the odd values to be reported with their rows.
func fitsMostly(values []value, fits func(value) bool) bool {
	fitting := 0
	for _, each := range values {
		if fits(each) {
			fitting++
		}
	}
	return fitting > 0 && 2*fitting >= len(values)
}

func isAny(value) bool          { return true }
func isScalar(found value) bool { return found.Type != gjson.JSON }
func isShort(found value) bool  { return !found.IsObject() && len(found.String()) <= 200 }
