// Package e2e holds the scenarios: Daybook's behaviour, written as conversations.
package e2e

import (
	"flag"
	"fmt"
	"runtime"
	"testing"

	"daybook/e2e/scenario"
)

func TestMain(m *testing.M) {
	// Scenarios often wait, as for a bot to drain, so by default more run at once than there are cores.
	_ = flag.Set("test.parallel", fmt.Sprint(runtime.GOMAXPROCS(0)+4))
	defer scenario.Database.Stop()
	m.Run()
}
