package notes

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// cutFrontMatter splits off a YAML or TOML header, as lines of the form "label: value".
func cutFrontMatter(text string) (header []string, body string) {
	fence, rest, _ := strings.Cut(strings.TrimLeft(text, " \r\n"), "\n")
	fence = strings.TrimSpace(fence)
	if fence != "---" && fence != "+++" {
		return nil, text
	}
	source, body, closed := strings.Cut("\n"+rest, "\n"+fence)
	if !closed {
		return nil, text
	}
	var document yaml.Node
	if yaml.Unmarshal([]byte(source), &document) == nil && len(document.Content) == 1 && document.Content[0].Kind == yaml.MappingNode {
		pairs := document.Content[0].Content
		for i := 0; i+1 < len(pairs); i += 2 {
			header = append(header, pairs[i].Value+": "+flatten(pairs[i+1]))
		}
		return header, body
	}
	// Headers typed by hand are often not YAML: "date：3月10日", "attendees: @mei".
	for raw := range strings.Lines(source) {
		if fence == "+++" {
			raw = strings.ReplaceAll(strings.Replace(raw, "=", ":", 1), `"`, "")
		}
		header = append(header, raw)
	}
	return header, body
}

func flatten(node *yaml.Node) string {
	var values []string
	switch node.Kind {
	case yaml.SequenceNode:
		for _, child := range node.Content {
			values = append(values, flatten(child))
		}
		return strings.Join(values, ", ")
	case yaml.MappingNode: // a person
		for i := 0; i+1 < len(node.Content); i += 2 {
			if key := node.Content[i].Value; key == "name" || key == "email" {
				values = append(values, node.Content[i+1].Value)
			}
		}
		return strings.Join(values, " ")
	}
	if node.Tag == "!!null" {
		return ""
	}
	return collapseSpaces(node.Value)
}
