package fakemodel

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Provider is what one service refuses. The zero value takes any well-formed request.
type Provider struct {
	// Refuses lists fields, or a field with one JSON value: reasoning_effort="none".
	Refuses    []string
	Needs      []string // fields without which it refuses, or runs with no limit
	Formats    []string // the response formats that it refuses
	StrictOnly bool
	Vague      bool // its refusals name no field
}

// Providers are services by their name in model.provider, each with its fussiest model,
// from their documentation and users' reports.
func Providers() map[string]Provider {
	foreign := []string{"thinking", "enable_thinking", "chat_template_kwargs"}
	openAI := Provider{Refuses: slices.Concat(foreign, []string{"max_tokens", "temperature", `reasoning_effort="none"`})}
	legacyCap := []string{"max_tokens"}
	return map[string]Provider{
		"openai":    openAI,
		"azure":     openAI,
		"deepseek":  {Needs: legacyCap, Formats: []string{"json_schema"}},
		"qwen":      {Needs: []string{"max_tokens", "enable_thinking"}},
		"glm":       {Needs: legacyCap, Refuses: []string{"thinking"}, Formats: []string{"json_schema"}, Vague: true},
		"kimi":      {Needs: []string{"max_completion_tokens"}, Refuses: []string{"temperature", "thinking"}, Formats: []string{"json_schema"}},
		"ark":       {},
		"anthropic": {Refuses: []string{"temperature"}, Formats: []string{"json_object"}, StrictOnly: true},
		"gemini":    {Needs: legacyCap, Refuses: slices.Concat(foreign, []string{`reasoning_effort="none"`})},
		"ollama":    {Needs: legacyCap},
		"llama.cpp": {},
		"vllm":      {},
	}
}

func (p Provider) complaint(request Request) string {
	complaint := p.fault(request)
	if complaint != "" && p.Vague {
		return "API 调用参数有误，请检查文档。"
	}
	return complaint
}

func (p Provider) fault(request Request) string {
	for _, name := range slices.Sorted(maps.Keys(request.Fields)) {
		written := name + "=" + string(request.Fields[name])
		switch {
		case !slices.ContainsFunc(p.Refuses, func(refused string) bool { return refused == name || strings.EqualFold(refused, written) }):
		case name == "max_tokens":
			return "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
		default:
			return fmt.Sprintf("Unsupported parameter or value: '%s'", name)
		}
	}
	for _, name := range p.Needs {
		if request.Fields[name] == nil {
			return fmt.Sprintf("parameter '%s' must be set", name)
		}
	}
	if slices.Contains(p.Formats, request.Format) || p.StrictOnly && request.Format == "json_schema" && !request.Strict {
		return "This response_format type is unavailable now"
	}
	return ""
}
