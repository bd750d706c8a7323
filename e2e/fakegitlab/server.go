// Package fakegitlab is a strict stand-in for GitLab's REST API. It refuses what it does not know,
// pages with no totals, and lets notes touch updated_at only once a minute.
package fakegitlab

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"daybook/e2e/fakeforge"
)

// Token is the one that the server takes until Revoke.
const Token = "fake-gitlab-token"

type object = map[string]any

// Server is an http.Handler.
type Server struct {
	now func() time.Time
	mux *http.ServeMux

	fakeforge.State
	projects []*Project
	emails   map[string]string
	lastID   int
	resume   time.Time
}

// New returns a server with nothing in it.
func New(now func() time.Time) *Server {
	s := &Server{now: now, mux: http.NewServeMux(), emails: map[string]string{}}
	s.route("/users", "username", func(r *http.Request) any {
		shown := user(r.FormValue("username"))
		shown["public_email"] = s.emails[r.FormValue("username")]
		return []object{shown}
	})
	s.route("/groups/{group}/projects", "include_subgroups with_shared archived simple", s.groupProjects)
	s.inProject("", "", func(r *http.Request, p *Project) any { return p.shown(r) })
	for _, kind := range []string{requests, issues} {
		s.inProject("/"+kind, "updated_after", func(r *http.Request, p *Project) any { return p.listed(r, kind) })
		s.inItem(kind, "notes", func(i *Item) []object { return i.notes })
	}
	s.inItem(requests, "commits", func(i *Item) []object { return i.commits })
	return s
}

// Throttle answers 429, in plain text, for a while.
func (s *Server) Throttle(wait time.Duration) { s.Change(func() { s.resume = s.now().Add(wait) }) }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.Lock()
	defer s.Unlock()
	switch {
	case s.now().Before(s.resume):
		w.Header().Set("RateLimit-Reset", fmt.Sprint(s.resume.Unix()))
		http.Error(w, "Retry later", http.StatusTooManyRequests)
	case s.Revoked || r.Header.Get("Private-Token") != Token:
		send(w, http.StatusUnauthorized, object{"error": "invalid_token"})
	default:
		s.mux.ServeHTTP(w, r)
	}
}

func send(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

// route answers with an object, a page of a list, a status, or 404 for nil. It takes only the named parameters.
func (s *Server) route(path, parameters string, answer func(*http.Request) any) {
	s.mux.HandleFunc("GET /api/v4"+path, func(w http.ResponseWriter, r *http.Request) {
		if name, found := fakeforge.UnknownParameter(r, parameters); found {
			send(w, http.StatusBadRequest, object{"error": name + " is unknown"})
			return
		}
		switch found := answer(r).(type) {
		case nil:
			send(w, http.StatusNotFound, object{"message": "404 Not Found"})
		case int:
			send(w, found, object{"message": http.StatusText(found)})
		case []object:
			rows, next := fakeforge.Page(r, found, 20)
			if next > 0 {
				w.Header().Set("X-Next-Page", strconv.Itoa(next))
			}
			send(w, http.StatusOK, append([]object{}, rows...))
		default:
			send(w, http.StatusOK, found)
		}
	})
}

func (s *Server) inProject(path, parameters string, answer func(*http.Request, *Project) any) {
	s.route("/projects/{project}"+path, parameters, func(r *http.Request) any {
		for _, p := range s.projects {
			if strings.EqualFold(p.path, r.PathValue("project")) {
				return answer(r, p)
			}
		}
		return nil
	})
}

func (s *Server) inItem(kind, list string, answer func(*Item) []object) {
	s.inProject("/"+kind+"/{iid}/"+list, "", func(r *http.Request, p *Project) any {
		if iid, _ := strconv.Atoi(r.PathValue("iid")); iid > 0 && iid <= len(p.items[kind]) {
			return answer(p.items[kind][iid-1])
		}
		return nil
	})
}

func (s *Server) groupProjects(r *http.Request) any {
	var rows []object
	for _, p := range s.projects {
		if rest, in := strings.CutPrefix(p.path, r.PathValue("group")+"/"); in && (r.FormValue("include_subgroups") == "true" || !strings.Contains(rest, "/")) {
			rows = append(rows, p.shown(r))
		}
	}
	if rows == nil {
		return nil
	}
	return rows
}
