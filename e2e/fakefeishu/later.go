package fakefeishu

// Keep returns a way to deliver the latest event again at any later time, out of order.
// For a card callback it does nothing, since Feishu never repeats one.
func (w *Workspace) Keep() (redeliver func()) {
	var kept *event
	w.locked(func() { kept = w.last })
	return func() {
		if kept != nil && kept.tapped == nil {
			_, _ = w.deliver(kept)
		}
	}
}
