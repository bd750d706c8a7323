package setup

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"strings"
	"time"

	"daybook/adapters/feishu"
	"daybook/adapters/slack"
	"daybook/cmd/daybook/app"
	"daybook/cmd/daybook/config"
	"daybook/flows/words"
)

const (
	larkURL        = "https://open.larksuite.com"
	connectTimeout = 30 * time.Second
)

// The variables that hold the platforms' secrets.
const (
	slackBotToken = "SLACK_BOT_TOKEN"
	slackAppToken = "SLACK_APP_TOKEN"
	feishuSecret  = "FEISHU_SECRET"
)

func (s *session) choosePlatform(ctx context.Context) error {
	return s.ask(ctx, question{id: "platform", flag: "--platform", given: s.Platform, take: func(answer string) error {
		switch strings.ToLower(answer) {
		case "1", "slack":
			s.Platform = "slack"
		case "2", "feishu", "飞书":
			s.Platform = feishu.Name
		case "3", "lark":
			s.Platform, s.APIURL = feishu.Name, cmp.Or(s.APIURL, larkURL)
		default:
			return errors.New(s.text("bad.platform"))
		}
		return nil
	}})
}

// connect asks for the credentials until the platform takes them.
func (s *session) connect(ctx context.Context) error {
	s.explainApp()
	for again := false; ; again = true {
		c, err := s.credentials(ctx, again)
		if err != nil {
			return err
		}
		if err = s.try(ctx, c); err == nil || s.ended || ctx.Err() != nil {
			return err
		}
		s.print(err.Error())
	}
}

func (s *session) try(ctx context.Context, c *config.Config) error {
	platforms, err := app.Platforms(c, nil, slog.New(slog.DiscardHandler))
	if err != nil {
		return Refusal{err}
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	s.platform = platforms[0]
	return s.platform.Connect(ctx)
}

// explainApp is for those who have no credentials yet.
func (s *session) explainApp() {
	switch {
	case s.Platform == "slack" && s.secrets.known(slackBotToken) == "":
		s.say("app.slack", words.Arg("URL", slack.CreateAppURL()))
	case s.Platform == feishu.Name && s.secrets.known(feishuSecret) == "":
		var scopes bytes.Buffer
		_ = json.Compact(&scopes, feishu.ScopesFile.JSON()) // embedded, and valid
		s.say("app.feishu", words.Arg("URL", cmp.Or(s.APIURL, feishu.DefaultURL)+"/app"), words.Arg("Scopes", scopes.String()))
	}
}

// credentials takes those that are already known, unless they were refused.
func (s *session) credentials(ctx context.Context, again bool) (*config.Config, error) {
	secret := func(id, name string) error {
		q := question{id: id, flag: name, secret: true, take: func(answer string) error {
			if answer == "" || strings.ContainsAny(answer, "'\\ \t\r\n") {
				return errors.New(s.text("bad.secret"))
			}
			s.secrets.chosen[name] = answer
			return nil
		}}
		if !again {
			q.given = s.secrets.known(name)
		}
		return s.ask(ctx, q)
	}
	if s.Platform == "slack" {
		if err := secret("app_token", slackAppToken); err != nil {
			return nil, err
		}
		err := secret("bot_token", slackBotToken)
		return &config.Config{Slack: &slack.Config{BotToken: s.secrets.chosen[slackBotToken], AppToken: s.secrets.chosen[slackAppToken], APIURL: s.APIURL}}, err
	}
	appID := question{id: "app_id", flag: "--app-id", usual: s.AppID, take: func(answer string) error {
		if s.AppID = answer; !strings.HasPrefix(answer, "cli_") {
			return errors.New(s.text("bad.app_id"))
		}
		return nil
	}}
	if !again {
		appID.given = s.AppID
	}
	if err := s.ask(ctx, appID); err != nil {
		return nil, err
	}
	err := secret("app_secret", feishuSecret)
	return &config.Config{Feishu: &feishu.Config{AppID: s.AppID, AppSecret: s.secrets.chosen[feishuSecret], APIURL: s.APIURL}}, err
}
