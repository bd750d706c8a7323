package github

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	gh "github.com/google/go-github/v93/github"

	"daybook/adapters/feed"
	"daybook/bot/work"
)

const newestFirst = "?state=all&sort=updated&direction=desc&"

// Changes lists issues and pull requests, which GitHub gives in one list. Its address never
// varies, so that its ETag, the cursor, tells for free that nothing happened.
func (s *Service) Changes(ctx context.Context, p feed.Project, ask feed.ListOptions) (feed.Changes, error) {
	changes := feed.Changes{Cursor: ask.Cursor, TimestampSlack: 2 * time.Second}
	repo := "repos/" + p.Path
	branches := sync.OnceValues(func() (map[int]string, error) { return s.branches(ctx, repo, ask.Since) })
	for issue, err := range feed.Pages(pages[*gh.Issue](ctx, s, repo+"/issues"+newestFirst, &changes.Cursor)) {
		if err != nil {
			return changes, err
		}
		if issue.GetUpdatedAt().Before(ask.Oldest()) {
			break
		}
		item := itemOf(issue)
		item.History = func(ctx context.Context, item *feed.Item) error {
			if item.Request && item.Branch == "" {
				known, err := branches()
				if err != nil {
					return fmt.Errorf("listing pull requests: %w", err)
				}
				item.Branch = known[issue.GetNumber()]
			}
			if !item.Request && issue.GetComments() == 0 && issue.GetState() == "open" {
				return nil
			}
			return s.readTimeline(ctx, repo, issue, item)
		}
		changes.Items = append(changes.Items, item)
	}
	return changes, nil
}

func (s *Service) branches(ctx context.Context, repo string, since time.Time) (map[int]string, error) {
	branches := map[int]string{}
	for pull, err := range feed.Pages(pages[*gh.PullRequest](ctx, s, repo+"/pulls"+newestFirst, nil)) {
		if err != nil || pull.GetUpdatedAt().Before(since) {
			return branches, err
		}
		branches[pull.GetNumber()] = pull.GetHead().GetRef()
	}
	return branches, nil
}

func itemOf(issue *gh.Issue) feed.Item {
	author, number := authorOf(issue), strconv.Itoa(issue.GetNumber())
	item := feed.Item{
		ID: strconv.FormatInt(issue.GetID(), 10), Request: issue.IsPullRequest(), Key: number, Ref: "#" + number,
		Title: issue.GetTitle(), Body: issue.GetBody(), URL: issue.GetHTMLURL(), Status: issue.GetState(), Updated: issue.GetUpdatedAt().Time,
		Acts: []feed.Act{{ID: feed.Opening, Kind: work.IssueOpened, By: author, At: issue.GetCreatedAt().Time}},
	}
	if item.Request {
		item.Acts[0].Kind = work.RequestOpened
	}
	switch merged, open := issue.GetPullRequestLinks().GetMergedAt(), item.Status == "open"; {
	case !merged.IsZero():
		item.Status = "merged"
		item.Acts = append(item.Acts, feed.Act{ID: "merged", Kind: work.RequestMerged, By: author, At: merged.Time})
	case open && item.Request:
		item.Owners = []feed.Account{author}
		if issue.GetDraft() {
			item.Status = "draft"
		}
	case open:
		for _, assignee := range issue.Assignees {
			item.Owners = append(item.Owners, accountOf(assignee))
		}
	case issue.GetStateReason() == "not_planned" || issue.GetStateReason() == "duplicate":
		item.Status = strings.ReplaceAll(issue.GetStateReason(), "_", " ")
	}
	return item
}

// readTimeline adds reviews, comments, commits and the closing, which one list holds.
func (s *Service) readTimeline(ctx context.Context, repo string, issue *gh.Issue, item *feed.Item) error {
	events, err := feed.All(pages[*gh.Timeline](ctx, s, repo+"/issues/"+item.Key+"/timeline?", nil))
	author := authorOf(issue)
	if asker, found := firstCoauthor(events); found && item.Request && isAgent(issue.User) {
		author = asker
		reassign(item, author)
	}
	var closed feed.Act
	for _, event := range events {
		id := strconv.FormatInt(event.GetID(), 10)
		act := feed.Act{ID: event.GetEvent() + ":" + id, Kind: work.Comment, By: accountOf(event.User), At: event.GetCreatedAt().Time, Body: event.GetBody()}
		switch event.GetEvent() {
		case "committed":
			item.Commits = append(item.Commits, event.GetSHA())
		case "merged":
			item.Merges = append(item.Merges, event.GetCommitID())
		case "closed":
			closed = feed.Act{ID: act.ID, Kind: work.IssueClosed, By: accountOf(event.Actor), At: act.At}
		case "commented":
			act.URL = item.URL + "#issuecomment-" + id
			item.Acts = append(item.Acts, act)
		case "reviewed":
			// A pending review has no time, and an author's reply in a thread counts as a review.
			act.At, act.URL = event.GetSubmittedAt().Time, item.URL+"#pullrequestreview-"+id
			if !strings.EqualFold(act.By.Handle, author.Handle) {
				act.Kind, act.Status = work.Review, strings.ReplaceAll(strings.ToLower(event.GetState()), "_", " ")
			}
			item.Acts = append(item.Acts, act)
		}
	}
	if !item.Request && issue.GetState() == "closed" {
		if item.Status != "closed" {
			closed.Kind = work.Transition // turned down, which is not finished
		}
		item.Acts = append(item.Acts, closed)
	}
	return err
}
