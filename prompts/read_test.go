package prompts

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type line struct {
	Text string   `json:"text"`
	Refs []string `json:"refs"`
	Tags []string `json:"tags"`
}

type report struct {
	Summary string `json:"summary"`
	Done    []line `json:"done"`
	Plan    []line `json:"plan"`
}

func (r report) texts() (texts []string) {
	for _, l := range r.Done {
		texts = append(texts, l.Text)
	}
	return texts
}

// Each reply is tried with bare strings for items, and with objects: « and » enclose an item.
var readable = []struct {
	kind, reply, want string
	truncated         bool
}{
	{"fence", "```json\n{\"done\":[«\"fix login\"»]}\n```", "fix login", false},
	{"fence in a string", "```json\n{\"done\":[«\"document ```go blocks\"»]}\n```", "document ```go blocks", false},
	{"prose before", "Let me go through {the} [commits].\n{\"done\":[«\"fix login\"»]}", "fix login", false},
	{"brace after", "{\"done\":[«\"fix login\"»]}\n}", "fix login", false},
	{"reasoning", `<think>maybe {"done":["guess"]}?</think>{"done":[«"fix login"»]}`, "fix login", false},
	{"closing tag only", `One {"done":["guess"]} today.</think>{"done":[«"fix login"»]}`, "fix login", false},
	{"reasoning broken off", `So {"done":["gue</think>{"done":[«"fix login"»]}`, "fix login", false},
	{"tag in a string", `Here: {"done":[«"strip </think> tags"»,]}`, "strip </think> tags", false},
	{"message object", `{"content":"","reasoning_content":"{\"done\":[\"fix login\"]}"}`, "fix login", false},
	{"cut off", `{"done":[«"fix login"»,«"add ret`, "fix login", true},
	{"cut off at an inner quote", `{"done":[«"fix login"»,«"rename "`, "fix login", true},
	{"cut off in a key", `{"done":[«"fix login"»],"pl`, "fix login", true},
	{"last brace missing", `{"done":[«"fix login"»]`, "fix login", false},
	{"last brace missing in a fence", "```json\n{\"done\":[«\"fix login\"»]\n```", "fix login", false},
	{"bracket missing", `{"done":[«"fix login"», "plan":[]}`, "fix login", false},
	{"trailing comma", `{"done":[«"fix login"»,],}`, "fix login", false},
	{"missing comma", `{"done":[«"fix login"» «"add retry"»]}`, "fix login|add retry", false},
	{"Chinese quotes", `{“done”:[«“修复“登录”页面”»]}`, "修复“登录”页面", false},
	{"mixed quotes", `{"done":[«"fix login”»,«"add retry"»]}`, "fix login|add retry", false},
	{"inner quotes", `{"done":[«"修复"登录"页面"»,«"rename "id", add index"»]}`, `修复"登录"页面|rename "id", add index`, false},
	{"inner quotes in a row", `{"done":[«"drop "a", "b" and "c""»]}`, `drop "a", "b" and "c"`, false},
	{"inner index", `{"done":[«"read cfg["port"] once"»]}`, `read cfg["port"] once`, false},
	{"doubled quote", `{"done":[«""修复登录"»]}`, "修复登录", false},
	{"raw line break", "{\"done\":[«\"fix login\nand\tlogout\"»]}", "fix login\nand\tlogout", false},
	{"Markdown escape", `{"done":[«"rename user\_id in C:\work"»]}`, `rename user_id in C:\work`, false},
	{"single quotes", `{'done':[«'fix Mei's "login"'»]}`, `fix Mei's "login"`, false},
	{"Python", `{"done":[«"fix login"»],"blocked":False,"plan":None}`, "fix login", false},
	{"unquoted keys", `{summary:"x", done:[«"fix login"»]}`, "fix login", false},
	{"doubled braces", `{{"done":[«"fix login"»]}}`, "fix login", false},
	{"comments", "{\"done\":[«\"fix login\"», ...] // more omitted\n}", "fix login", false},
	{"two objects", "{\"done\":[]}\n{\"done\":[«\"fix login\"»]}", "fix login", false},
	{"two objects, the second cut", "{\"done\":[«\"a\"»,«\"b\"»]}\n{\"done\":[«\"a\"»,", "a|b", false},
	{"encoded twice", `{"done":"[\"fix login\"]"}`, "fix login", false},
	{"all encoded twice", `"{\"done\":[\"fix login\"]}"`, "fix login", false},
	{"data inside the schema", `{"type":"object","properties":{"done":[«"fix login"»]}}`, "fix login", false},
	{"wrapper", `{"Report":{"done":[«"fix login"»]}}`, "fix login", false},
	{"wrapper cut off", `{"Report":{"done":[«"fix login"»,«"add`, "fix login", true},
	{"item for list", `{"done":«"[e1] fix login"»}`, "[e1] fix login", false},
	{"list for object", `[{"done":[«"fix login"»]}]`, "fix login", false},
	{"repeated", `{"done":[«"fix login"»,«"fix login"»,«"fix login"»,«"fix lo`, "fix login", true},
	{"endless space", `{"done":[«"fix login"»` + strings.Repeat("\n ", 1<<18), "fix login", true},
	{"full-width", `{"Done"：[«"甲"»，«"乙"»]}`, "甲|乙", false},
}

