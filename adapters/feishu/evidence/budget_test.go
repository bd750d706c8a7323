package evidence_test

import (
	"fmt"
	"log/slog"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/feishu"
	"daybook/adapters/feishu/openapi"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/e2e/fakefeishu"
	"daybook/e2e/screen"
)

// TestAMonthFitsTheFreePlan gives each person 250 calls, which is the free plan's 10,000 among 40.
// It runs 10 people, or all 40 with DAYBOOK_LONG set.
func TestAMonthFitsTheFreePlan(t *testing.T) {
	people := make([]string, 10)
	if os.Getenv("DAYBOOK_LONG") != "" {
		people = make([]string, 40)
	}
	r := newRig(t)
	r.set(r.at(2, 9))
	r.config.MonthlyCalls = 250 * len(people)
	r.tenant = r.another()
	platform, err := feishu.New(r.config, r.db, r.now, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	for i := range people {
		people[i] = fmt.Sprint("p", i)
		r.AddUser(screen.User{Handle: people[i]})
		r.connect(people[i])
	}
	everyone := func(at time.Time, chatCalls, first, last, pieces int) {
		r.set(at)
		var all sync.WaitGroup
		for _, p := range people {
			all.Go(func() {
				found, err := r.read(r.tenant, "", work.PersonID("feishu:ou_"+p), first, last)
				assert.NoError(t, err, at)
				assert.GreaterOrEqual(t, len(found), pieces, at)
				for range chatCalls {
					assert.NoError(t, platform.API().Do(t.Context(), openapi.Request{Path: "bot/v3/info", Priority: chat.Optional}, nil))
				}
			})
		}
		all.Wait()
	}
	for day := 2; day <= 31; day++ {
		first, next := day, day+1
		switch r.at(day, 9).Weekday() {
		case time.Saturday, time.Sunday:
			continue
		case time.Monday:
			first = day - 2
		case time.Friday:
			next = day + 3
		}
		everyone(r.at(day, 9).Add(30*time.Minute), 1, day-14, day, 0)
		for team := range slices.Chunk(people, 10) {
			r.AddMinute(fakefeishu.Minute{Title: "Stand-up", Summary: "…", At: r.at(day, 10), Participants: team})
		}
		for _, p := range people {
			r.AddWork(p, fakefeishu.Work{
				Events: []fakefeishu.Event{{Title: "Stand-up", Start: r.at(day, 10), End: r.at(day, 11)}},
				Edits:  []fakefeishu.Edit{{Title: p, At: r.at(day, 14)}},
				Tasks:  []fakefeishu.Task{{Title: fmt.Sprint(p, day), Done: r.at(day, 16)}},
			})
		}
		everyone(r.at(day, 18).Add(-5*time.Minute), 0, first, next, 4)
		everyone(r.at(day, 18), 3, first, next, 4)
	}
	t.Logf("%d people made %d of %d calls", len(people), r.Billed(), r.config.MonthlyCalls)
	assert.Less(t, r.Billed(), r.config.MonthlyCalls*80/100, "nothing is shed")
}

func TestTheMorningReadsAfreshWhileCallsAreAmple(t *testing.T) {
	r := newRig(t)
	r.connect("mei")
	assert.Empty(t, r.lines("", 10, 11))
	r.set(r.at(11, 9))
	r.AddWork("mei", fakefeishu.Work{
		Events: []fakefeishu.Event{{Title: "Added overnight", Start: r.at(11, 10), End: r.at(11, 11)}},
		Edits:  []fakefeishu.Edit{{Title: "Late edit", At: r.at(10, 22)}},
	})
	assert.Equal(t, []string{"11 10:00 meeting Added overnight", "10 22:00 document Late edit"}, r.lines("", -3, 11))
}

func TestSourcesAreShedWhenCallsRunShort(t *testing.T) {
	r := newRig(t)
	r.connect("mei")
	r.config.MonthlyCalls = r.Billed()
	_, err := r.read(r.another(), "", mei, 10, 11)
	assert.ErrorIs(t, err, chat.ErrShed)
	assert.Equal(t, r.config.MonthlyCalls, r.Billed())
}

func TestADraftReadsAfreshWhenCallsAreScarceEvenAfterLongLeave(t *testing.T) {
	r := newRig(t)
	r.connect("mei")
	r.config.MonthlyCalls = 50
	r.tenant = r.another()
	r.set(r.at(2, 9))
	assert.Empty(t, r.lines("", -12, 2))
	r.set(r.at(2, 18))
	r.AddWork("mei", fakefeishu.Work{Tasks: []fakefeishu.Task{{Title: "Done", Done: r.at(2, 11)}}})
	assert.Empty(t, r.lines("", -12, 2), "the search for late work makes do")
	assert.Equal(t, []string{"2 11:00 task_done Done"}, r.lines("", -12, 3))
}
