package mask

import (
	"fmt"
	"log/slog"
)

// Attr masks a log line's message and values. It is a slog.HandlerOptions.ReplaceAttr.
func Attr(_ []string, attr slog.Attr) slog.Attr {
	var text string
	switch attr.Value.Kind() {
	case slog.KindString:
		text = attr.Value.String()
	case slog.KindAny:
		if bytes, ok := attr.Value.Any().([]byte); ok {
			text = string(bytes)
		} else {
			text = fmt.Sprintf("%+v", attr.Value.Any())
		}
	default:
		return attr
	}
	if masked, changed := Text(text); changed {
		return slog.String(attr.Key, masked)
	}
	// The key may be all that tells a secret: password=hunter2.
	if pair := attr.Key + "=" + text; len(labelled(pair, lowerASCII(pair))) > 0 {
		return slog.String(attr.Key, Mark)
	}
	return attr
}
