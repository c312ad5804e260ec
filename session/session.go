// Package session carries a browser session's key in an encrypted cookie.
package session

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gorilla/sessions"

	"divergent/internal/domain"
)

// Store reads and writes the cookies. Servers with the same secret accept each other's.
type Store struct {
	cookies   *sessions.CookieStore
	key, trip cookie
	path      string
}

// cookie holds one value.
type cookie struct {
	name, field string
	lifetime    time.Duration
}

// New makes a store, whose cookies are sent only to addresses under prefix.
func New(secret, prefix string) *Store {
	derive := func(purpose string) []byte {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write([]byte(purpose))
		return mac.Sum(nil)
	}
	cookies := sessions.NewCookieStore(derive("sign"), derive("encrypt"))
	cookies.MaxAge(int(domain.SignInLifetime.Seconds()))
	// Cookies ignore ports, so two installations on one host need different names.
	name := "divergent_" + hex.EncodeToString(derive("name")[:2])
	return &Store{
		cookies: cookies,
		key:     cookie{name: name, field: "key", lifetime: domain.SignInLifetime},
		trip:    cookie{name: name + "_trip", field: "trip", lifetime: domain.ProviderLifetime},
		path:    prefix + "/",
	}
}

// Key returns the signed-in key. A cookie that can't be read is the same as none.
func (s *Store) Key(r *http.Request) string { return s.read(r, s.key) }

// SignIn stores a key. secure says whether the browser reached us over HTTPS.
func (s *Store) SignIn(w http.ResponseWriter, r *http.Request, key string, secure bool) error {
	return s.write(w, r, s.key, key, secure)
}

// SignOut deletes the cookie.
func (s *Store) SignOut(w http.ResponseWriter, r *http.Request, secure bool) error {
	return s.write(w, r, s.key, "", secure)
}

// Trip is what a browser carries to the sign-in provider and back.
type Trip struct {
	Secret       string
	Next         string // the page to end on
	Invite, Link string // the token of what the visitor came with
	Connect      string // the id of the signed-in author who is adding the provider
	StartedAt    time.Time
}

// StartTrip stores a trip.
func (s *Store) StartTrip(w http.ResponseWriter, r *http.Request, trip Trip, secure bool) error {
	trip.StartedAt = time.Now()
	encoded, err := json.Marshal(trip)
	if err != nil {
		return err
	}
	return s.write(w, r, s.trip, string(encoded), secure)
}

// EndTrip returns the trip, and deletes it so that it can't be finished twice. It is empty if there is none.
func (s *Store) EndTrip(w http.ResponseWriter, r *http.Request, secure bool) (Trip, error) {
	var trip Trip
	isRead := json.Unmarshal([]byte(s.read(r, s.trip)), &trip) == nil
	if !isRead || time.Since(trip.StartedAt) > s.trip.lifetime {
		trip = Trip{}
	}
	return trip, s.write(w, r, s.trip, "", secure)
}

func (s *Store) read(r *http.Request, c cookie) string {
	session, _ := s.cookies.New(r, c.name)
	value, _ := session.Values[c.field].(string)
	return value
}

// write stores a value or, given none, deletes the cookie.
func (s *Store) write(w http.ResponseWriter, r *http.Request, c cookie, value string, secure bool) error {
	session := sessions.NewSession(s.cookies, c.name)
	session.Values[c.field] = value
	session.Options = &sessions.Options{
		Path:     s.path,
		MaxAge:   int(c.lifetime.Seconds()),
		HttpOnly: true,
		Secure:   secure,
		SameSite: http.SameSiteLaxMode,
	}
	if value == "" {
		session.Options.MaxAge = -1
	}
	return s.cookies.Save(r, w, session)
}
