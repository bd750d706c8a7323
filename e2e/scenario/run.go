package scenario

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// Restriction keeps a scenario to some of the stages.
type Restriction struct {
	reason string
	stages []Stage
}

// Only restricts a scenario. The reason says why it cannot run, or is not worth running, elsewhere.
func Only(reason string, stages ...Stage) Restriction { return Restriction{reason, stages} }

// Run plays a scenario on every stage, unless it is restricted. With -short it uses PostgreSQL only where a restriction names it.
func Run(t *testing.T, play func(*World), only ...Restriction) {
	t.Helper()
	t.Parallel()
	stages := []Stage{Terminal, Slack, Feishu, Postgres}
	if testing.Short() { // PostgreSQL takes as long as the other three together
		stages = stages[:3]
	}
	require.LessOrEqual(t, len(only), 1, "a scenario takes one restriction")
	for _, restriction := range only {
		require.NotEmpty(t, restriction.reason, "say why the scenario does not run everywhere")
		require.NotEmpty(t, restriction.stages, "name the stages that the scenario runs on")
		stages = restriction.stages
	}
	for _, stage := range stages {
		t.Run(string(stage), func(t *testing.T) {
			t.Parallel()
			w := setUp(t, stage)
			defer w.Stop()
			play(w)
			w.Quiet()
			require.Empty(t, w.Screen.Faults(), "the platform's rules were broken")
			w.checkWording()
			w.checkTables()
		})
	}
}

func setUp(t *testing.T, stage Stage) *World {
	if stage != Postgres {
		return newWorld(t, stage)
	}
	w := newWorld(t, Terminal)
	w.Stage, w.open = Postgres, borrowDatabase(w)
	return w
}
