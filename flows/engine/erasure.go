package engine

import (
	"daybook/bot/work"
	"daybook/store"
)

// Erasures is what stays of an erased person, so that their channel's roster does not bring them back.
var Erasures = store.Declare[Erasure]("erasures", store.Policy{Owner: store.Person, Keep: store.Forever, Erase: store.Marker})

type Erasure struct {
	Language work.Language `json:"language"`
	// Who is kept only until their traces under other keys are gone.
	Who *work.Identity `json:"who,omitempty"`
	By  string         `json:"by,omitempty"`
}

func Erased(r store.Reader, id work.PersonID) bool { return Erasures.Has(r, store.Key(id), "") }
