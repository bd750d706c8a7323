package team

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/bot/work"
)

func TestTeamsAreRecognisedByChannelOrElseByName(t *testing.T) {
	stored := []knownTeam{{ID: "web", Name: "Web", Channel: "1"}, {ID: "app", Name: "app", Channel: "2"}, {ID: "old", Name: "old", Channel: "3", Retired: true}}
	for configured, want := range map[string]string{
		"web:1 app:2":        "web app",
		"core:1 app:9":       "web app",
		"core:1 web:9 app:2": "", // was web renamed, or did it move?
		"core:1 web:2":       "web app",
		"new:9":              "new",
		"old:3":              "old",
		"app:1 web:2":        "", // were the names swapped, or the channels?
		"app:1":              "", // which of the two is left?
		"web:1 old:2":        "",
		"web:1 app:2 old:9":  "", // is it back, or is only its name?
	} {
		var teams []work.Team
		for field := range strings.FieldsSeq(configured) {
			name, channel, _ := strings.Cut(field, ":")
			teams = append(teams, work.Team{Name: name, Channel: work.ChannelID(channel)})
		}
		ids, err := match(teams, stored)
		assert.Equal(t, want, strings.Join(ids, " "), configured)
		assert.Equal(t, want == "", errors.Is(err, ErrAmbiguous), configured)
	}
}
