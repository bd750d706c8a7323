package bot

import (
	"cmp"
	"context"
	"maps"
	"time"

	"daybook/bot/chat"
	"daybook/bot/mask"
	"daybook/bot/trace"
	"daybook/store"
)

// seenEvents holds when each event id was handled, for longer than any platform redelivers.
var seenEvents = store.Declare[time.Time]("events", store.Policy{Owner: store.Any, Keep: store.Days(3), Age: store.TimeValue, Erase: store.Deleted})

// Handle is the chat.Handler: it stores the event's effects once, and only then answers.
func (b *Bot) Handle(ctx context.Context, event chat.Event) (chat.Reply, error) {
	ctx, run := trace.Start(ctx, trace.NewID(), b.Now)
	event, masked := maskEvent(event)
	key := cmp.Or(store.Key(event.From), runtimeKey)
	reply, err := b.step(ctx, key, run, event, func(s *Step) {
		if event.ID != "" && seenEvents.Has(s, key, event.ID) {
			return
		}
		s.Masked = masked
		if event.Action.Owner != "" && event.Action.Owner != event.From {
			s.Event.Action, s.Event.CanReplace = chat.Action{}, false
			b.flow.Foreign(s)
		} else {
			s.markReachable()
			b.flow.Event(s)
		}
		// Chatter that changed nothing is harmless to repeat, and not worth a disk write.
		if !s.wrote && (s.ignored || event.Kind == chat.Posted || event.Kind == chat.OpenedHome) {
			return
		}
		if event.ID != "" {
			seenEvents.Put(s, event.ID, s.Now)
		}
		trigger := trace.Entry{At: s.Now, Stage: trace.Trigger, Name: string(event.Kind), Outcome: event.Action.Name}
		s.entries = append([]trace.Entry{trigger}, s.entries...)
	})
	if err != nil {
		b.Log.ErrorContext(ctx, "event not stored", "kind", event.Kind, "from", event.From, "error", err)
		return chat.Reply{}, err
	}
	b.Log.DebugContext(ctx, "event", "kind", event.Kind, "from", event.From, "action", event.Action.Name)
	return reply, nil
}

// maskEvent takes secrets out before the store, a model or a log can see them.
func maskEvent(event chat.Event) (chat.Event, bool) {
	found := false
	hide := func(text string) string {
		text, changed := mask.Text(text)
		found = found || changed
		return text
	}
	event.Text, event.Post.Text = hide(event.Text), hide(event.Post.Text)
	event.Values = maps.Clone(event.Values)
	for name, value := range event.Values {
		if name != chat.SecretField {
			event.Values[name] = hide(value)
		}
	}
	return event, found
}
