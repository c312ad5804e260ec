package api_test

import (
	"slices"
	"strings"

	"divergent/internal/domain"
)

// Who may make a call, from the contract's table of scopes. Admin may make any.
// Spaces part the alternatives, and a plus joins scopes that are needed together.
const (
	noKey      = "-"
	anyKey     = "traces:read traces:write traces:ingest scores:write queues review"
	readers    = "traces:read review"
	auditors   = "traces:read"
	writers    = "traces:write"
	scorers    = "traces:write scores:write review"
	workers    = "traces:write queues review"
	queuers    = "traces:read traces:write review"
	approvers  = "traces:read+traces:write"
	leads      = ""
	annotators = " queues" // to add to one of the above
)

// example is a call that succeeds on a scene, if the examples are made in order.
type example struct {
	route, allowed, request, body string
}

const (
	onItem       = "/api/queues/{queue}/items/{item}"
	onPair       = "/api/pairs/{trace}/{other}"
	password     = `"email":"a@example.com","password":"long enough"`
	fromProvider = `{"redirect_uri":"http://127.0.0.1/","secret":"s","state":"s","code":"c"}`
)

var examples = []example{
	{"get_me", anyKey, "GET /api/me", ""},
	{"get_account", anyKey, "GET /api/me/account", ""},
	{"end_sign_in", anyKey, "DELETE /api/me/sign-ins/{sign in}", ""},
	{"set_password", anyKey, "PUT /api/me/password", `{"email":"lead@example.com","password":"long enough"}`},
	{"get_sign_in_options", noKey, "GET /api/signin", ""},
	{"sign_in_with_key", anyKey, "POST /api/signin/key", `{"device":"Firefox"}`},
	{"get_link", noKey, "POST /api/signin/link/lookup", `{"token":"{link}"}`},
	{"sign_in_with_link", noKey, "POST /api/signin/link", `{"token":"{link}",` + password + `}`},
	{"sign_in_with_password", noKey, "POST /api/signin/password", `{` + password + `}`},
	{"start_provider", noKey, "POST /api/signin/provider/start", `{"redirect_uri":"http://127.0.0.1/"}`},
	{"sign_in_with_provider", noKey, "POST /api/signin/provider", fromProvider},
	{"connect_provider", anyKey, "PUT /api/me/provider", fromProvider},
	{"list_projects", anyKey, "GET /api/projects", ""},
	{"create_project", leads, "POST /api/projects", `{"name":"Third"}`},
	{"rename_project", leads, "PATCH /api/project", `{"name":"Renamed"}`},
	{"list_candidates", leads, "GET /api/keys/candidates", ""},
	{"get_offboarding", leads, "GET /api/keys/{key}/offboarding", ""},
	{"create_link", leads, "POST /api/keys/{key}/reset", ""},
	{"set_role", leads, "PUT /api/keys/{spare key}/role", `{"scopes":["queues"]}`},
	{"remove_role", leads, "DELETE /api/keys/{spare key}/role", ""},
	{"list_authors", queuers, "GET /api/authors", ""},
	{"list_keys", leads, "GET /api/keys", ""},
	{"create_key", leads, "POST /api/keys", `{"name":"App","kind":"machine","scopes":["traces:ingest"]}`},
	{"start_login", noKey, "POST /api/logins", `{"computer":"laptop"}`},
	{"get_login", approvers, "GET /api/logins/{code}", ""},
	{"approve_login", approvers, "POST /api/logins/{code}/approve", ""},
	{"cancel_login", approvers, "DELETE /api/logins/{spare code}", ""},
	{"collect_login", noKey, "POST /api/logins/collect", `{"token":"{login token}"}`},
	{"list_invites", leads, "GET /api/invites", ""},
	{"create_invite", leads, "POST /api/invites", `{"queue_id":"{queue}"}`},
	{"get_invitation", noKey, "POST /api/invites/lookup", `{"token":"{invite token}"}`},
	{"accept_invite", noKey, "POST /api/invites/accept", `{"token":"{invite token}","name":"Reviewer C"}`},
	{"delete_invite", leads, "DELETE /api/invites/{invite}", ""},
	{"list_traces", readers, "GET /api/traces?scores=true", ""},
	{"get_activity", readers, "GET /api/activity", ""},
	{"get_suggestions", readers, "GET /api/suggestions", ""},
	{"list_views", readers, "GET /api/views", ""},
	{"create_view", "traces:write review", "POST /api/views", `{"name":"Slow","sort":"duration"}`},
	{"update_view", "traces:write review", "PATCH /api/views/{view}", `{}`},
	{"delete_view", "traces:write review", "DELETE /api/views/{view}", ""},
	{"get_trace", readers + annotators, "GET /api/traces/{trace}", ""},
	{"get_span", readers + annotators, "GET /api/traces/{trace}/spans/{span}", ""},
	{"get_media", readers + annotators, "GET /api/traces/{picture trace}/spans/{span}/media/{media}", ""},
	{"get_conversation", readers + annotators, "GET /api/traces/{trace}/conversation", ""},
	{"find_in_trace", readers + annotators, "GET /api/traces/{trace}/find?q=question", ""},
	{"list_sessions", readers, "GET /api/sessions?scores=true", ""},
	{"list_turns", readers + annotators, "GET /api/sessions/turns?through={trace}", ""},
	{"get_session_scores", readers + annotators, "GET /api/sessions/scores?through={trace}", ""},
	{"set_session_score", scorers, "PUT /api/sessions/scores", `{"session":"{session}","name":"tone","value":"warm"}`},
	{"get_neighbours", readers, "GET /api/traces/{trace}/neighbours", ""},
	{"set_score", scorers, "PUT /api/traces/{trace}/scores", `{"name":"tone","value":"warm"}`},
	{"get_pair", readers + annotators, "GET " + onPair, ""},
	{"set_preference", scorers, "PUT /api/preferences", `{"name":"better","a":"{other}","b":"{trace}","value":"a"}`},
	{"list_preferences", readers, "GET /api/preferences?name=better", ""},
	{"set_scores", scorers, "PUT /api/scores", `{"scores":[{"trace_id":"{trace}","name":"tone","value":"warm"}]}`},
	{"restore_labels", leads, "PUT /api/labels", `{"labels":[{"kind":"correction","trace_id":"{trace}","text":"better",` +
		`"author":{"name":"From a file","kind":"person"}}]}`},
	{"list_scores", auditors, "GET /api/scores", ""},
	{"list_scores", readers, "GET /api/scores?trace={trace}", ""},
	{"list_score_changes", auditors, "GET /api/scores/changes", ""},
	{"list_score_names", readers + annotators, "GET /api/scores/names", ""},
	{"get_annotations", readers + annotators, "GET /api/traces/{trace}/annotations", ""},
	{"set_correction", scorers + annotators, "PUT /api/traces/{trace}/corrections", `{"text":"better"}`},
	{"edit_score", scorers, "PATCH /api/traces/{trace}/scores", `{"name":"tone","comment":"kind","if_value":"warm"}`},
	{"edit_correction", scorers + annotators, "PATCH /api/traces/{trace}/corrections", `{"text":"better","if_text":""}`},
	{"add_note", scorers + annotators, "POST /api/traces/{trace}/notes", `{"text":"vague","modes":["Vague"]}`},
	{"get_notes", readers + annotators, "GET /api/traces/{trace}/notes", ""},
	{"update_note", scorers + annotators, "PATCH /api/traces/{trace}/notes/{note}", `{}`},
	{"get_notes_of_traces", readers + annotators, "GET /api/notes/threads?traces={trace}", ""},
	{"list_notes", readers, "GET /api/notes", ""},
	{"list_replies", readers + annotators, "GET /api/notes/replies", ""},
	{"list_modes", readers, "GET /api/modes?trend=true", ""},
	{"list_mode_names", readers + annotators, "GET /api/modes/names", ""},
	{"describe_mode", writers, "PUT /api/modes", `{"name":"Vague","description":"Says little"}`},
	{"merge_modes", writers, "POST /api/modes/merge", `{"from":"Vague","into":"Unclear"}`},
	{"delete_mode", leads, "DELETE /api/modes?name=Unclear", ""},
	{"list_criteria", queuers + annotators, "GET /api/criteria", ""},
	{"set_criterion", leads, "PUT /api/criteria/tone", `{"data_type":"categorical","categories":[{"value":"warm"}]}`},
	{"list_queues", queuers + annotators, "GET /api/queues", ""},
	{"get_queue", queuers + annotators, "GET /api/queues/{queue}", ""},
	{"create_queue", leads, "POST /api/queues", `{"name":"Second","criteria":["tone"]}`},
	{"update_queue", leads, "PATCH /api/queues/{queue}", `{"lease_seconds":60}`},
	{"add_items", writers, "POST /api/queues/{queue}/items", `{"traces":["{trace}"]}`},
	{"list_items", auditors, "GET /api/queues/{queue}/items", ""},
	{"get_progress", auditors, "GET /api/queues/{queue}/progress", ""},
	{"claim_item", workers, "POST /api/queues/{queue}/claim", ""},
	{"get_item", queuers + annotators, "GET " + onItem, ""},
	{"renew_item", workers, "POST " + onItem + "/renew", ""},
	{"skip_item", workers, "POST " + onItem + "/skip", ""},
	{"flag_item", workers, "POST " + onItem + "/flag", `{"reason":"unclear"}`},
	{"unskip_item", workers, "DELETE " + onItem + "/skip", ""},
	{"unskip_items", workers, "DELETE /api/queues/{queue}/skips", ""},
	{"get_waiting", queuers + annotators, "GET /api/waiting", ""},
	{"submit_item", workers, "POST " + onItem + "/submit", `{"scores":[{"name":"verdict","value":"good"}]}`},
	{"list_history", auditors, "GET /api/audit/history", ""},
	{"list_audit_names", auditors, "GET /api/audit/names", ""},
	{"get_overview", auditors, "GET /api/audit/overview?name=verdict", ""},
	{"get_agreement", auditors, "GET /api/audit/agreement?name=verdict&queue={queue}", ""},
	{"get_figures", auditors, "GET /api/audit/figures?name=verdict&queue={queue}", ""},
	{"list_disputes", auditors, "GET /api/audit/disputes?name=verdict&ruled=true", ""},
	{"get_reviewers", auditors, "GET /api/audit/reviewers?name=verdict", ""},
	{"compare", auditors, "GET /api/audit/compare?name=verdict&by=name&a=chat&b=other&data_type=boolean", ""},
	{"list_compare_choices", auditors, "GET /api/audit/compare/choices?name=verdict", ""},
	{"get_estimate", auditors, "GET /api/audit/estimate?name=verdict&queue={queue}&data_type=boolean", ""},
	{"list_counted_items", auditors, "GET /api/audit/items?name=verdict", ""},
	{"compare_judges", auditors, "GET /api/audit/judges?name=verdict&a={judge}&b={other judge}", ""},
	{"get_home", auditors, "GET /api/audit/home", ""},
	{"create_snapshot", "traces:write+traces:read", "POST /api/snapshots", `{"name":"Golden"}`},
	{"list_snapshots", auditors, "GET /api/snapshots", ""},
	{"get_snapshot", auditors, "GET /api/snapshots/{snapshot}", ""},
	{"export_snapshot", auditors, "GET /api/snapshots/{snapshot}/export", ""},
	{"delete_snapshot", leads, "DELETE /api/snapshots/{snapshot}", ""},
	{"export", auditors, "GET /api/export", ""},
	{"get_agreement", auditors, "GET /api/audit/agreement?name=better", ""},
	{"set_pair_ruling", leads, "PUT " + onPair + "/rulings", `{"name":"better","value":"tie"}`},
	{"edit_pair_ruling", leads, "PATCH " + onPair + "/rulings", `{"name":"better","comment":"close"}`},
	{"delete_pair_ruling", leads, "DELETE " + onPair + "/rulings?name=better", ""},
	{"delete_preference", scorers, "DELETE /api/preferences/{preference}", ""},
	{"set_ruling", leads, "PUT /api/traces/{trace}/rulings", `{"name":"tone","value":"warm"}`},
	{"edit_ruling", leads, "PATCH /api/traces/{trace}/rulings", `{"name":"tone","value":"warm","comment":"kind"}`},
	{"clear_flags", leads, "DELETE " + onItem + "/flag", ""},
	{"give_items", leads, "POST /api/queues/{queue}/give", `{"items":["{item}"],"author":"me"}`},
	{"preview_rule", leads, "POST /api/queues/preview", `{"queue":"{queue}","rule":{"sample":0.5,"seed":7}}`},
	{"set_work_aside", leads, "PUT /api/queues/{queue}/reviewers/{key}/aside", ""},
	{"restore_work", leads, "DELETE /api/queues/{queue}/reviewers/{key}/aside", ""},
	{"resume_reviewer", leads, "POST /api/queues/{queue}/reviewers/{key}/resume", ""},
	{"set_gold", leads, "PUT /api/queues/{queue}/gold", `{"trace":"{trace}"}`},
	{"clear_gold", leads, "DELETE " + onItem + "/gold", ""},
	{"reopen_item", leads, "POST " + onItem + "/reopen", ""},
	{"release_leases", leads, "POST /api/queues/{queue}/release", `{"author":"{key}"}`},
	{"delete_ruling", leads, "DELETE /api/traces/{trace}/rulings?name=verdict", ""},
	{"delete_correction", scorers + annotators, "DELETE /api/traces/{trace}/corrections", ""},
	{"delete_note", scorers + annotators, "DELETE /api/traces/{trace}/notes/{note}", ""},
	{"delete_score", scorers, "DELETE /api/traces/{trace}/scores/{score}", ""},
	{"delete_criterion", leads, "DELETE /api/criteria/{criterion}", ""},
	{"remove_item", leads, "DELETE " + onItem, ""},
	{"delete_queue", leads, "DELETE /api/queues/{queue}", ""},
	{"delete_trace", writers, "DELETE /api/traces/{trace}", ""},
	{"rotate_key", leads, "POST /api/keys/{key}/rotate", ""},
	{"revoke_key", leads, "DELETE /api/keys/{key}", ""},
	{"remove_sample", leads, "DELETE /api/sample", ""},
	{"load_sample", leads, "POST /api/sample", ""},
	{"get_sample", readers, "GET /api/sample", ""},
	{"join", anyKey, "POST /api/invites/join", `{"token":"{spare invite token}"}`}, // late, as it gives a role
	{"logout", anyKey, "POST /api/me/logout", ""},
}

// admits reports whether a key with these scopes is among those allowed.
func admits(allowed string, scopes domain.Permissions) bool {
	lacks := func(scope string) bool { return !slices.Contains(scopes, domain.Permission(scope)) }
	hasAll := func(together string) bool { return !slices.ContainsFunc(strings.Split(together, "+"), lacks) }
	return allowed == noKey || !lacks("admin") || slices.ContainsFunc(strings.Fields(allowed), hasAll)
}

// goesByToken reports whether a code or a token is the call's permission, whoever holds it.
func (e example) goesByToken() bool {
	return e.allowed == noKey || e.allowed == approvers || e.route == "join"
}
