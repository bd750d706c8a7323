package openapi

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"daybook/bot/chat"
	"daybook/store"
	"daybook/store/retry"
)

// Shares of the budget, in percent.
const (
	ampleBelow     = 60
	warnAt         = 70
	shedOptionalAt = 80
	shedRoutineAt  = 95
)

const budgetKey store.Key = "feishu"

var months = store.Declare[usage]("feishu_calls", store.Policy{Owner: store.Service, Keep: store.Forever, Erase: store.Impersonal})

type usage struct {
	Used   int  `json:"used"`
	Warned bool `json:"warned,omitempty"`
}

// Budget counts a month's billable calls, and sheds the less important ones as they run out.
type Budget struct {
	Calls int
	Store store.Store // without one, nothing is counted
	Now   func() time.Time
	Log   *slog.Logger
	// Warn tells admins that the month's calls are running out. It is called until it succeeds.
	Warn func(ctx context.Context, month string, used int) error

	unsaved atomic.Int64
	saving  sync.Mutex
}

// month is the billing month, which starts at midnight in Beijing.
func (b *Budget) month() string { return b.inBeijing().Format("2006-01") }

func (b *Budget) inBeijing() time.Time { return b.Now().UTC().Add(8 * time.Hour) }

// Ample reports whether, at the pace so far, the month will end with calls to spare.
func (b *Budget) Ample(ctx context.Context) bool {
	const longestMonth = 31
	return b.Used(ctx)*100*longestMonth < b.Calls*ampleBelow*b.inBeijing().Day()
}

// Used is this month's count, over every process that shares the store.
func (b *Budget) Used(ctx context.Context) int {
	var row usage
	if b.Store != nil {
		b.logError(ctx, b.Store.View(ctx, func(r store.Reader) error {
			row, _ = months.Get(r, budgetKey, b.month())
			return nil
		}))
	}
	return row.Used
}

func (b *Budget) admit(ctx context.Context, priority chat.Priority) error {
	share := shedOptionalAt
	switch priority {
	case chat.Essential:
		return nil
	case chat.Routine:
		share = shedRoutineAt
	}
	if used := b.Used(ctx); used*100 >= b.Calls*share {
		return retry.Permanent(fmt.Errorf("feishu: %d of %d monthly calls are used: %w", used, b.Calls, chat.ErrShed))
	}
	return nil
}

// count records a call that has succeeded, so it never fails the caller.
// Calls that end together share one write.
func (b *Budget) count(ctx context.Context) {
	if b.Store == nil {
		return
	}
	b.unsaved.Add(1)
	b.saving.Lock()
	defer b.saving.Unlock()
	calls := b.unsaved.Swap(0)
	if calls == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
	defer cancel()
	month := b.month()
	row, saved := b.change(ctx, month, func(row *usage) { row.Used += int(calls) })
	if !saved {
		b.unsaved.Add(calls)
	} else if !row.Warned && row.Used*100 >= b.Calls*warnAt && b.Warn(ctx, month, row.Used) == nil {
		b.change(ctx, month, func(row *usage) { row.Warned = true })
	}
}

func (b *Budget) change(ctx context.Context, month string, edit func(*usage)) (row usage, saved bool) {
	err := b.Store.Update(ctx, budgetKey, func(tx store.Tx) error {
		row, _ = months.Get(tx, budgetKey, month)
		edit(&row)
		months.Put(tx, month, row)
		return nil
	})
	b.logError(ctx, err)
	return row, err == nil
}

func (b *Budget) logError(ctx context.Context, err error) {
	if err != nil {
		b.Log.WarnContext(ctx, "feishu: cannot read or save the call count", "error", err)
	}
}
