package store

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"
)

// Policy says whose rows a table holds, how long they last, and what erasing a person does to them.
// Expiry and erasure work from these policies alone.
type Policy struct {
	Owner Owner
	Keep  Retention
	// Age dates a row. A table whose rows expire needs it.
	Age   Age
	Erase Erasure
	// Redact is shown each row that an erasure leaves in the table.
	Redact Redactor
}

// Owner is the kind of key that a table's rows are stored under.
type Owner string

// The owners.
const (
	Person       Owner = "person"
	Team         Owner = "team"
	Service      Owner = "service" // a platform or a source
	Installation Owner = "installation"
	Any          Owner = "any"
)

// Retention is how long rows last. Exactly one field is set.
type Retention struct {
	For time.Duration
	// Setting is the configuration key that gives the time.
	Setting string
	// Until says when rows go that do not expire.
	Until string
}

// The retentions of rows that do not expire.
var (
	Forever = Retention{Until: "for good"}
	// WhileNeeded is for rows that their subject replaces or deletes, so that they do not pile up.
	WhileNeeded = Retention{Until: "while needed"}
)

// Days keeps rows for n days.
func Days(n int) Retention { return Retention{For: time.Duration(n) * 24 * time.Hour} }

// Age tells which rows date from before a time.
type Age struct {
	// Before is the id that those rows sort before, where ids start with a time.
	Before func(time.Time) string
	// End, if set, is the part of an id that must sort before it too.
	End func(id string) string
	// Of reads a row's time otherwise. A row whose time is zero stays.
	Of func(value []byte) time.Time
}

// The ages of rows whose ids start with a date or a Stamp, and of rows that are a time.
var (
	DateID    = Age{Before: func(t time.Time) string { return t.UTC().Format(time.DateOnly) }, End: lastDate}
	StampID   = Age{Before: Stamp}
	TimeValue = AgeOf(func(t time.Time) time.Time { return t })
)

// lastDate ages an id that starts with a run of dates, such as 2026-03-02..2026-03-08, by the last of them.
func lastDate(id string) string {
	if first, last, isRun := strings.Cut(id, ".."); isRun && len(first) == len(time.DateOnly) {
		return last
	}
	return id
}

// Stamp writes a time so that ids starting with it sort in order of time.
func Stamp(t time.Time) string { return t.UTC().Format("20060102T150405.000000000") }

// AgeOf dates a row by what it holds.
func AgeOf[T any](date func(T) time.Time) Age {
	return Age{Of: func(value []byte) time.Time {
		var row T
		if json.Unmarshal(value, &row) != nil {
			return time.Time{}
		}
		return date(row)
	}}
}

// Erasure is what erasing a person does to a table.
type Erasure string

// The erasures.
const (
	// Deleted rows go with the person whose key they are under.
	Deleted Erasure = "deleted"
	// Redacted rows lose what they say of the person, through Redact or their subject's erasure hook.
	Redacted Erasure = "redacted"
	// Marker rows record the erasure itself, under an empty id, until the person comes back.
	Marker Erasure = "marker"
	// Impersonal rows are about no one.
	Impersonal Erasure = "impersonal"
)

// Redactor returns a row's value without the person, or nil to delete the row.
type Redactor func(person Key, row Row) []byte

// DeleteIf deletes the rows that are about the person.
func DeleteIf(about func(person Key, id string) bool) Redactor {
	return func(person Key, row Row) []byte {
		if about(person, row.ID) {
			return nil
		}
		return row.Value
	}
}

// RedactIf edits the rows that hold the person's id. Edit reports whether it changed the row.
func RedactIf[T any](edit func(person Key, row *T) bool) Redactor {
	return func(person Key, raw Row) []byte {
		if !bytes.Contains(raw.Value, []byte(person)) {
			return raw.Value
		}
		return edited(raw.Value, func(row *T) bool { return edit(person, row) })
	}
}

// Declaration is a table's name with its rows' type and its policy.
type Declaration struct {
	Name string
	Type reflect.Type
	Policy
}

// declared is written only while packages are initialised.
var declared = map[string]Declaration{}

// Declare makes a table. Assign it to a package-level variable:
//
//	var notes = store.Declare[Note]("notes", store.Policy{Owner: store.Person, Keep: store.Forever, Erase: store.Deleted})
func Declare[T any](name string, policy Policy) Table[T] {
	if _, taken := declared[name]; taken {
		panic("table " + name + " is declared twice")
	}
	declared[name] = Declaration{name, reflect.TypeFor[T](), policy}
	return Table[T](name)
}

// Declared lists the program's tables by name.
func Declared() (tables []Declaration) {
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		tables = append(tables, declared[name])
	}
	return tables
}

// PolicyOf returns a table's policy, which is zero if it was not declared.
func PolicyOf(table string) Policy { return declared[table].Policy }
