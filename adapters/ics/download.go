package ics

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"syscall"
	"time"

	"daybook/store/retry"
)

var (
	errNotURL    = retry.Permanent(errors.New("the calendar's address must be a URL that starts with https://, http:// or webcal://"))
	errRedirects = retry.Permanent(errors.New("the calendar's server redirects too often"))
)

func newClient(options Options) *http.Client {
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: loadTime}
	if options.Untrusted {
		// A proxy would dial on our behalf, out of the guard's sight.
		transport.Proxy, transport.DialContext = nil, guardedDial(options.AllowHosts)
	}
	return &http.Client{Transport: transport, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		const mostRedirects = 5
		next.Header.Del("Referer")
		if len(via) > mostRedirects { // the Referer would be the secret URL
			return errRedirects
		}
		return nil
	}}
}

func (c *Calendar) download(ctx context.Context) (snapshot, error) {
	request, err := c.request(ctx)
	if err != nil {
		return snapshot{}, err
	}
	response, err := c.client.Do(request)
	if err != nil {
		return snapshot{}, withoutURL(err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNotModified && c.last.feed != nil {
		return c.last, nil
	}
	if response.StatusCode != http.StatusOK {
		return snapshot{}, refusal(response)
	}
	content, err := readAll(response.Body)
	if err != nil {
		return snapshot{}, withoutURL(err)
	}
	feed, err := parseFeed(content)
	return snapshot{feed, response.Header.Get("ETag"), response.Header.Get("Last-Modified")}, err
}

func (c *Calendar) request(ctx context.Context) (*http.Request, error) {
	address, err := url.Parse(c.location)
	if err != nil || address.Hostname() == "" {
		return nil, errNotURL
	}
	switch address.Scheme {
	case "webcal", "webcals":
		address.Scheme = "https"
	case "http", "https":
	default:
		return nil, errNotURL
	}
	request := &http.Request{Method: http.MethodGet, URL: address, Header: http.Header{
		"Accept": {"text/calendar, */*"}, "User-Agent": {"Daybook"},
	}}
	if c.last.etag != "" {
		request.Header.Set("If-None-Match", c.last.etag)
	} else if c.last.modified != "" {
		request.Header.Set("If-Modified-Since", c.last.modified)
	}
	return request.WithContext(ctx), nil
}

func refusal(response *http.Response) error {
	status := response.StatusCode
	err := fmt.Errorf("the calendar's server answered %d %s", status, http.StatusText(status))
	if status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= http.StatusInternalServerError {
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		return retry.Transient(err, time.Duration(seconds)*time.Second)
	}
	return retry.NeedsOperator(fmt.Errorf("%w: the address may have been reset, or sharing turned off", err))
}

// withoutURL says in our own words why a request failed, since net/http's errors quote the URL.
func withoutURL(err error) error {
	for _, own := range []error{ErrNotPublic, errRedirects, errTooLarge} {
		if errors.Is(err, own) {
			return own
		}
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return retry.NeedsOperator(errors.New("the certificate of the calendar's server is not trusted"))
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New("the name of the calendar's server was not found")
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the calendar's server did not answer within %v", loadTime)
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return fmt.Errorf("the calendar's server could not be reached: %w", errno)
	}
	return errors.New("the calendar's server gave no complete answer")
}
