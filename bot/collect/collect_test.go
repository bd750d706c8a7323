package collect_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/collect"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
)

type source struct {
	name string
	read func(context.Context) ([]work.Evidence, error)
}

func (s source) Name() string { return s.name }
func (s source) Evidence(ctx context.Context, _ work.Query) ([]work.Evidence, error) {
	return s.read(ctx)
}

func holding(name string, err error, evidence ...work.Evidence) source {
	return source{name, func(context.Context) ([]work.Evidence, error) { return evidence, err }}
}

var (
	noon  = time.Date(2026, 3, 10, 4, 0, 0, 0, time.UTC)
	east  = time.FixedZone("east", 8*3600)
	today = work.Query{Span: workday.Span{From: noon.Add(-time.Hour).In(east), To: noon.Add(time.Hour).In(east)}}
)

func commit(id, person, hash string) work.Evidence {
	return work.Evidence{ID: id, Kind: work.Commit, Person: person, At: noon, Ties: []string{"ticket:A-1", "commit:" + hash}}
}

func TestEachActIsKeptOnceForAllItsTeams(t *testing.T) {
	private := work.Evidence{ID: "z", Kind: work.Chat, Private: true, At: noon.Add(-time.Minute)}
	evidence, gaps := collect.From(t.Context(), work.Catalog{
		{Source: holding("full", nil, commit("b", "li", "1"), commit("a", "li", "2"), private), Teams: work.Audience{"web"}},
		{Source: holding("shallow", nil, commit("c", "li", "1"), commit("a", "li", "2"), commit("d", "mei", "1")), Teams: work.Audience{"api"}},
	}, today)

	assert.Empty(t, gaps)
	var got []string
	for _, piece := range evidence {
		got = append(got, piece.ID+" "+piece.At.Format("15:04 ")+strings.Join(piece.Audience, ","))
	}
	assert.Equal(t, []string{"z 11:59 ", "a 12:00 api,web", "b 12:00 api,web", "d 12:00 api"}, got)
}

func TestAFailedSourceIsAGapAndSparesTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		ctx, run := trace.Start(t.Context(), "t", time.Now)
		evidence, gaps := collect.From(ctx, work.Catalog{
			{Source: holding("half", errors.New("password=hunter2x9\n"+strings.Repeat("long ", 99)),
				work.Evidence{ID: "a", At: noon, Title: "set password=hunter2x9"})},
			{Source: source{"broken", func(context.Context) ([]work.Evidence, error) { panic("oops") }}},
			{Source: source{"deaf", func(context.Context) ([]work.Evidence, error) { <-release; return nil, nil }}},
		}, today)

		require.Len(t, evidence, 1)
		assert.Equal(t, "set password=[masked]", evidence[0].Title)
		require.Len(t, gaps, 3)
		assert.True(t, strings.HasPrefix(gaps[0].Reason, "password=[masked] long"), gaps[0].Reason)
		assert.Len(t, []rune(gaps[0].Reason), 200)
		assert.Equal(t, []work.Gap{{Source: "broken", Reason: "internal error: oops"}, {Source: "deaf", Reason: "no answer in time"}}, gaps[1:])
		assert.Len(t, run.Take(), 3)
	})
}

func TestASlowSourceLeavesItsCallerTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
		defer cancel()
		slow := source{"slow", func(ctx context.Context) ([]work.Evidence, error) { <-ctx.Done(); return nil, ctx.Err() }}
		_, gaps := collect.From(ctx, work.Catalog{{Source: slow}}, today)
		assert.Equal(t, []work.Gap{{Source: "slow", Reason: "no answer in time"}}, gaps)
		assert.NoError(t, ctx.Err())
	})
}
