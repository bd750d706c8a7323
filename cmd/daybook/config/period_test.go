package config

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestPeriodsAsPeopleWriteThem(t *testing.T) {
	for typed, days := range map[string]time.Duration{"3y": 1098, "３Ｙ": 1098, "18 months": 558, "90d": 90, "1年": 366, "forever": 0, "30d": -1, "6m": -1, "3": -1, "0d": -1} {
		var p Period
		err := p.UnmarshalText([]byte(typed))
		assert.Equal(t, days < 0, err != nil, typed)
		assert.Equal(t, max(days, 0)*24*time.Hour, time.Duration(p), typed)
	}
}

func TestABadPeriodSaysWhatIsWrong(t *testing.T) {
	for typed, want := range map[string]string{"30d": "from 60 days", "3": "a whole number and a unit", "1.5y": "a whole number and a unit", "[3y]": "one value"} {
		_, err := load(t, "keep_reports: "+typed+"\n")
		assert.ErrorContains(t, err, "keep_reports: must be "+want, typed)
	}
}
