package fakegithub

import (
	"slices"
	"strings"
	"time"
)

// User is an account. One that was never added has no address; a login ending in [bot] is an app.
type User struct{ Login, Name, PublicEmail, CommitEmail string }

// Repo is a repository.
type Repo struct {
	server   *Server
	name     string
	archived bool
	items    []*Item
	authors  []string // of its commits, newest first
	numbered int
}

// Item is an issue or a pull request. Its methods act at the server's present time.
type Item struct {
	repo                      *Repo
	id, number                int
	author, title, body       string
	reason                    string
	branch, assignee          string
	created, updated, settled time.Time
	merged                    bool
	comments                  int
	timeline                  []object
}

// AddUser describes an account.
func (s *Server) AddUser(u User) { s.Change(func() { s.users[strings.ToLower(u.Login)] = u }) }

// Repo creates owner/name.
func (s *Server) Repo(name string) *Repo {
	r := &Repo{server: s, name: name}
	s.Change(func() { s.repos = append(s.repos, r) })
	return r
}

// Archive makes the repository read-only.
func (r *Repo) Archive() { r.server.Change(func() { r.archived = true }) }

// Issue opens an issue; assignee may be empty.
func (r *Repo) Issue(author, title, assignee string) *Item {
	return r.add(&Item{author: author, title: title, assignee: assignee})
}

// Pull opens a pull request with its commits.
func (r *Repo) Pull(author, title, body, branch string, commits ...string) *Item {
	item := &Item{author: author, title: title, body: body, branch: branch}
	for _, hash := range commits {
		item.timeline = append(item.timeline, object{"event": "committed", "sha": hash})
	}
	return r.add(item)
}

func (r *Repo) add(item *Item) *Item {
	s := r.server
	s.Change(func() {
		s.lastID, r.numbered = s.lastID+1, r.numbered+1
		item.repo, item.id, item.number, item.created, item.updated = r, s.lastID, r.numbered, s.now(), s.now()
		r.items = append(r.items, item)
	})
	return item
}

func (i *Item) record(event object, also func()) *Item {
	s := i.repo.server
	s.Change(func() {
		s.lastID++
		event["id"], i.updated, i.timeline = s.lastID, s.now(), append(i.timeline, event)
		also()
	})
	return i
}

func (i *Item) stamp() string { return stamp(i.repo.server.now()) }

// Comment adds to the conversation.
func (i *Item) Comment(by, body string) *Item {
	return i.record(object{"event": "commented", "user": user(by), "actor": user(by), "body": body, "created_at": i.stamp()}, func() { i.comments++ })
}

// Review gives a verdict: approved, changes_requested, commented, or pending, which has no time.
func (i *Item) Review(by, state, body string) *Item {
	event := object{"event": "reviewed", "user": user(by), "state": state, "body": body}
	if state != "pending" {
		event["submitted_at"] = i.stamp()
	}
	return i.record(event, func() {})
}

// Close closes it unmerged.
func (i *Item) Close(by string) *Item {
	return i.record(object{"event": "closed", "actor": user(by), "created_at": i.stamp()}, func() { i.settled = i.updated })
}

// Decline closes an issue as not planned.
func (i *Item) Decline(by string) *Item {
	i.repo.server.Change(func() { i.reason = "not_planned" })
	return i.Close(by)
}

// Merge lands a pull request as a commit.
func (i *Item) Merge(by, commit string) *Item {
	return i.record(object{"event": "merged", "actor": user(by), "commit_id": commit, "created_at": i.stamp()}, func() {
		i.merged, i.repo.authors = true, slices.Insert(i.repo.authors, 0, i.author)
	}).Close(by)
}

// Delete removes it without a trace.
func (i *Item) Delete() {
	i.repo.server.Change(func() { i.repo.items = slices.DeleteFunc(i.repo.items, func(other *Item) bool { return other == i }) })
}
