package scenario

import "os"

// Size picks the quick size of a test, or its full size under `make long`.
func Size[T any](quick, full T) T {
	if os.Getenv("DAYBOOK_LONG") != "" {
		return full
	}
	return quick
}
