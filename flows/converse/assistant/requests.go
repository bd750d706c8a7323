package assistant

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/phrase"
)

const (
	maxLeaveDays        = 366
	maxPreferenceLength = 200
)

func (a *attempt) takeLeave(_ context.Context, call Call, plan *Plan) error {
	days, err := a.days(call.When, phrase.Future)
	switch {
	case err != nil || a.unclear != nil:
		return err
	case plan.Leave != nil:
		return fault("give one run of days")
	case days.Last < a.Today || days.Len() > maxLeaveDays:
		return fault("leave must lie ahead, within a year")
	}
	plan.Leave = &days
	return nil
}

// days reads the days that the model quotes from the message.
func (a *attempt) days(quote string, look phrase.Direction) (workday.Days, error) {
	read := func(text string) error {
		_, err := phrase.Days(text, a.Today, look)
		return err
	}
	words, err := wholePhrase(a.Message, quote, read)
	if err != nil {
		return workday.Days{}, err
	}
	days, refusal := phrase.Days(words, a.Today, look)
	if refusal != nil && !isDoubt(refusal) {
		return days, fault(`"when" must be only the words that give the days`)
	}
	a.unclear = errors.Join(a.unclear, refusal)
	return days, nil
}

var routineNames = map[work.Routine]*cue{
	work.Morning: cueOf(`morning|check-?in|stand-?up|早|晨`),
	work.Weekly:  cueOf(`weekly|week's|周报`),
	work.Monthly: cueOf(`monthly|month's|月报`),
	work.Nudge:   cueOf(`nudg|remind|ping|提醒`),
	work.Evening: cueOf(`daily|evening|(my|the) (report|draft)|remind|日报|晚报|草稿|提醒`),
}

func (a *attempt) changeSchedule(_ context.Context, call Call, plan *Plan) error {
	wish := Wish{Routine: work.Routine(plain(call.Routine)), Phrase: "off"}
	if name := routineNames[wish.Routine]; name == nil || !name.in(a.Message) {
		return fault("the message does not name that routine")
	}
	if plain(call.When) != wish.Phrase {
		var err error
		wish.Phrase, err = wholePhrase(a.Message, call.When, func(text string) error {
			_, err := phrase.Schedule(text, a.Today)
			return err
		})
		if err != nil {
			return err
		}
	} else if !stopping.in(a.Message) {
		return fault("the message does not ask to stop it")
	}
	plan.Schedules = append(plan.Schedules, wish)
	return nil
}

var wordOrSign = cueOf(`[a-z]+|\d+|\S`)

// wholePhrase finds a quote in the message and widens it to the longest phrase that reads,
// so that a model which quotes "Monday" from "next Monday to Wednesday" changes nothing.
func wholePhrase(message, quote string, read func(string) error) (string, error) {
	const reach = 12 // words on each side
	message, quote = plain(message), plain(quote)
	start := strings.Index(message, quote)
	if start < 0 {
		return "", fault(`"when" must be copied from the message, letter for letter`)
	}
	starts, ends := []int{}, []int{}
	for _, word := range wordOrSign.pattern().FindAllStringIndex(message, -1) {
		if word[0] <= start {
			starts = append(starts, word[0])
		}
		if word[1] >= start+len(quote) {
			ends = append(ends, word[1])
		}
	}
	best := ""
	for _, from := range starts[max(len(starts)-reach, 0):] {
		for _, to := range ends[:min(len(ends), reach)] {
			if text := message[from:to]; len(text) > len(best) {
				if err := read(text); err == nil || isDoubt(err) {
					best = text
				}
			}
		}
	}
	if best == "" {
		return quote, nil
	}
	return best, nil
}

// isDoubt reports whether the words are about a date or time, but only the person can say which.
func isDoubt(err error) bool {
	refusal, ok := errors.AsType[*phrase.Refusal](err)
	doubts := []phrase.Reason{phrase.TwoDates, phrase.NoSuchDate, phrase.NoSuchTime, phrase.WrongWeekday, phrase.Backwards}
	return ok && slices.Contains(doubts, refusal.Why)
}

var preferenceStart = cueOf(`[,，]\s*(and )?|\band `)

// remember keeps the quote's whole clause, so that no "don't" or "except" is cut off it.
func (a *attempt) remember(_ context.Context, call Call, plan *Plan) error {
	quote := strings.TrimRight(plain(call.Text), ".。!")
	for _, sentence := range sentences(a.Message) {
		if quote == "" || !strings.Contains(plain(sentence), quote) {
			continue
		}
		for _, cut := range slices.Backward(preferenceStart.pattern().FindAllStringIndex(sentence, -1)) {
			if lineNumbers.in(sentence[:cut[0]]) && strings.Contains(plain(sentence[cut[1]:]), quote) && lasting.in(sentence[cut[1]:]) {
				sentence = sentence[cut[1]:]
				break
			}
		}
		if utf8.RuneCountInString(sentence) > maxPreferenceLength {
			return fault("that is too long for a preference")
		}
		if sentence = textutil.OneLine(sentence); !strings.Contains(plan.Preference, sentence) {
			plan.Preference = strings.TrimSpace(plan.Preference + " " + sentence)
		}
		return nil
	}
	return fault(`"text" must be one sentence copied from the message, letter for letter`)
}
