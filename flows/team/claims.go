package team

import (
	"net/mail"
	"slices"
	"strconv"
	"strings"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/flows/engine"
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

// A decision is an admin's tap: on one claim of a batch, or on all that are open.
type decision struct {
	Batch   string  `json:"batch"`
	Claim   string  `json:"claim,omitempty"`
	Verdict verdict `json:"verdict"`
}

var claims = store.Declare[claim]("claims", store.Policy{
	Owner: store.Installation, Keep: store.WhileNeeded, Erase: store.Redacted,
	Redact: store.DeleteIf(func(person store.Key, id string) bool { return strings.HasPrefix(id, string(person)+" ") }),
})

var (
	claimTask      = bot.NewTask[claim]("identity.claim", bot.Silent)
	decisionTask   = bot.NewTask[decision]("identity.rule", bot.Silent)
	showClaimsTask = bot.NewTask[string]("identity.show", bot.SendsMessage)
	verdictTask    = bot.NewTask[claim]("identity.verdict", bot.Silent)
)

func (c claim) id() string { return string(c.Person) + " " + c.Address }

// Subject implements bot.Personal.
func (c claim) Subject() work.PersonID { return c.Person }

// Subject implements bot.Personal.
func (d decision) Subject() work.PersonID {
	person, _, _ := strings.Cut(d.Claim, " ")
	return work.PersonID(person)
}

func registerIdentity(e *engine.Engine) {
	e.OnAction("identity.add", func(t *engine.Tx, _ chat.Action) {
		form := t.Form("identity.form", chat.Action{Name: "identity.claim"}, chat.Field{Name: "address", Label: t.T("identity.address")})
		form.Intro = t.T("identity.form_intro")
		t.Step.Open(form)
	})
	e.OnAction("identity.claim", claimAddress)
	e.OnAction("identity.none", func(t *engine.Tx, _ chat.Action) {
		t.ChangePerson(func(p *work.Person) { p.NoCode = true })
		t.Step.Refresh(bot.Message{Name: "unmatched", Card: chat.Text(t.T("identity.no_code"))})
	})
	for name, v := range map[string]verdict{"identity.approve": approved, "identity.refuse": refused} {
		e.OnAction(name, func(t *engine.Tx, a chat.Action) {
			if t.IsAdmin() {
				decisionTask.Now(t.Step, engine.AdminsKey, t.Step.TraceID, decision{a.Target, a.Arg, v})
			}
		})
	}
	claimTask.Step(e.Bot, func(s *bot.Step, c claim) { fileClaims(e, s, []claim{c}) })
	decisionTask.Step(e.Bot, func(s *bot.Step, d decision) { applyDecision(e, s, d) })
	engine.OnJob(e, proposeTask, bot.Scheduled, propose)
	engine.OnTx(e, showClaimsTask, showClaims)
	engine.OnTx(e, verdictTask, applyVerdict)
}

// tellUnmatched says once that no commit can be the person's.
func tellUnmatched(t *engine.Tx) {
	if t.Me.ToldUnmatched {
		return
	}
	t.ChangePerson(func(p *work.Person) { p.ToldUnmatched = true })
	text := t.T("identity.no_address")
	if emails := t.Me.Identity.Emails; len(emails) > 0 {
		text = t.T("identity.unmatched", words.Arg("Addresses", t.List(emails)))
	}
	t.Step.Send(bot.Message{Name: "unmatched", Card: chat.Text(text,
		t.Button("button.add_address", chat.Active, chat.Action{Name: "identity.add"}),
		t.Button("button.no_code", "", chat.Action{Name: "identity.none"}),
	)})
}

func claimAddress(t *engine.Tx, _ chat.Action) {
	parsed, err := mail.ParseAddress(textutil.Fold(t.Step.Event.Values["address"]))
	switch {
	case err != nil || len(parsed.Address) > 254:
		t.Step.Refuse("address", t.T("identity.bad_address"))
	case t.Me.Identity.Uses(parsed.Address):
		t.Tell("identity.known", words.Arg("Address", parsed.Address))
	case len(t.Named(t, t.Org.Admins)) == 0:
		t.Tell("identity.no_admin")
	default:
		claimTask.Now(t.Step, engine.AdminsKey, t.Step.TraceID, claim{Person: t.Me.ID, Name: t.Me.Name, Address: parsed.Address})
		t.Tell("identity.asked", words.Arg("Address", parsed.Address))
	}
}

// fileClaims shows new claims to every admin, in one card.
func fileClaims(e *engine.Engine, s *bot.Step, filed []claim) {
	admins, batch := e.Named(s, e.Org.Admins), s.TraceID+store.Stamp(s.Now)
	filed = slices.DeleteFunc(slices.Clone(filed), func(c claim) bool {
		old, found := claims.Get(s, engine.AdminsKey, c.id())
		return found && (old.Verdict == "" || c.Author != "")
	})
	if len(filed) == 0 || len(admins) == 0 {
		return
	}
	for _, c := range filed {
		c.Batch = batch
		claims.Put(s, c.id(), c)
	}
	showBatch(e, s, batch)
}

func showBatch(e *engine.Engine, s *bot.Step, batch string) {
	for _, admin := range e.Named(s, e.Org.Admins) {
		showClaimsTask.Now(s, store.Key(admin), batch, batch)
	}
}

func applyDecision(e *engine.Engine, s *bot.Step, d decision) {
	for id, c := range claims.Scan(s, engine.AdminsKey, store.Range{}) {
		if c.Batch == d.Batch && c.Verdict == "" && (d.Claim == "" || d.Claim == id) {
			c.Verdict = d.Verdict
			claims.Put(s, id, c)
			verdictTask.Now(s, store.Key(c.Person), c.Address, c)
		}
	}
	showBatch(e, s, d.Batch)
}

func showClaims(t *engine.Tx, batch string) {
	var items []chat.Item
	var about []string
	open := 0
	for id, c := range claims.Scan(t, engine.AdminsKey, store.Range{}) {
		if c.Batch != batch {
			continue
		}
		item := chat.Item{Number: len(items) + 1, Lead: c.Name, Text: strings.TrimSpace(c.Author + " <" + c.Address + ">")}
		if c.Verdict == "" {
			open++
			item.Button = new(t.Button("button.refuse", "", chat.Action{Name: "identity.refuse", Target: batch, Arg: id}))
		} else {
			item.Aside = t.T("identity." + string(c.Verdict))
		}
		items, about = append(items, item), append(about, string(c.Person))
	}
	card := chat.Card{Title: t.T("identity.title"), Sections: []chat.Section{{Text: t.T("identity.intro"), Items: items}}}
	if open > 0 {
		approve := t.Button("button.approve", chat.Active, chat.Action{Name: "identity.approve", Target: batch})
		if open > 1 {
			approve.Label += " (" + strconv.Itoa(open) + ")"
		}
		card.Buttons = []chat.Button{approve}
	}
	t.Step.Send(bot.Message{Name: "claims/" + batch, Card: card, About: about})
}

func applyVerdict(t *engine.Tx, c claim) {
	if c.Verdict == approved && !t.Me.Identity.Uses(c.Address) {
		t.ChangePerson(func(p *work.Person) { p.Approved, p.NoCode = append(p.Approved, c.Address), false })
	}
	if c.Author == "" {
		engine.Notify(t.Step, engine.Notice{Name: c.id(), Sentence: "identity.was_" + string(c.Verdict), Args: words.Args{words.Arg("Address", c.Address)}}, c.Person)
	}
}
