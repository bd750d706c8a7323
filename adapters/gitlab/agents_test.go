package gitlab

import (
	"testing"

	"github.com/stretchr/testify/assert"
	gl "gitlab.com/gitlab-org/api/client-go/v3"

	"daybook/adapters/feed"
)

func TestAnAgentsRequestGoesToWhoeverAsked(t *testing.T) {
	for _, c := range []struct {
		author, branch, description string
		assignees                   []string
		want                        string
	}{
		{"duo-developer-shop", "fix", "", []string{"mei", "GitLabDuo"}, "mei"},
		{"duo-developer-shop", "fix", "", []string{"mei", "li"}, ""},
		{"project_7_bot_1f", "devin/fix", "Text\nRequested by: @li.na.", []string{"mei"}, "li.na"},
		{"project_7_bot_1f", "renovate/go", "", []string{"mei"}, ""},
		{"li", "claude/fix", "Requested by @mei", []string{"mei"}, "li"},
	} {
		r := &gl.BasicMergeRequest{Author: &gl.BasicUser{Username: c.author}, SourceBranch: c.branch, Description: c.description, State: "opened"}
		for _, name := range c.assignees {
			r.Assignees = append(r.Assignees, &gl.BasicUser{Username: name})
		}
		item := (&Service{}).requestOf(feed.Project{}, r)
		assert.Equal(t, c.want, item.Acts[0].By.Handle, c)
		assert.Equal(t, c.want, item.Owners[0].Handle, c)
	}
}
