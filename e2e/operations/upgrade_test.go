package operations_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/securecookie"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

const formatOne = "testdata/format-1.zip"

func TestFormatOneKeepsItsAuditFiguresToTheLastDigit(t *testing.T) {
	testkit.OnBothEngines(t, func(t *testing.T, engine testkit.Engine) {
		database, recorded := restore(t, formatOne, engine)
		// What that release answered on the same data, less the trend and the figures' wording.
		figures := recording{Key: recorded.Key}
		testkit.Check(t, json.Unmarshal(testkit.Must(os.ReadFile("testdata/format-1-audit.json"))(t), &figures.Answers))
		mustAnswerAsRecorded(t, testkit.Serve(t, database, keepForGood...), figures)
	})
}

// formatOneCookie is the cookie that signing in gave in that release. It can't be recorded, since it holds its time.
func formatOneCookie(t *testing.T, secret, key string) string {
	derive := func(purpose string) []byte {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write([]byte(purpose))
		return mac.Sum(nil)
	}
	name := "divergent_" + hex.EncodeToString(derive("name")[:2])
	value := testkit.Must(securecookie.New(derive("sign"), derive("encrypt")).Encode(name, map[any]any{"key": key}))(t)
	return name + "=" + value
}

func TestPeopleCarryOnAcrossTheUpgradeFromFormatOne(t *testing.T) {
	testkit.OnBothEngines(t, func(t *testing.T, engine testkit.Engine) {
		database, recorded := restore(t, formatOne, engine)
		leadID := column[string](t, database, `SELECT id FROM api_keys WHERE name = 'Lead'`)[0]
		secret := column[string](t, database, `SELECT value FROM settings WHERE name = 'session_secret'`)[0]
		const position, loginKey = 57, "div_fromdivlogin"
		heldItem := column[string](t, database, fmt.Sprint(`SELECT id FROM queue_items WHERE position = `, position))[0]
		withSQL(t, database, func(db *sql.DB) {
			hash := sha256.Sum256([]byte(loginKey))
			testkit.Must(db.Exec(`INSERT INTO api_keys VALUES
				('key_cli', 1, 'CLI', 'cli', 'machine', 'traces:read,traces:write', $1, $2, FALSE, FALSE, 1)`,
				hash[:], leadID+"\nlaptop\nlaptop-id"))(t)
			testkit.Must(db.Exec(fmt.Sprintf(`INSERT INTO queue_work
				SELECT 1, id, %d, '%s', 'leased', %d, 1, 1, 0, FALSE, '', '', '' FROM queues`,
				position, leadID, time.Now().Add(time.Hour).UnixMicro())))(t)
			testkit.Must(db.Exec(fmt.Sprintf(`INSERT INTO queue_reviewers SELECT 1, id, '%s', 0, %d, 0, 0 FROM queues`,
				leadID, position)))(t)
		})

		server := testkit.Serve(t, database, keepForGood...)
		lead := server.Client(recorded.Key)
		ctx := t.Context()
		queue := testkit.Must(lead.Queues(ctx))(t).Queues[0]
		if item := testkit.Must(lead.Claim(ctx, queue.ID))(t).Item; item.ID != heldItem {
			t.Errorf("the lead held %s, and is given %s", heldItem, item.ID)
		}
		if page := get(
			t,
			server.Site,
			"/traces",
			"",
			"Cookie",
			formatOneCookie(t, secret, recorded.Key),
		); page.Status != http.StatusOK {
			t.Errorf("a signed-in browser gets %d", page.Status)
		}

		// Logging in again from the same computer gives the same author a new secret.
		testkit.Must(server.Client(loginKey).Me(ctx))(t)
		login := testkit.Must(lead.StartLogin(ctx, domain.LoginRequest{Computer: "laptop", ComputerID: "laptop-id"}))(t)
		testkit.Must(lead.ApproveLogin(ctx, login.Code))(t)
		if key := testkit.Must(lead.CollectLogin(ctx, login.Token))(t).Key; key.ID != "key_cli" {
			t.Errorf("div login made a new author, %s", key.Name)
		}

		// What people judged before the upgrade counts as judged.
		server.Stop()
		div(t, "serve", "--db", database, "--addr", freeAddr(t), "--retention", "1s").mustFailWith(t, "--expire-reviewed")
	})
}

func TestKillingTheUpgradeLosesNothing(t *testing.T) {
	testkit.OnBothEngines(t, func(t *testing.T, engine testkit.Engine) {
		database, recorded := restore(t, formatOne, engine)
		random := rand.New(rand.NewPCG(1, 2))
		// Each start is killed a little later than the last, until one is in the background pass.
		for delay := time.Millisecond; ; delay *= 3 {
			args := slices.Concat([]string{"serve", "--db", database, "--addr", freeAddr(t)}, keepForGood)
			server := testkit.Div(t, t.TempDir(), args...)
			output := &testkit.Output{}
			server.Stderr = output
			testkit.Check(t, server.Start())
			testkit.Eventually(t, "the server logs its start", func() bool { return output.String() != "" })
			time.Sleep(delay + time.Duration(random.Int64N(int64(delay))))
			testkit.Check(t, server.Process.Kill())
			_ = server.Wait()
			if strings.Contains(output.String(), "listening") {
				break
			}
		}
		mustOpenWhole(t, database, recorded)
	})
}

func TestServersUpgradeTogetherBehindPgBouncer(t *testing.T) {
	t.Parallel()
	database, recorded := restore(t, formatOne, testkit.PostgreSQL)
	pooled := behindPgBouncer(t, database)
	together(t, 4, func(int) {
		server := testkit.Serve(t, pooled, keepForGood...)
		testkit.Must(server.Client(recorded.Key).Me(t.Context()))(t)
	})
	mustOpenWhole(t, database, recorded)
}

func TestOldTracesAreFoundBeforeTheBackgroundPassReachesThem(t *testing.T) {
	testkit.OnBothEngines(t, func(t *testing.T, engine testkit.Engine) {
		database, recorded := restore(t, formatOne, engine)
		const path = "traces?q=the&q_in=own"
		answer := answerOf(t, serveWithoutUpkeep(t, database, time.Now), recorded.Key, path)
		testkit.Equal(t, "what is lost", lost(path, recorded.Answers[path], answer), "")
	})
}
