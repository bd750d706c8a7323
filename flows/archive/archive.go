// Package archive lists, searches and exports confirmed reports.
package archive

import (
	"daybook/flows/engine"
)

// Register adds the subject to the engine.
func Register(e *engine.Engine) {
	registerHistory(e)
	registerExport(e)
}
