package assistant

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"daybook/bot/work"
)

// Call is one use of a tool. No argument names a person, a recipient, a link or a date.
type Call struct {
	Tool    string `json:"tool" yaml:"tool"`
	Lines   []int  `json:"lines,omitempty" yaml:"lines"`
	Section string `json:"section,omitempty" yaml:"section"`
	Routine string `json:"routine,omitempty" yaml:"routine"`
	Text    string `json:"text,omitempty" yaml:"text"`
	When    string `json:"when,omitempty" yaml:"when"`
}

func spell(calls ...Call) string {
	spelt := make([]string, len(calls))
	for i, call := range calls {
		encoded, _ := json.Marshal(call) // always plain data
		spelt[i] = string(encoded)
	}
	return strings.Join(spelt, ", ")
}

// A tool is something that the model may ask for. None reaches a team.
type tool struct {
	name   string
	args   []arg
	roles  []Role
	stages []Stage
	// cue is what a message must contain for the tool to be what the person meant.
	cue *cue
	// idempotent tools are run again when they fail.
	idempotent bool
	// needsTap puts the tool's effect in Outcome.AfterTap.
	needsTap bool
	run      func(*attempt, context.Context, Call, *Plan) error
}

type arg struct {
	name     string
	schema   *jsonschema.Schema
	given    func(Call) bool
	optional bool
}

// KeepNote is the tool for a message that asks for nothing.
const KeepNote = "keep_note"

func tools() []tool {
	word := func(name string, value func(Call) string, choices ...any) arg {
		return arg{name, &jsonschema.Schema{Type: "string", Enum: choices}, func(c Call) bool { return strings.TrimSpace(value(c)) != "" }, false}
	}
	optional := func(a arg) arg {
		a.optional = true
		return a
	}
	var routines []any
	for _, routine := range work.Routines() {
		routines = append(routines, string(routine))
	}
	var (
		lines   = arg{"lines", &jsonschema.Schema{Type: "array", Items: &jsonschema.Schema{Type: "integer"}}, func(c Call) bool { return len(c.Lines) > 0 }, false}
		text    = word("text", func(c Call) string { return c.Text })
		when    = word("when", func(c Call) string { return c.When })
		section = word("section", func(c Call) string { return c.Section })
		routine = word("routine", func(c Call) string { return c.Routine }, routines...)

		writers, everyone = []Role{Writer}, []Role{Writer, Reader}
		review, always    = []Stage{Reviewing}, []Stage{Idle, Reviewing}
	)
	return []tool{
		{name: KeepNote, roles: everyone, stages: always, run: (*attempt).keepNote},
		{name: "remove_lines", args: []arg{lines}, roles: writers, stages: review, cue: removal, run: (*attempt).removeLines},
		{name: "rewrite_lines", args: []arg{lines, text}, roles: writers, stages: review, run: (*attempt).rewriteLines},
		{name: "move_lines", args: []arg{lines, section}, roles: writers, stages: review, cue: moving, run: (*attempt).moveLines},
		{name: "add_line", args: []arg{optional(section), text}, roles: writers, stages: review, cue: adding, run: (*attempt).addLine},
		{name: "rewrite_summary", args: []arg{text}, roles: writers, stages: review, cue: summary, run: (*attempt).rewriteSummary},
		{name: "search_reports", args: []arg{optional(text), optional(when)}, roles: everyone, stages: always, cue: question, idempotent: true, run: (*attempt).search},
		{name: "next_page", roles: everyone, stages: always, cue: more, idempotent: true, run: (*attempt).nextPage},
		{name: "take_leave", args: []arg{when}, roles: writers, stages: always, cue: leave, needsTap: true, run: (*attempt).takeLeave},
		{name: "change_schedule", args: []arg{routine, when}, roles: writers, stages: always, cue: timing, needsTap: true, run: (*attempt).changeSchedule},
		{name: "remember", args: []arg{text}, roles: writers, stages: always, cue: lasting, idempotent: true, run: (*attempt).remember},
	}
}

func toolNamed(name string) (tool, bool) {
	for _, t := range tools() {
		if strings.EqualFold(t.name, strings.TrimSpace(name)) {
			return t, true
		}
	}
	return tool{}, false
}

func (s Situation) permitted() []tool {
	return slices.DeleteFunc(tools(), func(t tool) bool {
		return !slices.Contains(t.roles, s.Role) || !slices.Contains(t.stages, s.stage())
	})
}

// offered is the tools that a call could get past code with. The model hears of no others.
func (s Situation) offered() []tool {
	return slices.DeleteFunc(s.permitted(), func(t tool) bool { return t.cue != nil && !t.cue.in(s.Message) })
}

// schemaOf describes a reply that calls only these tools, each with its own arguments.
func schemaOf(tools []tool) json.RawMessage {
	call := &jsonschema.Schema{}
	for _, t := range tools {
		name := arg{name: "tool", schema: &jsonschema.Schema{Type: "string", Enum: []any{t.name}}}
		call.AnyOf = append(call.AnyOf, object(append([]arg{name}, t.args...)...))
	}
	encoded, _ := json.Marshal(object(arg{name: "calls", schema: &jsonschema.Schema{Type: "array", Items: call}})) // always plain data
	return encoded
}

func object(args ...arg) *jsonschema.Schema {
	nothing := &jsonschema.Schema{Not: &jsonschema.Schema{}}
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}, AdditionalProperties: nothing}
	for _, a := range args {
		schema.Properties[a.name] = a.schema
		schema.Required = append(schema.Required, a.name)
	}
	schema.PropertyOrder = schema.Required
	return schema
}
