package feishu

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"daybook/store/retry"
)

var errOvertaken = retry.Snooze(errors.New("feishu: a click has changed the message meanwhile"), 0)

// clickGate makes updates of a message wait until the clicks on it are answered. Feishu
// undoes an update that arrives before the answer, and a stale update would undo the answer.
type clickGate struct {
	mu       sync.Mutex
	messages map[string]*gateEntry
}

// gateEntry exists while a click or an update of its message is under way.
type gateEntry struct {
	refs     int
	clicks   int           // not yet answered
	answered chan struct{} // closed when clicks falls to zero
	shown    *[]byte       // the card in the latest answer; a new pointer for each
}

// acquire and release are called with mu held.
func (g *clickGate) acquire(id string) *gateEntry {
	if g.messages == nil {
		g.messages = map[string]*gateEntry{}
	}
	if g.messages[id] == nil {
		g.messages[id] = &gateEntry{}
	}
	g.messages[id].refs++
	return g.messages[id]
}

func (g *clickGate) release(id string) {
	g.messages[id].refs--
	if g.messages[id].refs == 0 {
		delete(g.messages, id)
	}
}

func (g *clickGate) locked(do func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	do()
}

// begin holds updates back until done is called. Show records the card that the answer carries.
func (g *clickGate) begin(id string) (show func([]byte), done func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	entry := g.acquire(id)
	entry.clicks++
	if entry.clicks == 1 {
		entry.answered = make(chan struct{})
	}
	show = func(card []byte) { g.locked(func() { entry.shown = &card }) }
	done = func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		entry.clicks--
		if entry.clicks == 0 {
			close(entry.answered)
		}
		g.release(id)
	}
	return show, done
}

// wait returns once every click is answered, with the latest answer's card.
func (g *clickGate) wait(ctx context.Context, entry *gateEntry) (*[]byte, error) {
	for {
		var now gateEntry
		g.locked(func() { now = *entry })
		if now.clicks == 0 {
			return now.shown, nil
		}
		select {
		case <-now.answered:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// update calls patch with the card, unless an answer to a click replaces the message first.
func (g *clickGate) update(ctx context.Context, id string, card []byte, patch func([]byte) error) error {
	g.mu.Lock()
	entry := g.acquire(id)
	before := entry.shown
	g.mu.Unlock()
	defer g.locked(func() { g.release(id) })

	shown, err := g.wait(ctx, entry)
	if err != nil || shown != before {
		return cmp.Or(err, errOvertaken)
	}
	if err := patch(card); err != nil {
		return err
	}
	shown, err = g.wait(ctx, entry)
	if err != nil || shown == before {
		return err
	}
	// A click was answered during the call, which may have overwritten the answer's card.
	return cmp.Or(patch(*shown), errOvertaken)
}