func TestReadsEveryKindOfBadReply(t *testing.T) {
	bare, objects := strings.NewReplacer("«", "", "»", ""), strings.NewReplacer("«", `{"text":`, "»", `,"refs":["e1"]}`)
	for _, c := range readable {
		t.Run(c.kind, func(t *testing.T) {
			for _, text := range []string{bare.Replace(c.reply), objects.Replace(c.reply)} {
				got, reading, err := Read[report](Reply{Text: text})
				require.NoError(t, err, text)
				assert.Equal(t, c.want, strings.Join(got.texts(), "|"))
				assert.Equal(t, Reading{Repaired: true, Truncated: c.truncated}, reading)
				if strings.Contains(text, "refs") {
					assert.Equal(t, []string{"e1"}, got.Done[0].Refs)
				}
			}
		})
	}
}

func TestRefusesWhatHoldsNoAnswer(t *testing.T) {
	for _, c := range []struct {
		reply Reply
		want  error
		prose string
	}{
		{Reply{}, ErrEmpty, ""},
		{Reply{Text: "{\n \n \n", Truncated: true}, ErrEmpty, ""},
		{Reply{Text: `{"summary":"Fixed the`}, ErrEmpty, ""},
		{Reply{Text: `<think>maybe {"done":["guess"]}`}, ErrEmpty, ""},
		{Reply{Reasoning: `maybe {"done":["guess"]} or`, Truncated: true}, ErrEmpty, ""},
		{Reply{Reasoning: "Let me think."}, ErrEmpty, ""},
		{Reply{Text: string(SchemaOf[report]())}, ErrShape, ""},
		{Reply{Text: `{"error":"busy"}`}, ErrShape, ""},
		{Reply{Text: `["fix login"]`}, ErrShape, ""},
		{Reply{Text: strings.Repeat(`{"done":`, 1000)}, ErrShape, ""},
		{Reply{Text: strings.Repeat("word ", maxReplyBytes)}, ErrShape, ""},
		{Reply{Text: "<think>hm</think>\n[e1] Replaced interface{} with any."}, ErrProse, "[e1] Replaced interface{} with any."},
		{Reply{Text: "- Fixed login\n- Added ret", Truncated: true}, ErrProse, "- Fixed login"},
	} {
		_, reading, err := Read[report](c.reply)
		assert.ErrorIs(t, err, c.want, "%.60s", c.reply.Text)
		assert.Equal(t, c.prose, reading.Prose)
	}
}

func TestReadsTheReasoningFieldWhenContentIsEmpty(t *testing.T) {
	got, reading, err := Read[report](Reply{Reasoning: `{"done":[{"text":"fix login"}]}`})
	require.NoError(t, err)
	assert.Equal(t, []string{"fix login"}, got.texts())
	assert.True(t, reading.Repaired)
}

func TestOneBadItemSparesTheRest(t *testing.T) {
	got, reading, err := Read[report](Reply{Text: `{"done":["a",{"what":1},null,{"text":"b","refs":"e2","tags":[7]}],"plan":""}`})
	require.NoError(t, err)
	assert.Equal(t, report{Done: []line{{Text: "a"}, {"b", []string{"e2"}, []string{"7"}}}}, got)
	assert.Equal(t, 1, reading.Dropped)
}

func TestReadsToolCalls(t *testing.T) {
	type call struct {
		Tool      string          `json:"tool"`
		Line      int             `json:"line"`
		Sure      *bool           `json:"sure"`
		Arguments json.RawMessage `json:"arguments"`
	}
	got, _, err := Read[call](Reply{Text: `{tool:'drop',"line":"2","sure":True,"arguments":"{\"days\":[1,2]}"}`})
	require.NoError(t, err)
	assert.Equal(t, call{"drop", 2, new(true), json.RawMessage(`{"days":[1,2]}`)}, got)

	got, reading, err := Read[call](Reply{Text: `{"tool":"away","arguments":{"from":"Monday","to":"Wed`})
	require.NoError(t, err)
	assert.Equal(t, call{Tool: "away"}, got)
	assert.True(t, reading.Truncated)

	_, _, err = Read[call](Reply{Text: `{"tool":"drop","line":"second"}`})
	assert.ErrorContains(t, err, `"line" must be of type int`)
}

var awkward = []string{"wait... // not a comment", "C:\\new\\table\n", "a ``` b", `say "hi", "bye"]}`, "他说“好”], 'x'", `</think>{"done":[]}`, "😀 /* x */ None,]", `["x"]`, `"`}

func FuzzValidStringsSurvive(f *testing.F) {
	for _, text := range awkward {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		if len(text) > 200 {
			t.Skip()
		}
		want := report{Summary: text, Done: []line{{text, []string{"e1"}, []string{text}}, {text + "2", []string{"e2", "e3"}, []string{}}}}
		var encoded strings.Builder
		encoder := json.NewEncoder(&encoded)
		encoder.SetEscapeHTML(false)
		require.NoError(t, encoder.Encode(want))
		valid := strings.TrimSpace(encoded.String())
		for _, reply := range []string{valid, "Sure:\n```json\n" + valid + "\n```", valid[:len(valid)-1] + ",}"} {
			got, reading, err := Read[report](Reply{Text: reply})
			require.NoError(t, err, reply)
			require.Equal(t, want, got, reply)
			require.Equal(t, reply != valid, reading.Repaired)
		}
		for end := range len(valid) {
			got, reading, _ := Read[report](Reply{Text: valid[:end], Truncated: true})
			require.True(t, reading.Truncated, valid[:end])
			require.Contains(t, []string{"", text}, got.Summary, valid[:end])
			for i, kept := range got.Done {
				require.Equal(t, want.Done[i], kept, valid[:end])
			}
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, c := range readable[:len(readable)-2] {
		f.Add(strings.NewReplacer("«", "", "»", "").Replace(c.reply))
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, reading, err := Read[report](Reply{Text: text})
		if err != nil {
			require.Empty(t, got.Done)
		} else if !reading.Repaired {
			require.True(t, json.Valid([]byte(strings.TrimSpace(text))))
		}
	})
}
