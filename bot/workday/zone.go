package workday

import (
	"fmt"
	"strings"
	"sync"
	"time"
)

// zones keeps each zone once loaded, by its proper name. Zone rules do not change while the process runs.
var zones sync.Map

// LoadZone finds an IANA zone, whatever the case of its name.
func LoadZone(name string) (*time.Location, error) {
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	proper := properZoneName(name)
	zone, err := time.LoadLocation(proper)
	if err != nil || proper == "" || proper == "Local" {
		return nil, fmt.Errorf("%q is not a time zone; use a name such as Asia/Shanghai or America/New_York", name)
	}
	zones.Store(proper, zone)
	return zone, nil
}

// oddZoneWords are the words of zone names that are not simply capitalised.
const oddZoneWords = "of es au US GB NZ SU ACT NSW LHI CHAT UTC UCT GMT PRC ROC ROK CET EET MET WET EST MST HST CST PST EDT CDT MDT PDT IN " +
	"McMurdo DumontDUrville ComodRivadavia EasterIsland DeNoronha BajaNorte BajaSur"

// properZoneName spells each word of a name as the zone database does.
func properZoneName(name string) string {
	proper := []byte(strings.ToLower(strings.ReplaceAll(strings.TrimSpace(name), " ", "_")))
	for start, end := 0, 0; end <= len(proper); end++ {
		if end < len(proper) && 'a' <= proper[end] && proper[end] <= 'z' {
			continue
		}
		if word := proper[start:end]; len(word) > 0 {
			word[0] -= 'a' - 'A'
			for odd := range strings.FieldsSeq(oddZoneWords) {
				if strings.EqualFold(odd, string(word)) {
					copy(word, odd)
				}
			}
		}
		start = end + 1
	}
	return string(proper)
}
