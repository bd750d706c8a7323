# Drafts 10,000 seeded days against a model that invents, garbles, hangs and fails.
.PHONY: long-drafts
long-drafts:
	go test -tags long -count=1 -v -run TenThousand ./flows/drafting
