package app

import (
	"context"
	"fmt"
	"time"

	"daybook/adapters/llm"
	"daybook/adapters/llm/pool"
	"daybook/cmd/daybook/config"
	"daybook/flows/drafting"
	"daybook/prompts"
	"daybook/store"
)

// Models is what a configuration offers for writing.
type Models struct {
	// Clients are the endpoints, in the order of the configuration's Models.
	Clients []*llm.Client
	// Model is nil when none is configured.
	Model   prompts.Model
	Prompts prompts.Library
	Drafter drafting.Drafter
}

// NewModels makes no call. With no store there is no daily budget.
// onOutage is also called when the budget is spent. It may be nil.
func NewModels(c *config.Config, db store.Store, onOutage func(ctx context.Context, cause error)) (m Models, err error) {
	m.Prompts, err = prompts.Load(c.Prompts)
	if err != nil {
		return m, fmt.Errorf("prompts: %w", err)
	}
	if c.Prompts != "" {
		if err := drafting.CheckPrompts(m.Prompts); err != nil {
			return m, fmt.Errorf("prompts: %w", err)
		}
	}
	var writers, reviewers []pool.Member
	for _, model := range c.Models {
		client, err := llm.New(model.Config)
		if err != nil {
			return m, err
		}
		m.Clients = append(m.Clients, client)
		if model.Reviewer {
			reviewers = append(reviewers, client.Member())
		} else {
			writers = append(writers, client.Member())
		}
	}
	newPool := func(members []pool.Member, onOutage func(context.Context, error)) prompts.Model {
		if len(members) == 0 {
			return nil
		}
		return pool.New(pool.Config{
			Members: members, Concurrency: c.Concurrency, OnOutage: onOutage, OnSpent: onOutage,
			Store: db, DailyTokens: c.DailyTokens, Zone: c.Org.Defaults.Effective().Zone, Now: time.Now,
		})
	}
	m.Model = newPool(writers, onOutage)
	m.Drafter = drafting.Drafter{Model: m.Model, Reviewer: newPool(reviewers, nil), Prompts: m.Prompts, Detail: c.ModelInput}
	return m, nil
}
