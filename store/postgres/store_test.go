package postgres

import (
	"sync"
	"testing"
	"time"

	"daybook/store"
	"daybook/store/postgres/pgtest"
	"daybook/store/storetest"
)

var server pgtest.Server

func TestMain(m *testing.M) {
	defer server.Stop()
	m.Run()
}

func TestConformance(t *testing.T) {
	server.Database(t) // any skip happens here
	var places sync.Map
	storetest.Run(t, func(place string, now func() time.Time) (store.Store, error) {
		address, known := places.Load(place)
		if !known {
			address = server.Database(t)
			places.Store(place, address)
		}
		return Open(t.Context(), address.(string), now)
	})
}
