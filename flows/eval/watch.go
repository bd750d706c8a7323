package eval

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"daybook/bot"
	"daybook/flows/engine"
	"daybook/flows/incident"
	"daybook/flows/words"
	"daybook/store"
)

// watchTask runs one case and enqueues the next, so that a slow model or a restart loses no run.
var watchTask = bot.NewTask[progress]("eval", bot.Silent)

const watchKey store.Key = "eval"

// baselines holds each watched model's first conclusive score.
var baselines = store.Declare[baseline]("eval_baselines", store.Policy{Owner: store.Installation, Keep: store.WhileNeeded, Erase: store.Impersonal})

type baseline struct {
	Score Score  `json:"score"`
	Cases string `json:"cases,omitempty"` // the digest of those it was measured on; empty until then
}

type progress struct {
	Next  int    `json:"next"`
	Score Score  `json:"score"`
	Cases string `json:"cases,omitempty"`
}

// Watch evaluates models once a day, and tells admins when one falls from its baseline.
type Watch struct {
	bot      *bot.Bot
	flows    *engine.Engine
	subjects []Subject
	cases    func() []Case
}

// NewWatch registers the daily run. With no subjects, it only ends earlier ones.
func NewWatch(b *bot.Bot, e *engine.Engine, subjects ...Subject) *Watch {
	w := &Watch{b, e, subjects, sync.OnceValue(func() []Case { return Cases(1) })}
	watchTask.Work(b, bot.Scheduled, w.advance)
	return w
}

// Start begins the runs that are not under way, and forgets the baselines of models no longer watched.
func (w *Watch) Start(ctx context.Context) error {
	var dropped []string
	err := w.bot.Update(ctx, watchKey, func(s *bot.Step) {
		dropped = nil
		for name := range baselines.Scan(s, watchKey, store.Range{}) {
			if _, watched := w.subject(name); !watched {
				dropped = append(dropped, name)
				baselines.Delete(s, name)
				watchTask.Cancel(s, watchKey, name)
			}
		}
		for _, subject := range w.subjects {
			if !baselines.Has(s, watchKey, subject.Name) {
				baselines.Put(s, subject.Name, baseline{})
			}
			if !watchTask.Pending(s, watchKey, subject.Name) {
				watchTask.Now(s, watchKey, subject.Name, progress{Score: Score{Model: subject.Name}})
			}
		}
	})
	for _, name := range dropped {
		if err == nil {
			err = incident.ResolveNow(ctx, w.flows, incidentID(name))
		}
	}
	return err
}

func (w *Watch) subject(name string) (Subject, bool) {
	if i := slices.IndexFunc(w.subjects, func(s Subject) bool { return s.Name == name }); i >= 0 {
		return w.subjects[i], true
	}
	return Subject{}, false
}

func (w *Watch) advance(ctx context.Context, job *bot.Job, p progress) error {
	name := p.Score.Model
	subject, watched := w.subject(name)
	if !watched {
		return job.Finish(ctx, func(*bot.Step) {})
	}
	afresh := progress{Score: Score{Model: name}, Cases: casesDigest()}
	if p.Cases != afresh.Cases {
		p = afresh
	}
	w.cases()[p.Next].Run(ctx, subject, &p.Score)
	if err := ctx.Err(); err != nil {
		return err
	}
	if p.Next++; p.Next < len(w.cases()) {
		return job.Finish(ctx, func(s *bot.Step) { watchTask.Now(s, watchKey, name, p) })
	}
	if err := w.compare(ctx, job, p); err != nil {
		return err
	}
	return job.Finish(ctx, func(s *bot.Step) { watchTask.At(s, watchKey, name, s.Now.Add(24*time.Hour), afresh) })
}

// compare passes over a run during an outage, which has an incident of its own.
func (w *Watch) compare(ctx context.Context, job *bot.Job, p progress) error {
	name := p.Score.Model
	if !p.Score.Conclusive() {
		w.bot.Log.WarnContext(ctx, "the daily evaluation got too few answers to count", "model", name, "error", p.Score.Error)
		return nil
	}
	var base baseline
	err := job.Step(ctx, func(s *bot.Step) {
		if base, _ = baselines.Get(s, watchKey, name); base.Cases != p.Cases {
			base = baseline{p.Score, p.Cases}
			baselines.Put(s, name, base)
		}
	})
	if err != nil {
		return err
	}
	if drifted := p.Score.Drift(base.Score); len(drifted) > 0 {
		return incident.RaiseNow(ctx, w.flows, incident.Incident{ID: incidentID(name), Kind: incident.ModelDrift, Args: words.Args{words.Arg("Model", name), words.Arg("Findings", strings.Join(drifted, "; "))}})
	}
	return incident.ResolveNow(ctx, w.flows, incidentID(name))
}

func incidentID(model string) string { return "drift/" + model }

// casesDigest changes with an upgrade that changes the cases, after which old scores mean nothing.
func casesDigest() string {
	sum := sha256.New()
	names, _ := fs.Glob(files, "cases/*")
	for _, name := range names {
		content, _ := files.ReadFile(name)
		sum.Write(content)
	}
	return fmt.Sprintf("%.6x", sum.Sum(nil))
}
