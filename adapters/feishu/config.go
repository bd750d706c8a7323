package feishu

import (
	"cmp"
	"errors"
	"net/url"
	"strings"
)

// Defaults of Config.
const (
	DefaultURL          = "https://open.feishu.cn"
	DefaultMonthlyCalls = 10_000
)

// Config is the feishu section of the configuration.
type Config struct {
	AppID     string `yaml:"app_id"`
	AppSecret string `yaml:"app_secret"`
	// With both of these, events come by webhook rather than the long connection.
	EncryptKey        string `yaml:"encrypt_key"`
	VerificationToken string `yaml:"verification_token"`

	APIURL       string `yaml:"api_url"`
	MonthlyCalls int    `yaml:"monthly_calls"`
	// Unpaced leaves rate limits to the server, for proxies and tests.
	Unpaced bool `yaml:"unpaced"`
	// Replicas counts the processes that share the app's rates. Nil means one.
	Replicas func() int `yaml:"-"`
}

// Webhook reports whether events come by HTTP.
func (c Config) Webhook() bool { return c.EncryptKey != "" || c.VerificationToken != "" }

func (c Config) validate() error {
	address, err := url.Parse(c.APIURL)
	switch {
	case c.AppID == "":
		return errors.New("feishu.app_id is empty: copy it from the app's Credentials page")
	case c.AppSecret == "":
		return errors.New("feishu.app_secret is empty: copy it from the app's Credentials page")
	case c.Webhook() && c.EncryptKey == "":
		return errors.New("feishu.encrypt_key is empty: the webhook needs it as well as verification_token")
	case c.Webhook() && c.VerificationToken == "":
		return errors.New("feishu.verification_token is empty: the webhook needs it as well as encrypt_key")
	case err != nil || address.Host == "" || address.User != nil || address.Scheme != "https" && address.Scheme != "http":
		return errors.New("feishu.api_url must be an address such as https://open.feishu.cn or https://open.larksuite.com")
	case c.MonthlyCalls < 0:
		return errors.New("feishu.monthly_calls must be a positive number")
	}
	return nil
}

// tidied has its defaults, and none of the spaces and endings that come with pasting.
func (c Config) tidied() Config {
	for _, setting := range []*string{&c.AppID, &c.AppSecret, &c.EncryptKey, &c.VerificationToken, &c.APIURL} {
		*setting = strings.TrimSpace(*setting)
	}
	c.APIURL = strings.TrimSuffix(strings.TrimRight(cmp.Or(c.APIURL, DefaultURL), "/"), "/open-apis")
	c.MonthlyCalls = cmp.Or(c.MonthlyCalls, DefaultMonthlyCalls)
	return c
}
