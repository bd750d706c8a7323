package bolt

import (
	"fmt"
	"strconv"

	"go.etcd.io/bbolt"
)

// migration takes a file from one format to the next.
type migration func(*bbolt.Tx) error

// migrations lists the steps from an empty file to today's format, whose number
// is their count. To change the format, append a step.
func migrations() []migration {
	return []migration{
		func(file *bbolt.Tx) error {
			_, err := file.CreateBucket([]byte(bucket))
			return err
		},
	}
}

// upgrade runs the steps that the file lacks, all or none, so that after a
// failure the version that wrote the file still opens it.
func upgrade(db *bbolt.DB, steps []migration) error {
	return commit(db, func(file *bbolt.Tx) error {
		format, err := formatOf(file)
		switch {
		case err != nil:
			return err
		case format == len(steps):
			return errNoWrites
		case format > len(steps):
			return fmt.Errorf("%w (its format is %d, and this version reads up to %d)", ErrNewerFormat, format, len(steps))
		}
		for ; format < len(steps); format++ {
			if err := steps[format](file); err != nil {
				return fmt.Errorf("migrate to format %d: %w", format+1, err)
			}
		}
		return file.Bucket([]byte(bucket)).Put([]byte(formatKey), []byte(strconv.Itoa(format)))
	})
}

func formatOf(file *bbolt.Tx) (int, error) {
	if name, _ := file.Cursor().First(); name == nil {
		return 0, nil
	}
	if data := file.Bucket([]byte(bucket)); data != nil {
		if format, err := strconv.Atoi(string(data.Get([]byte(formatKey)))); err == nil && format > 0 {
			return format, nil
		}
	}
	return 0, damaged("it names no format, and may belong to another program")
}
