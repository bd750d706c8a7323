package bolt

import (
	"strconv"

	"go.etcd.io/bbolt"

	"daybook/store"
)

// formatOf reads the newest format that may be found in the file. Older releases refuse the file by it.
func formatOf(db *bbolt.DB) (format int, err error) {
	err = db.View(func(file *bbolt.Tx) error {
		if name, _ := file.Cursor().First(); name == nil {
			return nil
		}
		if data := file.Bucket([]byte(bucket)); data != nil {
			format, _ = strconv.Atoi(string(data.Get([]byte(formatKey))))
		}
		if format < 1 {
			return damaged("it names no format, and may belong to another program")
		}
		return store.RefuseNewer(format)
	})
	return format, err
}

// stamp readies a file for the present format. Package migrate then changes the rows.
func stamp(db *bbolt.DB) error {
	return commit(db, func(file *bbolt.Tx) error {
		data, err := file.CreateBucketIfNotExists([]byte(bucket))
		if err != nil {
			return err
		}
		return data.Put([]byte(formatKey), []byte(strconv.Itoa(store.Format)))
	})
}
