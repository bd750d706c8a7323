package config

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"daybook/bot/textutil"
)

// Period is how long reports are kept, such as 90d, 18mo or 3y. Zero is for good.
type Period time.Duration

var periodForm = regexp.MustCompile(`^(\d{1,5}) ?(d|days?|天|w|weeks?|周|mo|months?|个月|y|years?|年)$`)

// UnmarshalText counts a month as 31 days and a year as 366, so that nothing goes early.
func (p *Period) UnmarshalText(text []byte) error {
	const day, shortest, longest = 24 * time.Hour, 60, 100 * 366
	typed := strings.TrimSpace(textutil.Fold(string(text)))
	if typed == "forever" || typed == "永久" {
		*p = 0
		return nil
	}
	parts := periodForm.FindStringSubmatch(typed)
	if parts == nil {
		return errors.New("must be a whole number and a unit, such as 90d, 18mo or 3y, or forever")
	}
	count, _ := strconv.Atoi(parts[1])
	unit, _ := utf8.DecodeRuneInString(parts[2])
	days := count * map[rune]int{'d': 1, '天': 1, 'w': 7, '周': 7, 'm': 31, '个': 31, 'y': 366, '年': 366}[unit]
	if days < shortest || days > longest {
		return fmt.Errorf("must be from %d days, which a monthly report needs, to 100 years", shortest)
	}
	*p = Period(time.Duration(days) * day)
	return nil
}
