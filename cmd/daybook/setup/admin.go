package setup

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"golang.org/x/text/unicode/norm"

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
	s.print("\n" + s.platformText("admin", "admin.code", words.Arg("Code", code)))
	// The code has no 0 or 1, so those can only be misread letters.
	tidy := strings.NewReplacer("0", "O", "1", "I")
	wanted := func(event chat.Event) bool {
		return event.Kind == chat.Message && !event.Profile.Outsider && strings.Contains(tidy.Replace(strings.ToUpper(norm.NFKC.String(event.Text))), code)
	}
	waiting, cancel := context.WithTimeout(ctx, s.Wait)
	defer cancel()
	err := app.Await(waiting, s.client, "", wanted, func(ctx context.Context, event chat.Event) error {
		s.Admin = string(event.From)
		if err := s.writeConfig(); err != nil {
			return err
		}
		if _, err := s.client.Send(ctx, chat.Outgoing{Key: rand.Text(), Person: event.From, Card: chat.Text(s.text("admin.welcome"))}); err != nil {
			s.print(err.Error()) // they are the admin all the same
		}
		return nil
	})
	if s.Admin == "" && waiting.Err() != nil {
		return errors.New(s.text("admin.missed", words.Arg("Path", s.Path)))
	}
	return err
}
