// Package migrate holds the changes to rows and jobs from one store format to the next.
// It names tables and fields as they were stored, since the subjects' own names move on.
package migrate

import (
	"encoding/json"

	"daybook/store"
	"daybook/store/migrate"
)

// Steps lists the steps up to store.Format, oldest first.
func Steps() []migrate.Step {
	return []migrate.Step{{To: 2, Run: inOrder(shrinkArchive, identifyTeams, placeMessages, nameArguments)}}
}

func inOrder(changes ...func(*migrate.Migration) error) func(*migrate.Migration) error {
	return func(m *migrate.Migration) error {
		for _, change := range changes {
			if err := change(m); err != nil {
				return err
			}
		}
		return nil
	}
}

// each is a pass over a table's rows, read as a T.
func each[T any](table string, visit func(tx store.Tx, id string, row T)) func(*migrate.Migration) error {
	return func(m *migrate.Migration) error {
		return m.Rows(table, func(tx store.Tx, raw store.Row) error {
			var row T
			if err := json.Unmarshal(raw.Value, &row); err != nil {
				return err
			}
			visit(tx, raw.ID, row)
			return nil
		})
	}
}

// object is a row that is carried over as it is, but for a few fields.
type object map[string]json.RawMessage

func put[T any](tx store.Tx, table, id string, row T) { store.Table[T](table).Put(tx, id, row) }

func encode[T any](value T) json.RawMessage {
	encoded, _ := json.Marshal(value) // only plain data comes here
	return encoded
}
