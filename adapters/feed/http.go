package feed

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const (
	maxResponse   = 32 << 20
	maxCalls      = 16               // at once, to one service
	headerTimeout = 30 * time.Second // before an answer begins
	callTimeout   = 2 * time.Minute
)

// Access is how a service is reached.
type Access struct {
	URL    string
	Token  string
	CAFile string
	Now    func() time.Time
}

// Address is the URL, checked, with no slash at its end.
func (a Access) Address() (*url.URL, error) {
	address := strings.TrimRight(strings.TrimSpace(a.URL), "/")
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.User != nil || base.RawQuery != "" || base.Scheme != "https" && base.Scheme != "http" {
		return nil, errors.New("url: want an address such as https://work.example.com, with no user or query in it")
	}
	base.Host = strings.ToLower(base.Host)
	return base, nil
}

// Client calls no host but the API's, bounds responses, gives every failing status as a Problem,
// and after a rate limit or a timeout sends nothing for a while. It leaves sending the token to the caller.
func (a Access) Client(api *url.URL) (*http.Client, error) {
	if a.Token == "" || strings.ContainsFunc(a.Token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New("token: it is missing, or has spaces or other characters that no token has")
	}
	next := http.DefaultTransport.(*http.Transport).Clone()
	next.MaxIdleConnsPerHost, next.ResponseHeaderTimeout = maxCalls, headerTimeout
	if a.CAFile != "" {
		roots, err := rootsWith(a.CAFile)
		if err != nil {
			return nil, fmt.Errorf("ca_file: %w", err)
		}
		next.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return &http.Client{Timeout: callTimeout, Transport: &transport{origin: *api, next: next, now: a.Now, slots: make(chan struct{}, maxCalls)}}, nil
}

func rootsWith(file string) (*x509.CertPool, error) {
	pem, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	if !roots.AppendCertsFromPEM(bytes.TrimPrefix(pem, []byte("\uFEFF"))) {
		return nil, fmt.Errorf("%s holds no PEM certificate", file)
	}
	return roots, nil
}

// transport is the http.RoundTripper of Access.Client.
type transport struct {
	origin url.URL
	next   http.RoundTripper
	now    func() time.Time
	slots  chan struct{}
	pause  atomic.Pointer[pause]
}

// pause is a time in which nothing is sent.
type pause struct {
	until time.Time
	limit bool // a rate limit, rather than a timeout
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Scheme != t.origin.Scheme || !strings.EqualFold(req.URL.Host, t.origin.Host) {
		return nil, Problem{Text: "it redirects to another address", Fix: "Set url to the address that the service itself uses."}
	}
	select {
	case t.slots <- struct{}{}:
		defer func() { <-t.slots }()
	case <-req.Context().Done():
		return nil, req.Context().Err()
	}
	if p := t.pause.Load(); p != nil && t.now().Before(p.until) {
		return nil, p.problem(t.now())
	}
	resp, err := t.next.RoundTrip(req)
	if timedOut(err) && req.Context().Err() == nil {
		t.pause.Store(&pause{until: t.now().Add(resultTTL)}) // or each project would wait its turn to time out
	}
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxResponse+1))
	resp.Body.Close()
	switch {
	case err != nil:
		return nil, err
	case len(body) > maxResponse:
		return nil, Problem{Text: fmt.Sprintf("an answer is larger than %d MiB", maxResponse>>20), Fix: fixAddress}
	case isRateLimit(resp, body):
		p := &pause{until: t.now().Add(retryAfter(resp.Header, t.now())), limit: true}
		t.pause.Store(p)
		return nil, p.problem(t.now())
	case resp.StatusCode >= 400:
		return nil, statusProblem(resp.StatusCode)
	case resp.StatusCode < 300 && !strings.Contains(resp.Header.Get("Content-Type"), "json"):
		return nil, Problem{Text: "a web page answered in place of the API", Fix: "Check the url, and that no sign-in page stands in front of the API."}
	}
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return resp, nil
}

func (p pause) problem(now time.Time) Problem {
	if !p.limit {
		return timeoutProblem()
	}
	minutes := max(1, math.Ceil(p.until.Sub(now).Minutes()))
	return Problem{Text: fmt.Sprintf("its rate limit is used up for %.0f min", minutes), Fix: "Give Daybook a token that nothing else uses.", until: p.until}
}

// isRateLimit knows GitHub's limits too, which may come as 403 with no header to tell.
func isRateLimit(resp *http.Response, body []byte) bool {
	return resp.StatusCode == http.StatusTooManyRequests || resp.StatusCode == http.StatusForbidden &&
		(resp.Header.Get("X-RateLimit-Remaining") == "0" || bytes.Contains(body, []byte("rate limit")))
}

func retryAfter(h http.Header, now time.Time) time.Duration {
	wait := time.Minute
	reset, _ := strconv.ParseInt(cmp.Or(h.Get("X-RateLimit-Reset"), h.Get("RateLimit-Reset")), 10, 64)
	if seconds, err := strconv.Atoi(h.Get("Retry-After")); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if reset > 0 && cmp.Or(h.Get("X-RateLimit-Remaining"), "0") == "0" {
		wait = time.Unix(reset, 0).Sub(now)
	}
	return min(max(wait, time.Second), time.Hour)
}
