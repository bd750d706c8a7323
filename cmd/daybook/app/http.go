package app

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"daybook/adapters/driver"
)

// drainTime is how long requests in flight have to finish.
const drainTime = 10 * time.Second

// Listen opens the configuration's listen address.
func Listen(ctx context.Context, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("listen: %w; stop what uses the address, or choose another", err)
	}
	return listener, nil
}

func webhooks(platforms ...driver.Client) *http.ServeMux {
	routes := http.NewServeMux()
	for _, p := range platforms {
		if handler, ok := p.(http.Handler); ok {
			routes.Handle("POST /"+p.Name()+"/events", handler)
		}
	}
	return routes
}

// serveHTTP serves until ctx ends, and then drains.
func serveHTTP(ctx context.Context, listener net.Listener, routes http.Handler) error {
	server := &http.Server{
		Handler: routes, MaxHeaderBytes: 64 << 10,
		ReadHeaderTimeout: 5 * time.Second, ReadTimeout: 15 * time.Second, WriteTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
	defer cancel()
	_ = server.Shutdown(drain) // a request that is cut off is not acknowledged, so its sender knows
	return server.Close()
}
