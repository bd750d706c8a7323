package phrase

import (
	"errors"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/words"
)

// Reason is why a phrase was refused. It names the sentence that explains it.
type Reason string

// The reasons.
const (
	Empty         Reason = "empty"
	TooLong       Reason = "too_long"
	Unread        Reason = "unread"
	NoTime        Reason = "no_time"
	NoDay         Reason = "no_day"
	NoSuchTime    Reason = "no_such_time"
	NoSuchDate    Reason = "no_such_date"
	WrongWeekday  Reason = "wrong_weekday"
	TwoDates      Reason = "two_dates"
	Backwards     Reason = "backwards"
	EmptyWindow   Reason = "empty_window"
	LongShift     Reason = "long_shift"
	NoInterval    Reason = "no_interval"
	BadInterval   Reason = "bad_interval"
	WhichWeeks    Reason = "which_weeks"
	WhichSaturday Reason = "which_saturday"
	Conflict      Reason = "conflict"
	BadCron       Reason = "bad_cron"
	Never         Reason = "never"
	Mismatch      Reason = "mismatch"
)

// Refusal is the error for a phrase that cannot be read for certain.
type Refusal struct {
	Why      Reason
	Text     string          // for Unread: the part that was not understood
	Readings [2]workday.Date // for TwoDates
	example  string
}

func (r *Refusal) Error() string { return r.Explain(words.In(work.English)) }

// Explain says why, and what to type instead.
func (r *Refusal) Explain(loc words.Localizer) string {
	return loc.T("phrase.refusal."+string(r.Why),
		words.Arg("Typed", r.Text), words.Arg("Limit", maxLength), words.Arg("Example", loc.T("phrase.example."+r.example)),
		words.Arg("First", r.Readings[0]), words.Arg("Second", r.Readings[1]))
}

// Explain words any error of this package for the person who typed the phrase.
func Explain(err error, loc words.Localizer) string {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Explain(loc)
	}
	return loc.T("phrase.no_model")
}

func withExample(err error, example string) error {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		refusal.example = example
	}
	return err
}
