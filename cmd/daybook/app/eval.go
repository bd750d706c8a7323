package app

import (
	"fmt"
	"slices"
	"time"

	"daybook/adapters/llm/pool"
	"daybook/cmd/daybook/config"
	"daybook/flows/eval"
	"daybook/store"
)

// Subjects are the models that write, each on its own. With a store they draw on the daily token budget.
func (m Models) Subjects(c *config.Config, db store.Store) (subjects []eval.Subject) {
	for i, model := range c.Models {
		if model.Reviewer {
			continue
		}
		subject := eval.Subject{Name: model.Name, Model: m.Clients[i], Prompts: m.Prompts, Cost: model.Cost}
		if slices.ContainsFunc(subjects, func(s eval.Subject) bool { return s.Name == subject.Name }) {
			subject.Name = fmt.Sprintf("%s (%d)", subject.Name, i+1)
		}
		if db != nil {
			subject.Model = pool.New(pool.Config{
				Members: []pool.Member{m.Clients[i].Member()},
				Store:   db, DailyTokens: c.DailyTokens, Zone: c.Org.Defaults.Effective().Zone, Now: time.Now,
			})
		}
		subjects = append(subjects, subject)
	}
	return subjects
}

func (a *App) newWatch() *eval.Watch {
	if !a.Config.DailyEval {
		return eval.NewWatch(a.Bot, a.Flows)
	}
	return eval.NewWatch(a.Bot, a.Flows, a.Models.Subjects(a.Config, a.Bot.Store)...)
}
