package evidence

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"daybook/adapters/feishu/openapi"
	"daybook/adapters/internal/ratelimit"
	"daybook/bot/work"
)

const (
	codeMinuteNotReady = 2091003
	codeMinuteDenied   = 2091005
	maxSummary         = 300
)

type minuteSearch struct {
	Filter struct {
		Participants []string `json:"participant_ids"`
		Created      struct {
			Start string `json:"start_time"`
			End   string `json:"end_time"`
		} `json:"create_time"`
	} `json:"filter"`
}

// A minute is a recorded meeting. Its transcript comes with its artifacts, and is not kept.
type minute struct {
	Title, URL string
	Created    openapi.Stamp `json:"create_time"`
	Duration   string        // milliseconds
	artifacts
}

type artifacts struct {
	Summary string
	Todos   []struct {
		Content   string
		Assignees []string
		Done      bool `json:"is_done"`
	} `json:"minute_todos"`
}

func (t *Tenant) readMinutes(ctx context.Context, a *account, q work.Query) (found []work.Evidence, err error) {
	for _, span := range splitSpan(q.Span, 28*day) {
		var search minuteSearch
		search.Filter.Participants = []string{openID(a.who)}
		search.Filter.Created.Start, search.Filter.Created.End = span.From.Format(time.RFC3339), span.To.Format(time.RFC3339)
		hits, err := list[struct{ Token string }](ctx, a, func(token string) openapi.Request {
			return openapi.Request{
				Method: http.MethodPost, Path: "minutes/v1/minutes/search", Limit: searchLimit("minutes"), Query: pageQuery("30", token), Body: search,
			}
		})
		if err != nil {
			return found, err
		}
		for _, hit := range hits {
			m, err := t.minute(ctx, a, hit.Token)
			if code := openapi.CodeOf(err); err == nil {
				found = append(found, m.evidence(hit.Token, q)...)
			} else if code != codeMinuteDenied && code != codeMinuteNotReady {
				return found, err
			}
		}
	}
	return found, nil
}

// minute is cached for all participants, and read again only while its summary may still be coming.
func (t *Tenant) minute(ctx context.Context, a *account, token string) (minute, error) {
	now := t.now()
	return t.minutes.get(token, now, func(m minute, read time.Time) bool {
		return m.Summary != "" || now.Sub(read) < resultTTL || !read.IsZero() && read.Sub(m.end()) > time.Hour
	}, func() (minute, error) {
		limit := ratelimit.Limit{Subject: "minute", Calls: 5, Per: time.Second}
		got, err := callAs[struct{ Minute minute }](ctx, a, openapi.Request{Path: "minutes/v1/minutes/:id", ID: token, Limit: limit})
		if err != nil {
			return minute{}, err
		}
		got.Minute.artifacts, err = callAs[artifacts](ctx, a, openapi.Request{Path: "minutes/v1/minutes/:id/artifacts", ID: token, Limit: limit})
		if openapi.CodeOf(err) == codeMinuteNotReady {
			err = nil
		}
		return got.Minute, err
	})
}

func (m minute) end() time.Time {
	length, _ := strconv.Atoi(m.Duration)
	return m.Created.Time().Add(time.Duration(length) * time.Millisecond)
}

// evidence gives the meeting no length, which its calendar event already counts.
func (m minute) evidence(token string, q work.Query) []work.Evidence {
	at, summary := m.Created.Time().In(q.Span.From.Location()), []rune(strings.Join(strings.Fields(m.Summary), " "))
	id := "feishu:minute:" + token
	found := []work.Evidence{{
		ID: id, Kind: work.Meeting, At: at, End: m.end(), Title: m.Title, URL: m.URL,
		Detail: string(summary[:min(len(summary), maxSummary)]), Ties: meetingTies(m.Title, at),
	}}
	mine := func(assignee string) bool {
		return assignee != "" && (assignee == openID(q.Who.ID) || assignee == q.Who.Name)
	}
	for i, todo := range m.Todos {
		if !todo.Done && slices.ContainsFunc(todo.Assignees, mine) {
			found = append(found, work.Evidence{ID: id + ":" + strconv.Itoa(i), Kind: work.OpenWork, At: at, Title: todo.Content, URL: m.URL})
		}
	}
	return found
}
