package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"
)

// Config describes one model behind an OpenAI-compatible endpoint.
type Config struct {
	URL      string         `yaml:"url"`
	Name     string         `yaml:"name"`
	Key      string         `yaml:"key"`
	Provider string         `yaml:"provider"` // where the URL does not tell, as behind a gateway
	Strong   bool           `yaml:"strong"`
	Extra    map[string]any `yaml:"extra"` // request fields, over Daybook's own; null removes one
	Timeout  time.Duration  `yaml:"timeout"`
	Context  int            `yaml:"context"`   // in tokens; a longer request is not sent
	PriceIn  float64        `yaml:"price_in"`  // per million tokens
	PriceOut float64        `yaml:"price_out"` // per million tokens
}

const defaultTimeout = time.Minute

// Cost is the price of that many tokens.
func (c Config) Cost(tokensIn, tokensOut int) float64 {
	return (float64(tokensIn)*c.PriceIn + float64(tokensOut)*c.PriceOut) / 1e6
}

// resolve checks the configuration and fills in its defaults. No error repeats the URL or the key.
func (c Config) resolve() (Config, provider, error) {
	c.Name, c.Key = strings.TrimSpace(c.Name), strings.TrimSpace(c.Key)
	base, err := url.Parse(strings.TrimSpace(c.URL))
	switch {
	case err != nil || base.Hostname() == "" || base.Scheme != "http" && base.Scheme != "https":
		err = errors.New("model.url: must be an address such as https://api.deepseek.com or http://localhost:11434/v1")
	case base.User != nil || base.RawQuery != "" || base.Fragment != "":
		err = errors.New("model.url: must have no user, password or query; the key goes in model.key")
	case c.Name == "":
		err = errors.New("model.name: is missing; give the provider's name for the model, such as deepseek-chat")
	case strings.ContainsFunc(c.Key, func(r rune) bool { return r <= ' ' || r > '~' }):
		err = errors.New("model.key: holds a space or a character outside ASCII; paste the key alone")
	case c.Timeout < 0 || c.Context < 0 || c.PriceIn < 0 || c.PriceOut < 0:
		err = errors.New("model: timeout, context and prices cannot be negative")
	default:
		err = checkExtra(c.Extra)
	}
	if err != nil {
		return c, provider{}, err
	}
	known, err := findProvider(c.Provider, base)
	if err != nil {
		return c, provider{}, err
	}
	base.Path = cmp.Or(strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/chat/completions"), known.path)
	c.URL, c.Timeout, c.Context = base.String(), cmp.Or(c.Timeout, defaultTimeout), cmp.Or(c.Context, known.context)
	return c, known, nil
}

func checkExtra(extra map[string]any) error {
	for _, own := range []string{"model", "messages", "stream"} {
		if _, set := extra[own]; set {
			return fmt.Errorf("model.extra: cannot set %s", own)
		}
	}
	if _, err := json.Marshal(extra); err != nil {
		return fmt.Errorf("model.extra: %w", err)
	}
	return nil
}
