package migrate

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/store"
	"daybook/store/migrate"
)

// placeMessages gives each channel message its placement, tagged with the people whom its card names.
func placeMessages(m *migrate.Migration) error {
	people := names{}
	err := m.Store.View(m.Context, func(r store.Reader) error {
		for key, p := range work.People.All(r) {
			people.add(p.Name, string(key))
			people.add(p.Email, string(key))
		}
		// A name from the configuration, or an earlier one, shows only as the title of a post.
		for _, post := range messages.All(r) {
			if strings.HasPrefix(post.Name, "post/") {
				people.add(post.Card.Title, path.Base(post.Name))
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	type placement struct {
		Channel work.ChannelID    `json:"channel"`
		Parts   []json.RawMessage `json:"parts,omitempty"`
		About   []string          `json:"about,omitempty"`
		Changed time.Time         `json:"changed"`
	}
	return each("messages", func(tx store.Tx, name string, sent message) {
		var about []string
		if !strings.HasPrefix(name, "post/") && !strings.HasPrefix(name, "draft/") {
			about = tags(sent.Card, people)
		}
		if len(about) > 0 {
			row, _ := store.Table[object]("messages").Get(tx, tx.Key(), name)
			row["about"] = encode(about)
			put(tx, "messages", name, row)
		}
		if sent.Channel != "" && !sent.Removed {
			put(tx, "placements", name, placement{sent.Channel, sent.Parts, about, sent.Changed})
		}
	})(m)
}

// tags finds the people and blockers on a card. A namesake may be tagged too, which costs only a redraw.
func tags(card chat.Card, people names) (about []string) {
	texts := slices.Clone(card.Notes)
	for _, section := range card.Sections {
		texts = append(texts, section.Heading)
		for _, item := range section.Items {
			texts = append(texts, item.Lead, item.Aside)
			if item.Button != nil && item.Button.Action.Name == "blocker.help" {
				day, _, _ := strings.Cut(item.Button.Action.Arg, ".")
				about = append(about, item.Button.Action.Target, item.Button.Action.Target+"/"+day)
			}
		}
	}
	for _, text := range texts {
		about = append(about, people.in(text)...)
	}
	slices.Sort(about)
	return slices.Compact(about)
}

// names holds people's ids by as much of a name as a digest shows.
type names map[string][]string

// shownRunes is what a digest kept of a long name.
const shownRunes = 39

func (n names) add(name, id string) {
	runes := []rune(name)
	shown := string(runes[:min(len(runes), shownRunes)])
	if shown != "" && !slices.Contains(n[shown], id) {
		n[shown] = append(n[shown], id)
	}
}

// in finds the names that start a text or follow a separator. A name may hold separators itself, as "Cruz, Ana" does.
func (n names) in(text string) (ids []string) {
	runes := []rune(text)
	for start := range runes {
		if start > 0 && !strings.ContainsRune(" 、：", runes[start-1]) {
			continue
		}
		for end := start + 1; end <= min(len(runes), start+shownRunes); end++ {
			if end == len(runes) || end == start+shownRunes || !unicode.IsLetter(runes[end]) {
				ids = append(ids, n[string(runes[start:end])]...)
			}
		}
	}
	return ids
}
