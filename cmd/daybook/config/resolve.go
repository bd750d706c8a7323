package config

import (
	"cmp"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"daybook/adapters/llm"
)

// resolve checks what was decoded, and fills in what follows from it.
func (l *loader) resolve(c *Config) {
	c.Store = Locate(l.dir, cmp.Or(c.Store, "data"))
	c.Prompts = Locate(l.dir, c.Prompts)
	l.listen(c)
	l.address("metrics", c.Metrics)
	if c.TraceDays = cmp.Or(c.TraceDays, 14); c.TraceDays < 1 || c.TraceDays > 3660 {
		l.fail("trace_days", "must be from 1 to 3660")
	}
	l.backup(&c.Backup)
	l.models(c)
	l.service("github", c.GitHub, "https://github.com")
	l.service("gitlab", c.GitLab, "https://gitlab.com")
	l.forges(c)
	c.Org = l.org(c)
}

func (l *loader) address(key, address string) {
	_, port, _ := net.SplitHostPort(address)
	if _, err := strconv.ParseUint(port, 10, 16); address != "" && err != nil {
		l.fail(key, "must be a host and port, such as 127.0.0.1:8080")
	}
}

func (l *loader) listen(c *Config) {
	if c.Listen != "" {
		l.address("listen", c.Listen)
		return
	}
	if c.Slack != nil && c.Slack.SigningSecret != "" && c.Slack.AppToken == "" {
		l.fail("slack.signing_secret", "events by HTTP need listen, such as listen: 127.0.0.1:8080; or set app_token for Socket Mode")
	}
	if c.Feishu != nil && c.Feishu.Webhook() {
		l.fail("feishu.encrypt_key", "the webhook needs listen, such as listen: 127.0.0.1:8080; or remove encrypt_key and verification_token for the long connection")
	}
}

func (l *loader) models(c *Config) {
	for i, model := range c.Models {
		l.model(at("models", i), model)
	}
	if c.Model != nil {
		l.model("model", *c.Model)
		c.Models = slices.Insert(c.Models, 0, *c.Model)
	}
	if len(c.Models) == 0 {
		c.Models = l.modelFromEnvironment()
	} else if !slices.ContainsFunc(c.Models, func(m Model) bool { return !m.Reviewer }) {
		l.fail("models", "every model is a reviewer; add one that writes the drafts")
	}
	if c.Concurrency < 0 {
		l.fail("model_concurrency", "cannot be negative")
	}
	if c.DailyTokens < 0 {
		l.fail("daily_tokens", "cannot be negative; 0 means no limit")
	}
}

func (l *loader) model(key string, model Model) {
	if _, err := llm.New(model.Config); err != nil {
		field, problem, _ := strings.Cut(strings.TrimPrefix(err.Error(), "model"), ": ")
		l.fail(key+field, "%s", problem)
	}
}

func (l *loader) modelFromEnvironment() []Model {
	read := func(name string) string {
		value, err := l.variable(name)
		if err != nil {
			l.fail(name+"_FILE", "%v", err)
		}
		return value
	}
	model := llm.Config{URL: read("DAYBOOK_MODEL_URL"), Name: read("DAYBOOK_MODEL_NAME"), Key: read("DAYBOOK_MODEL_KEY")}
	if model.URL == "" && model.Name == "" {
		return nil
	}
	if _, err := llm.New(model); err != nil {
		names := strings.NewReplacer("model.url", "DAYBOOK_MODEL_URL", "model.name", "DAYBOOK_MODEL_NAME", "model.key", "DAYBOOK_MODEL_KEY")
		name, problem, _ := strings.Cut(names.Replace(err.Error()), ": ")
		l.fail(name, "%s", problem)
	}
	return []Model{{Config: model}}
}

func (l *loader) service(key string, s *Service, usualURL string) {
	if s == nil {
		return
	}
	s.URL, s.CAFile = strings.TrimRight(cmp.Or(s.URL, usualURL), "/"), Locate(l.dir, s.CAFile)
	address, err := url.Parse(s.URL)
	if err != nil || address.Hostname() == "" || address.User != nil || address.Scheme != "https" && address.Scheme != "http" {
		l.fail(key+".url", "must be an address such as https://%s.example.com, with no user or password", key)
	}
}
