package config

import (
	"cmp"
	"net"
	"slices"
	"strconv"
	"strings"

	"daybook/adapters/llm"
	"daybook/flows/drafting"
)

// resolve checks what was decoded, and fills in what follows from it.
func (l *loader) resolve(c *Config) {
	c.Store = Locate(l.dir, cmp.Or(c.Store, "data"))
	c.Prompts = Locate(l.dir, c.Prompts)
	l.address("listen", c.Listen)
	l.webhooks(c)
	l.address("metrics", c.Metrics)
	c.TraceDays = cmp.Or(c.TraceDays, 14)
	if c.TraceDays < 1 || c.TraceDays > 3660 {
		l.fail("trace_days", "must be from 1 to 3660")
	}
	l.backup(&c.Backup)
	l.models(c)
	l.forges(c)
	c.Org = l.org(c)
}

func (l *loader) address(key, address string) {
	_, port, _ := net.SplitHostPort(address)
	if _, err := strconv.ParseUint(port, 10, 16); address != "" && err != nil {
		l.fail(key, "must be a host and port, such as 127.0.0.1:8080")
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
	if !slices.Contains([]drafting.Detail{"", drafting.Titles, drafting.Messages, drafting.Diffs}, c.ModelInput) {
		l.fail("model_input", "must be titles, messages or diffs")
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
