package app

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"daybook/adapters/feishu"
	"daybook/adapters/feishu/openapi"
	"daybook/bot"
	"daybook/bot/work"
	"daybook/cmd/daybook/config"
	"daybook/flows/admin"
	"daybook/flows/inspect"
	"daybook/flows/words"
	"daybook/store"
)

// readyTimeout is how long a step may take before the bot counts as unready: a platform waits three seconds.
const readyTimeout = 2 * time.Second

// watch looks out for stuck work, and serves the metrics if they have an address of their own.
func (a *App) watch(ctx context.Context) error {
	if a.Config.Org.Solo {
		return nil // it may share a configuration with a bot that is serving
	}
	group, ctx := errgroup.WithContext(ctx)
	if address := a.Config.Metrics; address != "" && address != a.Config.Listen {
		listener, err := Listen(ctx, address)
		if err != nil {
			return fmt.Errorf("metrics: %w", err)
		}
		a.Bot.Log.InfoContext(ctx, "serving metrics", "metrics", listener.Addr().String())
		routes := http.NewServeMux()
		a.probes(routes, address)
		group.Go(func() error { return serveHTTP(ctx, listener, routes) })
	}
	admin.Watch(ctx, a.Flows)
	return group.Wait()
}

// probes adds what monitors ask for to the routes of an address.
func (a *App) probes(routes *http.ServeMux, address string) {
	routes.HandleFunc("GET /healthz", a.health)
	routes.HandleFunc("GET /readyz", a.ready)
	if address != "" && address == a.Config.Metrics {
		routes.HandleFunc("GET /metrics", a.metrics)
	}
}

func (a *App) health(w http.ResponseWriter, r *http.Request) {
	err := a.Bot.Store.View(r.Context(), func(rows store.Reader) error {
		rows.Job("healthz") // any read will do
		return nil
	})
	if err != nil {
		http.Error(w, "the store cannot be read", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

// ready takes the path that an event takes, and writes nothing.
func (a *App) ready(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), readyTimeout)
	defer cancel()
	if a.Bot.Store.Update(ctx, "readyz", func(store.Tx) error { return nil }) != nil {
		http.Error(w, "the store is not taking events", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

func (a *App) metrics(w http.ResponseWriter, r *http.Request) {
	var text string
	quotas := Quotas(r.Context(), a.Config, a.Bot)
	err := a.Bot.Store.View(r.Context(), func(rows store.Reader) error {
		text = inspect.Metrics(admin.StatusOf(a.Flows, rows, words.In(work.English)), inspect.AllTime(rows), quotas)
		return nil
	})
	if err != nil {
		http.Error(w, "the store cannot be read", http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	fmt.Fprint(w, text)
}

// Quotas is this month's use of each platform that bills by the call.
func Quotas(ctx context.Context, c *config.Config, b *bot.Bot) []inspect.Quota {
	if c.Feishu == nil {
		return []inspect.Quota{}
	}
	budget := openapi.Budget{Store: b.Store, Now: b.Now, Log: b.Log}
	return []inspect.Quota{{Platform: feishu.Name, Used: budget.Used(ctx), Limit: cmp.Or(c.Feishu.MonthlyCalls, feishu.DefaultMonthlyCalls)}}
}
