package migrate

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"daybook/flows/words"
	"daybook/store"
	"daybook/store/migrate"
)

// slots are the fixed arguments of a format 1 message that a notice could fill.
type slots struct{ Name, Team, Source, Time, Text, Reason, ID string }

// named gives the slots the names that a message now uses. Kind is its id, or an incident's kind.
func (s slots) named(kind string) words.Args {
	name := map[string]string{
		"job": "Kind", "stuck": "Jobs", "drift": "Model", "source": "Source", "platform": "Platform", "quota": "Platform", "holidays": "Year", "lead": "Lead",
		"identity.was_approved": "Address", "identity.was_refused": "Address",
	}
	reason := map[string]string{"stuck": "Drafts", "drift": "Findings", "tokens": "Budget", "quota": "Usage", "holidays": "Team"}
	return slices.DeleteFunc(words.Args{
		words.Arg(cmp.Or(name[kind], "Person"), s.Name), words.Arg(cmp.Or(reason[kind], "Reason"), s.Reason), words.Arg("Trace", s.ID),
		words.Arg("Team", s.Team), words.Arg("Source", s.Source), words.Arg("Hours", s.Time), words.Arg("Blocker", s.Text),
	}, func(a words.Argument) bool { return a.Value == "" && a.Name != "Reason" })
}

// nameArguments moves incidents and waiting notices from fixed slots to named arguments.
func nameArguments(m *migrate.Migration) error {
	if err := each("incidents", func(tx store.Tx, id string, row object) { put(tx, "incidents", id, incident(row)) })(m); err != nil {
		return err
	}
	return m.Jobs(func(_ store.Reader, job store.Job) (store.Job, error) {
		change := map[string]func(object) object{"incident.raise": incident, "notice": notice}[job.Kind]
		if change == nil {
			return job, nil
		}
		var args object
		if err := json.Unmarshal(job.Args, &args); err != nil {
			return job, err
		}
		job.Args = encode(change(args))
		return job, nil
	})
}

func field[T any](row object, name string) (value T) {
	_ = json.Unmarshal(row[name], &value) // an absent field is zero
	return value
}

func incident(row object) object {
	row["args"] = encode(slots{Name: field[string](row, "subject"), Reason: field[string](row, "reason")}.named(field[string](row, "kind")))
	delete(row, "subject")
	delete(row, "reason")
	return row
}

func notice(row object) object {
	name, sentence := field[string](row, "name"), field[string](row, "sentence")
	row["args"] = encode(field[slots](row, "fill").named(strings.TrimPrefix(strings.TrimPrefix(sentence, "incident."), "recovery.")))
	delete(row, "fill")
	const blockerID = len("2006-01-02.000001")
	switch sentence {
	case "blocker.old": // named for its owner and then the blocker
		row["about"] = encode(name[:len(name)-blockerID])
	case "blocker.can_help": // named for the blocker and then the helper
		row["about"] = encode(name[blockerID:])
	}
	return row
}
