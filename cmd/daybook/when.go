package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/phrase"
	"daybook/flows/words"
)

const maxRunsShown = 1000

type whenFlags struct {
	as, now, zone, holidays, lang string
	next                          int
	json                          bool
}

// whenAnswer has the fields of one kind of answer set.
type whenAnswer struct {
	Words string       `json:"words"`
	Next  []time.Time  `json:"next,omitempty"`
	First workday.Date `json:"first,omitempty"`
	Last  workday.Date `json:"last,omitempty"`
	Time  string       `json:"time,omitempty"`
}

func whenCommand() *cobra.Command {
	var flags whenFlags
	command := &cobra.Command{
		Use:     "when PHRASE",
		Short:   "Show how a schedule, date or time is understood",
		Example: "  daybook when 每个工作日下午6点半 --holidays CN\n  daybook when 'next Monday to Wednesday' --as future",
		RunE: func(command *cobra.Command, args []string) error {
			text := strings.Join(args, " ")
			loc, err := flags.localizer(text)
			if err != nil {
				return refused(err)
			}
			answer, err := flags.answer(text, loc, command.ErrOrStderr())
			if _, ok := errors.AsType[*phrase.Refusal](err); ok {
				err = errors.New(phrase.Explain(err, loc))
			}
			if err != nil {
				return refused(err)
			}
			if flags.json {
				return printJSON(command.OutOrStdout(), answer)
			}
			lines := []string{answer.Words}
			for _, run := range answer.Next {
				lines = append(lines, "  "+loc.FullDate(workday.DateOf(run))+" "+workday.ClockOf(run).String())
			}
			_, err = fmt.Fprintln(command.OutOrStdout(), strings.Join(lines, "\n"))
			return err
		},
	}
	set := command.Flags()
	set.StringVar(&flags.as, "as", "schedule", "what the phrase is: schedule, past or future (dates), or time")
	set.StringVar(&flags.now, "now", "", "the present, such as 2026-03-02T00:00")
	set.StringVar(&flags.zone, "zone", "", "time zone, such as Asia/Shanghai (default: yours)")
	set.StringVar(&flags.holidays, "holidays", "", "country whose holidays apply, such as CN")
	set.IntVar(&flags.next, "next", 3, "how many runs to show")
	set.StringVar(&flags.lang, "lang", "", "en or zh (default: the phrase's language)")
	set.BoolVar(&flags.json, "json", false, "print JSON")
	offer(command, "as", "schedule", "past", "future", "time")
	return command
}

func (f whenFlags) localizer(text string) (words.Localizer, error) {
	if f.lang == "" && strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		return words.In(work.Chinese), nil
	}
	language, err := chooseLanguage(cmp.Or(f.lang, "en"))
	return words.In(language), err
}

// currentTime is --now on the clocks of --zone.
func (f whenFlags) currentTime() (time.Time, error) {
	zone, err := chooseZone(f.zone)
	if err != nil {
		return time.Time{}, err
	}
	if f.now == "" {
		return time.Now().In(zone), nil
	}
	return parseTime("--now", f.now, zone)
}

func (f whenFlags) answer(text string, loc words.Localizer, warnings io.Writer) (whenAnswer, error) {
	now, err := f.currentTime()
	if err != nil {
		return whenAnswer{}, err
	}
	if err := workday.CheckCountry(f.holidays); err != nil {
		return whenAnswer{}, fmt.Errorf("--holidays: %w", err)
	}
	direction := phrase.Past
	switch strings.ToLower(f.as) {
	case "schedule":
		return f.schedule(text, now, loc, warnings)
	case "time":
		clock, err := phrase.Time(text)
		return whenAnswer{Words: clock.String(), Time: clock.String()}, err
	case "future":
		direction = phrase.Future
		fallthrough
	case "past":
		days, err := phrase.Days(text, workday.DateOf(now), direction)
		return whenAnswer{Words: loc.Days(days), First: days.First, Last: days.Last}, err
	default:
		return whenAnswer{}, fmt.Errorf("--as must be schedule, past, future or time, not %q", f.as)
	}
}

func (f whenFlags) schedule(text string, now time.Time, loc words.Localizer, warnings io.Writer) (whenAnswer, error) {
	if f.next < 1 || f.next > maxRunsShown {
		return whenAnswer{}, fmt.Errorf("--next must be from 1 to %d", maxRunsShown)
	}
	schedule, err := phrase.Schedule(text, workday.DateOf(now))
	if err != nil {
		if _, notDays := phrase.Days(text, workday.DateOf(now), phrase.Past); notDays == nil {
			err = errors.New(loc.T("phrase.when.date", words.Arg("Reason", phrase.Explain(err, loc))))
		}
		return whenAnswer{}, err
	}
	calendar := workday.Calendar{Week: workday.FiveDayWeek(), Country: f.holidays}
	runs := schedule.Upcoming(now, now.Location(), calendar, f.next)
	if len(runs) == 0 {
		return whenAnswer{}, &phrase.Refusal{Why: phrase.Never}
	}
	if i := slices.IndexFunc(runs, func(run time.Time) bool { return !calendar.Covers(run.Year()) }); i >= 0 {
		fmt.Fprintln(warnings, loc.T("phrase.when.no_holidays", words.Arg("Year", runs[i].Year())))
	}
	return whenAnswer{Words: loc.Schedule(schedule), Next: runs}, nil
}
