package operations_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"testing"

	"github.com/gorilla/securecookie"

	"divergent/internal/testkit"
)

// releasedCookie is a cookie as the first version wrote it: it carries the person's own key.
// It is made afresh, since a recorded one would expire.
func releasedCookie(t *testing.T, secret, key string) string {
	derive := func(purpose string) []byte {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write([]byte(purpose))
		return mac.Sum(nil)
	}
	name := "divergent_" + hex.EncodeToString(derive("name")[:2])
	codec := securecookie.New(derive("sign"), derive("encrypt"))
	return name + "=" + testkit.Must(codec.Encode(name, map[any]any{"key": key}))(t)
}

func TestAReleasedCookieAndLinkStillWork(t *testing.T) {
	t.Parallel()
	const secret = "only for tests, and long enough"
	server := testkit.Serve(t, testkit.NewDatabase(t, testkit.SQLite))
	server.Stop()
	server.Env = []string{"DIVERGENT_SESSION_SECRET=" + secret}
	server.Restart()
	server.Send(t, server.LeadKey, testkit.Chat(1, "Question", "Answer"))
	cookie := releasedCookie(t, secret, server.LeadKey)
	status := func(method, path string) int {
		return testkit.Must(server.Try(method, path, "", nil, "Cookie", cookie))(t).Status
	}
	for _, path := range []string{"/traces?errors=true", "/traces/" + testkit.TraceID(1), "/audit", "/settings/keys"} {
		testkit.Equal(t, "the status of "+path, status("GET", path), http.StatusOK)
	}
	status("POST", "/signout")
	testkit.Must(server.Lead().Me(t.Context()))(t) // signing out didn't end the key
}
