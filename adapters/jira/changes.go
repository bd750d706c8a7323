package jira

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"time"

	gojira "github.com/andygrunwald/go-jira"

	"daybook/adapters/feed"
	"daybook/bot/work"
)

// The library's own types are not used: they lose the totals that show a list to be cut short.

type ticket struct {
	ID, Key string
	Fields  struct {
		Summary, Description string
		Created, Updated     gojira.Time
		Creator, Assignee    user
		Security             *struct{}
		Status               struct {
			Name           string
			StatusCategory struct{ Key string }
		}
	}
	Changelog struct{ Histories []change }
}

type change struct {
	ID      string
	Author  user
	Created gojira.Time
	Items   []struct{ Field, ToString string }
}

type comment struct {
	ID, Body   string
	Author     user
	Created    gojira.Time
	Visibility *struct{}
}

// page is one page of any list.
type page[Row any] struct {
	Issues, Values, Comments []Row
	StartAt, Total           int
	NextPageToken            string
}

// list follows a token where Jira gives one, and else counts up to the total.
func list[Row any](ctx context.Context, s *Service, path string, query url.Values) ([]Row, error) {
	type position struct{ name, value string }
	query.Set("maxResults", "100")
	return feed.All(func(at position) (rows []Row, next position, err error) {
		if at.name != "" {
			query.Set(at.name, at.value)
		}
		var p page[Row]
		err = s.get(ctx, path, query, &p)
		rows = append(append(p.Issues, p.Values...), p.Comments...)
		if end := p.StartAt + len(rows); p.NextPageToken != "" {
			next = position{"nextPageToken", p.NextPageToken}
		} else if len(rows) > 0 && end < p.Total {
			next = position{"startAt", strconv.Itoa(end)}
		}
		return rows, next, err
	})
}

// Changes searches by age in minutes, since Jira reads a date in the zone of the token's owner.
func (s *Service) Changes(ctx context.Context, p feed.Project, opts feed.ListOptions) (feed.Changes, error) {
	which := fmt.Sprintf("updated >= -%.0fm", math.Ceil(opts.Now.Sub(opts.Since).Minutes())+1)
	if opts.Open {
		which += " OR statusCategory = 4" // In Progress, in any language
	}
	path := "search"
	if s.cloud {
		path = "search/jql"
	}
	tickets, err := list[ticket](ctx, s, path, url.Values{
		"jql":    {fmt.Sprintf("project = %q AND (%s) ORDER BY key", p.Path, which)},
		"fields": {"summary,description,created,updated,creator,assignee,security,status"},
	})
	// To an anonymous visitor the project is empty, or unknown.
	if len(tickets) == 0 && err == nil || feed.HasStatus(err, http.StatusBadRequest) {
		if err := s.signedIn(ctx); err != nil {
			return feed.Changes{}, err
		}
	}
	var changes feed.Changes
	for _, t := range tickets {
		f := t.Fields
		item := feed.Item{
			ID: t.ID, Key: t.Key, Ref: t.Key, Title: f.Summary, Body: f.Description, URL: p.URL + "/browse/" + t.Key,
			Status: f.Status.Name, Confidential: f.Security != nil, Updated: time.Time(f.Updated), History: s.readHistory,
			Acts: []feed.Act{{ID: feed.Opening, Kind: work.IssueOpened, By: f.Creator.account(), At: time.Time(f.Created)}},
		}
		if owner := f.Assignee.account(); f.Status.StatusCategory.Key == "indeterminate" && owner.Handle != "" {
			item.Owners = []feed.Account{owner}
		}
		changes.Items = append(changes.Items, item)
	}
	return changes, err
}

func (s *Service) readHistory(ctx context.Context, item *feed.Item) error {
	path := "issue/" + url.PathEscape(item.ID)
	changes, err := s.changelog(ctx, path)
	if err == nil {
		var comments []comment
		comments, err = list[comment](ctx, s, path+"/comment", url.Values{})
		for _, c := range comments {
			act := feed.Act{ID: "comment:" + c.ID, Kind: work.Comment, By: c.Author.account(), At: time.Time(c.Created), URL: item.URL + "?focusedCommentId=" + c.ID}
			if c.Visibility == nil {
				act.Body = c.Body
			}
			item.Acts = append(item.Acts, act)
		}
	}
	for _, c := range changes {
		for _, field := range c.Items {
			if field.Field == "status" {
				item.Acts = append(item.Acts, feed.Act{ID: "change:" + c.ID, Kind: work.Transition, By: c.Author.account(), At: time.Time(c.Created), Status: field.ToString})
			}
		}
	}
	if feed.Gone(err) { // deleted, unless the token expired just now
		if err := s.signedIn(ctx); err != nil {
			return err
		}
	}
	return err
}

func (s *Service) changelog(ctx context.Context, path string) ([]change, error) {
	if s.cloud {
		return list[change](ctx, s, path+"/changelog", url.Values{})
	}
	var t ticket
	err := s.get(ctx, path, url.Values{"expand": {"changelog"}, "fields": {"summary"}}, &t)
	return t.Changelog.Histories, err
}
