package evidence_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/e2e/fakefeishu"
)

// BenchmarkADay reads all of one person's sources from cold. It has one recorded meeting at either size, since more would time their pacing.
func BenchmarkADay(b *testing.B) {
	for _, each := range []int{10, 100} {
		b.Run(fmt.Sprint(each), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				r := busyDay(b, each)
				b.StartTimer()
				found, err := r.read(r.tenant, "", mei, 10, 10)
				require.NoError(b, err)
				require.Equal(b, 3*each+1, len(found))
			}
		})
	}
}

// busyDay connects Mei, who has that many each of events, documents and tasks an hour before noon.
func busyDay(b *testing.B, each int) *rig {
	r := newRig(b)
	at, noon := r.at(10, 11), r.at(10, 12)
	r.AddMinute(fakefeishu.Minute{Title: "Review", Summary: "Agreed the scope", At: at, Participants: []string{"mei"}})
	for i := range each {
		title := fmt.Sprint("Work ", i)
		r.AddWork("mei", fakefeishu.Work{
			Events: []fakefeishu.Event{{Title: title, Start: at, End: noon}},
			Edits:  []fakefeishu.Edit{{Title: title, At: at}},
			Tasks:  []fakefeishu.Task{{Title: title, Done: at}},
		})
	}
	r.connect("mei")
	return r
}
