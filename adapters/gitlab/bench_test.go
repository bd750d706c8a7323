package gitlab_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/adapters/feed"
	. "daybook/adapters/feed/feedtest"
	"daybook/adapters/gitlab"
	"daybook/bot/work"
	"daybook/e2e/fakegitlab"
)

// BenchmarkCompany reads one person's day from cold. There are four people to a project, and each has one reviewed request.
func BenchmarkCompany(b *testing.B) {
	for _, people := range []int{200, 2000} {
		b.Run(fmt.Sprint(people), func(b *testing.B) {
			clock := &Clock{}
			fake := fakegitlab.New(clock.Now)
			var project *fakegitlab.Project
			for i := range people {
				if i%4 == 0 {
					project = fake.Project(fmt.Sprint("shop/project", i))
				}
				author, reviewer := fmt.Sprint("p", i), fmt.Sprint("p", i^1)
				fake.Publish(author, author+"@example.com")
				project.Request(author, "Retry refunds", "", author, fmt.Sprintf("%040x", i)).Annotate(reviewer, "Back off first")
			}
			access, q := clock.Serve(b, fake, fakegitlab.Token), clock.Query(work.Identity{Emails: []string{"p0@example.com"}}, 0)
			for b.Loop() {
				service, err := gitlab.New(access)
				require.NoError(b, err)
				require.Len(b, Read(b, feed.New(service, feed.Options{Now: clock.Now}).Source("shop"), q), 3)
			}
		})
	}
}
