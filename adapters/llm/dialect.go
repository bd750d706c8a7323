package llm

import (
	"encoding/json"
	"slices"
	"strings"

	"daybook/prompts"
)

// dialect is the optional fields that one model accepts. The first of each list is
// in use, and a refusal drops it; an empty list sends nothing.
type dialect struct {
	formats       []format
	noReasoning   []field
	completionCap bool // max_completion_tokens, not max_tokens
	alwaysReasons bool // reasoning cannot be turned off, so the token cap must allow for it
}

const reasoningRoom = 4096

// patch turns langchaingo's request body into what the provider wants.
func (d dialect) patch(body map[string]any, request prompts.Request) {
	delete(body, "temperature") // several models reject all but their own default
	if request.MaxTokens > 0 {
		limit := request.MaxTokens
		if d.alwaysReasons {
			limit += reasoningRoom
		}
		body[d.capField()] = limit
	}
	if len(d.noReasoning) > 0 {
		body[d.noReasoning[0].name] = json.RawMessage(d.noReasoning[0].value)
	}
	if request.Schema == nil || len(d.formats) == 0 {
		return
	}
	wanted := map[string]any{"type": d.formats[0]}
	if d.formats[0] == schemaFormat {
		wanted["json_schema"] = map[string]any{"name": "reply", "schema": request.Schema, "strict": isStrict(request.Schema)}
	}
	body["response_format"] = wanted
}

func (d dialect) capField() string {
	if d.completionCap {
		return "max_completion_tokens"
	}
	return "max_tokens"
}

// without drops the field that an error message names or, if it names nothing, the next optional field.
func (d dialect) without(message string, request prompts.Request) (simpler dialect, found bool) {
	message = strings.ToLower(message)
	formatted := request.Schema != nil && len(d.formats) > 0
	switch {
	case !d.completionCap && strings.Contains(message, "max_completion_tokens"):
		d.completionCap = true
	case len(d.noReasoning) > 0 && (!formatted || !containsAny(message, "response_format", "json", "schema", "grammar")):
		d.noReasoning = d.noReasoning[1:]
	case formatted:
		d.formats = d.formats[1:]
	default:
		return d, false
	}
	return d, true
}

// isStrict reports whether every object in a schema is closed and requires all its properties.
func isStrict(schema json.RawMessage) bool {
	var s struct {
		Type                 json.RawMessage
		Properties           map[string]json.RawMessage
		Required             []string
		Items                json.RawMessage
		AnyOf                []json.RawMessage
		AdditionalProperties json.RawMessage
	}
	if json.Unmarshal(schema, &s) != nil || strings.Contains(string(s.Type), "object") && string(s.AdditionalProperties) != "false" {
		return false
	}
	for name, property := range s.Properties {
		if !slices.Contains(s.Required, name) || !isStrict(property) {
			return false
		}
	}
	return (s.Items == nil || isStrict(s.Items)) && !slices.ContainsFunc(s.AnyOf, func(choice json.RawMessage) bool { return !isStrict(choice) })
}

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
