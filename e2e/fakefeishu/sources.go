package fakefeishu

import (
	"cmp"
	"encoding/hex"
	"html"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The endpoints of people's work. Each runs with the lock held.

// CalendarRoute lists a user's events.
const CalendarRoute = "GET /open-apis/calendar/v4/calendars/primary/events/instance_view"

const day = 24 * time.Hour

func (w *Workspace) addWorkRoutes() {
	for pattern, serve := range map[string]func(Request) Answer{
		CalendarRoute: w.asUser("calendar:calendar.event:read", w.listEvents),
		"POST /open-apis/search/v2/doc_wiki/search":        w.asUser("search:docs:read", w.searchDocuments),
		"POST /open-apis/minutes/v1/minutes/search":        w.asUser("minutes:minutes.search:read", w.searchMinutes),
		"GET /open-apis/minutes/v1/minutes/{id}":           w.asUser("minutes:minutes.basic:read", w.minute(describeMinute)),
		"GET /open-apis/minutes/v1/minutes/{id}/artifacts": w.asUser("minutes:minutes.artifacts:read", w.minute(listArtifacts)),
		"GET /open-apis/task/v2/tasks":                     w.asUser("task:task:read", listTasks),
	} {
		w.handleLocked(Route{Pattern: pattern, Open: true, Serve: serve})
	}
	w.handleLocked(Route{Pattern: "POST /open-apis/attendance/v1/user_approvals/query", Scope: "attendance:task:readonly", Serve: w.listLeave})
}

func (w *Workspace) listEvents(r Request, user *account) Answer {
	from, _ := strconv.ParseInt(r.FormValue("start_time"), 10, 64)
	to, _ := strconv.ParseInt(r.FormValue("end_time"), 10, 64)
	if to <= from || time.Duration(to-from)*time.Second >= 40*day {
		return w.refuse(r, 193103, "the span must be under 40 days")
	}
	var items []Object
	for i, e := range user.work.Events {
		moment := func(t time.Time) Object {
			if e.AllDay {
				return Object{"date": t.Format(time.DateOnly), "timezone": "UTC"}
			}
			return Object{"timestamp": strconv.FormatInt(t.Unix(), 10), "timezone": "Asia/Shanghai"}
		}
		if e.Start.Unix() < to && e.End.Unix() > from {
			items = append(items, Object{
				"event_id": user.Handle + strconv.Itoa(i) + "_0", "summary": e.Title, "start_time": moment(e.Start), "end_time": moment(e.End),
				"status": either(e.Cancelled, "cancelled", "confirmed"), "visibility": either(e.Private, "private", "default"),
				"self_rsvp_status": either(e.Declined, "decline", "accept"),
			})
		}
	}
	return Answer{Data: Object{"items": items}}
}

func (w *Workspace) searchDocuments(r Request, user *account) Answer {
	type filter struct {
		Edited struct{ Start, End int64 } `json:"my_edit_time"`
	}
	var body struct {
		Query string
		Doc   filter `json:"doc_filter"`
		Wiki  filter `json:"wiki_filter"`
		Size  int    `json:"page_size"`
		Token string `json:"page_token"`
	}
	if !r.decode(&body) || body.Doc.Edited.Start%3600 != 0 || body.Doc.Edited.End%3600 != 0 {
		return w.refuse(r, 99992402, "my_edit_time takes whole hours")
	}
	titles := map[string]bool{}
	for _, e := range user.work.Edits {
		if at := e.At.Unix(); at >= body.Doc.Edited.Start && at < body.Doc.Edited.End {
			titles[e.Title] = true
		}
	}
	r.Form = url.Values{"page_size": {strconv.Itoa(body.Size)}, "page_token": {body.Token}}
	answer := Page(r, slices.Sorted(maps.Keys(titles)), 20, w.describeDocument)
	if answer.Code == 0 {
		answer.Data["res_units"] = answer.Data["items"]
		delete(answer.Data, "items")
	}
	return answer
}

func (w *Workspace) describeDocument(title string) Object {
	var last time.Time
	var editor string
	for id, user := range w.users {
		for _, e := range user.work.Edits {
			if e.Title == title && e.At.After(last) {
				last, editor = e.At, id
			}
		}
	}
	token := "dox" + hex.EncodeToString([]byte(title))
	return Object{"title_highlighted": html.EscapeString(title), "entity_type": "DOC", "result_meta": Object{
		"token": token, "url": "https://example.feishu.cn/docx/" + token, "update_time": last.Unix(), "edit_user_id": editor,
	}}
}

func (w *Workspace) searchMinutes(r Request, user *account) Answer {
	var body struct {
		Filter struct {
			People  []string `json:"participant_ids"`
			Created struct {
				Start time.Time `json:"start_time"`
				End   time.Time `json:"end_time"`
			} `json:"create_time"`
		}
	}
	ok := r.decode(&body)
	span := body.Filter.Created
	if !ok || span.End.After(span.Start.AddDate(0, 1, 0)) || !slices.Equal(body.Filter.People, []string{openID(user.Handle)}) {
		return w.refuse(r, 99992402, "search a month at most, for the user's own minutes")
	}
	var hits []int
	for i, m := range w.minutes {
		if slices.Contains(m.Participants, user.Handle) && !m.At.Before(span.Start) && m.At.Before(span.End) {
			hits = append(hits, i)
		}
	}
	return Page(r, hits, 30, func(i int) Object { return Object{"token": "obcn" + strconv.Itoa(i)} })
}

func (w *Workspace) minute(serve func(token string, m Minute) Answer) func(Request, *account) Answer {
	return func(r Request, user *account) Answer {
		i, err := strconv.Atoi(strings.TrimPrefix(r.PathValue("id"), "obcn"))
		if err != nil || i >= len(w.minutes) || !slices.Contains(w.minutes[i].Participants, user.Handle) {
			return w.refuse(r, 2091005, "permission deny")
		}
		return serve(r.PathValue("id"), w.minutes[i])
	}
}

func describeMinute(token string, m Minute) Answer {
	return Answer{Data: Object{"minute": Object{
		"token": token, "title": m.Title, "create_time": millis(m.At), "duration": "1800000", "url": "https://example.feishu.cn/minutes/" + token,
	}}}
}

func listArtifacts(_ string, m Minute) Answer {
	if m.Summary == "" {
		return Answer{Code: 2091003, Message: "minute not ready, try later"}
	}
	var todos []Object
	for _, assignee := range slices.Sorted(maps.Keys(m.Todos)) {
		todos = append(todos, Object{"content": m.Todos[assignee], "assignees": []string{openID(assignee)}, "is_done": false})
	}
	return Answer{Data: Object{"summary": m.Summary, "minute_todos": todos, "transcript": "Everything that anyone said."}}
}

func listTasks(r Request, user *account) Answer {
	stamp := func(t time.Time) string { return either(t.IsZero(), "0", millis(t)) }
	return Page(r, user.work.Tasks, 100, func(t Task) Object {
		guid := hex.EncodeToString([]byte(t.Title))
		return Object{
			"guid": guid, "summary": t.Title, "url": "https://applink.feishu.cn/client/todo/detail?guid=" + guid,
			"completed_at": stamp(t.Done), "updated_at": stamp(t.Updated), "due": Object{"timestamp": stamp(t.Due)},
			"assignee_related": []Object{{"id": openID(cmp.Or(t.DoneBy, user.Handle)), "completed_at": stamp(t.Done)}},
		}
	})
}

func (w *Workspace) listLeave(r Request) Answer {
	var body struct {
		People []string `json:"user_ids"`
		From   int      `json:"check_date_from"`
		To     int      `json:"check_date_to"`
	}
	ok := r.decode(&body) && r.FormValue("employee_type") == "employee_id" && len(body.People) > 0 && len(body.People) <= 50
	from, _ := time.Parse("20060102", strconv.Itoa(body.From))
	to, _ := time.Parse("20060102", strconv.Itoa(body.To))
	if !ok || to.Sub(from) > 30*day || from.After(w.options.Now().Add(day)) {
		return w.refuse(r, 1220001, "at most 50 people and 30 days, starting by tomorrow")
	}
	var approvals []Object
	for _, user := range w.users {
		for i, l := range user.work.Leaves {
			for date := l.Start; date.Before(l.End); date = date.Add(day) {
				if slices.Contains(body.People, employeeID(user.Handle)) && !date.Before(from) && date.Before(to.Add(day)) {
					approvals = append(approvals, Object{
						"user_id": employeeID(user.Handle), "date": date.Format("20060102"), "time_zone": l.Start.Location().String(),
						"leaves": []Object{{
							"approval_id": user.Handle + strconv.Itoa(i), "reason": "A private matter",
							"start_time": l.Start.Format(time.DateTime), "end_time": l.End.Format(time.DateTime),
						}},
					})
				}
			}
		}
	}
	return Answer{Data: Object{"user_approvals": approvals}}
}

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}
