package feed

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"daybook/store/retry"
)

// Problem is a failure in words fit for a card. It never quotes the service.
type Problem struct {
	Text   string
	Fix    string
	Status int // the HTTP status that told of it, if one did

	until time.Time // the end of a rate limit
}

func (p Problem) Error() string { return p.Text }

// Refused is the problem of a token that the service does not take.
func Refused() Problem {
	return Problem{Text: "the token has expired or was revoked", Fix: "Create a new token and set it in the configuration.", Status: http.StatusUnauthorized}
}

// HasStatus reports whether the service answered with one of the statuses.
func HasStatus(err error, statuses ...int) bool {
	p, ok := errors.AsType[Problem](err)
	return ok && slices.Contains(statuses, p.Status)
}

// Gone reports whether what was asked for does not exist, as far as the token can see.
func Gone(err error) bool { return HasStatus(err, http.StatusNotFound, http.StatusGone) }

const fixAddress = "Check the url, and that this machine can reach it."

func timeoutProblem() Problem { return Problem{Text: "it did not answer in time", Fix: fixAddress} }

func timedOut(err error) bool {
	cause, ok := errors.AsType[net.Error](err)
	return ok && cause.Timeout()
}

func statusProblem(status int) Problem {
	switch status {
	case http.StatusUnauthorized:
		return Refused()
	case http.StatusForbidden:
		return Problem{Text: "the token may not read it", Fix: "Give the token read access, and authorise it for single sign-on if that is in use.", Status: status}
	case http.StatusNotFound, http.StatusGone:
		return Problem{Text: "it was not found", Fix: "Check its name and the url, and that the token's account can see it.", Status: status}
	}
	return Problem{Text: fmt.Sprintf("the service answered %d %s", status, http.StatusText(status)), Fix: "Try again later. If it lasts, check the url.", Status: status}
}

// explain unwraps a client library's error into a Problem, and adds retry advice.
func explain(err error, now time.Time) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	p, known := errors.AsType[Problem](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, network := errors.AsType[*url.Error](err)
	switch {
	case known && !p.until.IsZero():
		return retry.Transient(p, p.until.Sub(now))
	case known && p.Status >= 400 && p.Status < 500:
		return retry.NeedsOperator(p)
	case known:
		return p
	case untrusted:
		return retry.NeedsOperator(Problem{Text: "its certificate is not trusted", Fix: "Set ca_file to the authority that signed it."})
	case timedOut(err):
		return timeoutProblem()
	case network:
		return Problem{Text: "it could not be reached", Fix: fixAddress}
	}
	return err
}
