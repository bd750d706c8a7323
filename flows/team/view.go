package team

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/words"
	"daybook/store"
)

// A view is the store as one of a team's channels may see it, in some language.
type view struct {
	*engine.Engine
	store.Reader
	words.Localizer
	team work.Team
	// channel is the team's own, or a former one, which sees only what was posted there.
	channel work.ChannelID
	// private says that one person has asked, in their own conversation.
	private bool
	// about collects the tags for bot.Message.About as a card is drawn.
	about []string
}

// A tx is a view within a step of the team's key.
type tx struct {
	*view
	step *bot.Step
}

func viewOf(e *engine.Engine, r store.Reader, team work.Team) *view {
	return &view{Engine: e, Reader: r, Localizer: words.In(e.Org.SettingsOf(team).Language), team: team, channel: team.Channel}
}

// onTeam registers a task that is one step of a team's key.
func onTeam[A any](e *engine.Engine, task bot.Task[A], step func(tx, A)) {
	task.Step(e.Bot, func(s *bot.Step, args A) {
		if team, found := e.TeamOf(s.Key()); found {
			step(tx{viewOf(e, s, team), s}, args)
		}
	})
}

// in returns the view of the channel that a message was posted in, or of the team's own for a new message.
func (v *view) in(message string) *view {
	there := *v
	there.channel, there.about = cmp.Or(bot.ChannelOf(v, v.team.Key(), message), v.team.Channel), nil
	return &there
}

// message addresses a card that was drawn with this view.
func (v *view) message(name string, card chat.Card) bot.Message {
	slices.Sort(v.about)
	return bot.Message{Name: name, Channel: v.channel, Card: card, About: slices.Compact(v.about)}
}

// name returns a person's name for a card, and notes that the card shows them.
func (v *view) name(m work.Member) string {
	v.about = append(v.about, string(m.ID))
	return m.Name
}

// mayShow reports whether the channel may hear of a report that is shared with the team.
func (v *view) mayShow(p posting) bool {
	return v.channel == v.team.Channel || bot.ChannelOf(v, v.team.Key(), p.message()) == v.channel
}

// report is the team's share of a confirmed report, if it has one.
func (v *view) report(id work.PersonID, days workday.Days) (work.Report, bool) {
	whole, _ := work.Reports.Get(v, store.Key(id), days.String())
	share := whole.For(v.team.ID)
	return share, len(share.Lines) > 0 && v.mayShow(posting{id, days})
}

func (v *view) page(evidence []work.Evidence) engine.Page {
	return engine.Page{Localizer: v.Localizer, Layout: v.team.Layout, Evidence: engine.ByID(evidence)}
}

// members lists, by name, the people who reported to the team on any of the days.
func (v *view) members(days workday.Days) (members []work.Member) {
	for id, periods := range memberships.Scan(v, v.team.Key(), store.Range{}) {
		at := slices.IndexFunc(periods, func(s period) bool { return s.From <= days.Last && (s.Until == "" || s.Until > days.First) })
		if at < 0 {
			continue
		}
		m := v.Member(v, work.PersonID(id))
		if periods[at].Until != "" && !m.Audience().Includes(v.team.ID) { // see them as they were before they left
			m.Channels, m.Outsider = []string{v.team.ID}, false
			m = v.Roles(m.Person)
		}
		if m.Audience().Includes(v.team.ID) {
			members = append(members, m)
		}
	}
	slices.SortStableFunc(members, func(a, b work.Member) int { return strings.Compare(textutil.Fold(a.Name), textutil.Fold(b.Name)) })
	return members
}

// contributors are the members of those days, and anyone else with a post for one of them.
func (v *view) contributors(days workday.Days) []work.Member {
	members, posted := v.members(days), Posters(v, []string{v.team.ID}, engine.Within(days))
	for _, m := range members {
		delete(posted, store.Key(m.ID))
	}
	for _, key := range slices.Sorted(maps.Keys(posted)) {
		members = append(members, v.Member(v, work.PersonID(key)))
	}
	return members
}

func (v *view) today() workday.Date { return v.Org.SettingsOf(v.team).DateOf(v.Bot.Now()) }
