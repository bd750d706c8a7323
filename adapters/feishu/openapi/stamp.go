package openapi

import (
	"strconv"
	"time"
)

// Stamp is a Unix time in a string: seconds, milliseconds or microseconds, by endpoint.
type Stamp string

// Time is zero for an empty stamp, or "0".
func (s Stamp) Time() time.Time {
	n, err := strconv.ParseInt(string(s), 10, 64)
	switch {
	case err != nil || n == 0:
		return time.Time{}
	case n < 1e11:
		return time.Unix(n, 0)
	case n < 1e14:
		return time.UnixMilli(n)
	}
	return time.UnixMicro(n)
}
