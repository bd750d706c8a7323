package jira_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/adapters/feed"
	. "daybook/adapters/feed/feedtest"
	"daybook/adapters/jira"
	"daybook/bot/work"
	"daybook/e2e/fakejira"
)

// BenchmarkCompany reads one person's day in Cloud from cold. Everyone has started one ticket of the same project, and commented on it.
func BenchmarkCompany(b *testing.B) {
	for _, people := range []int{200, 2000} {
		b.Run(fmt.Sprint(people), func(b *testing.B) {
			clock := &Clock{}
			fake := fakejira.New(clock.Now, true, "PAY")
			for i := range people {
				user := fakejira.User{ID: fmt.Sprint("712020:", i), Email: fmt.Sprintf("p%d@example.com", i)}
				fake.Create(fmt.Sprint("PAY-", i+1), "Retry refunds", user, user).Move(user, "In Progress").Comment(user, "Found the cause", "")
			}
			access, q := clock.Serve(b, fake, fakejira.Token), clock.Query(work.Identity{Emails: []string{"p0@example.com"}}, 0)
			for b.Loop() {
				service, err := jira.New(access, fakejira.Email)
				require.NoError(b, err)
				require.Len(b, Read(b, feed.New(service, feed.Options{Now: clock.Now}).Source("PAY"), q), 4)
			}
		})
	}
}
