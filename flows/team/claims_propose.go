package team

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/mozillazg/go-pinyin"

	"daybook/bot"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/report"
	"daybook/store"
)

// proposeTask suggests git authors for the members whom no address matches.
var proposeTask = bot.NewTask[bot.None]("identity.propose", bot.Silent)

func propose(ctx context.Context, j engine.Job, _ bot.None) error {
	if len(j.Org.Admins) == 0 {
		return nil
	}
	var proposals []claim
	for _, team := range j.Org.Teams {
		var members []work.Member
		err := j.Bot.Store.View(ctx, func(r store.Reader) error {
			v := viewOf(j.Engine, r, team)
			members = v.members(workday.Only(v.today()))
			return nil
		})
		if err != nil {
			return err
		}
		all, _ := report.Authors(ctx, j.Sources.For(work.Member{Teams: []work.Team{team}}))
		proposals = append(proposals, matchAuthors(members, all)...)
	}
	return j.Job.Finish(ctx, func(s *bot.Step) { fileClaims(j.Engine, s, proposals) })
}

// matchAuthors pairs members who match no author with unclaimed authors of the same name.
func matchAuthors(members []work.Member, all []work.Author) (proposals []claim) {
	owner := map[string]work.PersonID{}
	for _, m := range members {
		for _, address := range m.Identity.Emails {
			owner[strings.ToLower(address)] = m.ID
		}
	}
	matched, free := map[work.PersonID]bool{}, map[string][]work.Author{}
	for _, author := range all {
		if i := slices.IndexFunc(author.Emails, func(a string) bool { return owner[strings.ToLower(a)] != "" }); i >= 0 {
			matched[owner[strings.ToLower(author.Emails[i])]] = true
		} else if !author.IsBot() {
			user, _, _ := strings.Cut(author.Emails[0], "@")
			for _, name := range slices.Compact([]string{letters(author.Name), letters(user)}) {
				free[name] = append(free[name], author)
			}
		}
	}
	for _, m := range members {
		for _, spelling := range spellings(m.Name) {
			for _, author := range free[spelling] {
				if !matched[m.ID] && !m.NoCode && spelling != "" {
					proposals = append(proposals, claim{Person: m.ID, Name: m.Name, Address: author.Emails[0], Author: author.Name})
				}
			}
		}
	}
	return proposals
}

// spellings are the ways that a name appears in git: 张伟 as 张伟, zhangwei or weizhang.
func spellings(name string) []string {
	parts := pinyin.LazyPinyin(name, pinyin.NewArgs())
	if len(parts) == 0 {
		parts = strings.Fields(name)
	}
	if len(parts) == 0 {
		return nil
	}
	return []string{letters(name), letters(strings.Join(parts, "")), letters(strings.Join(parts[1:], "") + parts[0])}
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, textutil.Fold(text))
}
