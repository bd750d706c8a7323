//go:build bench

package bench

import (
	"fmt"
	"regexp"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/store/postgres/pgtest"
)

// TestOperate times the commands that read traces and jobs, after a day on which everyone wrote notes and got a draft.
func TestOperate(t *testing.T) {
	whileSlackWaits(t)
	for _, people := range []int{200, 2000} {
		o := newOffice(t, plan{people: people, over: slackSocket})
		bot := o.serve()
		var all sync.WaitGroup
		for first := range teamSize {
			all.Go(func() {
				for person := first; person < people; person += teamSize {
					for range 5 {
						o.note(person)
					}
					o.ask(person, "/report", "Confirm")
				}
			})
		}
		all.Wait()
		awaitRest(t, bot)
		id := regexp.MustCompile(`"id": "(\w+)"`).FindStringSubmatch(run(t, o.Installation, "trace", "--json", "--person", email(0)))
		require.NotNil(t, id)
		result := fmt.Sprintf("%d people; %d KiB of the file each", people, o.fileSize()>>10/int64(people))
		for _, args := range [][]string{{"status"}, {"jobs"}, {"trace", id[1]}, {"stats"}} {
			result += fmt.Sprintf("; %s %.0f ms", args[0], repeat(3, func(int) { run(t, o.Installation, args...) }).ms(50))
		}
		t.Log(result)
		bot.Kill()
	}
}

func TestPostgres(t *testing.T) {
	whileSlackWaits(t)
	server := pgtest.Server{Durable: true}
	defer server.Stop()
	for _, replicas := range []int{1, 3} {
		t.Run(fmt.Sprint(replicas, " replicas"), func(t *testing.T) {
			for _, people := range []int{100, 1000} {
				e := runEvening(t, plan{people: people, over: slackHTTP, store: server.Database(t)}, replicas)
				t.Logf("%d drafts: %.2f s", people, e.took.Seconds())
			}
		})
	}
}
