// Package e2e holds the scenarios: Daybook's behaviour, written as conversations.
package e2e

import (
	"testing"

	"daybook/e2e/scenario"
)

func TestMain(m *testing.M) {
	defer scenario.Database.Stop()
	m.Run()
}
