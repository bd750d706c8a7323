// Package app wires a configuration into a bot. Each kind of part has one file:
// store.go, platforms.go, sources.go and models.go. app.go joins them.
package app

import (
	"io"
	"log/slog"

	"daybook/bot/mask"
	"daybook/bot/trace"
)

// NewLog returns a log whose lines are masked and carry their trace id.
func NewLog(out io.Writer, level slog.Level) *slog.Logger {
	return slog.New(trace.LogHandler{Handler: slog.NewTextHandler(out, &slog.HandlerOptions{Level: level, ReplaceAttr: mask.Attr})})
}
