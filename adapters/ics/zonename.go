package ics

import (
	"strings"
	"time"

	ical "github.com/arran4/golang-ical"
)

// locate finds an IANA name, also behind a prefix as in "/mozilla.org/20070129_1/Europe/Berlin".
func locate(id string) *time.Location {
	const longestName = 3 // America/Argentina/Salta
	parts := strings.Split(id, "/")
	for i := max(0, len(parts)-longestName); i < len(parts); i++ {
		name := strings.Join(parts[i:], "/")
		if location, err := time.LoadLocation(name); err == nil && name != "" && !strings.HasPrefix(strings.ToLower(name), "local") {
			return location
		}
	}
	return nil
}

// locateDisplayName finds a zone by the label that Windows shows for it, such as
// "(UTC-05:00) Eastern Time (US & Canada)" or "(GMT+10:00) Canberra, Melbourne, Sydney".
func locateDisplayName(label string) *time.Location {
	if _, rest, ok := strings.Cut(label, ") "); ok && label[0] == '(' {
		label = rest
	}
	if region, ok := strings.CutSuffix(label, " Time (US & Canada)"); ok {
		return ical.WindowsTimezoneToIANA(region + " Standard Time")
	}
	if strings.HasPrefix(label, "北京") {
		return locate("Asia/Shanghai")
	}
	const mostCities = 7
	for _, city := range strings.SplitN(label, ",", mostCities) {
		for _, continent := range []string{"Europe", "Asia", "America", "Australia", "Africa", "Pacific"} {
			if location, err := time.LoadLocation(continent + "/" + strings.ReplaceAll(strings.TrimSpace(city), " ", "_")); err == nil {
				return location
			}
		}
	}
	return nil
}
