package flows

import (
	"net/mail"
	"slices"
	"strconv"
	"strings"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/flows/words"
	"daybook/store"
)

// A claim asks that a git address count as a person's. Only an admin can grant
// it, since it lets that person read the address's commits.
type claim struct {
	Person  work.PersonID `json:"person"`
	Name    string        `json:"name"`
	Address string        `json:"address"`
	Author  string        `json:"author,omitempty"` // the git author's name, if Daybook proposed it
	Batch   string        `json:"batch"`            // the card that shows it
	Verdict verdict       `json:"verdict,omitempty"`
}

type verdict string

const (
	approved verdict = "approved"
	refused  verdict = "refused"
)

// A ruling is an admin's tap: on one claim of a batch, or on all that are open.
type ruling struct {
	Batch   string  `json:"batch"`
	Claim   string  `json:"claim,omitempty"`
	Verdict verdict `json:"verdict"`
}

var claims = store.Declare[claim]("claims", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

var (
	claimTask      = bot.NewTask[claim]("identity.claim", bot.Silent)
	rulingTask     = bot.NewTask[ruling]("identity.rule", bot.Silent)
	showClaimsTask = bot.NewTask[string]("identity.show", bot.SendsMessage)
	verdictTask    = bot.NewTask[claim]("identity.verdict", bot.Silent)
)

func (c claim) id() string { return string(c.Person) + " " + c.Address }

func (f *Flows) registerIdentity() {
	f.onAction("identity.add", func(t *turn, _ chat.Action) {
		form := t.form("identity.form", chat.Action{Name: "identity.claim"}, chat.Field{Name: "address", Label: t.T("identity.address")})
		form.Intro = t.T("identity.form_intro")
		t.step.Open(form)
	})
	f.onAction("identity.claim", (*turn).claimAddress)
	f.onAction("identity.none", func(t *turn, _ chat.Action) {
		t.change(func(p *work.Person) { p.NoCode = true })
		t.step.Refresh(bot.Message{Name: "unmatched", Card: chat.Text(t.T("identity.no_code"))})
	})
	for name, v := range map[string]verdict{"identity.approve": approved, "identity.refuse": refused} {
		f.onAction(name, func(t *turn, a chat.Action) {
			if t.isAdmin() {
				rulingTask.Now(t.step, adminsKey, t.step.TraceID, ruling{a.Target, a.Arg, v})
			}
		})
	}
	claimTask.Step(f.bot, func(s *bot.Step, c claim) { f.fileClaims(s, []claim{c}) })
	rulingTask.Step(f.bot, f.rule)
	proposeTask.Work(f.bot, bot.Scheduled, f.propose)
	onTurn(f, showClaimsTask, (*turn).showClaims)
	onTurn(f, verdictTask, (*turn).hearVerdict)
}

func (t *turn) isAdmin() bool {
	if !t.me.Admin {
		t.tell("access.admins_only")
	}
	return t.me.Admin
}

// tellUnmatched says once that no commit can be the person's.
func (t *turn) tellUnmatched() {
	if t.Org.Solo || t.me.ToldUnmatched {
		return
	}
	t.change(func(p *work.Person) { p.ToldUnmatched = true })
	text := t.T("identity.no_address")
	if emails := t.me.Identity.Emails; len(emails) > 0 {
		text = t.T("identity.unmatched", words.Arg("Addresses", t.List(emails)))
	}
	t.step.Send(bot.Message{Name: "unmatched", Card: chat.Text(text,
		t.button("button.add_address", chat.Active, chat.Action{Name: "identity.add"}),
		t.button("button.no_code", "", chat.Action{Name: "identity.none"}),
	)})
}

func (t *turn) claimAddress(chat.Action) {
	parsed, err := mail.ParseAddress(textutil.Fold(t.step.Event.Values["address"]))
	switch {
	case err != nil || len(parsed.Address) > 254:
		t.step.Refuse("address", t.T("identity.bad_address"))
	case t.me.Identity.Uses(parsed.Address):
		t.tell("identity.known", words.Arg("Address", parsed.Address))
	case t.Org.Solo:
		t.tell("identity.use_flag")
	case len(t.named(t, t.Org.Admins)) == 0:
		t.tell("identity.no_admin")
	default:
		claimTask.Now(t.step, adminsKey, t.step.TraceID, claim{Person: t.me.ID, Name: t.me.Name, Address: parsed.Address})
		t.tell("identity.asked", words.Arg("Address", parsed.Address))
	}
}

// fileClaims shows new claims to every admin, in one card.
func (f *Flows) fileClaims(s *bot.Step, filed []claim) {
	admins, batch := f.named(s, f.Org.Admins), s.TraceID+store.Stamp(s.Now)
	filed = slices.DeleteFunc(slices.Clone(filed), func(c claim) bool {
		old, found := claims.Get(s, adminsKey, c.id())
		return found && (old.Verdict == "" || c.Author != "")
	})
	if len(filed) == 0 || len(admins) == 0 {
		return
	}
	for _, c := range filed {
		c.Batch = batch
		claims.Put(s, c.id(), c)
	}
	f.showBatch(s, batch)
}

func (f *Flows) showBatch(s *bot.Step, batch string) {
	for _, admin := range f.named(s, f.Org.Admins) {
		showClaimsTask.Now(s, store.Key(admin), batch, batch)
	}
}

func (f *Flows) rule(s *bot.Step, r ruling) {
	for id, c := range claims.Scan(s, adminsKey, store.Range{}) {
		if c.Batch == r.Batch && c.Verdict == "" && (r.Claim == "" || r.Claim == id) {
			c.Verdict = r.Verdict
			claims.Put(s, id, c)
			verdictTask.Now(s, store.Key(c.Person), c.Address, c)
		}
	}
	f.showBatch(s, r.Batch)
}

func (t *turn) showClaims(batch string) {
	var items []chat.Item
	open := 0
	for id, c := range claims.Scan(t, adminsKey, store.Range{}) {
		if c.Batch != batch {
			continue
		}
		item := chat.Item{Number: len(items) + 1, Lead: c.Name, Text: strings.TrimSpace(c.Author + " <" + c.Address + ">")}
		if c.Verdict == "" {
			open++
			item.Button = new(t.button("button.refuse", "", chat.Action{Name: "identity.refuse", Target: batch, Arg: id}))
		} else {
			item.Aside = t.T("identity." + string(c.Verdict))
		}
		items = append(items, item)
	}
	card := chat.Card{Title: t.T("identity.title"), Sections: []chat.Section{{Text: t.T("identity.intro"), Items: items}}}
	if open > 0 {
		approve := t.button("button.approve", chat.Active, chat.Action{Name: "identity.approve", Target: batch})
		if open > 1 {
			approve.Label += " (" + strconv.Itoa(open) + ")"
		}
		card.Buttons = []chat.Button{approve}
	}
	t.step.Send(bot.Message{Name: "claims/" + batch, Card: card})
}

func (t *turn) hearVerdict(c claim) {
	if c.Verdict == approved && !t.me.Identity.Uses(c.Address) {
		t.change(func(p *work.Person) { p.Approved, p.NoCode = append(p.Approved, c.Address), false })
	}
	if c.Author == "" {
		notify(t.step, notice{Name: c.id(), Sentence: "identity.was_" + string(c.Verdict), Args: words.Args{words.Arg("Address", c.Address)}}, c.Person)
	}
}
