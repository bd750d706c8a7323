package store

import (
	"errors"
	"fmt"
)

// Format is the version of what this release stores: in a file, a database or a backup.
// Raise it, and add a step to flows/migrate, whenever an older release would misread something.
const Format = 2

// Why a store or a backup cannot be used as it is. Match them with errors.Is.
var (
	ErrNewerFormat = errors.New("it was written by a newer Daybook; upgrade, or restore an older backup")
	ErrOlderFormat = errors.New("the store is in an older format; take a backup, then start the bot once to upgrade it")
)

// RefuseNewer fails for a format that this release does not know.
func RefuseNewer(format int) error {
	if format > Format {
		return fmt.Errorf("%w (its format is %d, and this version reads up to %d)", ErrNewerFormat, format, Format)
	}
	return nil
}

// Info is what a store knows of itself. It is a row, so a backup carries it to wherever it is restored.
type Info struct {
	// ID tells this store from every other. It is empty in format 1.
	ID string `json:"id"`
	// Format is that of the rows, or 0 if nothing was ever stored.
	Format int `json:"format"`
	// Target is ahead of Format while a migration is unfinished.
	Target int `json:"target"`
	// Origin is the format that the store began in.
	Origin int `json:"origin"`
}

// InfoKey owns the one row of Infos.
const InfoKey Key = "store"

// Infos holds the Info. Package migrate writes it.
var Infos = Declare[Info]("store", Policy{Owner: Installation, Keep: Forever, Erase: Impersonal})

// InfoOf describes any store, including one in format 1, which has no Info row.
func InfoOf(r Reader) Info {
	if info, found := Infos.Get(r, InfoKey, ""); found {
		return info
	}
	if len(r.Tables()) == 0 {
		return Info{}
	}
	return Info{Format: 1, Target: 1, Origin: 1}
}
