package scenario

import (
	"context"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"daybook/store"
	"daybook/store/postgres"
)

// spare holds the addresses of emptied databases. Making a database and
// its tables costs more than most scenarios do, so each is used again.
var spare struct {
	sync.Mutex
	addresses []string
}

// emptyTables deletes every row but those that say which tables the database has.
const emptyTables = `DO $$ DECLARE name text; BEGIN
	FOR name IN SELECT tablename FROM pg_tables
		WHERE schemaname = current_schema() AND tablename NOT IN ('daybook_format', 'river_migration')
	LOOP EXECUTE format('DELETE FROM %I', name); END LOOP;
END $$`

// borrowDatabase lends the world an empty PostgreSQL store until its test ends.
func borrowDatabase(w *World) func() (store.Store, error) {
	address := takeSpare()
	if address == "" {
		address = Database.Database(w.T)
	}
	w.Cleanup(func() {
		if !w.Failed() { // a failed scenario may have left its bot running
			giveBack(w, address)
		}
	})
	return func() (store.Store, error) { return postgres.Open(context.Background(), address, w.Now) }
}

func takeSpare() (address string) {
	spare.Lock()
	defer spare.Unlock()
	if len(spare.addresses) > 0 {
		address, spare.addresses = spare.addresses[0], spare.addresses[1:]
	}
	return address
}

func giveBack(w *World, address string) {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, address)
	require.NoError(w, err)
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, emptyTables)
	require.NoError(w, err)
	spare.Lock()
	defer spare.Unlock()
	spare.addresses = append(spare.addresses, address)
}
