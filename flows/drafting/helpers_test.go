package drafting

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"daybook/bot/work"
	"daybook/prompts"
)

var morning = time.Date(2026, 3, 10, 9, 0, 0, 0, time.UTC)

type piece = work.Evidence

// dayOf is an evening's input. Pieces are commits a minute apart unless they say otherwise, and their ids count from 1.
func dayOf(evidence ...piece) Input {
	for i := range evidence {
		e := &evidence[i]
		if e.ID = fmt.Sprint(i + 1); e.Kind == "" {
			e.Kind = work.Commit
		}
		if e.At.IsZero() {
			e.At = morning.Add(time.Duration(i) * time.Minute)
		}
	}
	return Input{Language: work.English, Now: morning.Add(9 * time.Hour), Evidence: evidence}
}

func titled(titles ...string) (evidence []piece) {
	for _, title := range titles {
		evidence = append(evidence, piece{Title: title})
	}
	return evidence
}

// sized is a commit that added that many lines to the files.
func sized(title string, added int, paths ...string) piece {
	return piece{Title: title, Paths: paths, Size: work.Size{Files: len(paths), Added: added}}
}

func on(branch string, request work.Request, commits ...piece) []piece {
	for i := range commits {
		commits[i].Branch, commits[i].Request = branch, request
	}
	return commits
}

func meeting(title string, hour, minutes int) piece {
	at := morning.Add(time.Duration(hour-morning.Hour()) * time.Hour)
	return piece{Kind: work.Meeting, Title: title, At: at, End: at.Add(time.Duration(minutes) * time.Minute)}
}

func texts(lines []work.Line) (texts []string) {
	for _, line := range lines {
		texts = append(texts, line.Text)
	}
	return texts
}

func cited(lines []work.Line) map[string]bool {
	ids := map[string]bool{}
	for _, line := range lines {
		for _, id := range line.Evidence {
			ids[id] = true
		}
	}
	return ids
}

type modelFunc func(context.Context, prompts.Request) (prompts.Reply, error)

func (f modelFunc) Complete(ctx context.Context, r prompts.Request) (prompts.Reply, error) {
	return f(ctx, r)
}

// script gives its replies in order, then fails, and keeps what it was asked.
type script struct {
	prompts.Recorded
	asked []prompts.Request
}

func saying(replies ...string) *script {
	s := &script{}
	for _, text := range replies {
		s.Replies = append(s.Replies, prompts.Reply{Text: text})
	}
	return s
}

func (s *script) Complete(ctx context.Context, r prompts.Request) (prompts.Reply, error) {
	s.asked = append(s.asked, r)
	return s.Recorded.Complete(ctx, r)
}

func userText(r prompts.Request) string { return r.Messages[len(r.Messages)-1].Text }

func says(text string, refs ...string) proposal { return proposal{Text: text, Refs: refs} }

func reply(summary string, done ...proposal) string {
	return encoded(answer{Summary: summary, Done: done})
}

const allSupported = `{"unsupported": []}`

func encoded(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
