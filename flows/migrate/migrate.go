// Package migrate holds the changes to rows and jobs from one store format to the next.
package migrate

import "daybook/store/migrate"

// Steps lists the steps up to store.Format, oldest first.
func Steps() []migrate.Step {
	return []migrate.Step{{To: 2, Run: toFormat2}}
}

// toFormat2 changes no row: the stores read both formats' values.
func toFormat2(*migrate.Migration) error { return nil }
