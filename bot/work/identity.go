// Package work holds Daybook's nouns: people, teams, evidence, drafts and reports.
package work

import (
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

	// These repeat three of the Accounts. Store format 1 has them alone.
	GitHub string `json:"github,omitempty"`
	GitLab string `json:"gitlab,omitempty"`
	Jira   string `json:"jira,omitempty"`
}

// WithAccounts is the identity with those accounts.
func (i Identity) WithAccounts(accounts map[string]string) Identity {
	i.Accounts, i.GitHub, i.GitLab, i.Jira = accounts, accounts["github"], accounts["gitlab"], accounts["jira"]
	return i
}

// AllAccounts includes those of an identity that was stored in format 1.
func (i Identity) AllAccounts() map[string]string {
	all := map[string]string{"github": i.GitHub, "gitlab": i.GitLab, "jira": i.Jira}
	maps.Copy(all, i.Accounts)
	return all
}

// Uses reports whether address is one of the person's, whole and ignoring case.
func (i Identity) Uses(address string) bool {
	return address != "" && slices.ContainsFunc(i.Emails, func(own string) bool { return strings.EqualFold(own, address) })
}

// Wrote reports whether an author is this person.
func (i Identity) Wrote(author Author) bool { return slices.ContainsFunc(author.Emails, i.Uses) }

// IsBot reports whether the author is a forge's automation.
func (a Author) IsBot() bool { return strings.Contains(a.Name, "[bot]") || len(a.Emails) == 0 }
