package evidence

import (
	"context"
	"time"

	"daybook/adapters/feishu/openapi"
	"daybook/bot/work"
)

const (
	openTask = "todo"
	// An open task is a plan candidate if it changed within liveFor, or falls due within dueSoon either way.
	liveFor = 14 * day
	dueSoon = 4 * day
)

type task struct {
	GUID, Summary, URL string
	Completed          openapi.Stamp `json:"completed_at"`
	Updated            openapi.Stamp `json:"updated_at"`
	Due                struct{ Timestamp openapi.Stamp }
	Assignees          []struct {
		ID        string
		Completed openapi.Stamp `json:"completed_at"`
	} `json:"assignee_related"`
}

// readTasks reads all of a person's tasks, since Feishu cannot filter them by date.
func (t *Tenant) readTasks(ctx context.Context, a *account, _ work.Query) (found []work.Evidence, err error) {
	tasks, err := list[task](ctx, a, func(token string) openapi.Request {
		return openapi.Request{Path: "task/v2/tasks", Query: pageQuery("100", token)}
	})
	for _, each := range tasks {
		e := work.Evidence{ID: "feishu:task:" + each.GUID, Title: each.Summary, URL: each.URL, Ties: []string{"task:" + each.GUID}}
		if done := each.doneBy(openID(a.who)); !done.IsZero() {
			e.ID, e.Kind, e.At = e.ID+":done", work.TaskDone, done
		} else if each.Completed.Time().IsZero() && each.live(t.now()) {
			e.Kind, e.At, e.Status = work.OpenWork, each.Updated.Time(), openTask
		} else {
			continue
		}
		found = append(found, e)
	}
	return found, err
}

// doneBy is when the person finished their part. A task that a fellow assignee finished is not theirs.
func (t task) doneBy(who string) time.Time {
	byAnother := false
	for _, assignee := range t.Assignees {
		if at := assignee.Completed.Time(); !at.IsZero() && assignee.ID == who {
			return at
		} else if !at.IsZero() {
			byAnother = true
		}
	}
	if byAnother {
		return time.Time{}
	}
	return t.Completed.Time()
}

func (t task) live(now time.Time) bool {
	return now.Sub(t.Updated.Time()) < liveFor || now.Sub(t.Due.Timestamp.Time()).Abs() < dueSoon
}
