// Package fakejira is a strict stand-in for version 2 of Jira's REST API, as Cloud or as Data Center.
// It gives short pages, and treats a bad token as Cloud does: as an anonymous visitor who finds nothing.
package fakejira

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The credentials that the server takes until Expire. Data Center takes the token alone.
const (
	Email = "daybook@example.com"
	Token = "fake-jira-token"
)

const pageSize = 40

type object = map[string]any

// Server is an http.Handler.
type Server struct {
	now   func() time.Time
	cloud bool
	mux   *http.ServeMux

	mu       sync.Mutex
	projects []string
	tickets  []*Ticket
	lastID   int
	users    []User
	expired  bool
	resume   time.Time
}

// New returns a server with empty projects of those keys.
func New(now func() time.Time, cloud bool, projects ...string) *Server {
	s := &Server{now: now, cloud: cloud, projects: projects, mux: http.NewServeMux()}
	s.route("myself", func(r *http.Request) any {
		if !s.signedIn(r) {
			return http.StatusUnauthorized
		}
		return s.shown(User{ID: "daybook"})
	})
	s.route("serverInfo", func(r *http.Request) any { return object{"baseUrl": "http://" + r.Host} })
	s.route("project/{key}", func(r *http.Request) any {
		if !s.signedIn(r) || !slices.Contains(s.projects, r.PathValue("key")) {
			return http.StatusNotFound
		}
		return object{"key": r.PathValue("key")}
	})
	s.inTicket("/comment", func(r *http.Request, t *Ticket) object { return offsetPage(r, "comments", t.comments) })
	if cloud {
		s.route("search", func(*http.Request) any { return http.StatusGone })
		s.route("search/jql", s.search)
		s.route("user/search", s.findUsers)
		s.inTicket("/changelog", func(r *http.Request, t *Ticket) object { return offsetPage(r, "values", t.changes) })
	} else {
		s.route("search", s.search)
		s.inTicket("", func(r *http.Request, t *Ticket) object {
			if r.FormValue("expand") != "changelog" {
				return object{}
			}
			return object{"changelog": object{"histories": t.changes}}
		})
	}
	return s
}

// Expire makes the token worthless.
func (s *Server) Expire() { s.change(func() { s.expired = true }) }

// Throttle answers 429 for a while.
func (s *Server) Throttle(wait time.Duration) { s.change(func() { s.resume = s.now().Add(wait) }) }

func (s *Server) change(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *Server) signedIn(r *http.Request) bool {
	email, token, _ := r.BasicAuth()
	return !s.expired && (s.cloud && email == Email && token == Token || !s.cloud && r.Header.Get("Authorization") == "Bearer "+Token)
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if wait := s.resume.Sub(s.now()); wait > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(wait.Seconds())))
		w.WriteHeader(http.StatusTooManyRequests)
		return
	}
	if s.cloud && !s.signedIn(r) {
		w.Header().Set("X-Seraph-LoginReason", "AUTHENTICATED_FAILED")
	}
	s.mux.ServeHTTP(w, r)
}

// route answers with a body, or a status.
func (s *Server) route(path string, answer func(*http.Request) any) {
	s.mux.HandleFunc("GET /rest/api/2/"+path, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json;charset=UTF-8")
		body := answer(r)
		if status, ok := body.(int); ok {
			w.WriteHeader(status)
			body = object{"errorMessages": []string{http.StatusText(status)}}
		}
		_ = json.NewEncoder(w).Encode(body)
	})
}

func (s *Server) inTicket(path string, answer func(*http.Request, *Ticket) object) {
	s.route("issue/{id}"+path, func(r *http.Request) any {
		for _, t := range s.tickets {
			if s.signedIn(r) && (t.id == r.PathValue("id") || t.key == r.PathValue("id")) {
				return answer(r, t)
			}
		}
		return http.StatusNotFound
	})
}

func offsetPage(r *http.Request, name string, rows []object) object {
	start, _ := strconv.Atoi(r.FormValue("startAt"))
	return object{name: cut(rows, start), "startAt": start, "maxResults": pageSize, "total": len(rows)}
}

func cut(rows []object, start int) []object {
	return append([]object{}, rows[min(start, len(rows)):min(start+pageSize, len(rows))]...)
}

// knownJQL is the only query that the fake understands.
var knownJQL = regexp.MustCompile(`^project = "(\w+)" AND \(updated >= -(\d+)m( OR statusCategory = 4)?\) ORDER BY key$`)

func (s *Server) search(r *http.Request) any {
	query := knownJQL.FindStringSubmatch(r.FormValue("jql"))
	if query == nil || s.cloud && r.FormValue("startAt") != "" {
		return http.StatusBadRequest
	}
	minutes, _ := strconv.Atoi(query[2])
	var rows []object
	for _, t := range s.tickets {
		recent := s.now().Sub(t.updated) <= time.Duration(minutes)*time.Minute
		if s.signedIn(r) && strings.HasPrefix(t.key, query[1]+"-") && (recent || query[3] != "" && t.category() == "indeterminate") {
			rows = append(rows, t.shown(strings.Split(r.FormValue("fields"), ",")))
		}
	}
	if !s.cloud {
		return offsetPage(r, "issues", rows)
	}
	start, _ := strconv.Atoi(strings.TrimPrefix(r.FormValue("nextPageToken"), "from-"))
	if start+pageSize >= len(rows) {
		return object{"issues": cut(rows, start), "isLast": true}
	}
	return object{"issues": cut(rows, start), "nextPageToken": "from-" + strconv.Itoa(start+pageSize)}
}

func (s *Server) findUsers(r *http.Request) any {
	rows := []object{}
	for _, u := range s.users {
		if s.signedIn(r) && strings.HasPrefix(u.Email, r.FormValue("query")) {
			rows = append(rows, s.shown(u))
		}
	}
	return rows
}
