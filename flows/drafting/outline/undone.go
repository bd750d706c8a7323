package outline

import (
	"slices"
	"strings"

	"daybook/bot/work"
)

// lasting leaves out commits that cancel each other. If that is all the day's code, they stay, marked as undone.
func lasting(acts []*Act) []*Act {
	const reach = 200 // how many commits back an undoing is looked for
	requested := map[string]bool{}
	for _, a := range filter(acts, (*Act).isRequest) { // colleagues have seen a request, so its revert is news
		requested[a.text] = true
	}
	var standing []*Act
	for _, a := range acts {
		if a.Kind != work.Commit || requested[a.text] {
			continue
		}
		for _, earlier := range slices.Backward(standing[max(len(standing)-reach, 0):]) {
			if !earlier.undone && a.undoes(earlier) {
				a.undone, earlier.undone = true, true
				break
			}
		}
		standing = append(standing, a)
	}
	left := filter(acts, func(a *Act) bool { return !a.undone })
	if slices.ContainsFunc(left, (*Act).isCode) {
		return left
	}
	return acts
}

// undoes reports whether the commit reverts an earlier one, by name or by taking out what that put in.
func (a *Act) undoes(earlier *Act) bool {
	if a.Group != earlier.Group || a.Project != earlier.Project {
		return false
	}
	if a.revert != earlier.revert {
		return strings.EqualFold(a.text, earlier.text)
	}
	was, slack := earlier.Size, earlier.Size.Added/10
	mirrors := was.Added > was.Deleted && max(a.Size.Deleted-was.Added, was.Added-a.Size.Deleted, a.Size.Added-was.Deleted) <= slack
	return mirrors && a.Size.Deleted > a.Size.Added && len(a.Paths) > 0 && len(earlier.Paths) > 0 && a.Paths[0] == earlier.Paths[0] &&
		a.Branch == earlier.Branch && len(a.topics) > 0 && earlier.topics.HasHalf(a.topics)
}
