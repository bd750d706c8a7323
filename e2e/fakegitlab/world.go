package fakegitlab

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"
)

const requests, issues = "merge_requests", "issues"

// Project is a repository.
type Project struct {
	server   *Server
	path     string
	items    map[string][]*Item
	noIssues bool
}

// Item is an issue or a merge request. Its methods act at the server's present time.
type Item struct {
	server         *Server
	fields         object
	updated        time.Time
	notes, commits []object
}

// Publish gives an account a public address.
func (s *Server) Publish(username, email string) { s.Change(func() { s.emails[username] = email }) }

// Project creates group/name or group/subgroup/name.
func (s *Server) Project(path string) *Project {
	p := &Project{server: s, path: path, items: map[string][]*Item{}}
	s.Change(func() { s.projects = append(s.projects, p) })
	return p
}

// DisableIssues turns the feature off.
func (p *Project) DisableIssues() { p.server.Change(func() { p.noIssues = true }) }

// Issue opens an issue.
func (p *Project) Issue(author, title, assignee string, confidential bool) *Item {
	return p.add(issues, author, &Item{fields: object{"title": title, "assignees": []object{user(assignee)}, "confidential": confidential}})
}

// Request opens a merge request with its commits.
func (p *Project) Request(author, title, description, branch string, commits ...string) *Item {
	item := &Item{fields: object{"title": title, "description": description, "source_branch": branch, "merge_commit_sha": nil, "squash_commit_sha": nil}}
	for _, hash := range commits {
		item.commits = append(item.commits, object{"id": hash})
	}
	return p.add(requests, author, item)
}

func (p *Project) add(kind, author string, item *Item) *Item {
	s := p.server
	s.Change(func() {
		s.lastID++
		item.server, item.updated, p.items[kind] = s, s.now(), append(p.items[kind], item)
		maps.Copy(item.fields, object{"id": s.lastID, "iid": len(p.items[kind]), "author": user(author), "state": "opened", "created_at": s.now(), "user_notes_count": 0})
	})
	return item
}

// Comment adds to the conversation.
func (i *Item) Comment(by, body string) *Item { return i.note(by, object{"body": body}) }

// Whisper adds an internal note.
func (i *Item) Whisper(by, body string) *Item {
	return i.note(by, object{"body": body, "internal": true})
}

// Annotate comments on a line of the diff.
func (i *Item) Annotate(by, body string) *Item {
	return i.note(by, object{"body": body, "type": "DiffNote"})
}

// Log adds a system note, such as "approved this merge request".
func (i *Item) Log(by, body string) *Item { return i.note(by, object{"body": body, "system": true}) }

func (i *Item) note(by string, note object) *Item {
	s := i.server
	s.Change(func() {
		s.lastID++
		note["id"], note["author"], note["created_at"] = s.lastID, user(by), s.now()
		i.notes = slices.Insert(i.notes, 0, note)
		if note["system"] == nil {
			i.fields["user_notes_count"] = i.fields["user_notes_count"].(int) + 1
		}
		if s.now().Sub(i.updated) > time.Minute {
			i.updated = s.now()
		}
	})
	return i
}

// Merge lands a request as a squash commit under a merge commit.
func (i *Item) Merge(by, squash, merge string) *Item {
	return i.set(object{"state": "merged", "merge_user": user(by), "merged_at": i.server.now(), "squash_commit_sha": squash, "merge_commit_sha": merge})
}

// Close closes it unmerged.
func (i *Item) Close(by string) *Item {
	return i.set(object{"state": "closed", "closed_by": user(by), "closed_at": i.server.now()})
}

func (i *Item) set(fields object) *Item {
	i.server.Change(func() { maps.Copy(i.fields, fields); i.updated = i.server.now() })
	return i
}

func (p *Project) shown(r *http.Request) object {
	return object{"path_with_namespace": p.path, "http_url_to_repo": "http://" + r.Host + "/" + p.path + ".git"}
}

func (p *Project) listed(r *http.Request, kind string) any {
	after, err := time.Parse(time.RFC3339, r.FormValue("updated_after"))
	if err != nil {
		return http.StatusBadRequest
	}
	if kind == issues && p.noIssues {
		return http.StatusForbidden
	}
	var rows []object
	for n, item := range slices.Backward(p.items[kind]) {
		if !item.updated.Before(after) {
			row := maps.Clone(item.fields)
			row["updated_at"], row["web_url"] = item.updated, fmt.Sprintf("http://%s/%s/-/%s/%d", r.Host, p.path, kind, n+1)
			rows = append(rows, row)
		}
	}
	return rows
}

func user(username string) object { return object{"username": username} }
