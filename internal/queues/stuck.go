package queues

import (
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// staff are the authors who can work a queue now.
type staff struct {
	able []string
	// expected leaves out, in a queue that is open to everyone, the leads and machines who have
	// never worked it. Counting on them would hide every item that its real reviewers have given up.
	expected []string
}

func (s staff) includes(authorID string) bool { return slices.Contains(s.able, authorID) }

// member is an author who can sign in to the project.
type member struct {
	domain.Author
	scopes domain.Permissions
}

func (m member) asCaller() domain.Caller { return domain.Caller{Author: m.Author, Scopes: m.scopes} }

func scanMember(row db.Row) (m member, err error) {
	var owner bool
	var scopes string
	err = row.Scan(&m.ID, &m.Name, &m.Kind, &owner, &scopes)
	m.scopes = domain.SplitScopes(scopes)
	if owner {
		m.scopes = domain.ToAdminister
	}
	return m, err
}

func membersOf(tx *store.Tx) []member {
	return db.All(tx, scanMember, `SELECT k.id, k.name, k.kind, k.owner, COALESCE(r.scopes, '')
		FROM authors k LEFT JOIN roles r ON r.project = ? AND r.author = k.id
		WHERE k.`+store.InOrg+` AND NOT k.revoked AND NOT k.sample AND NOT k.imported`, tx.Project, tx.Project)
}

func staffOf(tx *store.Tx, queue *Row) (s staff) {
	reviewers := reviewersOf(tx, queue)
	var leads []string
	for _, m := range membersOf(tx) {
		standing := reviewers[m.ID]
		if !queue.IsOpenTo(m.ID, m.scopes) || standing.isStopped() {
			continue
		}
		s.able = append(s.able, m.ID)
		switch {
		case queue.Names(m.ID) || standing.turns > 0:
			s.expected = append(s.expected, m.ID)
		case m.scopes.Allow(domain.ToAdminister):
			leads = append(leads, m.ID)
		case m.Kind == domain.Person:
			s.expected = append(s.expected, m.ID)
		}
	}
	if len(s.expected) == 0 {
		s.expected = leads
	}
	return s
}

// stuckItems are the unfinished items, aliased i, that need a lead: they wait for someone
// who can't work the queue, or all who can are through with them. It also names their index.
func stuckItems(tx *store.Tx, queue *Row) (index string, _ *store.Conditions) {
	s := staffOf(tx, queue)
	if len(s.expected) == 0 {
		return "queue_items_by_state", itemsOf(tx, queue).And(`i.done = FALSE`)
	}
	waitsInVain := `i.waiting > 0 AND ` + store.Exists(workOnItem+`AND `+isAwaited+` AND NOT (w.author IN (?))`)
	nobodyIsLeft := `i.waiting = 0 AND i.handled >= ? AND
		(SELECT count(*) FROM ` + workOnItem + `AND ` + isHandled + ` AND w.author || '' IN (?)) = ?`
	return "queue_items_begun", itemsOf(tx, queue).And(isBegun).And(`(`+waitsInVain+` OR `+nobodyIsLeft+`)`,
		db.In(s.able), len(s.expected), db.In(s.expected), len(s.expected))
}
