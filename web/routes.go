package web

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"divergent/handlers"
	"divergent/internal/domain"
	"divergent/static"
)

func addRoutes(e *echo.Echo, site *handlers.Site) {
	type visit = handlers.Visit
	get := func(path string, handle func(*visit) error) { e.GET(path, site.SignedIn(handle)) }
	post := func(path string, handle func(*visit) error) { e.POST(path, site.SignedIn(handle)) }

	e.GET(static.Prefix+"*", echo.WrapHandler(http.HandlerFunc(static.Serve)))
	e.GET("/signin", site.Anyone((*visit).SignInPage))
	e.POST("/signin", site.Anyone((*visit).SignIn))
	e.POST("/signout", site.Anyone((*visit).SignOut))
	e.GET(domain.LinkPath(":token"), site.Anyone((*visit).LinkPage))
	e.POST(domain.LinkPath(":token"), site.Anyone((*visit).UseLink))
	e.POST("/signin/provider", site.Anyone((*visit).StartProvider))
	e.GET(domain.ProviderPath, site.Anyone((*visit).BackFromProvider))
	e.GET("/join/:token", site.Anyone((*visit).JoinPage))
	e.POST("/join/:token", site.Anyone((*visit).Join))
	get("/cli", (*visit).LoginPage)
	post("/cli", (*visit).ApproveLogin)
	post("/cli/cancel", (*visit).CancelLogin)
	get("/account", (*visit).Account)
	post("/account/password", (*visit).SetPassword)
	post("/account/provider", (*visit).ConnectProvider)
	post("/account/browsers/:signin/end", (*visit).EndSignIn)

	get("/", (*visit).Start)
	get("/home", (*visit).Home)
	post("/home/sample", (*visit).DrawFromAll)
	get("/traces", handlers.WithNamedView(handlers.WithFixedTimes((*visit).Traces)))
	get("/traces/activity", (*visit).Activity)
	get("/traces/suggestions", (*visit).Suggestions)
	get("/traces/new", (*visit).NewTraces)
	post("/views", (*visit).CreateView)
	post("/views/:view", (*visit).UpdateView)
	post("/views/:view/rename", (*visit).RenameView)
	post("/views/:view/delete", (*visit).DeleteView)
	post("/sample", (*visit).LoadSample)
	post("/sample/remove", (*visit).RemoveSample)
	get("/import", (*visit).ImportPage)
	post("/import/preview", (*visit).PreviewImport)
	post("/import", (*visit).Import)

	get("/traces/:trace", handlers.InAnyProject((*visit).Trace))
	get("/traces/:trace/pane", (*visit).Pane)
	get("/traces/:trace/reading", (*visit).Reading)
	get("/traces/:trace/raw", (*visit).Raw)
	get("/traces/:trace/spans/:span/media/:media", (*visit).Media)
	get("/traces/:trace/find", (*visit).Find)
	get("/traces/:trace/expiry", (*visit).Expiry)
	get("/traces/:trace/back", (*visit).Back)
	get("/traces/:trace/delete", (*visit).DeleteTraceDialog)
	post("/traces/:trace/delete", (*visit).DeleteTrace)
	get("/traces/:trace/questions", (*visit).MoreQuestions)
	post("/traces/:trace/scores", (*visit).SaveScore)
	post("/traces/:trace/scores/add", (*visit).AddScore)
	post("/traces/:trace/scores/:score/delete", (*visit).DeleteScore)
	post("/traces/:trace/correction", (*visit).SaveCorrection)
	post("/traces/:trace/ruling", (*visit).SaveRuling)
	post("/traces/:trace/ruling/withdraw", (*visit).WithdrawRuling)
	post("/traces/:trace/notes", (*visit).AddNote)
	post("/traces/:trace/notes/:note/reply", (*visit).ReplyToNote)
	post("/traces/:trace/notes/:note/edit", (*visit).EditNote)
	post("/traces/:trace/notes/:note/modes", (*visit).SortNote)
	post("/traces/:trace/notes/:note/delete", (*visit).DeleteNote)
	get("/notes/threads", (*visit).NoteThreads)
	get("/notes/modes", (*visit).ModeNames)
	get("/sessions", handlers.WithNamedView(handlers.WithFixedTimes((*visit).Sessions)))
	get("/sessions/turns", (*visit).MoreTurns)
	get("/sessions/turn", (*visit).WholeTurn)
	get("/sessions/panel", (*visit).SessionPanel)

	get("/pairs/:trace/:other", (*visit).Pair)
	get("/pairs/:trace/:other/reading", (*visit).PairReading)
	post("/pairs/:trace/:other/ruling", (*visit).SavePairRuling)

	get("/queues", (*visit).Queues)
	get("/queues/new", (*visit).QueueForm)
	post("/queues", (*visit).SaveQueue)
	get("/queues/add", (*visit).AddItemsDialog)
	post("/queues/add", (*visit).AddItems)
	get("/queues/:queue", (*visit).Queue)
	get("/queues/:queue/edit", (*visit).QueueForm)
	post("/queues/:queue", (*visit).SaveQueue)
	post("/queues/:queue/archive", (*visit).ArchiveQueue)
	post("/queues/:queue/delete", (*visit).DeleteQueue)
	post("/queues/:queue/release", (*visit).Release)
	post("/queues/:queue/items/:item/reopen", (*visit).Reopen)
	post("/queues/:queue/items/:item/clear", (*visit).ClearFlags)
	post("/queues/preview", (*visit).PreviewRule)
	post("/queues/:queue/give", (*visit).GiveItems)
	post("/queues/:queue/reviewers/:author/resume", (*visit).ResumeReviewer)
	post("/queues/:queue/reviewers/:author/aside", (*visit).SetWorkAside)
	post("/queues/:queue/reviewers/:author/restore", (*visit).RestoreWork)
	post("/queues/:queue/items/:item/remove", (*visit).RemoveItem)
	get("/queues/:queue/items/:item/gold", (*visit).GoldForm)
	post("/queues/:queue/items/:item/gold", (*visit).SaveGold)
	post("/queues/:queue/items/:item/ordinary", (*visit).ClearGold)
	post("/traces/:trace/gold", (*visit).GoldFromRuling)
	post("/queues/:queue/unskip", (*visit).UnskipAll)
	post("/queues/:queue/items/:item/unskip", (*visit).Unskip)
	post("/queues/:queue/items/:item/questions", (*visit).NewQuestions)
	get("/queues/:queue/pairs", (*visit).AddPairsPage)
	post("/queues/:queue/pairs", (*visit).AddPairs)
	get("/queues/:queue/review", (*visit).Review)
	post("/queues/:queue/items/:item/submit", (*visit).Submit)
	post("/queues/:queue/items/:item/skip", (*visit).Skip)
	post("/queues/:queue/items/:item/flag", (*visit).Flag)
	post("/queues/:queue/items/:item/renew", (*visit).Renew)

	get("/audit", handlers.WithFixedTimes((*visit).Audit))
	get("/audit/compare", handlers.WithFixedTimes((*visit).Compare))
	post("/audit/compare/pairs", (*visit).QueueChanges)
	get("/audit/estimate", (*visit).Estimate)
	post("/audit/estimate/draw", (*visit).DrawSample)
	get("/audit/disputes", handlers.WithFixedTimes((*visit).Disputes))
	get("/audit/reviewers", handlers.WithFixedTimes((*visit).Reviewers))
	get("/audit/modes", handlers.WithFixedTimes((*visit).Modes))
	get("/audit/modes/counts", (*visit).ModeCounts)
	post("/audit/modes/merge", (*visit).MergeMode)
	post("/audit/modes/describe", (*visit).DescribeMode)
	post("/audit/modes/delete", (*visit).DeleteMode)
	post("/audit/modes/criterion", (*visit).ModeToCriterion)
	post("/audit/modes/queue", (*visit).ModeToQueue)
	get("/audit/history", handlers.WithFixedTimes((*visit).History))
	get("/audit/judges", handlers.WithFixedTimes((*visit).TwoJudges))
	get("/audit/items", handlers.WithFixedTimes((*visit).CountedItems))
	post("/audit/items/queue", (*visit).QueueCountedItems)
	get("/audit/snapshots", handlers.WithFixedTimes((*visit).Snapshots))
	get("/audit/snapshots/traces", (*visit).SnapshotTraces)
	post("/audit/snapshots", (*visit).CreateSnapshot)
	get("/audit/snapshots/:snapshot/export", (*visit).ExportSnapshot)
	post("/audit/snapshots/:snapshot/delete", (*visit).DeleteSnapshot)
	get("/export", (*visit).Export)

	get("/settings", (*visit).Settings)
	get("/settings/keys", (*visit).Keys)
	post("/settings/keys", (*visit).CreateKey)
	post("/settings/keys/:key/rotate", (*visit).RotateKey)
	get("/settings/keys/:key/role", (*visit).RoleDialog)
	post("/settings/keys/:key/role", (*visit).SetRole)
	post("/settings/keys/:key/reset", (*visit).CreateLink)
	get("/settings/keys/:key/revoke", (*visit).RevokeDialog)
	post("/settings/keys/:key/revoke", (*visit).RevokeKey)
	get("/settings/invites/new", (*visit).InviteDialog)
	post("/settings/invites", (*visit).CreateInvite)
	post("/settings/invites/:invite/delete", (*visit).DeleteInvite)
	get("/settings/projects", (*visit).Projects)
	post("/settings/projects", (*visit).CreateProject)
	post("/settings/projects/rename", (*visit).RenameProject)
	get("/settings/criteria", (*visit).Criteria)
	post("/settings/criteria", (*visit).SetCriterion)
	post("/settings/criteria/delete", (*visit).DeleteCriterion)
	get("/settings/connect", (*visit).Connect)
	get("/settings/tools", (*visit).Tools)
}

// Routes lists everything that the dashboard answers, as "METHOD /path", for tests that must leave none out.
func Routes() (routes []string) {
	e := echo.New()
	addRoutes(e, &handlers.Site{})
	for _, route := range e.Routes() {
		routes = append(routes, route.Method+" "+route.Path)
	}
	return routes
}

// Pages lists the path of everything that can be fetched.
func Pages() (paths []string) {
	for _, route := range Routes() {
		if path, isPage := strings.CutPrefix(route, "GET "); isPage {
			paths = append(paths, path)
		}
	}
	return paths
}
