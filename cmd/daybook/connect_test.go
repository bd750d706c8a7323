package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/e2e/fakeslack"
)

func TestServeOffersPeopleTheirOwnSources(t *testing.T) {
	o := newOffice(t, fakeslack.Options{})
	writeFile(t, "daybook.yaml", o.config)
	p := daybook(t, "serve")
	eventually(t, func() bool { return len(o.feishu.Messages("mei")) > 0 }, "a welcome", &p.errs)
	_, err := o.feishu.Say("mei", "https://calendar.example.com/private/basic.ics")
	require.NoError(t, err)
	_, err = o.feishu.Tap("mei", sees(t, p, o.feishu, "mei", "looks like a calendar link"), "Your sources")
	require.NoError(t, err)
	_, err = o.feishu.Tap("mei", sees(t, p, o.feishu, "mei", "Add a calendar link"), "Connect Feishu documents")
	require.NoError(t, err)
	sees(t, p, o.feishu, "mei", "open this page")
	p.terminate()
	p.exits(statusDone)

	report := daybook(t, "doctor").exits(statusDone)
	assert.Contains(t, report, "ok    secret key")
	assert.Contains(t, report, "ok    Feishu minutes")
}
