// Package eval measures a model on built-in days, schedule phrases and conversations.
// The cases are invented and model-labelled.
package eval

import (
	"context"
	"embed"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"daybook/bot/workday"
	"daybook/prompts"
)

//go:embed cases
var files embed.FS

// today is the day that every case happens on.
const today workday.Date = "2026-03-10"

// Case is one thing to ask of a model.
type Case struct {
	Kind, Name string
	trial      trial
}

// A trial counts how the model did, and returns what a person would have been shown.
type trial interface {
	run(ctx context.Context, s Subject, score *Score) string
}

// Subject is a model under test.
type Subject struct {
	Name    string
	Model   prompts.Model
	Prompts prompts.Library
	// Cost prices tokens in and out.
	Cost func(in, out int) float64
	// Timeout replaces the time that the bot allows for one case, if set.
	Timeout time.Duration
}

// Cases lists the built-in cases. With every above one, it takes only every so-manyth of each kind.
func Cases(every int) (cases []Case) {
	add := func(i int, kind, name string, t trial) {
		if i%every == 0 {
			cases = append(cases, Case{kind, name, t})
		}
	}
	for i, d := range load[[]day]("days") {
		add(i, "day", d.Name, d)
	}
	for i, s := range load[[]schedule]("schedules") {
		add(i, "schedule", s[0], s)
	}
	for i, c := range conversations() {
		add(i, "conversation", c.Say, c)
	}
	return cases
}

// load panics on a malformed file, which the package's tests rule out.
func load[T any](name string) (cases T) {
	file, err := files.Open("cases/" + name + ".yaml")
	if err == nil {
		defer file.Close()
		decoder := yaml.NewDecoder(file)
		decoder.KnownFields(true)
		err = decoder.Decode(&cases)
	}
	if err != nil {
		panic(err)
	}
	return cases
}

// Run adds one case to a score. It returns the model's replies and what came of them, for reading.
func (c Case) Run(ctx context.Context, s Subject, score *Score) string {
	m := &meter{Subject: s, score: score}
	s.Model = m
	shown := c.trial.run(ctx, s, score)
	return strings.Join(append(m.replies, shown), "\n")
}

// A meter is a Model that counts what another is asked, one call at a time.
type meter struct {
	Subject
	score   *Score
	replies []string
}

func (m *meter) Complete(ctx context.Context, request prompts.Request) (prompts.Reply, error) {
	began := time.Now()
	reply, err := m.Model.Complete(ctx, request)
	m.score.Answered.count(err == nil)
	if err != nil {
		m.score.Error = err.Error()
		m.replies = append(m.replies, "no reply: "+err.Error())
		return reply, err
	}
	m.score.TokensIn += reply.TokensIn
	m.score.TokensOut += reply.TokensOut
	m.score.Cost += m.Cost(reply.TokensIn, reply.TokensOut)
	m.score.Millis = append(m.score.Millis, time.Since(began).Milliseconds())
	m.replies = append(m.replies, "reply: "+strings.Join(strings.Fields(reply.Text), " "))
	return reply, nil
}
