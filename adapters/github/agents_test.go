package github_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"

	. "daybook/adapters/feed/feedtest"
	"daybook/bot/work"
)

// amend puts fields, given as JSON, into each row of the fake's answers that holds a marker.
func (r *rig) amend(marker, fields string) {
	behind := r.front
	r.front = func(w http.ResponseWriter, req *http.Request) {
		answer := httptest.NewRecorder()
		behind(answer, req)
		body := answer.Body.Bytes()
		var rows []json.RawMessage
		if json.Unmarshal(body, &rows) == nil {
			for i, row := range rows {
				if bytes.Contains(row, []byte(marker)) {
					rows[i] = []byte(string(row[:len(row)-1]) + "," + fields + "}")
				}
			}
			body, _ = json.Marshal(rows)
		}
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = w.Write(body)
	}
}

func TestAnAgentsRequestGoesToWhoeverAsked(t *testing.T) {
	const trailer = `"message": "Fix\n\nCo-authored-by: Mei <7+mei@users.noreply.github.com>"`
	r := newRig(t)
	repo := r.fake.Repo("acme/api")
	repo.Pull("devin-ai-integration[bot]", "Named", "Text\n\n**Requested by:** Mei (@mei)", "devin/1").Review("mei", "commented", "Retry twice")
	repo.Pull("google-labs-jules[bot]", "Started", "*PR created automatically by Jules for task [1](x) started by @li*", "a")
	repo.Pull("copilot-swe-agent[bot]", "Has a trailer", "", "copilot/b", "aaa").Merge("li", "ccc")
	repo.Pull("copilot-swe-agent[bot]", "Has one assignee", "", "copilot/c")
	repo.Pull("cursor[bot]", "Has two", "Requested by: someone@mei.example", "cursor/d", "bbb")
	repo.Pull("renovate[bot]", "Has no asker", "Requested by @mei", "e")
	r.amend(`"sha":"aaa"`, trailer+`, "author": {"email": "198982749+Copilot@users.noreply.github.com"}`)
	r.amend(`"sha":"bbb"`, trailer+`, "author": {"email": "li@example.com"}`)
	r.amend(`"title":"Has `, `"assignees": [{"login": "li", "type": "User"}, {"login": "Copilot", "type": "Bot"}]`)
	r.amend(`"title":"Has two"`, `"assignees": [{"login": "li", "type": "User"}, {"login": "mei", "type": "User"}]`)
	source := r.start("acme/api")
	did := func(who work.Identity) (lines []string) {
		for _, e := range Read(t, source, r.Query(who, 0)) {
			lines = append(lines, string(e.Kind)+" "+e.Ref)
		}
		return lines
	}
	assert.ElementsMatch(t, []string{"request_opened #1", "open_work #1", "comment #1", "request_opened #3", "request_merged #3"}, did(mei))
	assert.ElementsMatch(t, []string{"request_opened #2", "open_work #2", "request_opened #4", "open_work #4"}, did(li))
}
