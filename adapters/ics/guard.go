package ics

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"
	"syscall"

	"daybook/store/retry"
)

// ErrNotPublic refuses an untrusted URL that leads into a private network.
var ErrNotPublic = retry.Permanent(errors.New("the calendar's address is not on the public internet, and the operator has not allowed its host"))

// guardedDial checks the very address that each connection is about to use,
// so neither a redirect nor a name that resolves differently gets past.
func guardedDial(allowHosts []string) func(ctx context.Context, network, address string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		var dialer net.Dialer
		if !allowed(allowHosts, address) {
			dialer.Control = func(_, resolved string, _ syscall.RawConn) error {
				if target, err := netip.ParseAddrPort(resolved); err != nil || !public(target.Addr()) {
					return ErrNotPublic
				}
				return nil
			}
		}
		return dialer.DialContext(ctx, network, address)
	}
}

func allowed(hosts []string, hostPort string) bool {
	host, _, _ := net.SplitHostPort(hostPort)
	return slices.ContainsFunc(hosts, func(listed string) bool {
		return strings.EqualFold(listed, hostPort) || strings.EqualFold(strings.Trim(listed, "[]"), host)
	})
}

// public reports whether an address is an ordinary one on the internet.
func public(address netip.Addr) bool {
	address = address.WithZone("").Unmap()
	in := func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) }
	if in("64:ff9b::/96") { // NAT64 reaches the IPv4 address in the last four bytes
		return public(netip.AddrFrom4([4]byte(address.AsSlice()[12:])))
	}
	special := []string{
		"0.0.0.0/8", "240.0.0.0/4", "192.0.0.0/24", "192.88.99.0/24", // reserved
		"100.64.0.0/10",                                                                   // carrier-grade NAT, and some clouds' metadata
		"168.63.129.16/32",                                                                // Azure's host services
		"198.18.0.0/15",                                                                   // benchmarks, and proxies' stand-in addresses
		"192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "2001:db8::/32", "3fff::/20", // documentation
		"2001::/23", "2002::/16", // Teredo, 6to4 and other tunnels
	}
	return address.IsGlobalUnicast() && !address.IsPrivate() && (address.Is4() || in("2000::/3")) && !slices.ContainsFunc(special, in)
}
