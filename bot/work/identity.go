// Package work holds Daybook's nouns: people, teams, evidence, drafts and reports.
package work

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// PersonID is a platform's name and its user id: slack:U0123, feishu:ou_7d8a.
type PersonID string

// ChannelID is a platform's name and its channel id: slack:C0123, feishu:oc_a0553.
type ChannelID string

// Language is a language that Daybook speaks.
type Language string

// The languages.
const (
	English Language = "en"
	Chinese Language = "zh"
)

// Identity is how sources know a person.
type Identity struct {
	ID     PersonID `json:"id,omitempty"`
	Name   string   `json:"name,omitempty"`
	Emails []string `json:"emails,omitempty"`
	// Accounts are the handles that the operator set, by the forge's name in lower case.
	Accounts map[string]string `json:"accounts,omitempty"`
}

// UnmarshalJSON also reads store format 1, which had a key for each of its three forges.
func (i *Identity) UnmarshalJSON(data []byte) error {
	type plain Identity
	var stored struct {
		plain
		GitHub, GitLab, Jira string
	}
	err := json.Unmarshal(data, &stored)
	*i = Identity(stored.plain)
	if stored.GitHub+stored.GitLab+stored.Jira != "" {
		i.Accounts = map[string]string{"github": stored.GitHub, "gitlab": stored.GitLab, "jira": stored.Jira}
		maps.Copy(i.Accounts, stored.Accounts)
	}
	return err
}

// Uses reports whether address is one of the person's, whole and ignoring case.
func (i Identity) Uses(address string) bool {
	return address != "" && slices.ContainsFunc(i.Emails, func(own string) bool { return strings.EqualFold(own, address) })
}

// Wrote reports whether an author is this person.
func (i Identity) Wrote(author Author) bool { return slices.ContainsFunc(author.Emails, i.Uses) }

// IsBot reports whether the author is a forge's automation.
func (a Author) IsBot() bool { return strings.Contains(a.Name, "[bot]") || len(a.Emails) == 0 }

// Platform is the name of the person's platform.
func (id PersonID) Platform() string { return platformOf(string(id)) }

// Platform is the name of the channel's platform.
func (id ChannelID) Platform() string { return platformOf(string(id)) }

func platformOf(id string) string {
	name, _, _ := strings.Cut(id, ":")
	return name
}
