package fakejira

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"
)

// User is an account. Cloud hides its address, as it does by default.
type User struct {
	ID, Name, Email string
	App             bool
}

// Ticket is an issue. Its methods act at the server's present time.
type Ticket struct {
	server                   *Server
	id, key, summary, status string
	creator, assignee        User
	created, updated         time.Time
	changes, comments        []object
}

// Create files a ticket such as PAY-7 as To Do.
func (s *Server) Create(key, summary string, creator, assignee User) *Ticket {
	t := &Ticket{server: s, key: key, summary: summary, status: "To Do", creator: creator, assignee: assignee, created: s.now(), updated: s.now()}
	s.change(func() {
		t.id, s.tickets = s.nextID(), append(s.tickets, t)
		s.meet(creator)
		s.meet(assignee)
	})
	return t
}

// Move makes a transition. Any status but To Do and Done is in progress.
func (t *Ticket) Move(by User, status string) *Ticket {
	t.add(&t.changes, by, object{"items": []object{{"field": "Rank", "toString": "Ranked higher"}, {"field": "status", "toString": status}}})
	t.server.change(func() { t.status = status })
	return t
}

// Comment adds one that only a role may see, or everyone if role is empty.
func (t *Ticket) Comment(by User, body, role string) *Ticket {
	comment := object{"body": body}
	if role != "" {
		comment["visibility"] = object{"type": "role", "value": role}
	}
	t.add(&t.comments, by, comment)
	return t
}

func (t *Ticket) add(list *[]object, by User, row object) {
	s := t.server
	s.change(func() {
		row["id"], row["author"], row["created"] = s.nextID(), s.shown(by), stamp(s.now())
		*list, t.updated = append(*list, row), s.now()
		s.meet(by)
	})
}

func (s *Server) nextID() string {
	s.lastID++
	return strconv.Itoa(10000 + s.lastID)
}

func (s *Server) meet(u User) {
	if !slices.Contains(s.users, u) {
		s.users = append(s.users, u)
	}
}

func (s *Server) shown(u User) object {
	switch {
	case u.ID == "":
		return nil
	case !s.cloud:
		return object{"name": u.ID, "key": fmt.Sprint("JIRAUSER-", u.ID), "displayName": u.Name, "emailAddress": u.Email}
	case u.App:
		return object{"accountId": u.ID, "accountType": "app", "displayName": u.Name}
	}
	return object{"accountId": u.ID, "accountType": "atlassian", "displayName": u.Name}
}

func (t *Ticket) category() string {
	switch t.status {
	case "To Do":
		return "new"
	case "Done":
		return "done"
	}
	return "indeterminate"
}

// shown has only the fields asked for.
func (t *Ticket) shown(wanted []string) object {
	fields := object{
		"summary": t.summary, "description": nil, "created": stamp(t.created), "updated": stamp(t.updated),
		"creator": t.server.shown(t.creator), "assignee": t.server.shown(t.assignee),
		"status": object{"name": t.status, "statusCategory": object{"key": t.category()}},
	}
	maps.DeleteFunc(fields, func(name string, _ any) bool { return !slices.Contains(wanted, name) })
	return object{"id": t.id, "key": t.key, "fields": fields}
}

// stamp is in the zone of the token's owner, with no colon in the offset.
func stamp(t time.Time) string {
	return t.In(time.FixedZone("", 8*3600)).Format("2006-01-02T15:04:05.000-0700")
}
