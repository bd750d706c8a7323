package migrate

import (
	"encoding/json"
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
// Format 1 took a renamed team for a new one, so a name that a later one followed in its channel is retired.
func identifyTeams(m *migrate.Migration) error {
	type team struct {
		ID       string         `json:"id"`
		Name     string         `json:"name"`
		Channel  work.ChannelID `json:"channel,omitempty"`
		Retired  bool           `json:"retired,omitempty"`
		lastPost string
	}
	var teams []team
	lastPostIn := map[work.ChannelID]string{}
	err := m.Store.View(m.Context, func(r store.Reader) error {
		for row := range r.Scan("synced", "", store.Range{}) {
			name := strings.TrimPrefix(string(row.Key), "team:")
			var last message
			for _, sent := range messages.Scan(r, row.Key, store.Range{Prefix: "digest/"}) {
				if !sent.Changed.Before(last.Changed) {
					last = sent
				}
			}
			t := team{ID: name, Name: name, Channel: last.Channel, lastPost: store.Stamp(last.Changed)}
			teams, lastPostIn[t.Channel] = append(teams, t), max(lastPostIn[t.Channel], t.lastPost)
		}
		return nil
	})
	if err == nil && len(teams) > 0 {
		err = m.Store.Update(m.Context, "admins", func(tx store.Tx) error {
			for _, t := range teams {
				t.Retired = t.lastPost < lastPostIn[t.Channel]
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
