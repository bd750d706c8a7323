package bot

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"daybook/bot/work"
	"daybook/store"
	"daybook/store/retry"
)

// Task names a kind of job whose arguments are an A. Make one with NewTask.
// A job is identified by its task, its key and a name; enqueueing it again replaces it.
type Task[A any] string

// Speech says whether running a job a second time would show someone a second message.
// A restore skips the overdue jobs that would, since the old bot may have run them.
type Speech int

// The kinds of speech.
const (
	Silent Speech = iota + 1
	SendsMessage
)

// declared is written only while packages are initialised.
var declared = map[string]Speech{}

// NewTask declares a kind of job. Assign it to a package-level variable.
func NewTask[A any](kind string, speech Speech) Task[A] {
	if declared[kind] != 0 {
		panic("task " + kind + " is declared twice")
	}
	declared[kind] = speech
	return Task[A](kind)
}

// SpeechOf returns what a kind of job declared, or zero.
func SpeechOf(kind string) Speech { return declared[kind] }

// None is the argument of a task that needs none.
type None struct{}

type task struct {
	queue  store.Queue
	run    func(context.Context, *Job) error
	failed func(*Step, json.RawMessage)
	// about names the person whom a job's arguments concern, if any.
	about func(json.RawMessage) work.PersonID
}

// Work registers slow work, which runs outside any transaction. It may run
// twice, so it reloads state first, and commits its result with Job.Finish.
func (t Task[A]) Work(b *Bot, queue store.Queue, run func(context.Context, *Job, A) error) {
	if SpeechOf(string(t)) == 0 {
		panic("task " + string(t) + " does not declare whether it sends a message; make it with NewTask")
	}
	b.tasks[string(t)] = task{queue: queue, about: subjectOf[A], run: func(ctx context.Context, job *Job) error {
		var args A
		if err := json.Unmarshal(job.claim.Args, &args); err != nil {
			return retry.Permanent(fmt.Errorf("read the job's arguments: %w", err))
		}
		return run(ctx, job, args)
	}}
}

// Step registers a job that is a single step, and so takes effect exactly once.
func (t Task[A]) Step(b *Bot, step func(*Step, A)) {
	t.Work(b, Steps, func(ctx context.Context, job *Job, args A) error {
		return job.Finish(ctx, func(s *Step) { step(s, args) })
	})
}

// OnFailure adds a step to a registered task, for when a job of it is given up.
func (t Task[A]) OnFailure(b *Bot, step func(*Step, A)) {
	registered := b.tasks[string(t)]
	registered.failed = func(s *Step, raw json.RawMessage) {
		var args A
		if json.Unmarshal(raw, &args) == nil {
			step(s, args)
		}
	}
	b.tasks[string(t)] = registered
}

// Now enqueues a job.
func (t Task[A]) Now(s *Step, key store.Key, name string, args A) { t.At(s, key, name, s.Now, args) }

// At enqueues a timer.
func (t Task[A]) At(s *Step, key store.Key, name string, at time.Time, args A) {
	registered, known := s.bot.tasks[string(t)]
	raw, err := json.Marshal(args)
	switch {
	case !known:
		s.Fail(fmt.Errorf("task %s is not registered", string(t)))
	case err != nil:
		s.Fail(fmt.Errorf("encode a %s job: %w", string(t), err))
	default:
		s.wrote = true
		s.Enqueue(store.Job{
			ID: t.id(key, name), Queue: registered.queue, Kind: string(t), Key: key,
			At: at, Timeout: jobTimeout, Args: raw, Trace: s.traceAt(at),
		})
	}
}

// Cancel removes a job, and interrupts it if it is running.
func (t Task[A]) Cancel(s *Step, key store.Key, name string) { s.Cancel(t.id(key, name)) }

// Pending reports whether a job is queued or running.
func (t Task[A]) Pending(r store.Reader, key store.Key, name string) bool {
	job, found := r.Job(t.id(key, name))
	return found && (job.State == store.Queued || job.State == store.Running)
}

func (t Task[A]) id(key store.Key, name string) string {
	if name == "" {
		return string(t) + "/" + string(key)
	}
	return string(t) + "/" + string(key) + "/" + name
}

// jobTimeout leaves room for a first clone followed by a slow model.
const jobTimeout = 10 * time.Minute

// Personal is implemented by the arguments of a job that is about someone other than its key.
// Erasing that person cancels the job.
type Personal interface{ Subject() work.PersonID }

func subjectOf[A any](raw json.RawMessage) work.PersonID {
	args := new(A)
	if personal, ok := any(args).(Personal); ok && json.Unmarshal(raw, args) == nil {
		return personal.Subject()
	}
	return ""
}
