package evidence

import (
	"context"
	"html"
	"net/http"
	"strings"
	"time"

	"daybook/adapters/feishu/openapi"
	"daybook/adapters/internal/ratelimit"
	"daybook/bot/work"
	"daybook/bot/workday"
)

type documentSearch struct {
	Query     string     `json:"query"`
	Documents editFilter `json:"doc_filter"`
	Wikis     editFilter `json:"wiki_filter"`
	PageSize  int        `json:"page_size"`
	PageToken string     `json:"page_token,omitempty"`
}

type editFilter struct {
	Edited struct {
		Start int64 `json:"start"`
		End   int64 `json:"end"`
	} `json:"my_edit_time"`
}

type document struct {
	Title string `json:"title_highlighted"`
	Meta  struct {
		Token, URL string
		Updated    int64  `json:"update_time"`
		Opened     int64  `json:"last_open_time"`
		Editor     string `json:"edit_user_id"`
	} `json:"result_meta"`
}

// readDocuments lists what the person edited in one day. Feishu counts edits by the whole hour.
func (t *Tenant) readDocuments(ctx context.Context, a *account, q work.Query) (found []work.Evidence, err error) {
	var filter editFilter
	filter.Edited.Start, filter.Edited.End = q.Span.From.Truncate(time.Hour).Unix(), q.Span.To.Truncate(time.Hour).Unix()
	documents, err := list[document](ctx, a, func(token string) openapi.Request {
		return openapi.Request{
			Method: http.MethodPost, Path: "search/v2/doc_wiki/search", Limit: searchLimit("documents"),
			Body: documentSearch{Documents: filter, Wikis: filter, PageSize: 20, PageToken: token},
		}
	})
	highlights := strings.NewReplacer("<h>", "", "</h>", "", "<hb>", "", "</hb>", "")
	for _, d := range documents {
		found = append(found, work.Evidence{
			ID: "feishu:document:" + d.Meta.Token + ":" + openID(a.who) + ":" + q.Span.From.Format(time.DateOnly), Kind: work.Document,
			At: d.editedWithin(q.Span, openID(a.who)), Title: html.UnescapeString(highlights.Replace(d.Title)), URL: d.Meta.URL,
		})
	}
	return found, err
}

// editedWithin is exact only while the person's edit is the document's last. Otherwise just the day is known.
func (d document) editedWithin(span workday.Span, editor string) time.Time {
	at := time.Unix(d.Meta.Opened, 0)
	if d.Meta.Editor == editor {
		at = time.Unix(d.Meta.Updated, 0)
	}
	if span.Contains(at) {
		return at
	}
	return span.From
}

func searchLimit(subject string) ratelimit.Limit {
	return ratelimit.Limit{Subject: subject, Calls: 100, Per: time.Minute}
}
