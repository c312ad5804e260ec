package traces

import (
	"encoding/hex"
	"net/url"
	"regexp"
	"strings"

	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces/search"
)

var (
	startOfID   = regexp.MustCompile(`^[0-9a-f]{8,32}$`)
	pathOfTrace = regexp.MustCompile(`/traces/([0-9a-f]{32})`)
)

// idSources are the traces that a search names: by the start of their id, by their session's id, or by a link to either.
func idSources(tx *store.Tx, typed string) (sources []source) {
	id := idInLink(strings.Trim(typed, " \t\r\n\"'"))
	// Some tools write a trace's id with dashes, or cut it short.
	digits := strings.ToLower(strings.ReplaceAll(strings.Trim(id, " #…."), "-", ""))
	digits = strings.TrimPrefix(digits, "0x")
	if startOfID.MatchString(digits) {
		sources = append(sources, idsStartingWith(tx, digits))
	}
	session := search.For(tx.Project)
	session.Add(search.Session, domain.Label(id))
	if terms := session.List(); len(terms) > 0 {
		sources = append(sources, termSource(tx, terms))
	}
	return sources
}

// idInLink is the id in the address of a trace's or a session's page. Other text is given back as it is.
func idInLink(text string) string {
	link, err := url.Parse(text)
	if err != nil || link.Host == "" {
		return text
	}
	if match := pathOfTrace.FindStringSubmatch(link.Path); match != nil {
		return match[1]
	}
	if strings.HasSuffix(link.Path, "/sessions") && link.Query().Has("id") {
		return link.Query().Get("id")
	}
	return text
}

func idsStartingWith(tx *store.Tx, digits string) source {
	padded := func(digit string) []byte {
		id, _ := hex.DecodeString(digits + strings.Repeat(digit, 32-len(digits)))
		return id
	}
	starting := allTraces(tx)
	starting.sparse = "traces_by_id"
	starting.where.And(`s.trace_id >= ? AND s.trace_id <= ?`, padded("0"), padded("f"))
	return starting
}
