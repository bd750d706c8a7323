package gitlab

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"sync"
	"time"

	gl "gitlab.com/gitlab-org/api/client-go/v3"

	"daybook/adapters/feed"
	"daybook/bot/work"
)

// timestampSlack is a little over the minute in which GitLab lets further notes leave updated_at as it is.
const timestampSlack = 65 * time.Second

// Changes lists merge requests and issues, in order of creation, which paging cannot upset.
func (s *Service) Changes(ctx context.Context, p feed.Project, ask feed.ListOptions) (feed.Changes, error) {
	changes, since := feed.Changes{TimestampSlack: timestampSlack}, new(ask.Oldest().UTC())
	requests, requestsErr := list(func(page gl.ListOptions) ([]*gl.BasicMergeRequest, *gl.Response, error) {
		return s.client.MergeRequests.ListProjectMergeRequests(p.Path, &gl.ListProjectMergeRequestsOptions{ListOptions: page, UpdatedAfter: since}, gl.WithContext(ctx))
	})
	// A project may have either feature turned off.
	if requestsErr != nil && !feed.HasStatus(requestsErr, http.StatusForbidden) {
		return changes, requestsErr
	}
	issues, err := list(func(page gl.ListOptions) ([]*gl.Issue, *gl.Response, error) {
		return s.client.Issues.ListProjectIssues(p.Path, &gl.ListProjectIssuesOptions{ListOptions: page, UpdatedAfter: since}, gl.WithContext(ctx))
	})
	if err != nil && (requestsErr != nil || !feed.HasStatus(err, http.StatusForbidden)) {
		return changes, err
	}
	for _, request := range requests {
		changes.Items = append(changes.Items, s.requestOf(p, request))
	}
	for _, issue := range issues {
		changes.Items = append(changes.Items, s.issueOf(p, issue))
	}
	return changes, nil
}

func (s *Service) requestOf(p feed.Project, r *gl.BasicMergeRequest) feed.Item {
	author, number := authorOf(r), strconv.FormatInt(r.IID, 10)
	item := feed.Item{
		ID: fmt.Sprint("mr", r.ID), Request: true, Key: number, Ref: "!" + number, Title: r.Title, Body: r.Description, URL: r.WebURL,
		Branch: r.SourceBranch, Status: r.State, Updated: value(r.UpdatedAt), Merges: []string{r.MergeCommitSHA, r.SquashCommitSHA},
		Acts: []feed.Act{{ID: feed.Opening, Kind: work.RequestOpened, By: author, At: value(r.CreatedAt)}},
	}
	switch r.State {
	case "merged":
		item.Acts = append(item.Acts, feed.Act{ID: "merged", Kind: work.RequestMerged, By: author, At: value(r.MergedAt)})
	case "opened", "locked":
		item.Status, item.Owners = "open", []feed.Account{author}
		if r.Draft {
			item.Status = "draft"
		}
	}
	item.History = func(ctx context.Context, item *feed.Item) error {
		notes, err := list(func(page gl.ListOptions) ([]*gl.Note, *gl.Response, error) {
			return s.client.Notes.ListMergeRequestNotes(p.Path, r.IID, &gl.ListMergeRequestNotesOptions{ListOptions: page}, gl.WithContext(ctx))
		})
		if err != nil {
			return err
		}
		addNotes(item, author, notes)
		commits, err := list(func(page gl.ListOptions) ([]*gl.Commit, *gl.Response, error) {
			return s.client.MergeRequests.GetMergeRequestCommits(p.Path, r.IID, &gl.GetMergeRequestCommitsOptions{ListOptions: page}, gl.WithContext(ctx))
		})
		for _, commit := range commits {
			item.Commits = append(item.Commits, commit.ID)
		}
		return err
	}
	return item
}

func (s *Service) issueOf(p feed.Project, issue *gl.Issue) feed.Item {
	by, number := value(issue.Author), strconv.FormatInt(issue.IID, 10)
	author := accountOf(by.Username, by.Name)
	item := feed.Item{
		ID: fmt.Sprint("issue", issue.ID), Key: number, Ref: "#" + number, Title: issue.Title, Body: issue.Description, URL: issue.WebURL,
		Status: issue.State, Confidential: issue.Confidential, Updated: value(issue.UpdatedAt),
		Acts: []feed.Act{{ID: feed.Opening, Kind: work.IssueOpened, By: author, At: value(issue.CreatedAt)}},
	}
	if closer, at := value(issue.ClosedBy), value(issue.ClosedAt); issue.State == "closed" {
		item.Acts = append(item.Acts, feed.Act{ID: fmt.Sprint("closed:", at.Unix()), Kind: work.IssueClosed, By: accountOf(closer.Username, closer.Name), At: at})
	} else {
		item.Status = "open"
		for _, assignee := range issue.Assignees {
			item.Owners = append(item.Owners, accountOf(assignee.Username, assignee.Name))
		}
	}
	item.History = func(ctx context.Context, item *feed.Item) error {
		if issue.UserNotesCount == 0 {
			return nil
		}
		notes, err := list(func(page gl.ListOptions) ([]*gl.Note, *gl.Response, error) {
			return s.client.Notes.ListIssueNotes(p.Path, issue.IID, &gl.ListIssueNotesOptions{ListOptions: page}, gl.WithContext(ctx))
		})
		addNotes(item, author, notes)
		return err
	}
	return item
}

// addNotes adds comments and reviews. GitLab records a verdict as a note of its own, in English.
func addNotes(item *feed.Item, author feed.Account, notes []*gl.Note) {
	for _, note := range notes {
		act := feed.Act{
			ID: fmt.Sprint("note:", note.ID), Kind: work.Review, By: accountOf(note.Author.Username, note.Author.Name),
			At: value(note.CreatedAt), URL: fmt.Sprint(item.URL, "#note_", note.ID),
		}
		own := act.By.Handle == author.Handle
		switch {
		case note.System && !own && note.Body == "approved this merge request":
			act.Status = "approved"
		case note.System && !own && note.Body == "requested changes":
			act.Status = "changes requested"
		case note.System:
			continue
		case note.Type == gl.DiffNote && !own:
			act.Status = "commented"
		default:
			act.Kind = work.Comment
		}
		if !note.System && !note.Internal {
			act.Body = note.Body
		}
		item.Acts = append(item.Acts, act)
	}
}

// bots matches the users behind access tokens, and GitLab's own.
var bots = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:project|group)_\d+_bot|service_account_|(?:ghost\d*|support-bot|alert-bot)$)`)
})

func accountOf(username, name string) feed.Account {
	if bots().MatchString(username) || agents().user.MatchString(username) {
		return feed.Account{}
	}
	return feed.Account{Handle: username, Name: name}
}

// value reads a field that may be null.
func value[T any](field *T) (v T) {
	if field != nil {
		v = *field
	}
	return v
}
