package feishu

import (
	"sync"

	"daybook/bot/work"
)

const maxUnacked = 512

// lanes runs each person's events in the order of arrival, and different people's at once.
type lanes struct {
	running sync.WaitGroup
	slots   chan struct{}
	last    sync.Map // by person, a channel that their latest event closes
}

func newLanes() *lanes { return &lanes{slots: make(chan struct{}, maxUnacked)} }

func (l *lanes) run(who work.PersonID, task func()) {
	l.slots <- struct{}{}
	done := make(chan struct{})
	earlier, waits := l.last.Swap(who, done)
	l.running.Go(func() {
		if waits {
			<-earlier.(chan struct{})
		}
		task()
		close(done)
		l.last.CompareAndDelete(who, done)
		<-l.slots
	})
}
