package outline

import (
	"cmp"
	"slices"

	"daybook/bot/textutil"
	"daybook/bot/work"
)

// supportFile matches files that support the product and are not part of it.
var supportFile = textutil.Pattern(`(?i)(^|/)(docs?|tests?|__tests__|e2e|testdata|fixtures|examples?|\.[\w-]+)/|[._-](test|spec)s?\.|(^|/)(test_|\.)[^/]*$|\.(mdx?|rst|txt|adoc)$`)

var aboutTests = textutil.Pattern(`(?i)^(add|fix|updat)\w* (\w+ )?tests?\b`)

// Weight is about the number of lines that the act changed, discounted for work that only supports other work.
func (a *Act) Weight() int {
	const usual, perFile = 20, 5
	if a.Kind != work.Commit {
		return usual
	}
	// The same line in many files, as with a new translation key, is no wide change.
	size := a.Size.Added + a.Size.Deleted/3 + min(perFile*a.Size.Files, perFile+a.Size.Lines())
	if size == 0 && len(a.Paths) == 0 {
		size = usual
	}
	switch {
	case a.tidies(), a.isBump, a.revert:
		return size / 10
	case a.vague && !a.supports:
		return size / 2
	case a.supports:
		return size / 4
	case a.change == "feat":
		return size * 3 / 2
	}
	return size
}

// isSupport reports whether the act is documentation, tests or a chore, by its type or its files.
func (a *Act) isSupport() bool {
	return listed("docs tests ci build chore", a.change) || listed("docs tests ci build", a.area) || aboutTests().MatchString(a.text) ||
		len(a.Paths) > 0 && !slices.ContainsFunc(a.Paths, func(path string) bool { return !supportFile().MatchString(path) })
}

// fewLines is the most that a small commit adds or deletes.
const fewLines = 5

// Trivial reports whether a report may leave the act out.
func (a *Act) Trivial() bool {
	switch a.Kind {
	case work.Commit:
		return a.tidies() || (a.minor || a.supports) && a.Size.Files > 0 && max(a.Size.Added, a.Size.Deleted) <= fewLines
	case work.Chat:
		return len(a.topics) <= 2 // "ok, thanks"
	}
	return false
}

// tidies reports whether the title says that the commit is a touch-up. A vague one may hide real work.
func (a *Act) tidies() bool { return a.minor && !a.vague && !a.wip && !a.feedback }

func (t Thread) isSmallTalk() bool {
	return !slices.ContainsFunc(t, func(a *Act) bool { return a.Kind != work.Chat || !a.Trivial() })
}

// Weight adds up the acts. One change that was made on several branches counts once.
func (t Thread) Weight() (weight int) {
	type change struct {
		text string
		size work.Size
	}
	counted := map[change]bool{}
	for _, a := range t {
		if same := (change{a.text, a.Size}); !counted[same] || a.Kind == work.Reported {
			weight, counted[same] = weight+a.Weight(), true
		}
	}
	return weight
}

// Substantial reports whether a report may not leave the thread out: it is a large part of the whole day's weight,
// or work that the person has already reported.
func (t Thread) Substantial(whole int) bool {
	const least, share = 100, 4
	return t.genre() == code && (t[0].Kind == work.Reported || t.Weight() >= max(least, whole/share))
}

func (t Thread) genre() genre {
	return slices.MinFunc(t, func(a, b *Act) int { return a.genre().rank() - b.genre().rank() }).genre()
}

// ranked puts the person's own changes first, the largest at the top.
func ranked(threads []Thread) []Thread {
	weights := make(map[*Act]int, len(threads))
	for _, t := range threads {
		weights[t[0]] = t.Weight()
	}
	slices.SortStableFunc(threads, func(a, b Thread) int {
		return cmp.Or(a.genre().rank()-b.genre().rank(), weights[b[0]]-weights[a[0]])
	})
	return threads
}

func heaviestFirst(acts []*Act) []*Act {
	return slices.SortedStableFunc(slices.Values(acts), func(a, b *Act) int { return b.Weight() - a.Weight() })
}
