package app

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"daybook/store"
)

// readyTimeout is how long a step may take before the bot counts as unready: a platform waits three seconds.
const readyTimeout = 2 * time.Second

// serveMetrics answers monitors, if they have an address of their own.
func (a *App) serveMetrics(ctx context.Context) error {
	address := a.Config.Metrics
	if address == "" || address == a.Config.Listen {
		return nil
	}
	listener, err := Listen(ctx, address)
	if err != nil {
		return fmt.Errorf("metrics: %w", err)
	}
	a.Bot.Log.InfoContext(ctx, "serving metrics", "metrics", listener.Addr().String())
	routes := http.NewServeMux()
	a.probes(routes, address)
	return serveHTTP(ctx, listener, routes)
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
