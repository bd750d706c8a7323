package feishu

import (
	"context"
	"errors"
	"sync"

	"daybook/store/retry"
)

// tapGate keeps updates of a message clear of the answers to taps on it. Feishu
// undoes an update that precedes the answer, and a late one would undo the answer.
type tapGate struct {
	mu       sync.Mutex
	messages map[string]*traffic
}

// traffic is what is under way on one message.
type traffic struct {
	users    int
	taps     int
	answered chan struct{} // closed when taps falls to zero
	shown    *[]byte       // the card in the latest answer
}

func (g *tapGate) enter(id string) (t *traffic, leave func()) {
	g.locked(func() {
		if g.messages == nil {
			g.messages = map[string]*traffic{}
		}
		if g.messages[id] == nil {
			g.messages[id] = &traffic{}
		}
		t = g.messages[id]
		t.users++
	})
	return t, func() {
		g.locked(func() {
			if t.users--; t.users == 0 {
				delete(g.messages, id)
			}
		})
	}
}

func (g *tapGate) locked(do func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	do()
}

// tap holds updates back until done is called. Show records the card that the answer carries.
func (g *tapGate) tap(id string) (show func([]byte), done func()) {
	t, leave := g.enter(id)
	g.locked(func() {
		if t.taps++; t.taps == 1 {
			t.answered = make(chan struct{})
		}
	})
	return func(card []byte) { g.locked(func() { t.shown = &card }) }, func() {
		g.locked(func() {
			if t.taps--; t.taps == 0 {
				close(t.answered)
			}
		})
		leave()
	}
}

// settled waits until no tap is unanswered, and returns the latest answer's card.
func (g *tapGate) settled(ctx context.Context, t *traffic) (shown *[]byte, err error) {
	for {
		var answered chan struct{}
		g.locked(func() {
			if shown = t.shown; t.taps > 0 {
				answered = t.answered
			}
		})
		if answered == nil {
			return shown, nil
		}
		select {
		case <-answered:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (g *tapGate) update(ctx context.Context, id string, card []byte, patch func([]byte) error) error {
	t, leave := g.enter(id)
	defer leave()
	var before *[]byte
	g.locked(func() { before = t.shown })
	shown, err := g.settled(ctx, t)
	if err == nil && shown == before {
		if err = patch(card); err != nil {
			return err
		}
		if shown, err = g.settled(ctx, t); err != nil || shown == before {
			return err
		}
		err = patch(*shown) // an answer cannot wait for a call, so the two may have crossed
	}
	if err != nil {
		return err
	}
	return retry.Snooze(errors.New("feishu: a tap has changed the message meanwhile"), 0)
}
