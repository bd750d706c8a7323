package work

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func drafted(texts ...string) Content {
	var c Content
	for _, text := range texts {
		id := strings.Fields(text)[0]
		c.Lines = append(c.Lines, Line{Section: Done, Text: text, Origin: ByModel, Evidence: []string{id}, Audience: Audience{id}})
		c.Evidence = append(c.Evidence, Evidence{ID: id})
	}
	return c
}

func redraft(d *Draft, texts ...string) {
	d.Begin(time.Time{})
	d.Accept(drafted(texts...))
}

func retyped(before []Line, texts ...string) Edit {
	var typed []Line
	for _, text := range texts {
		typed = append(typed, Line{Section: Done, Text: text, Origin: ByPerson})
	}
	return Edit{Before: before, After: Retype(before, typed)}
}

func texts(d Draft) (all []string) {
	for _, line := range d.Lines {
		all = append(all, line.Text)
	}
	return all
}

func TestRetypedLinesKeepTheirEvidenceAndAudience(t *testing.T) {
	var d Draft
	redraft(&d, "login fixed", "billing refunds added", "search tuned")
	d.Apply(retyped(d.Lines, "search tuned", "billing refunds shipped", "A new line"))
	require.Equal(t, []string{"search tuned", "billing refunds shipped", "A new line"}, texts(d))
	assert.Equal(t, ByModel, d.Lines[0].Origin)
	assert.Equal(t, Line{ID: 2, Section: Done, Text: "billing refunds shipped", Origin: ByPerson, Evidence: []string{"billing"}, Audience: Audience{"billing"}}, d.Lines[1])
	assert.Empty(t, d.Lines[2].Evidence)

	redraft(&d, "login repaired", "billing reworded", "search tuned", "docs written")
	assert.ElementsMatch(t, []string{"search tuned", "billing refunds shipped", "A new line", "docs written"}, texts(d))
}

func TestAnOlderFormDecidesOverARedraft(t *testing.T) {
	var d Draft
	redraft(&d, "login fixed", "billing added")
	old := d.Lines
	redraft(&d, "login repaired", "billing extended", "docs written")
	d.Apply(retyped(old, "login fixed for good"))
	assert.Equal(t, []string{"login fixed for good", "docs written"}, texts(d))
}

func TestTwoFormsBothKeepWhatWasTyped(t *testing.T) {
	var d Draft
	redraft(&d, "login fixed")
	old := d.Lines
	first := retyped(old, "login fixed on web", "Added once")
	d.Apply(first)
	d.Apply(first)
	d.Apply(retyped(old, "login fixed on iOS"))
	assert.ElementsMatch(t, []string{"login fixed on web", "login fixed on iOS", "Added once"}, texts(d))
}

func TestAnOlderFormCannotRemoveWhatWasTypedSince(t *testing.T) {
	var d Draft
	redraft(&d, "login fixed", "billing added")
	old := d.Lines
	d.Apply(retyped(old, "login fixed, with care", "billing added"))
	d.Apply(retyped(old, "billing added"))
	assert.ElementsMatch(t, []string{"login fixed, with care", "billing added"}, texts(d))
}

func TestAnUnchangedRedraftKeepsItsRevision(t *testing.T) {
	var d Draft
	redraft(&d, "login fixed")
	seen := d.Revision
	redraft(&d, "login fixed")
	assert.Equal(t, seen, d.Revision)
	redraft(&d, "login repaired")
	assert.Greater(t, d.Revision, seen)
}

func TestTheDocsDrawTheTransitionTable(t *testing.T) {
	page, err := os.ReadFile("../../docs/architecture.md")
	require.NoError(t, err)
	for _, from := range []State{Drafting, InReview, Expired, Confirmed, Cancelled, Failed, Withdrawn} {
		for _, to := range from.Next() {
			if to != from {
				assert.Contains(t, string(page), string(from)+" --> "+string(to))
			}
		}
	}
}
