package migrate

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/store"
	"daybook/store/migrate"
)

// message is what the step reads of a format 1 message.
type message struct {
	Name    string            `json:"name"`
	Card    chat.Card         `json:"card"`
	Channel work.ChannelID    `json:"channel"`
	Parts   []json.RawMessage `json:"parts"`
	Removed bool              `json:"removed"`
	Changed time.Time         `json:"changed"`
}

const messages = store.Table[message]("messages")

// identifyTeams makes each team's name its id, so no audience changes. Its channel is where it last posted.
func identifyTeams(m *migrate.Migration) error {
	type team struct {
		ID      string         `json:"id"`
		Name    string         `json:"name"`
		Channel work.ChannelID `json:"channel,omitempty"`
	}
	var teams []team
	err := m.Store.View(m.Context, func(r store.Reader) error {
		for row := range r.Scan("synced", "", store.Range{}) {
			name := strings.TrimPrefix(string(row.Key), "team:")
			var last message
			for _, sent := range messages.Scan(r, row.Key, store.Range{Prefix: "digest/"}) {
				if !sent.Changed.Before(last.Changed) {
					last = sent
				}
			}
			teams = append(teams, team{name, name, last.Channel})
		}
		return nil
	})
	if err == nil && len(teams) > 0 {
		err = m.Store.Update(m.Context, "admins", func(tx store.Tx) error {
			for _, t := range teams {
				put(tx, "teams", t.ID, t)
			}
			return nil
		})
	}
	if err != nil {
		return err
	}
	type stint struct {
		From string `json:"from,omitempty"`
	}
	return inOrder(
		// With no fingerprint of the configuration, the next sync enrols everyone again.
		each("synced", func(tx store.Tx, id, _ string) { tx.Put("synced", id, []byte("{}")) }),
		each("posts", func(tx store.Tx, id string, _ struct{}) { tx.Put("posts", id, []byte("{}")) }),
		// Nothing says when a member joined, but it was no later than their first day.
		each("rosters", func(tx store.Tx, person string, _ struct{}) {
			var since stint
			for row := range tx.Scan("spans", store.Key(person), store.Range{}) {
				since.From = row.ID
				break
			}
			put(tx, "memberships", person, []stint{since})
		}),
	)(m)
}

// placeMessages gives each channel message its placement, tagged with the people whom its card names.
func placeMessages(m *migrate.Migration) error {
	people := map[string][]string{} // ids by name
	err := m.Store.View(m.Context, func(r store.Reader) error {
		for key, p := range work.People.All(r) {
			people[p.Name], people[p.Email] = append(people[p.Name], string(key)), append(people[p.Email], string(key))
		}
		// A name from the configuration, or an earlier one, shows only as the title of a post.
		for _, post := range messages.All(r) {
			if id := post.Name[strings.LastIndex(post.Name, "/")+1:]; strings.HasPrefix(post.Name, "post/") && !slices.Contains(people[post.Card.Title], id) {
				people[post.Card.Title] = append(people[post.Card.Title], id)
			}
		}
		delete(people, "")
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
func tags(card chat.Card, people map[string][]string) (about []string) {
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
		about = append(about, people[text]...)
		for piece := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",、:：·", r) }) {
			for words := strings.Fields(piece); len(words) > 0; words = words[:len(words)-1] {
				about = append(about, people[strings.Join(words, " ")]...)
			}
		}
	}
	slices.Sort(about)
	return slices.Compact(about)
}
