package doctor

import (
	"context"

	"daybook/adapters/feed"
	"daybook/bot/work"
)

// accounts warns of the accounts in forges and trackers that match no member.
func (e *examination) accounts(ctx context.Context) []work.Check {
	if len(e.members) < len(e.config.Teams) { // an unread channel's members would all be named
		return nil
	}
	var people []work.Identity
	for _, members := range e.members {
		for _, m := range members {
			people = append(people, m.Identity)
		}
	}
	var checkers []work.Checker
	for _, listing := range e.catalog {
		if source, ok := listing.Source.(*feed.Source); ok {
			checkers = append(checkers, checker(func(ctx context.Context) []work.Check { return source.Unmatched(ctx, people) }))
		}
	}
	return concurrently(ctx, serviceTimeout, checkers)
}
