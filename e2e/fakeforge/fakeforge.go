// Package fakeforge is what the fakes of GitHub and GitLab share.
package fakeforge

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// State is embedded in a fake. Its lock guards the fake's own fields too.
type State struct {
	sync.Mutex
	Revoked bool
}

// Change calls do with the lock held.
func (s *State) Change(do func()) {
	s.Lock()
	defer s.Unlock()
	do()
}

// Revoke makes the fake refuse its token.
func (s *State) Revoke() { s.Change(func() { s.Revoked = true }) }

// UnknownParameter names a query parameter that is neither for paging nor in the space-separated list, if there is one.
func UnknownParameter(r *http.Request, known string) (name string, found bool) {
	for name := range r.URL.Query() {
		if !slices.Contains(strings.Fields(known+" page per_page"), name) {
			return name, true
		}
	}
	return "", false
}

// Page returns the rows that a request asks for, and the next page's number or 0.
func Page[Row any](r *http.Request, rows []Row, defaultSize int) (page []Row, next int) {
	size, _ := strconv.Atoi(r.FormValue("per_page"))
	number, _ := strconv.Atoi(r.FormValue("page"))
	size, number = min(cmp.Or(size, defaultSize), 100), max(number, 1)
	if number*size < len(rows) {
		next = number + 1
	}
	return rows[min((number-1)*size, len(rows)):min(number*size, len(rows))], next
}
