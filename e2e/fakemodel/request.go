package fakemodel

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// Request is a call as the server saw it.
type Request struct {
	Header   http.Header
	Model    string
	Messages []Message
	Format   string // json_schema, json_object or empty
	Schema   json.RawMessage
	Strict   bool
	Fields   map[string]json.RawMessage // the whole body
}

// Message is one turn.
type Message struct{ Role, Content string }

// Piece is one line of evidence: "[e1] text", or "[e1] (plan) text" outside done.
type Piece struct{ Handle, Text, Section string }

// Text is all the messages, joined.
func (r Request) Text() string {
	var texts []string
	for _, message := range r.Messages {
		texts = append(texts, message.Content)
	}
	return strings.Join(texts, "\n")
}

var pieceLine = regexp.MustCompile(`(?m)^\[(e\d+)\] *(?:\((plan|blockers)\) )?(.*)$`)

// Evidence is the pieces of the last user message that has any, so that a prompt's example is passed over.
func (r Request) Evidence() (pieces []Piece) {
	for _, message := range slices.Backward(r.Messages) {
		if message.Role != "user" || len(pieces) > 0 {
			continue
		}
		for _, match := range pieceLine.FindAllStringSubmatch(message.Content, -1) {
			pieces = append(pieces, Piece{match[1], match[3], cmp.Or(match[2], "done")})
		}
	}
	return pieces
}

func readRequest(header http.Header, body []byte) (Request, error) {
	var wire struct {
		Model    string
		Messages []Message
		Stream   bool
		Format   struct {
			Type string
			Spec struct {
				Name   string
				Schema json.RawMessage
				Strict bool
			} `json:"json_schema"`
		} `json:"response_format"`
	}
	request := Request{Header: header}
	err := errors.Join(json.Unmarshal(body, &wire), json.Unmarshal(body, &request.Fields))
	spec := wire.Format.Spec
	request.Model, request.Messages, request.Format, request.Schema, request.Strict = wire.Model, wire.Messages, wire.Format.Type, spec.Schema, spec.Strict
	switch {
	case err != nil:
		return request, err
	case header.Get("Content-Type") != "application/json" || wire.Stream:
		return request, errors.New("only plain application/json is served")
	case wire.Model == "" || len(wire.Messages) == 0:
		return request, errors.New("'model' and 'messages' are required")
	case !slices.Contains([]string{"", "text", "json_object", "json_schema"}, request.Format):
		return request, errors.New("invalid value for 'response_format.type'")
	case request.Format == "json_schema" && (spec.Name == "" || spec.Schema == nil):
		return request, errors.New("'response_format.json_schema' needs a name and a schema")
	case request.Format == "json_object" && !strings.Contains(strings.ToLower(request.Text()), "json"):
		return request, errors.New("'messages' must contain the word 'json' to use 'response_format' of type 'json_object'")
	case spec.Strict && !closed(spec.Schema):
		return request, errors.New("invalid schema for 'response_format': every property must be required, and additionalProperties false")
	}
	for i, message := range wire.Messages {
		if !slices.Contains([]string{"system", "user", "assistant"}, message.Role) || message.Content == "" {
			return request, fmt.Errorf("messages[%d] needs a role and content", i)
		}
	}
	return request, nil
}

type schema struct {
	Type                 any
	Properties           map[string]*schema
	Required             []string
	Items                *schema
	AdditionalProperties any
}

func closed(encoded json.RawMessage) bool {
	var root schema
	if json.Unmarshal(encoded, &root) != nil {
		return false
	}
	for open := []*schema{&root}; len(open) > 0; open = open[1:] {
		if s := open[0]; s != nil {
			if s.Type == "object" && (s.AdditionalProperties != false || len(s.Required) != len(s.Properties)) {
				return false
			}
			open = append(open, s.Items)
			for _, property := range s.Properties {
				open = append(open, property)
			}
		}
	}
	return true
}
