package notes

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"daybook/bot/textutil"
)

// appPatterns match what note apps and sync tools write by themselves.
var appPatterns = sync.OnceValue(func() (p struct{ conflict, copySuffix, templates, bookkeeping, link, navigation *regexp.Regexp }) {
	// Syncthing; Dropbox, Nextcloud and Obsidian; Seafile; Synology; Nutstore
	p.conflict = regexp.MustCompile(`(?i)\.sync-conflict-\d|[(（][^()]*(?:conflicted copy|冲突副本|SFConflict )|_\w*Conflict(?:_\d+)?\.\w+$|-冲突-|\.(?:conflict\d*|bak|backup)\.\w+$`)
	p.copySuffix = regexp.MustCompile(`(?i)(?: ?\(\d+\)| \d|(?: -)? copy(?: \d+)?|(?: - |的)副本)$`)
	p.templates = regexp.MustCompile(`(?i)(?:^|/)[\d_. -]*(?:templates?|模板)/`)
	p.bookkeeping = regexp.MustCompile(`^(?:[-*] )?(?:(?:id|collapsed|heading|background-color|logseq\.[\w.-]+):: .*|:LOGBOOK:|CLOCK: \[.*|:END:|\{\{[^}]*\}\}|\[!\w+\][+-]?|\[(?i:toc)\])$`)
	p.link = regexp.MustCompile(`!?\[\[([^\]]*)\]\]|!?\[([^\]]*)\]\([^)]*\)`)
	p.navigation = regexp.MustCompile(`(?i)^(?:[^|]*[|/])?(?:\d{4}(?:[-_./]?[WQ]?\d\d?){0,2}|yesterday|tomorrow|prev(?:ious)?|next|昨天|明天|[前后上下]一[天篇])$`)
	return p
})

// ignored reports whether a path is hidden, a backup or a conflict copy.
func ignored(name string) bool {
	base := path.Base(name)
	if path.Base(path.Dir(name)) == "logseq" && (base == "bak" || base == "version-files") {
		return true
	}
	mayConflict := strings.Contains(base, "onflict") || strings.Contains(base, "冲突") || strings.Contains(base, ".ba")
	return strings.HasPrefix(base, ".") || base == "node_modules" || mayConflict && appPatterns().conflict.MatchString(base)
}

func originalName(name string) string {
	return appPatterns().copySuffix.ReplaceAllString(strings.TrimSuffix(path.Base(name), path.Ext(name)), "")
}

// withoutCopies keeps one of the files that have the same text, date and name, less a suffix
// such as " (1)": the one with the shortest path.
func withoutCopies(files []*file) []*file {
	type identity struct {
		digest     [32]byte
		name, date string
	}
	identify := func(f *file) identity { return identity{f.digest, f.original, string(f.notes[0].when.date)} }
	originals := make(map[identity]*file, len(files))
	for _, f := range files {
		if f.problem != nil {
			continue
		}
		if other := originals[identify(f)]; other == nil || len(f.path) < len(other.path) {
			originals[identify(f)] = f
		}
	}
	return slices.DeleteFunc(files, func(f *file) bool { return f.problem == nil && originals[identify(f)] != f })
}

// isAppText reports whether a line is an app's bookkeeping, or only links to other days.
func isAppText(raw string) bool {
	p := appPatterns()
	if !strings.ContainsAny(raw, "[:{") {
		return false
	}
	if p.bookkeeping.MatchString(raw) {
		return true
	}
	links := p.link.FindAllStringSubmatch(raw, -1)
	around := p.link.ReplaceAllString(raw, "")
	if len(links) == 0 || textutil.HasWords(around) || strings.HasPrefix(raw, "#") {
		return false
	}
	hasArrows := strings.Contains(around, "<<") || strings.ContainsAny(around, "←«◀⬅")
	return hasArrows || !slices.ContainsFunc(links, func(link []string) bool {
		return !p.navigation.MatchString(strings.Trim(link[1]+link[2], " <>←→«»"))
	})
}

func isTemplate(name string) bool { return appPatterns().templates.MatchString(name) }

// templateLines are the prompts and standing to-dos of a folder's templates, which nobody wrote on the day.
type templateLines map[line]bool

func readTemplates(root *os.Root, files []*file) templateLines {
	found := templateLines{}
	for _, f := range files {
		text, _ := readText(root, f.path) // an unreadable template takes no work away
		_, body := cutFrontMatter(text)
		listsPeople := false
		for _, l := range lines(body) {
			what, value := l.label()
			switch {
			case what != unlabelled || l.kind == heading:
				listsPeople = what != unlabelled && value == ""
			case l.kind != blank && !listsPeople:
				found[l] = true
			}
		}
	}
	return found
}

func (t templateLines) removeFrom(all []line) []line {
	return slices.DeleteFunc(all, func(l line) bool { return t[l] })
}
