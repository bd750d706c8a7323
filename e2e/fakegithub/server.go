// Package fakegithub is a strict stand-in for the REST API of a GitHub Enterprise server.
// It refuses what it does not know, pages, honours ETags and counts calls against a quota.
package fakegithub

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"daybook/e2e/fakeforge"
)

// Token is the one that the server takes until Revoke.
const Token = "fake-github-token"

// HourlyQuota is what GitHub allows a token.
const HourlyQuota = 5000

// Server is an http.Handler.
type Server struct {
	now func() time.Time
	mux *http.ServeMux

	fakeforge.State
	repos         []*Repo
	users         map[string]User
	lastID        int
	calls, billed int
	used          int
	reset         time.Time
}

// New returns a server with nothing in it.
func New(now func() time.Time) *Server {
	s := &Server{now: now, mux: http.NewServeMux(), users: map[string]User{}}
	s.routes()
	return s
}

// Calls counts all requests, and those that cost quota.
func (s *Server) Calls() (all, billed int) {
	s.Lock()
	defer s.Unlock()
	return s.calls, s.billed
}

// Leave spends all but some calls of the quota for the next hour.
func (s *Server) Leave(calls int) {
	s.Change(func() { s.used, s.reset = HourlyQuota-calls, s.now().Add(time.Hour) })
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.Lock()
	defer s.Unlock()
	s.calls++
	if !s.now().Before(s.reset) {
		s.used, s.reset = 0, s.now().Add(time.Hour)
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.Header().Set("X-RateLimit-Remaining", strconv.Itoa(HourlyQuota-s.used))
	w.Header().Set("X-RateLimit-Reset", strconv.FormatInt(s.reset.Unix(), 10))
	switch {
	case s.Revoked || r.Header.Get("Authorization") != "Bearer "+Token:
		refuse(w, http.StatusUnauthorized, "Bad credentials")
	case r.Header.Get("X-GitHub-Api-Version") != "2022-11-28":
		refuse(w, http.StatusBadRequest, "Unsupported API version")
	case s.used >= HourlyQuota:
		refuse(w, http.StatusForbidden, "API rate limit exceeded")
	default:
		s.used, s.billed = s.used+1, s.billed+1
		s.mux.ServeHTTP(w, r)
	}
}

type object = map[string]any

func refuse(w http.ResponseWriter, status int, message string) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(object{"message": message})
}

// route answers with an object, a page of a list, or 404 for nil. It takes only the named parameters.
func (s *Server) route(path, parameters string, answer func(*http.Request) any) {
	s.mux.HandleFunc("GET /api/v3"+path, func(w http.ResponseWriter, r *http.Request) {
		if name, found := fakeforge.UnknownParameter(r, parameters); found {
			refuse(w, http.StatusUnprocessableEntity, "Unknown parameter "+name)
			return
		}
		found := answer(r)
		if found == nil {
			refuse(w, http.StatusNotFound, "Not Found")
			return
		}
		if rows, ok := found.([]func() object); ok {
			found = page(w, r, rows)
		}
		body, _ := json.Marshal(found)
		etag := fmt.Sprintf(`W/"%x"`, sha256.Sum256(body))
		w.Header().Set("ETag", etag)
		if r.Header.Get("If-None-Match") == etag {
			s.used, s.billed = s.used-1, s.billed-1
			w.WriteHeader(http.StatusNotModified)
			return
		}
		_, _ = w.Write(body)
	})
}

func page(w http.ResponseWriter, r *http.Request, rows []func() object) []object {
	rows, next := fakeforge.Page(r, rows, 30)
	if next > 0 {
		query := r.URL.Query()
		query.Set("page", strconv.Itoa(next))
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?%s>; rel="next"`, baseURL(r), r.URL.Path, query.Encode()))
	}
	shown := []object{}
	for _, row := range rows {
		shown = append(shown, row())
	}
	return shown
}

func baseURL(r *http.Request) string {
	if r.TLS != nil {
		return "https://" + r.Host
	}
	return "http://" + r.Host
}
