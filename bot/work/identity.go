// Package work holds Daybook's nouns: people, teams, evidence, drafts and reports.
package work

import (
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
	ID     PersonID `json:"id,omitempty" yaml:"-"`
	Name   string   `json:"name,omitempty" yaml:"name"`
	Emails []string `json:"emails,omitempty" yaml:"emails"`
	GitHub string   `json:"github,omitempty" yaml:"github"`
	GitLab string   `json:"gitlab,omitempty" yaml:"gitlab"`
	Jira   string   `json:"jira,omitempty" yaml:"jira"`
}

// Uses reports whether address is one of the person's, whole and ignoring case.
func (i Identity) Uses(address string) bool {
	return address != "" && slices.ContainsFunc(i.Emails, func(own string) bool { return strings.EqualFold(own, address) })
}

// Wrote reports whether an author is this person.
func (i Identity) Wrote(author Author) bool { return slices.ContainsFunc(author.Emails, i.Uses) }

// IsBot reports whether the author is a forge's automation.
func (a Author) IsBot() bool { return strings.Contains(a.Name, "[bot]") || len(a.Emails) == 0 }
