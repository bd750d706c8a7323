package team

import (
	"slices"
	"strings"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/drafting"
	"daybook/flows/engine"
	"daybook/flows/report"
	"daybook/flows/words"
)

func registerRollupButtons(e *engine.Engine) {
	onRollup(e, "team.edit", func(t *engine.Tx, r rollup) {
		if r.upToDate(t) {
			t.Step.Open(r.editor(t.View).Form(t, r.action("save")))
		}
	})
	onRollup(e, "team.copy", func(t *engine.Tx, r rollup) {
		if r.upToDate(t) {
			text := r.page(t.View).Text(r.title(t.View), r.draft.Summary, r.draft.Lines)
			t.Step.Send(bot.Message{Card: chat.Text(text), About: r.about()})
		}
	})
	onRollup(e, "team.save", saveRollup)
	onRollup(e, "team.reset", func(t *engine.Tx, r rollup) {
		r.draft.Content = work.Content{}
		r.draft.Revision++
		r.redraft(t)
	})
}

// onRollup registers a button of a team's roll-up, which works while the asker may read that team.
func onRollup(e *engine.Engine, name string, act func(*engine.Tx, rollup)) {
	e.OnAction(name, func(t *engine.Tx, a chat.Action) {
		days, id, _ := strings.Cut(a.Target, "/")
		switch at := slices.IndexFunc(t.Me.Readable, func(team work.Team) bool { return team.ID == id }); {
		case at < 0:
			t.Tell("team.closed")
		case !rollups.Has(t, t.Key, a.Target):
			t.Tell("access.old_button")
		default:
			act(t, loadRollup(t.View, t.Me.Readable[at], workday.ParseDays(days)))
		}
	})
}

// upToDate reports whether every line still stands in the archive, and else has the roll-up drafted again.
func (r *rollup) upToDate(t *engine.Tx) bool {
	if !r.prune() {
		return true
	}
	t.Tell("team.changed")
	r.redraft(t)
	return false
}

func (r rollup) redraft(t *engine.Tx) {
	rollups.Put(t.Step, r.key().id(), r.draft)
	rollupTask.Now(t.Step, t.Key, r.key().id(), r.key())
}

// saveRollup takes only a form of the present revision, since an older one may hold lines that were erased or withdrawn.
func saveRollup(t *engine.Tx, r rollup) {
	if t.Step.Event.Action.Revision != r.draft.Revision {
		t.Step.Refuse("", t.T("team.form_outdated"))
		return
	}
	edit, ok := r.editor(t.View).Read(t)
	if !ok || edit.Empty() {
		return
	}
	r.draft.Apply(edit)
	if !edit.OnlyAdds() && !r.draft.OwnSummary {
		r.draft.Summary = ""
	}
	if r.upToDate(t) {
		r.show(t)
		t.Step.Toast(t.T("form.saved"))
	}
}

// show saves the roll-up and puts its card before the asker.
func (r rollup) show(t *engine.Tx) {
	rollups.Put(t.Step, r.key().id(), r.draft)
	t.Step.Repost(bot.Message{Name: "team/" + r.key().id(), Card: r.card(t.View), About: r.about()})
}

func (r rollup) card(v *engine.View) chat.Card {
	card := chat.Card{Title: r.title(v), Subtitle: v.T("team.private"), Sections: r.page(v).Sections(r.draft.Summary, r.draft.Lines)}
	if len(r.evidence) == 0 && !r.draft.Edited {
		card.Sections = []chat.Section{{Text: v.T("team.empty")}}
		return card
	}
	r.editor(v).AddButtons(v, card.Sections, r.action("edit"))
	card.Notes = drafting.Notes(v.Localizer, r.draft.Caveats)
	if len(r.silent) > 0 {
		card.Notes = append(card.Notes, v.T("team.silent", words.Arg("People", textutil.Clip(v.List(r.silent), 300))))
	}
	card.Buttons = []chat.Button{v.Button("button.copy", chat.Active, r.action("copy")), v.Button("button.edit", "", r.action("edit"))}
	if r.draft.Edited {
		card.Buttons = append(card.Buttons, v.Button("button.discard_edits", chat.Warning, r.action("reset")))
	}
	return card
}

func (r rollup) title(v *engine.View) string {
	return r.team.Name + " · " + engine.ReportTitle(v.Localizer, r.days)
}

func (r rollup) page(v *engine.View) engine.ReportPage {
	p := engine.Page{Localizer: v.Localizer, Layout: r.team.Layout, Evidence: engine.ByID(r.evidence)}.For(r.days)
	p.Remark = func(line work.Line) string {
		var names []string
		for _, id := range line.Evidence {
			names = append(names, r.credits[id])
		}
		slices.Sort(names)
		return strings.Join(slices.Compact(names), v.T("list.comma"))
	}
	return p
}

func (r rollup) editor(v *engine.View) report.Editor {
	return report.Editor{Page: r.page(v), Draft: r.draft}
}

func (r rollup) action(name string) chat.Action {
	return chat.Action{Name: "team." + name, Target: r.key().id(), Revision: r.draft.Revision}
}

// about tags a message, so that erasing any of the people takes it out of the store.
func (r rollup) about() (ids []string) {
	for _, id := range r.people {
		ids = append(ids, string(id))
	}
	return ids
}
