package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"daybook/adapters/driver"
	"daybook/bot/work"
	"daybook/cmd/daybook/registry"
	"daybook/flows/words"
)

const connectTimeout = 30 * time.Second

// menuEntry is one answer to the question of the platform.
type menuEntry struct {
	driver.Choice
	platform driver.Platform
}

func platformMenu() (menu []menuEntry) {
	for _, platform := range registry.Platforms {
		for _, choice := range platform.Setup.Choices {
			menu = append(menu, menuEntry{choice, platform})
		}
	}
	return menu
}

// PlatformChoices are the values of --platform.
func PlatformChoices() (names []string) {
	for _, entry := range platformMenu() {
		names = append(names, strings.ToLower(entry.Name))
	}
	return names
}

// Flag is the name of the flag that gives a credential that is not a secret.
func Flag(credential driver.Credential) string { return strings.ReplaceAll(credential.Key, "_", "-") }

func (s *session) choosePlatform(ctx context.Context) error {
	menu := platformMenu()
	var labels []string
	for i, entry := range menu {
		name := entry.Name
		if s.Language == work.Chinese {
			name = cmp.Or(entry.Chinese, name)
		}
		labels = append(labels, fmt.Sprint(i+1, " ", name))
	}
	prompt := s.text("ask.platform", words.Arg("Choices", strings.Join(labels, s.loc.T("cli.init.comma"))))
	return s.ask(ctx, question{prompt: prompt, flag: "--platform", given: s.Platform, accept: func(answer string) error {
		for i, entry := range menu {
			if answer == strconv.Itoa(i+1) || strings.EqualFold(answer, entry.Name) || answer != "" && answer == entry.Chinese {
				s.driver, s.Platform, s.APIURL = entry.platform, entry.platform.Name, cmp.Or(s.APIURL, entry.APIURL)
				return nil
			}
		}
		names := PlatformChoices()
		last := len(names) - 1
		return errors.New(s.text("bad.platform", words.Arg("Others", strings.Join(names[:last], s.loc.T("list.comma"))), words.Arg("Last", names[last])))
	}})
}

// platformText is the chosen platform's own wording of a message, or else the general one.
func (s *session) platformText(id, general string, args ...words.Argument) string {
	if s.driver.Setup.Guide != nil {
		guide := s.driver.Setup.Guide(s.APIURL)
		args = append(args, words.Arg("URL", guide.URL), words.Arg("Scopes", guide.Scopes), words.Arg("Events", "  "+strings.Join(guide.Events, "\n  ")))
	}
	own := s.Platform + "." + id
	if text := s.text(own, args...); text != messagePrefix+own { // a missing message comes back as its id
		return text
	}
	return s.text(general, args...)
}

// connect asks for the credentials until the platform takes them.
func (s *session) connect(ctx context.Context) error {
	missing := func(c driver.Credential) bool { return c.Variable != "" && s.secrets.known(c.Variable) == "" }
	if slices.ContainsFunc(s.driver.Setup.Credentials, missing) {
		s.print("\n" + s.platformText("app", "app"))
	}
	for again := false; ; again = true {
		section := map[string]string{"api_url": s.APIURL}
		for _, credential := range s.driver.Setup.Credentials {
			value, err := s.askCredential(ctx, credential, again)
			if err != nil {
				return err
			}
			section[credential.Key] = value
		}
		err := s.tryConnect(ctx, section)
		if err == nil || s.ended || ctx.Err() != nil {
			return err
		}
		s.print(err.Error())
	}
}

// askCredential takes a value that is already known, unless the platform has just refused it.
func (s *session) askCredential(ctx context.Context, c driver.Credential, again bool) (value string, err error) {
	q := question{flag: "--" + Flag(c), usual: s.Credentials[c.Key], given: s.Credentials[c.Key]}
	general, answers, name := "ask.value", s.Credentials, c.Key
	if c.Variable != "" {
		q = question{flag: c.Variable, secret: true, given: s.secrets.known(c.Variable)}
		general, answers, name = "ask.secret", s.secrets.chosen, c.Variable
	}
	if again {
		q.given = ""
	}
	q.prompt = s.platformText("ask."+c.Key, general, words.Arg("Key", c.Key))
	q.accept = func(answer string) error {
		if answer == "" || !strings.HasPrefix(answer, c.Prefix) || strings.ContainsAny(answer, "'\\ \t\r\n") {
			return errors.New(s.platformText("bad."+c.Key, "bad.credential"))
		}
		answers[name] = answer
		return nil
	}
	err = s.ask(ctx, q)
	return answers[name], err
}

// tryConnect opens the platform with the section that will be written.
func (s *session) tryConnect(ctx context.Context, section map[string]string) error {
	var node yaml.Node
	config := s.driver.NewConfig()
	if err := errors.Join(node.Encode(section), node.Decode(config)); err != nil {
		return err
	}
	client, err := config.Open(driver.Env{Now: time.Now, Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		return Refusal{err}
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	s.client = client
	return client.Connect(ctx)
}
