package api_test

import (
	"strings"

	"divergent/internal/access"
	"divergent/internal/api"
	"divergent/internal/domain"
	"divergent/internal/server"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func wholeAPI() *api.API { return server.API(nil, access.NewGuard(access.Service{})) }

// scene is a project with one of everything. All that its authors wrote has the word in it.
type scene struct {
	*World
	author Actor
	ids    map[string]string // what stands for each {name} in an example
}

const word = "zebrafish"

func newScene(w *World) scene {
	t := w.T
	turn := Chat(1, "question", "answer")
	turn.Attributes["session.id"] = "chat"
	w.SendSpans(turn, Chat(2, "question", "answer"))
	trace := TraceID(1)
	author := w.Reviewer("Reviewer A")
	Must(w.Lead.SetCriterion(ctx, "correct", domain.CriterionRule{DataType: domain.Boolean}))(t)
	filter := domain.Filter{Score: []string{"verdict==" + word}}
	queue := w.Queue(domain.QueueChange{
		Criteria: &[]string{"verdict"}, ReviewsPerItem: new(4),
		Rule: domain.Clearable[domain.QueueRule]{Given: true, Value: &domain.QueueRule{Filter: filter}},
	})
	judgement := domain.Judgement{Name: "verdict", Value: domain.Category(word), Comment: word}
	Must(w.Judge("Judge").SetScore(ctx, trace, judgement))(t)
	Must(w.Lead.AddItems(ctx, queue, domain.NewItems{Filter: &filter}))(t)
	item := w.Claim(author, queue)
	review := domain.Review{Scores: []domain.Answer{{Name: "verdict", Value: judgement.Value, Comment: word}}}
	scores := Must(author.Submit(ctx, queue, item.ID, review))(t).Scores
	Must(author.Flag(ctx, queue, item.ID, word))(t)
	Must(author.SetScore(ctx, trace, domain.Judgement{Name: word, Value: domain.Number(1), SpanID: SpanID(1)}))(t)
	Must(author.SetSessionScore(ctx, domain.SessionJudgement{Session: "chat", Name: word, Value: domain.Number(1)}))(t)
	Must(author.SetCorrection(ctx, trace, domain.NewCorrection{Text: word}))(t)
	Must(w.Lead.SetRuling(ctx, trace, judgement))(t)
	note := Must(author.AddNote(ctx, trace, domain.NewNote{Text: word, Modes: []string{word}}))(t)
	w.SendSpans(Chat(3, "data:image/png;base64,AAAA", "A dot."))
	picture := Must(w.Lead.LinkedConversation(ctx, TraceID(3)))(t).Media[0]
	preference := domain.NewPreference{Name: "better", TracePair: PairOf(1, 3), Value: domain.PreferA, Comment: word}
	preferred := Must(author.SetPreference(ctx, preference))(t)
	s := scene{World: w, author: author, ids: map[string]string{
		"{trace}":         trace,
		"{session}":       "chat",
		"{span}":          SpanID(1),
		"{picture trace}": TraceID(3),
		"{other}":         TraceID(3),
		"{preference}":    preferred.ID,
		"{media}":         picture.ID,
		"{queue}":         queue,
		"{item}":          item.ID,
		"{score}":         scores[0].ID,
		"{note}":          note.ID,
		"{key}":           author.ID,
		"{criterion}":     "correct",
	}}
	s.ids["{judge}"] = w.Judge("First judge").ID
	s.ids["{other judge}"] = w.Judge("Second judge").ID
	s.ids["{snapshot}"] = Must(w.Lead.CreateSnapshot(ctx, domain.NewSnapshot{Name: "Frozen"}))(t).ID
	s.ids["{view}"] = Must(w.Lead.CreateView(ctx, domain.ViewSettings{Name: "Everything"}))(t).ID
	s.addWaysIn()
	return s
}

func (s scene) addWaysIn() {
	t, lead := s.T, s.Lead
	startLogin := func() domain.Login { return Must(lead.StartLogin(ctx, domain.LoginRequest{Computer: "laptop"}))(t) }
	invite := func() domain.Invite { return Must(lead.CreateInvite(ctx, domain.NewInvite{}))(t) }
	login := startLogin()
	s.ids["{code}"] = login.Code
	s.ids["{login token}"] = login.Token
	s.ids["{spare code}"] = startLogin().Code
	s.ids["{invite}"] = invite().ID
	s.ids["{invite token}"] = invite().Token
	s.ids["{spare invite token}"] = invite().Token
	s.ids["{spare key}"] = s.Reviewer("Reviewer B").ID
	s.ids["{link}"] = Must(lead.CreateLink(ctx, s.ids["{spare key}"]))(t).Token
	Must(lead.SignInWithKey(ctx, domain.Device{}))(t)
	s.ids["{sign in}"] = Must(lead.Account(ctx))(t).SignIns[0].ID
}

func (s scene) fillIn(text string) string {
	for name, id := range s.ids {
		text = strings.ReplaceAll(text, name, id)
	}
	return text
}

func (s scene) try(by Actor, e example) Reply {
	s.T.Helper()
	return s.Call(by, s.fillIn(e.request), s.fillIn(e.body))
}

// secrets are what nobody outside the project may learn.
func (s scene) secrets() []string {
	return []string{word, s.author.ID, s.ids["{queue}"], s.ids["{invite}"], TraceID(2), "small-model", `"correct"`}
}

// mustNotBetray fails if a reply has any of some texts that its request didn't.
func (s scene) mustNotBetray(request string, reply Reply, secrets []string) {
	s.T.Helper()
	for _, secret := range secrets {
		if strings.Contains(string(reply.Body), secret) && !strings.Contains(s.fillIn(request), secret) {
			s.T.Errorf("%s gave away %s: %.1000s", request, secret, reply.Body)
		}
	}
}

// everything is all that the lead can read.
func (s scene) everything() (replies []string) {
	for _, e := range examples {
		isAboutTheOrg := e.route == "get_me" || e.route == "list_projects" || e.route == "list_candidates"
		if strings.HasPrefix(e.request, "GET") && !e.goesByToken() && !isAboutTheOrg {
			replies = append(replies, string(s.try(s.Lead, e).Body))
		}
	}
	return replies
}

func keyWith(w *World, scopes ...domain.Permission) Actor {
	request := domain.NewKey{Name: domain.NewID("Key"), Kind: domain.Person, Scopes: scopes}
	return w.As(Must(w.Lead.CreateKey(ctx, request))(w.T))
}
