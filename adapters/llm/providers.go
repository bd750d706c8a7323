package llm

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// format is how a JSON reply is asked for.
type format string

const (
	schemaFormat format = "json_schema"
	objectFormat format = "json_object"
)

// field is a request field and its value as JSON.
type field struct{ name, value string }

// The ways to turn reasoning off or down: a report needs none, and it costs time and the token cap.
var (
	effortNone       = field{"reasoning_effort", `"none"`}
	effortLow        = field{"reasoning_effort", `"low"`}
	thinkingDisabled = field{"thinking", `{"type":"disabled"}`}
	thinkingFalse    = field{"enable_thinking", `false`}
	templateFalse    = field{"chat_template_kwargs", `{"enable_thinking":false}`}
)

// provider is how one service differs from the others.
type provider struct {
	name    string
	hosts   []string // domains, or the ports of servers that people run themselves
	path    string   // of the API, for a URL that has none
	context int      // set where a longer prompt is silently cut
	dialect dialect
}

var (
	bothFormats = []format{schemaFormat, objectFormat}
	onlyObject  = []format{objectFormat}
)

// The last provider stands for any other service.
var providers = [...]provider{
	{"openai", []string{"api.openai.com"}, "/v1", 0, dialect{formats: bothFormats, noReasoning: []field{effortNone, effortLow}, completionCap: true}},
	{"azure", []string{"openai.azure.com"}, "/openai/v1", 0, dialect{formats: bothFormats, noReasoning: []field{effortNone, effortLow}, completionCap: true}},
	{"deepseek", []string{"api.deepseek.com"}, "", 0, dialect{formats: onlyObject, noReasoning: []field{thinkingDisabled}}},
	{"qwen", []string{"aliyuncs.com"}, "/compatible-mode/v1", 0, dialect{formats: bothFormats, noReasoning: []field{thinkingFalse}}},
	{"glm", []string{"open.bigmodel.cn", "api.z.ai"}, "/api/paas/v4", 0, dialect{formats: onlyObject, noReasoning: []field{thinkingDisabled, effortLow}}},
	{"kimi", []string{"api.moonshot.cn", "api.moonshot.ai"}, "/v1", 0, dialect{formats: onlyObject, noReasoning: []field{thinkingDisabled}, completionCap: true}},
	{"ark", []string{"volces.com"}, "/api/v3", 0, dialect{formats: bothFormats, noReasoning: []field{thinkingDisabled}}},
	{"anthropic", []string{"api.anthropic.com"}, "/v1", 0, dialect{formats: []format{schemaFormat}, noReasoning: []field{thinkingDisabled}}},
	{"gemini", []string{"generativelanguage.googleapis.com"}, "/v1beta/openai", 0, dialect{formats: bothFormats, noReasoning: []field{effortNone, effortLow}}},
	{"ollama", []string{"11434"}, "/v1", 4096, dialect{formats: bothFormats, noReasoning: []field{effortNone}}},
	{"llama.cpp", []string{"8080"}, "/v1", 0, dialect{formats: bothFormats, noReasoning: []field{templateFalse}}},
	{"vllm", []string{"8000"}, "/v1", 0, dialect{formats: bothFormats, noReasoning: []field{templateFalse}}},
	{"other", nil, "", 0, dialect{formats: bothFormats}},
}

func findProvider(name string, base *url.URL) (provider, error) {
	host := "." + strings.ToLower(base.Hostname())
	serves := func(known string) bool { return known == base.Port() || strings.HasSuffix(host, "."+known) }
	var names []string
	for _, p := range providers {
		if strings.EqualFold(name, p.name) || name == "" && (p.hosts == nil || slices.ContainsFunc(p.hosts, serves)) {
			return p, nil
		}
		names = append(names, p.name)
	}
	return provider{}, fmt.Errorf("model.provider: must be one of %s", strings.Join(names, ", "))
}
