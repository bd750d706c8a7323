package evidence

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"time"

	"daybook/adapters/feishu/openapi"
	"daybook/bot/vault"
	"daybook/bot/work"
	"daybook/bot/workday"
)

const peoplePerCall = 50

// A roster has an entry for everyone who had connected when it was read, by open id.
type roster map[string][]leave

// A leave is only its time. Its kind and reason are never decoded.
type leave struct {
	ID    string `json:"approval_id"`
	Start string `json:"start_time"`
	End   string `json:"end_time"`
	zone  string
}

type approvalQuery struct {
	People []string `json:"user_ids"`
	From   int      `json:"check_date_from"`
	To     int      `json:"check_date_to"`
}

// readLeave finds nothing if the app lacks the attendance scopes.
func (t *Tenant) readLeave(ctx context.Context, a *account, q work.Query) (found []work.Evidence, err error) {
	now, me := t.now(), openID(a.who)
	all, err := t.leave.get("", now, func(r roster, read time.Time) bool {
		_, listed := r[me]
		return listed && now.Sub(read) < time.Hour
	}, func() (roster, error) { return t.roster(ctx) })
	for _, l := range all[me] {
		e, unreadable := l.evidence(q.Span.From.Location())
		if unreadable != nil {
			return found, unreadable
		}
		found = append(found, e)
	}
	return found, err
}

func (t *Tenant) roster(ctx context.Context) (roster, error) {
	connected, err := t.vault.Owners(ctx, vault.Grant(work.CalendarConsent))
	if err != nil {
		return nil, err
	}
	all := roster{}
	for _, who := range connected {
		all[openID(who)] = nil
	}
	for batch := range slices.Chunk(slices.Sorted(maps.Keys(all)), peoplePerCall) {
		if err := t.addLeave(ctx, all, batch); err != nil && !errors.Is(err, openapi.ErrScope) {
			return nil, err
		}
	}
	return all, nil
}

func (t *Tenant) addLeave(ctx context.Context, all roster, openIDs []string) error {
	contacts, err := call[page[struct {
		OpenID   string `json:"open_id"`
		Employee string `json:"user_id"`
	}]](ctx, t.api, openapi.Request{Path: "contact/v3/users/batch", Query: url.Values{"user_id_type": {"open_id"}, "user_ids": openIDs}})
	byEmployee := map[string]string{}
	for _, c := range contacts.Items {
		byEmployee[c.Employee] = c.OpenID
	}
	delete(byEmployee, "")
	if len(byEmployee) == 0 {
		return err
	}
	date := func(days int) int {
		y, m, d := t.now().UTC().AddDate(0, 0, days).Date()
		return y*10000 + int(m)*100 + d
	}
	answer, err := call[struct {
		Approvals []struct {
			Employee string `json:"user_id"`
			Zone     string `json:"time_zone"`
			Leaves   []leave
		} `json:"user_approvals"`
	}](ctx, t.api, openapi.Request{
		Method: http.MethodPost, Path: "attendance/v1/user_approvals/query", Query: url.Values{"employee_type": {"employee_id"}},
		Body: approvalQuery{slices.Collect(maps.Keys(byEmployee)), date(-15), date(14)},
	})
	for _, approval := range answer.Approvals {
		who := byEmployee[approval.Employee]
		for _, l := range approval.Leaves {
			// A leave is listed once for each of its days.
			l.zone = approval.Zone
			if !slices.Contains(all[who], l) {
				all[who] = append(all[who], l)
			}
		}
	}
	return err
}

func (l leave) evidence(reader *time.Location) (work.Evidence, error) {
	zone, err := workday.LoadZone(cmp.Or(l.zone, "UTC"))
	if err != nil {
		return work.Evidence{}, err
	}
	start, errStart := time.ParseInLocation(time.DateTime, l.Start, zone)
	end, errEnd := time.ParseInLocation(time.DateTime, l.End, zone)
	if err := cmp.Or(errStart, errEnd); err != nil {
		return work.Evidence{}, fmt.Errorf("a leave's time is unreadable: %w", err)
	}
	return work.Evidence{ID: "feishu:leave:" + l.ID + ":" + l.Start, Kind: work.Leave, At: start.In(reader), End: end.In(reader), Private: true}, nil
}
