package llm

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"

	"daybook/prompts"
)

const maxResponseBytes = 2 << 20

// exchange is the HTTP client of one call. It adds to the request what langchaingo
// has no option for, and keeps what langchaingo drops: status, headers, body and errors.
type exchange struct {
	client  *Client
	request prompts.Request
	dialect dialect

	status int
	header http.Header
	body   []byte
	extra  extraFields
	err    error
}

// Do implements langchaingo's Doer.
func (x *exchange) Do(request *http.Request) (*http.Response, error) {
	x.err = x.send(request)
	if x.err != nil {
		return nil, x.err
	}
	if !x.readExtraFields() {
		return nil, errors.New("no completion")
	}
	return &http.Response{StatusCode: x.status, Header: x.header, Body: io.NopCloser(bytes.NewReader(x.body))}, nil
}

func (x *exchange) send(original *http.Request) error {
	var fields map[string]any
	if err := json.NewDecoder(original.Body).Decode(&fields); err != nil {
		return err
	}
	x.dialect.patch(fields, x.request)
	for name, value := range x.client.config.Extra {
		fields[name] = value
		if value == nil {
			delete(fields, name)
		}
	}
	body, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(original.Context(), original.Method, original.URL.String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = original.Header
	if x.client.config.Key == "" {
		request.Header.Del("Authorization")
	}
	response, err := x.client.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	x.status, x.header = response.StatusCode, response.Header
	x.body, err = io.ReadAll(io.LimitReader(response.Body, maxResponseBytes+1))
	if len(x.body) > maxResponseBytes {
		return fmt.Errorf("the response is larger than %d MiB", maxResponseBytes>>20)
	}
	return err
}

// extraFields is the part of a message that langchaingo does not read.
type extraFields struct{ Reasoning, Refusal string }

// readExtraFields reports whether the body holds a completion. Gateways report some failures under status 200.
func (x *exchange) readExtraFields() bool {
	var response struct {
		Choices []*struct{ Message extraFields }
	}
	_ = json.Unmarshal(x.body, &response) // fields of another type are left empty
	if len(response.Choices) == 0 || slices.Contains(response.Choices, nil) {
		return false
	}
	x.extra = response.Choices[0].Message
	return true
}
