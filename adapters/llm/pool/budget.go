package pool

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"daybook/prompts"
	"daybook/store"
	"daybook/store/retry"
)

const (
	budgetKey = store.Key("models")
	budgetRow = "today"
)

var budgetRows = store.Declare[tokenUse]("token_budget", store.Policy{Owner: store.Installation, Keep: store.WhileNeeded, Erase: store.Impersonal})

// tokenUse is a count of tokens on one day.
type tokenUse struct {
	Day    string `json:"day"`
	Tokens int    `json:"tokens"`
}

// budget counts a call's worst case before it is made, so that calls on several replicas
// cannot overspend together, and a crash errs towards spending less.
type budget struct {
	store store.Store
	limit int
	zone  *time.Location
	now   func() time.Time
}

func (b budget) reserve(ctx context.Context, tokens int) (reserved tokenUse, err error) {
	if b.store == nil || b.limit <= 0 {
		return tokenUse{}, nil
	}
	today := b.now().In(b.zone).Format(time.DateOnly)
	err = b.store.Update(ctx, budgetKey, func(tx store.Tx) error {
		used, _ := budgetRows.Get(tx, budgetKey, budgetRow)
		if used.Day < today { // a replica whose clock is behind does not bring yesterday back
			used = tokenUse{Day: today}
		}
		used.Tokens += tokens
		if used.Tokens > b.limit {
			return retry.Permanent(fmt.Errorf("%w (%d tokens)", prompts.ErrBudget, b.limit))
		}
		reserved = tokenUse{used.Day, tokens}
		budgetRows.Put(tx, budgetRow, used)
		return nil
	})
	return reserved, err
}

// settle replaces what was reserved by what was spent, even if the caller has gone.
func (b budget) settle(ctx context.Context, reserved tokenUse, spent int) {
	if reserved.Day == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	err := b.store.Update(ctx, budgetKey, func(tx store.Tx) error {
		if used, _ := budgetRows.Get(tx, budgetKey, budgetRow); used.Day == reserved.Day {
			used.Tokens += spent - reserved.Tokens
			budgetRows.Put(tx, budgetRow, used)
		}
		return nil
	})
	if err != nil {
		slog.WarnContext(ctx, "a model call stays counted at its estimate", "error", err)
	}
}
