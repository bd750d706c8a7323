package doctor

import (
	"context"

	"daybook/bot/work"
	"daybook/cmd/daybook/app"
	"daybook/store"
)

func (e *examination) checkKey(ctx context.Context, db store.Store) []work.Check {
	check := work.Check{Subject: "secret key", Fix: "set secret_key to the output of openssl rand -hex 32"}
	switch secrets, err := app.Vault(e.config, db); {
	case err != nil:
		check.Problem = err.Error()
	case secrets == nil:
		check.Problem, check.Warning = "none is set, so nobody can connect a calendar or documents", true
	default:
		return secrets.Check(ctx)
	}
	return []work.Check{check}
}
