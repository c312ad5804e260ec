// Package session carries a reviewer's key in an encrypted cookie.
package session

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"time"

	"github.com/gorilla/sessions"
)

const (
	lifetime = 30 * 24 * time.Hour
	keyField = "key"
)

// Store reads and writes the cookie. Servers with the same secret accept each other's.
type Store struct {
	cookies *sessions.CookieStore
	name    string
}

// New makes a store.
func New(secret string) *Store {
	derive := func(purpose string) []byte {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write([]byte(purpose))
		return mac.Sum(nil)
	}
	cookies := sessions.NewCookieStore(derive("sign"), derive("encrypt"))
	cookies.MaxAge(int(lifetime.Seconds()))
	// Cookies ignore ports, so two installations on one host need different names.
	return &Store{cookies, "divergent_" + hex.EncodeToString(derive("name")[:2])}
}

// Key returns the signed-in key. A cookie that can't be read is the same as none.
func (s *Store) Key(r *http.Request) string {
	session, _ := s.cookies.New(r, s.name)
	key, _ := session.Values[keyField].(string)
	return key
}

// SignIn stores a key. secure says whether the browser reached us over HTTPS.
func (s *Store) SignIn(w http.ResponseWriter, r *http.Request, key string, secure bool) error {
	return s.save(w, r, key, secure, int(lifetime.Seconds()))
}

// SignOut deletes the cookie.
func (s *Store) SignOut(w http.ResponseWriter, r *http.Request, secure bool) error {
	return s.save(w, r, "", secure, -1)
}

func (s *Store) save(w http.ResponseWriter, r *http.Request, key string, secure bool, maxAge int) error {
	session := sessions.NewSession(s.cookies, s.name)
	session.Values[keyField] = key
	session.Options = &sessions.Options{
		Path:     "/",
		MaxAge:   maxAge,
		HttpOnly: true,
		Secure:   secure,
		SameSite: http.SameSiteLaxMode,
	}
	return s.cookies.Save(r, w, session)
}
