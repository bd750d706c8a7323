package control

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"strings"
	"time"
)

// Request is one command. It is sent as POST /NAME, with the rest as JSON.
type Request struct {
	Name string          `json:"-"`
	Args json.RawMessage `json:"args"`
	Who  string          `json:"who"` // for the audit log
}

// Outcome is how a command ended. The response has two parts: the output, streamed, and then this as JSON.
type Outcome struct {
	Stderr  string `json:"stderr"`
	Error   string `json:"error"`
	Refused bool   `json:"refused"` // the fault was in what the operator gave
}

// Handler runs a command. Its context ends if the operator hangs up or the bot stops.
type Handler func(ctx context.Context, request Request, out io.Writer) Outcome

// Serve answers until ctx ends, and then waits for the commands that it interrupted.
func Serve(ctx context.Context, socket net.Listener, handle Handler) error {
	server := &http.Server{Handler: handle, ReadHeaderTimeout: 5 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(socket) }()
	select {
	case err := <-failed:
		return errors.Join(err, server.Shutdown(context.WithoutCancel(ctx)))
	case <-ctx.Done():
	}
	err := server.Shutdown(context.WithoutCancel(ctx))
	<-failed // by now the socket is closed
	return err
}

func (handle Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	request := Request{Name: strings.TrimPrefix(r.URL.Path, "/")}
	body, err := io.ReadAll(r.Body) // to its end, or net/http would not notice a hang-up
	if err != nil || json.Unmarshal(body, &request) != nil {
		http.Error(w, "the body must be a command in JSON", http.StatusBadRequest)
		return
	}
	ctx, response, parts := r.Context(), http.NewResponseController(w), multipart.NewWriter(w)
	// An operator who has stopped reading must not keep the bot from stopping.
	defer context.AfterFunc(ctx, func() { _ = response.SetWriteDeadline(time.Now()) })()
	w.Header().Set("Content-Type", "multipart/mixed; boundary="+parts.Boundary())
	out, err := parts.CreatePart(nil)
	if err != nil || response.Flush() != nil {
		return
	}
	outcome := handle.recovering(ctx, request, out)
	last, err := parts.CreatePart(nil)
	if err == nil && ctx.Err() == nil && json.NewEncoder(last).Encode(outcome) == nil {
		_ = parts.Close()
	}
}

// recovering shows the operator a panic as the command's error.
func (handle Handler) recovering(ctx context.Context, request Request, out io.Writer) (outcome Outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			outcome = Outcome{Error: fmt.Sprint("internal error: ", cause)}
		}
	}()
	return handle(ctx, request, out)
}
