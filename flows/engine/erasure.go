package engine

import (
	"daybook/bot/work"
	"daybook/store"
)

// Erasures marks each erased person, so that their channel's roster does not bring them back.
var Erasures = store.Declare[Erasure]("erasures", store.Policy{Owner: store.Person, Keep: store.Forever, Erase: store.Marker})

// Erasure is the marker that remains of an erased person.
type Erasure struct {
	Language work.Language `json:"language"`
	// Who is set while the erasure is under way, to find their data under other keys.
	Who *work.Identity `json:"who,omitempty"`
	By  string         `json:"by,omitempty"`
}

// Erased reports whether a person has been erased, or is being erased, and has not come back.
func Erased(r store.Reader, id work.PersonID) bool { return Erasures.Has(r, store.Key(id), "") }
