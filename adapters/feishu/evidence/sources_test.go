package evidence_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/e2e/fakefeishu"
)

func TestSomeoneWhoHasNotConnectedCostsAndYieldsNothing(t *testing.T) {
	r := newRig(t)
	r.AddWork("mei", fakefeishu.Work{Leaves: []fakefeishu.Leave{{Start: r.at(10, 9), End: r.at(10, 18)}}})
	for _, who := range []work.PersonID{mei, "slack:U1", ""} {
		found, err := r.read(r.tenant, "", who, 10, 11)
		assert.NoError(t, err)
		assert.Empty(t, found)
	}
	assert.Zero(t, r.Billed())
}

func TestCalendar(t *testing.T) {
	r := newRig(t)
	r.connect("mei")
	utc := func(day int) time.Time { return time.Date(2026, 3, day, 0, 0, 0, 0, time.UTC) }
	r.AddWork("mei", fakefeishu.Work{Events: []fakefeishu.Event{
		{Title: "Yesterday", Start: r.at(9, 10), End: r.at(9, 11)},
		{Title: "Review", Start: r.at(10, 10), End: r.at(10, 11)},
		{Title: "Doctor", Start: r.at(10, 12), End: r.at(10, 13), Private: true},
		{Title: "Declined", Start: r.at(10, 14), End: r.at(10, 15), Declined: true},
		{Title: "Cancelled", Start: r.at(10, 15), End: r.at(10, 16), Cancelled: true},
		{Title: "Offsite", Start: utc(11), End: utc(12), AllDay: true},
	}})
	assert.Equal(t, []string{"10 10:00 meeting Review", "10 12:00 meeting", "11 00:00 meeting Offsite"}, r.lines("calendar", 10, 11))
	found, _ := r.read(r.tenant, "calendar", mei, 10, 11)
	assert.Equal(t, 60, found[0].Minutes)
	assert.True(t, found[1].Private && found[1].Ties == nil && found[2].AllDay)
	assert.Equal(t, []string{"9 10:00 meeting Yesterday"}, r.lines("calendar", -80, 9), "a span of over 40 days is read in pieces")
}

func TestADocumentCountsOnTheDaysThatThePersonEditedIt(t *testing.T) {
	r := newRig(t)
	r.connect("mei")
	r.AddWork("mei", fakefeishu.Work{Edits: []fakefeishu.Edit{{Title: "R&D plan", At: r.at(9, 20)}, {Title: "Spec", At: r.at(9, 11)}, {Title: "Spec", At: r.at(10, 15)}}})
	r.AddWork("li", fakefeishu.Work{Edits: []fakefeishu.Edit{{Title: "R&D plan", At: r.at(10, 16)}}})
	assert.Equal(t, []string{"10 15:00 document Spec"}, r.lines("documents", 10, 11))
	assert.Equal(t, []string{"9 05:00 document R&D plan", "9 05:00 document Spec"}, r.lines("documents", 9, 9))
	for i := range 45 {
		r.AddWork("mei", fakefeishu.Work{Edits: []fakefeishu.Edit{{Title: strconv.Itoa(i), At: r.at(6, 10)}}})
	}
	assert.Len(t, r.lines("documents", 6, 6), 45)
}

func TestMinutesBringOnlyOnesOwnActionItems(t *testing.T) {
	r := newRig(t)
	r.connect("mei")
	r.AddWork("mei", fakefeishu.Work{Events: []fakefeishu.Event{{Title: "Review", Start: r.at(10, 10), End: r.at(10, 11)}}})
	r.AddMinute(fakefeishu.Minute{
		Title: "Review", Summary: "Agreed the scope", At: r.at(10, 10), Participants: []string{"mei", "li"},
		Todos: map[string]string{"mei": "Send the quote", "li": "Book a room"},
	})
	r.AddMinute(fakefeishu.Minute{Title: "Just ended", At: r.at(10, 17), Participants: []string{"mei"}})
	r.AddMinute(fakefeishu.Minute{Title: "Someone else's", Summary: "…", At: r.at(10, 11), Participants: []string{"li"}})
	assert.Equal(t, []string{"10 10:00 meeting Review", "10 10:00 open_work Send the quote", "10 17:00 meeting Just ended"}, r.lines("minutes", 10, 11))
	found, _ := r.read(r.tenant, "", mei, 10, 11)
	assert.Equal(t, found[0].Ties, found[1].Ties)
	assert.Equal(t, "Agreed the scope", found[1].Detail)
}

