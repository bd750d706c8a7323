package evidence

import (
	"context"
	"net/url"
	"strconv"
	"strings"
	"time"

	"daybook/adapters/feishu/openapi"
	"daybook/bot/work"
	"daybook/bot/workday"
)

// An instance is one occurrence of an event.
type instance struct {
	ID                          string `json:"event_id"`
	Summary, Status, Visibility string
	Answer                      string    `json:"self_rsvp_status"`
	Start                       eventTime `json:"start_time"`
	End                         eventTime `json:"end_time"`
}

type eventTime struct {
	Date      string
	Timestamp openapi.Stamp
}

func (m eventTime) in(zone *time.Location) time.Time {
	if midnight, err := time.ParseInLocation(time.DateOnly, m.Date, zone); err == nil {
		return midnight
	}
	return m.Timestamp.Time().In(zone)
}

func (t *Tenant) readCalendar(ctx context.Context, a *account, q work.Query) (found []work.Evidence, err error) {
	// Feishu places all-day events in UTC, up to a day away from the person's own day.
	wider := workday.Span{From: q.Span.From.Add(-day), To: q.Span.To.Add(day)}
	for _, span := range splitSpan(wider, 39*day) {
		got, err := callAs[page[instance]](ctx, a, openapi.Request{
			Path:  "calendar/v4/calendars/primary/events/instance_view",
			Query: url.Values{"start_time": {strconv.FormatInt(span.From.Unix(), 10)}, "end_time": {strconv.FormatInt(span.To.Unix(), 10)}},
		})
		if err != nil {
			return found, err
		}
		for _, i := range got.Items {
			if i.Status != "cancelled" && i.Answer != "decline" && i.Answer != "removed" {
				found = append(found, i.evidence(q.Span.From.Location()))
			}
		}
	}
	return found, nil
}

func (i instance) evidence(zone *time.Location) work.Evidence {
	e := work.Evidence{
		ID: "feishu:event:" + i.ID, Kind: work.Meeting, At: i.Start.in(zone), End: i.End.in(zone),
		AllDay: i.Start.Date != "", Private: i.Visibility == "private",
	}
	if !e.Private {
		e.Title, e.Ties = i.Summary, meetingTies(i.Summary, e.At)
	}
	if !e.AllDay {
		e.Minutes = int(e.End.Sub(e.At).Minutes())
	}
	return e
}

// meetingTies join an event with its minutes, which take its title.
func meetingTies(title string, at time.Time) []string {
	title = strings.TrimSpace(title)
	if title == "" {
		return nil
	}
	return []string{"meeting:" + at.Format(time.DateOnly) + " " + title}
}
