package team

import (
	"slices"
	"strconv"
	"strings"

	"daybook/bot"
	"daybook/bot/work"
	"daybook/flows/engine"
	"daybook/flows/incident"
	"daybook/flows/words"
)

// reportGaps keeps the shared sources' incidents in step with what a collection found.
func reportGaps(t *engine.Tx, gaps []work.Gap) {
	for _, listing := range t.Sources.For(t.Me) {
		name := listing.Source.Name()
		switch i := slices.IndexFunc(gaps, func(gap work.Gap) bool { return gap.Source == name }); {
		case listing.Needs != "": // a personal source is its owner's to fix
		case i >= 0:
			incident.Raise(t.Step, incident.Incident{ID: "source/" + name, Kind: incident.SourceOutage, Args: words.Args{words.Arg("Source", name), words.Arg("Reason", gaps[i].Reason)}})
		default:
			incident.Resolve(t.Step, "source/"+name)
		}
	}
}

// checkHolidays warns six weeks before a year whose holidays are unknown.
func checkHolidays(e *engine.Engine, s *bot.Step, team work.Team) {
	calendar := e.Org.SettingsOf(team).Calendar
	for _, year := range slices.Compact([]int{s.Now.UTC().Year(), s.Now.UTC().AddDate(0, 0, 42).Year()}) {
		subject := strings.ToUpper(calendar.Country) + " " + strconv.Itoa(year)
		if id := "holidays/" + team.ID + "/" + subject; calendar.Covers(year) {
			incident.Resolve(s, id)
		} else {
			incident.Raise(s, incident.Incident{ID: id, Kind: incident.HolidaysMissing, Args: words.Args{words.Arg("Year", subject), words.Arg("Team", team.Name)}})
		}
	}
}
