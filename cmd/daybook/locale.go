package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/thlib/go-timezone-local/tzlocal"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/cmd/daybook/config"
)

// chooseZone is the zone that --zone names, or else the user's own. It refuses
// rather than guess, since the wrong zone puts work in the wrong day.
func chooseZone(flag string) (*time.Location, error) {
	if flag != "" {
		zone, err := workday.LoadZone(flag)
		if err != nil {
			return nil, fmt.Errorf("--zone: %w", err)
		}
		return zone, nil
	}
	name, set := os.LookupEnv("TZ")
	name = strings.TrimPrefix(name, ":")
	if !set || name == "/etc/localtime" {
		name, _ = tzlocal.LocalTZ()
		if abbreviation, _ := time.Now().Zone(); name == "" && abbreviation != "UTC" {
			return nil, errors.New("this machine does not name its time zone; pass --zone, such as --zone Asia/Shanghai")
		}
	}
	zone, err := workday.LoadZone(cmp.Or(name, "UTC"))
	if err != nil {
		return nil, fmt.Errorf("TZ: %w, or pass --zone", err)
	}
	return zone, nil
}

// chooseLanguage is the language that --lang names, or else the locale's.
func chooseLanguage(flag string) (work.Language, error) {
	if flag == "" {
		language, _ := config.ParseLanguage(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG")))
		return cmp.Or(language, work.English), nil
	}
	language, err := config.ParseLanguage(flag)
	if err != nil {
		return "", fmt.Errorf("--lang %w", err)
	}
	return language, nil
}
