// Package fakemodel is a strict OpenAI-compatible server that tests can script.
package fakemodel

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"daybook/prompts"
)

// The model's name and the only key that the server takes.
const (
	Name = "fake-model"
	Key  = "fake-key"
)

// Server answers POST /v1/chat/completions on loopback.
type Server struct {
	URL string // for model.url
	// Hanging receives when a call starts to hang, and Aborted when its client gives it up.
	Hanging, Aborted <-chan Request

	hanging, aborted chan Request
	closing          chan struct{}

	mu       sync.Mutex
	provider Provider
	answer   func(Request) Answer
	next     []Answer
	requests []Request
}

// New starts a server that drafts faithfully, and stops it when the test ends.
func New(t testing.TB) *Server {
	const unread = 1024 // news beyond this is dropped
	s := &Server{answer: Faithful, hanging: make(chan Request, unread), aborted: make(chan Request, unread), closing: make(chan struct{})}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL, s.Hanging, s.Aborted = server.URL+"/v1", s.hanging, s.aborted
	t.Cleanup(func() {
		close(s.closing)
		server.Close()
	})
	return s
}

// Be makes the server refuse what a real provider refuses.
func (s *Server) Be(provider Provider) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.provider = provider
}

// AnswerWith answers every later request with the function, which may be called concurrently.
func (s *Server) AnswerWith(answer func(Request) Answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer = answer
}

// Next gives these answers, one a request, before going back to the function.
func (s *Server) Next(answers ...Answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.next = append(s.next, answers...)
}

// Requests is every request so far, refused ones included.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // only after this does net/http notice a client leaving
	request, answer := s.choose(r, body)
	reply := answer(request)
	if reply.Hang {
		s.hang(w, r, request)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if reply.RetryAfter != "" {
		w.Header().Set("Retry-After", reply.RetryAfter)
	}
	w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
	_, _ = io.WriteString(w, cmp.Or(reply.Body, completion(request, reply)))
}

func (s *Server) choose(r *http.Request, body []byte) (Request, func(Request) Answer) {
	request, err := readRequest(r.Header, body)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	var fixed Answer
	switch complaint := s.provider.complaint(request); {
	case r.Method != http.MethodPost || r.URL.Path != "/v1/chat/completions":
		fixed = Fail(http.StatusNotFound, "unknown_url", "Unknown request URL")
	case !slices.Contains([]string{"", "Bearer " + Key}, r.Header.Get("Authorization")):
		fixed = Fail(http.StatusUnauthorized, "invalid_api_key", "Incorrect API key provided: "+strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	case err != nil:
		fixed = Fail(http.StatusBadRequest, "invalid_request", err.Error())
	case complaint != "":
		fixed = Fail(http.StatusBadRequest, "invalid_request", complaint)
	case len(s.next) > 0:
		fixed, s.next = s.next[0], s.next[1:]
	default:
		return request, s.answer
	}
	return request, func(Request) Answer { return fixed }
}

// hang behaves as a busy DeepSeek does: status 200, a blank line, and then nothing.
func (s *Server) hang(w http.ResponseWriter, r *http.Request, request Request) {
	_, _ = io.WriteString(w, "\n")
	_ = http.NewResponseController(w).Flush()
	tell(s.hanging, request)
	select {
	case <-r.Context().Done():
		tell(s.aborted, request)
	case <-s.closing:
	}
}

func tell(news chan<- Request, request Request) {
	select {
	case news <- request:
	default:
	}
}

func completion(request Request, answer Answer) string {
	finish := "stop"
	if answer.Truncated {
		finish = "length"
	}
	in, out := prompts.Tokens(request.Text()), prompts.Tokens(answer.Text+answer.Reasoning)
	return encode(object{
		"id": "chatcmpl-1", "object": "chat.completion", "model": request.Model,
		"choices": []object{{
			"index": 0, "finish_reason": finish,
			"message": object{"role": "assistant", "content": answer.Text, "reasoning_content": answer.Reasoning},
		}},
		"usage": object{"prompt_tokens": in, "completion_tokens": out, "total_tokens": in + out},
	})
}

type object = map[string]any

func encode(value any) string {
	encoded, _ := json.Marshal(value) // always plain data
	return string(encoded)
}
