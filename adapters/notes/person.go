package notes

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"daybook/bot/work"

	"golang.org/x/text/width"
)

// A person is someone as a note names them.
type person struct{ name, email string }

// is matches a whole address or else a whole name. Another address marks a namesake.
func (p person) is(who work.Identity) bool {
	if p.email != "" && len(who.Emails) > 0 {
		return who.Uses(p.email)
	}
	return p.name != "" && nameKey(p.name) == nameKey(who.Name)
}

func nameKey(name string) string { return strings.ReplaceAll(normalize(name), " ", "") }

type peoplePatterns struct{ entry, email, aside, absent, owner *regexp.Regexp }

var patterns = sync.OnceValue(func() peoplePatterns {
	return peoplePatterns{
		entry:  regexp.MustCompile(`(?:\([^)]*\)|[^,;、/&|])+`),
		email:  regexp.MustCompile(`[\w.+'-]+@[\w-]+(?:\.[\w-]+)+`),
		aside:  regexp.MustCompile(`\([^)]*\)|<[^>]*>| [-–—] .*`),
		absent: regexp.MustCompile(`(?i)\b(?:absent|apologies|regrets|ooo|away|on leave)\b|缺席|请假|未到|未参[加会]|~~`),
		owner:  regexp.MustCompile(`(?:owner|assignee|负责人|责任人) ?: ?([^()]+)|(?:^|[^\w.])@([^@():]+)|\(([^()]+)\)[.。]?$|^([^:]+):| [-–—]+ ([^-–—]+)$`),
	}
})

// readPeople reads a list of names and addresses, without those marked absent.
func readPeople(text string) (people []person) {
	text = width.Fold.String(text)
	text = strings.ReplaceAll(strings.ReplaceAll(text, " and ", ","), " @", ",")
	for _, entry := range patterns().entry.FindAllString(strings.ReplaceAll(text, "> ", ">,"), maxPeople) {
		if patterns().absent.MatchString(entry) {
			continue
		}
		email := patterns().email.FindString(entry)
		name := patterns().aside.ReplaceAllString(entry, " ")
		name = strings.Trim(collapseSpaces(strings.Replace(name, email, "", 1)), `@[]"'.。 `)
		// Chinese names have no space inside, so there a space separates.
		if words := strings.Fields(name); len(words) > 1 && !slices.ContainsFunc(words, notChineseName) {
			for _, word := range words {
				people = append(people, person{name: word})
			}
		} else if name+email != "" {
			people = append(people, person{name, email})
		}
	}
	return people
}

func notChineseName(word string) bool {
	runes := []rune(word)
	return len(runes) < 2 || !unicode.Is(unicode.Han, runes[0])
}

// owns reports whether an action item is p's: it names them as its owner or,
// in a note that is theirs alone, hands it to nobody.
func (n note) owns(p person, item string) bool {
	item = normalize(item)
	// Where a name would stand: "@mei", "owner: Mei", "(Mei)", "Mei: …", "… - Mei".
	var places []string
	handed := false
	for _, m := range patterns().owner.FindAllStringSubmatch(item, -1) {
		places = append(places, patterns().entry.FindAllString(strings.ReplaceAll(strings.Join(m[1:], ""), " and ", ","), -1)...)
		handed = handed || m[1]+m[2] != ""
	}
	if !handed {
		if len(n.people) == 0 || len(n.people) == 1 && !n.meeting {
			return true
		}
		places = append(places, item)
	}
	return p != person{} && slices.ContainsFunc(places, func(place string) bool { return n.opensWith(strings.TrimSpace(place)) == p })
}

// unaddressed takes "Mei: " off the front of Mei's item, since her plan need not address her.
func (p person) unaddressed(item string) string {
	label, task, _ := strings.Cut(strings.Replace(item, "：", ":", 1), ":")
	first, _, _ := strings.Cut(p.name, " ")
	task = strings.TrimSpace(task)
	if task != "" && p.name != "" && slices.Contains([]string{nameKey(p.name), nameKey(first)}, nameKey(label)) {
		return task
	}
	return item
}

// opensWith finds the one participant whose name, first name or address begins text.
// The longest wins, so 王明华 is not 王明.
func (n note) opensWith(text string) (found person) {
	longest := 0
	for _, p := range n.people {
		name := normalize(p.name)
		first, _, _ := strings.Cut(name, " ")
		for _, word := range []string{name, first, strings.ToLower(p.email)} {
			rest, ok := strings.CutPrefix(text, word)
			switch {
			case !ok || word == "" || continuesWord(word, rest):
			case len(word) > longest:
				found, longest = p, len(word)
			case len(word) == longest && name != normalize(found.name):
				found = person{}
			}
		}
	}
	return found
}

func continuesWord(word, rest string) bool {
	const inWords = "abcdefghijklmnopqrstuvwxyz0123456789'-_@"
	return rest != "" && word[len(word)-1] < unicode.MaxASCII && strings.IndexByte(inWords, rest[0]) >= 0
}