func TestTasks(t *testing.T) {
	r := newRig(t)
	r.connect("mei")
	var tasks []fakefeishu.Task
	for i := range 120 {
		tasks = append(tasks, fakefeishu.Task{Title: strconv.Itoa(i), Done: r.at(2, 10)})
	}
	r.AddWork("mei", fakefeishu.Work{Tasks: append(tasks,
		fakefeishu.Task{Title: "Done", Done: r.at(10, 11)},
		fakefeishu.Task{Title: "Done by Li", Updated: r.at(10, 11), Done: r.at(10, 11), DoneBy: "li"},
		fakefeishu.Task{Title: "Under way", Updated: r.at(6, 9)},
		fakefeishu.Task{Title: "Due", Updated: r.at(-27, 9), Due: r.at(11, 18)},
		fakefeishu.Task{Title: "Forgotten", Updated: r.at(-27, 9)},
	)})
	assert.Equal(t, []string{"10 11:00 task_done Done", "6 09:00 open_work Under way", "1 09:00 open_work Due"}, r.lines("tasks", 10, 11))
}

func TestLeaveIsOnlyItsTime(t *testing.T) {
	r := newRig(t)
	r.connect("mei")
	r.AddWork("mei", fakefeishu.Work{Leaves: []fakefeishu.Leave{{Start: r.at(11, 9), End: r.at(13, 18)}}})
	r.AddWork("li", fakefeishu.Work{Leaves: []fakefeishu.Leave{{Start: r.at(10, 9), End: r.at(10, 18)}}})
	assert.Equal(t, []string{"11 09:00 leave"}, r.lines("leave", 10, 12))
	r.connect("li")
	found, err := r.read(r.tenant, "leave", "feishu:ou_li", 10, 12)
	require.NoError(t, err)
	require.Len(t, found, 1)
	assert.Equal(t, r.at(10, 18), found[0].End)
}

func TestASourceWithoutItsScopeIsOffAndDoctorSaysSo(t *testing.T) {
	r := newRig(t, "minutes:minutes.artifacts:read", "attendance:task:readonly")
	r.connect("mei")
	r.AddMinute(fakefeishu.Minute{Title: "Review", Summary: "…", At: r.at(10, 10), Participants: []string{"mei"}})
	r.AddWork("mei", fakefeishu.Work{Tasks: []fakefeishu.Task{{Title: "Done", Done: r.at(10, 11)}}})
	assert.Equal(t, []string{"10 11:00 task_done Done"}, r.lines("", 10, 11))
	for _, check := range r.tenant.Check(t.Context()) {
		assert.Equal(t, check.Subject == "Feishu minutes", check.Warning, check.Subject)
	}
}

func TestAFailureIsReportedAndNotRemembered(t *testing.T) {
	r := newRig(t)
	r.connect("mei")
	r.AddWork("mei", fakefeishu.Work{Events: []fakefeishu.Event{{Title: "Review", Start: r.at(10, 10), End: r.at(10, 11)}}})
	r.FailNext(fakefeishu.CalendarRoute, fakefeishu.ServerError)
	_, err := r.read(r.tenant, "calendar", mei, 10, 11)
	assert.ErrorContains(t, err, "502")
	r.FailNext(fakefeishu.CalendarRoute, fakefeishu.RateLimited)
	assert.Len(t, r.lines("calendar", 10, 11), 1)
}
