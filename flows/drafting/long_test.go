//go:build long

package drafting

import "testing"

func TestTenThousandSeededDrafts(t *testing.T) { seededDrafts(t, 10_000) }
