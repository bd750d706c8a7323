package fakemodel

import "strings"

// Answer is what the server does with one request.
type Answer struct {
	Text      string
	Reasoning string
	Truncated bool

	Hang bool // until the client gives up

	Status     int
	RetryAfter string // in seconds
	Body       string // sent as it is, in place of a completion
}

// Say answers with text.
func Say(text string) Answer { return Answer{Text: text} }

// Hang never answers.
func Hang() Answer { return Answer{Hang: true} }

// Fail answers with an error in OpenAI's format.
func Fail(status int, code, message string) Answer {
	return Answer{Status: status, Body: encode(object{"error": object{"code": code, "message": message}})}
}

// Down is an outage.
func Down() Answer { return Fail(503, "overloaded", "The server is overloaded") }

// Busy is a rate limit, with Retry-After in seconds.
func Busy(retryAfter string) Answer {
	answer := Fail(429, "rate_limit_exceeded", "Rate limit reached")
	answer.RetryAfter = retryAfter
	return answer
}

// Always gives the same answer to every request.
func Always(answer Answer) func(Request) Answer { return func(Request) Answer { return answer } }

// Faithful drafts one line from each piece of evidence, in its own words. As a verifier it
// strikes out nothing. It also passes `daybook doctor`.
func Faithful(request Request) Answer {
	if strings.Contains(string(request.Schema), `"ready"`) || strings.Contains(request.Text(), `{"ready": true}`) {
		return Say(`{"ready": true}`)
	}
	if strings.Contains(request.Text(), `"unsupported": []}`) {
		return Say(`{"unsupported": []}`)
	}
	lines := map[string][]object{"done": {}, "plan": {}, "blockers": {}}
	for _, piece := range request.Evidence() {
		lines[piece.Section] = append(lines[piece.Section], object{"text": piece.Text, "refs": []string{piece.Handle}, "tags": []string{}})
	}
	return Say(encode(object{"summary": "", "done": lines["done"], "plan": lines["plan"], "blockers": lines["blockers"]}))
}
