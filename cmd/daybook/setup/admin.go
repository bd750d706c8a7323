package setup

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"strings"

	"golang.org/x/text/unicode/norm"

	"daybook/adapters/feishu"
	"daybook/bot/chat"
	"daybook/cmd/daybook/app"
	"daybook/flows/words"
)

// codeLength gives 40 bits, far more than can be guessed by sending messages.
const codeLength = 8

// findAdmin makes whoever sends the one-time code the first admin.
func (s *session) findAdmin(ctx context.Context) error {
	if s.Admin != "" {
		return nil
	}
	code := rand.Text()[:codeLength]
	s.say("admin."+s.Platform, words.Arg("Code", code), words.Arg("Events", "  "+strings.Join(feishuEvents(), "\n  ")))
	// The code has no 0 or 1, so those can only be misread letters.
	tidy := strings.NewReplacer("0", "O", "1", "I")
	wanted := func(event chat.Event) bool {
		return event.Kind == chat.Message && !event.Profile.Outsider && strings.Contains(tidy.Replace(strings.ToUpper(norm.NFKC.String(event.Text))), code)
	}
	waiting, cancel := context.WithTimeout(ctx, s.Wait)
	defer cancel()
	err := app.Await(waiting, s.platform, "", wanted, func(ctx context.Context, event chat.Event) error {
		s.Admin = string(event.From)
		if err := s.writeConfig(); err != nil {
			return err
		}
		if _, err := s.platform.Send(ctx, chat.Outgoing{Key: rand.Text(), Person: event.From, Card: chat.Text(s.text("admin.welcome"))}); err != nil {
			s.print(err.Error()) // they are the admin all the same
		}
		return nil
	})
	if s.Admin == "" && waiting.Err() != nil {
		return errors.New(s.text("admin.missed", words.Arg("Path", s.Path)))
	}
	return err
}

// feishuEvents lists the events to subscribe to, which the console cannot import.
func feishuEvents() []string {
	var file struct {
		Event struct {
			Names []string `json:"add_events"`
		}
	}
	_ = json.Unmarshal(feishu.EventsFile.JSON(), &file) // embedded, and valid
	return file.Event.Names
}
