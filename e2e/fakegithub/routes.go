package fakegithub

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

func (s *Server) routes() {
	s.route("/orgs/{org}/repos", "sort", func(r *http.Request) any {
		var rows []func() object
		for _, repo := range s.repos {
			if strings.HasPrefix(strings.ToLower(repo.name), strings.ToLower(r.PathValue("org"))+"/") {
				rows = append(rows, func() object { return repo.shown(r) })
			}
		}
		if rows == nil {
			return nil
		}
		return rows
	})
	s.route("/users/{username}", "", func(r *http.Request) any {
		shown, known := user(r.PathValue("username")), s.users[strings.ToLower(r.PathValue("username"))]
		shown["name"], shown["email"] = orNull(known.Name), orNull(known.PublicEmail)
		return shown
	})
	s.inRepo("/commits", "", func(_ *http.Request, repo *Repo) any {
		return rowsOf(repo.authors, func(login string) object {
			email := cmp.Or(s.users[strings.ToLower(login)].CommitEmail, login+"@users.noreply.github.com")
			return object{"author": user(login), "commit": object{"author": object{"email": email}}}
		})
	})
	s.inRepo("/issues", "state sort direction", func(r *http.Request, repo *Repo) any {
		return rowsOf(repo.listed(r, "desc"), func(i *Item) object { return i.asIssue(r) })
	})
	s.inRepo("/pulls", "state sort direction", func(r *http.Request, repo *Repo) any {
		pulls := slices.DeleteFunc(repo.listed(r, "asc"), func(i *Item) bool { return i.branch == "" })
		return rowsOf(pulls, func(i *Item) object {
			return object{"number": i.number, "updated_at": stamp(i.updated), "head": object{"ref": i.branch}}
		})
	})
	s.inRepo("/issues/{issue_number}/timeline", "", func(r *http.Request, repo *Repo) any {
		for _, i := range repo.items {
			if strconv.Itoa(i.number) == r.PathValue("issue_number") {
				return rowsOf(i.timeline, func(event object) object { return event })
			}
		}
		return nil
	})
}

func (s *Server) inRepo(path, parameters string, answer func(*http.Request, *Repo) any) {
	s.route("/repos/{owner}/{repo}"+path, parameters, func(r *http.Request) any {
		for _, repo := range s.repos {
			if strings.EqualFold(repo.name, r.PathValue("owner")+"/"+r.PathValue("repo")) {
				return answer(r, repo)
			}
		}
		return nil
	})
}

// rowsOf puts off rendering until a row is known to be on the page.
func rowsOf[T any](all []T, show func(T) object) (rows []func() object) {
	for _, one := range all {
		rows = append(rows, func() object { return show(one) })
	}
	return rows
}

// listed applies GitHub's defaults: open items, by creation, newest first unless sorted otherwise.
func (repo *Repo) listed(r *http.Request, sortedDirection string) []*Item {
	query, direction := r.URL.Query(), "desc"
	items := slices.DeleteFunc(slices.Clone(repo.items), func(i *Item) bool {
		return query.Get("state") != "all" && i.state() != cmp.Or(query.Get("state"), "open")
	})
	if query.Get("sort") == "updated" {
		slices.SortStableFunc(items, func(a, b *Item) int { return a.updated.Compare(b.updated) })
		direction = sortedDirection
	}
	if cmp.Or(query.Get("direction"), direction) == "desc" {
		slices.Reverse(items)
	}
	return items
}

func (repo *Repo) shown(r *http.Request) object {
	return object{"full_name": repo.name, "archived": repo.archived, "clone_url": baseURL(r) + "/" + repo.name + ".git"}
}

func (i *Item) state() string {
	if i.settled.IsZero() {
		return "open"
	}
	return "closed"
}

func (i *Item) asIssue(r *http.Request) object {
	shown := object{
		"id": i.id, "number": i.number, "title": i.title, "body": orNull(i.body), "state": i.state(), "user": user(i.author), "comments": i.comments,
		"assignees": []object{}, "created_at": stamp(i.created), "updated_at": stamp(i.updated),
		"html_url": fmt.Sprintf("%s/%s/issues/%d", baseURL(r), i.repo.name, i.number),
	}
	if i.reason != "" {
		shown["state_reason"] = i.reason
	}
	if i.assignee != "" {
		shown["assignees"] = []object{user(i.assignee)}
	}
	if i.branch != "" {
		links := object{"merged_at": nil}
		if i.merged {
			links["merged_at"] = stamp(i.settled)
		}
		shown["pull_request"], shown["html_url"] = links, fmt.Sprintf("%s/%s/pull/%d", baseURL(r), i.repo.name, i.number)
	}
	return shown
}

func user(login string) object {
	if strings.HasSuffix(login, "[bot]") {
		return object{"login": login, "type": "Bot"}
	}
	return object{"login": login, "type": "User"}
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}
