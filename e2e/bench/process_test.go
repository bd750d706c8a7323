//go:build bench

package bench

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/e2e/binary"
	"daybook/e2e/fakefeishu"
	"daybook/e2e/screen"
)

func TestIdle(t *testing.T) {
	feishu := fakefeishu.New(t, fakefeishu.Options{})
	var members []string
	for person := range teamSize {
		members = append(members, handle(person))
		feishu.AddUser(screen.User{Handle: handle(person), Email: email(teamSize + person)})
	}
	o := newOffice(t, plan{people: teamSize, over: slackSocket, repos: 3, adjust: func(c *binary.Config) {
		c.Feishu = new(feishu.Config())
		c.Teams = append(c.Teams, binary.Team{Name: "other", Channel: feishu.AddChannel("other", members...)})
	}})
	bot := o.serve()
	for person := range teamSize {
		o.ask(person, "/report", "Confirm")
		_, err := feishu.Say(handle(person), note)
		require.NoError(t, err)
	}
	awaitRest(t, bot)
	const rest = 5 * time.Second
	before := cpuTime(t, bot.ID())
	time.Sleep(rest)
	rss := mebibytes(t, bot.ID(), "VmRSS")
	t.Logf("both platforms, 100 people who have each used it: %.0f MiB resident %s, %.0f MiB of it anonymous; %v of CPU in %v",
		rss, against("64 MiB", rss <= 64), mebibytes(t, bot.ID(), "RssAnon"), cpuTime(t, bot.ID())-before, rest)
}

func TestStart(t *testing.T) {
	in := binary.Install(t, binary.Config{})
	for _, args := range [][]string{{"--help"}, {"when", "workdays at 18:00", "--holidays", "CN"}} {
		took := repeat(31, func(int) { run(t, in, args...) }).ms(50)
		t.Logf("daybook %s: %.1f ms %s", args[0], took, against("30 ms", took < 30))
	}
}

// run runs a command to its end, and returns what it printed.
func run(t *testing.T, in *binary.Installation, args ...string) string {
	out, err := in.Command(args...).CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}
