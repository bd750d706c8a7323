//go:build chaos

package chaos

import (
	"context"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"time"

	"daybook/bot/work"
)

// steadyWork is a source in which everyone makes three commits each working day. Each has its own hash, link,
// subject and body, at the sizes of real ones, so that the store cannot pack them better than it would those.
type steadyWork struct{}

func (steadyWork) Name() string { return "shop" }

func (steadyWork) Evidence(_ context.Context, q work.Query) (all []work.Evidence, _ error) {
	for day := q.Span.From; day.Before(q.Span.To); day = day.AddDate(0, 0, 1) {
		if day.Weekday() == time.Saturday || day.Weekday() == time.Sunday {
			continue
		}
		random := seeded(q.Who.ID, day)
		for range 3 {
			hash := fmt.Sprintf("%016x%016x%08x", random.Uint64(), random.Uint64(), random.Uint32())
			all = append(all, work.Evidence{
				ID: fmt.Sprintf("git:%016x%04x", random.Uint64(), random.UintN(1<<16)), Source: "shop", Project: "shop", Kind: work.Commit,
				Person: q.Who.Emails[0], At: day.Add(5*time.Hour + time.Duration(random.IntN(7*3600))*time.Second),
				Title: "Add " + sentence(random, 7), Detail: sentence(random, 40),
				Ref: hash[:7], URL: "https://git.example.com/acme/shop/commit/" + hash, Ties: []string{"commit:" + hash},
			})
		}
	}
	return all, nil
}

func seeded(person work.PersonID, at time.Time) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(person))), uint64(at.Unix())))
}

// sentence makes words up, since a short list of real ones would repeat and so pack too well.
func sentence(random *rand.Rand, words int) string {
	const consonants, vowels = "bcdfghlmnprstvw", "aeiou"
	var text []byte
	for range words {
		text = append(text, ' ')
		for range 2 + random.IntN(3) {
			text = append(text, consonants[random.IntN(len(consonants))], vowels[random.IntN(len(vowels))])
		}
	}
	return string(text[1:])
}
